"""Anchors, put to Chromium."""

import json

from assay.html.dom import anchors

# The selectors that do not match exactly their own element.
WRONG_IN_CHROMIUM = """([source, listed, step]) => {
  const selectors = JSON.parse(listed);
  const page = new DOMParser().parseFromString(source, "text/html");
  const all = page.querySelectorAll("*");
  if (all.length !== selectors.length) return `${all.length} elements`;
  return selectors.filter((selector, index) => {
    if (index % step) return false;
    const found = page.querySelectorAll(selector);
    return found.length !== 1 || found[0] !== all[index];
  });
}"""


def wrong_in_chromium(page, document, step=1):
    selectors = [anchor.selector for anchor in anchors(document)]
    return page.evaluate(WRONG_IN_CHROMIUM, [document.source, json.dumps(selectors), step])

"use strict";

/** The report, built element by element in a frame that can run no script. */
class Preview {
  static NAMESPACES = {
    html: "http://www.w3.org/1999/xhtml",
    svg: "http://www.w3.org/2000/svg",
    math: "http://www.w3.org/1998/Math/MathML",
  };

  constructor(frame, { quirks, startTags, entries }, tint) {
    this.document = frame.contentDocument;
    this.document.open();
    this.document.write(quirks ? "<html>" : "<!DOCTYPE html>");
    this.document.close();
    this.elements = [];
    this.parents = [];
    this.revealed = [];
    for (const [parent, content] of entries) {
      const node = typeof content === "string" ? content : this.create(...startTags[content]);
      if (parent !== null) this.elements[parent].append(node);
      if (node !== content) {
        this.elements.push(node);
        this.parents.push(parent);
      }
    }
    this.indexes = new Map(this.elements.map((element, index) => [element, index]));
    this.root = this.elements[0];
    this.root.appendChild(this.document.createElement("style")).textContent = tint;
  }

  create(namespace, tag, attributes) {
    let element;
    // A parser takes names that the DOM's own methods refuse.
    try {
      element = namespace === "html"
        ? this.document.createElement(tag)
        : this.document.createElementNS(Preview.NAMESPACES[namespace], tag.replaceAll(":", "-"));
    } catch {
      element = this.document.createElement("span");
    }
    for (const [name, value] of attributes) {
      if (/^[a-z_][\w:.-]*$/i.test(name)) element.setAttribute(name, value);
    }
    return element;
  }

  /** Put the report in the frame. Nothing in it acts on a click but `onPick`. */
  show(onPick, onKey) {
    this.document.documentElement.replaceWith(this.root);
    this.document.addEventListener("keydown", onKey);
    for (const type of ["mousedown", "auxclick", "submit"]) {
      this.document.addEventListener(type, (event) => event.preventDefault());
    }
    this.document.addEventListener("click", (event) => {
      event.preventDefault();
      if (this.indexes.has(event.target)) onPick(this.indexes.get(event.target));
    });
  }

  setTinted(on) {
    this.root.toggleAttribute("data-assay-tinted", on);
  }

  paint(index, rebindClass, worded) {
    this.elements[index].setAttribute("data-assay", rebindClass);
    this.elements[index].toggleAttribute("data-assay-worded", worded);
  }

  /** Ring an element, and say whether it can be seen. With `seek`, bring it into view first. */
  select(index, seek) {
    const element = this.elements[index];
    this.selected?.removeAttribute("data-assay-selected");
    this.selected = element;
    element?.setAttribute("data-assay-selected", "");
    if (element && seek) {
      this.reveal(element);
      const { top, bottom, left, right } = element.getBoundingClientRect();
      const { innerWidth, innerHeight } = this.document.defaultView;
      // A wide margin at the top, where a report may keep a bar of its own.
      if (top < innerHeight / 4 || bottom > innerHeight - 60 || left < 0 || right > innerWidth) {
        const block = bottom - top > innerHeight ? "start" : "center";
        element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
      }
    }
    return Boolean(element?.getClientRects().length);
  }

  /** Open the tabs and folds around an element, which the report's own scripts would have done. */
  reveal(element) {
    for (const earlier of this.revealed.splice(0)) earlier.removeAttribute("data-assay-revealed");
    for (let at = element; at; at = at.parentElement) {
      const { display, visibility, opacity } = this.document.defaultView.getComputedStyle(at);
      if (at.localName === "details") at.open = true;
      if (display === "none" || visibility === "hidden" || opacity === "0") {
        at.removeAttribute("hidden");
        at.setAttribute("data-assay-revealed", "");
        this.revealed.push(at);
      }
    }
  }
}

"""The public tree-construction tests: every whole-document case with scripting off."""

import re

import pytest

from assay.html.dom import parse
from tests.html.dom.trees import outline
from tests.support import shared, shared_files


def cases(path):
    for case in re.split(r"(?m)^#data\n", path.read_bytes().decode())[1:]:
        if "\n#document-fragment\n" not in case and "\n#script-on\n" not in case:
            source = re.split(r"(?m)^#errors\n", case)[0].removesuffix("\n")
            tree = case.split("\n#document\n")[1].rstrip("\n")
            yield source, re.sub(r"(?m)^\| ", "", tree)


def whole_outline(document):
    """With the doctype and outer comments, in the order of the source."""
    root = document.root
    parts = [(root.start, outline(document))]
    parts += [(comment.start, f"<!-- {comment.data} -->") for comment in document.outer_comments]
    if document.doctype:
        name, public, system = document.doctype
        ids = f' "{public or ""}" "{system or ""}"' if public or system else ""
        parts.append((document.source.lower().index("<!doctype"), f"<!DOCTYPE {name}{ids}>"))
    return "\n".join(text for _, text in sorted(parts))


@pytest.mark.parametrize("file", shared_files("html/html5lib-tests/*.dat"))
def test_tree_is_the_expected_one(file):
    for source, expected in cases(shared(file)):
        assert whole_outline(parse(source)) == expected, source

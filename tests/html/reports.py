"""Small reports written inline, and ways to read what was inferred of them. No dependencies."""

from assay.html.dom import parse
from assay.html.structure import Options, analyse


def analysed(source, compare=None, **options):
    other = None if compare is None else parse(compare)
    return analyse(parse(source), Options(compare=other, **options))


def by_text(structure, values):
    """For each own text, the value of the first element that has it."""
    return dict(reversed(list(zip(structure.page.texts, values))))


def verdicts(source, **options):
    structure = analysed(source, **options)
    return by_text(structure, structure.verdicts)


def classes(source, *texts, **options):
    found = verdicts(source, **options)
    return [found[text].rebind_class for text in texts]


def marked(source, **options):
    """The verdict of the element whose id is `it`."""
    structure = analysed(source, **options)
    return structure.verdicts[structure.node_ids.index("it")]


def table(*rows, header="th"):
    """A table from rows written `a|b|c`. The first row's cells have the tag `header`."""
    tags = [header, *["td"] * len(rows)]
    lines = ("".join(f"<{t}>{cell}</{t}>" for cell in r.split("|")) for t, r in zip(tags, rows))
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def nodes(graph):
    """A graph's nodes in document order."""
    pending = [graph["root"]]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node["children"])

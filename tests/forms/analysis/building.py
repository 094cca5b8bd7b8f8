"""Small forms, written as Python, and ways to look into their evidence."""

from xml.sax.saxutils import quoteattr

from assay.forms.evidence import Rule
from assay.forms.pipeline import extract


def element(kind, name, *children, **properties):
    attributes = "".join(f" {key}={quoteattr(str(value))}" for key, value in properties.items())
    return f'<{kind} Name="{name}"{attributes}>{"".join(children)}</{kind}>\n'


def trigger(name, text, **properties):
    return element("Trigger", name, TriggerText=text, **properties)


def program(name, text):
    return element("ProgramUnit", name, ProgramUnitText=text)


def item(name, *children, **properties):
    return element("Item", name, *children, **{"CanvasName": "MAIN", **properties})


def block(name, *children, table="", **properties):
    source = {"QueryDataSourceName": table} if table else {}
    return element("Block", name, *children, **source, **properties)


def button(text, **properties):
    """The button CTL.GO."""
    pressed = trigger("WHEN-BUTTON-PRESSED", text)
    return block("CTL", item("GO", pressed, ItemType="Push Button", **properties))


def library(name):
    return element("AttachedLibrary", name)


def export(*children, name="SHOP", **properties):
    form = element("FormModule", name, element("Canvas", "MAIN"), *children, **properties)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<Module version="122010400">{form}</Module>'


def evidence_of(folder, *children, files=None, **properties):
    for name, content in {"shop_fmb.xml": export(*children, **properties), **(files or {})}.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return extract([folder], "SHOP").evidence


PRESSED = "CTL.GO.WHEN-BUTTON-PRESSED"


def unit(evidence, key=PRESSED):
    return next(each for each in evidence.iter_units() if each.key == key)


def path(evidence, name=PRESSED):
    entries = {f"{p.entry_point.scope}.{p.entry_point.symbol}": p for p in evidence.paths}
    return entries[name]


def chain(evidence, name=PRESSED):
    return [step.name for step in path(evidence, name).call_chain]


def rules(evidence, origins=("code", "handler")):
    found = (rule for rule in evidence.facts(Rule) if rule.origin in origins)
    return [(rule.kind, rule.condition, rule.message_text) for rule in found]


def gaps(evidence, kind):
    return [gap.subject for gap in evidence.gaps if gap.gap_kind == kind]


def item_of(evidence, key):
    return next(each for each in evidence.module.items if each.key == key)

"""The opening of the master, and sections 1 and 2: what the form does and what is unknown.

The opening must fit one screen, so where a list is long it gives the number and the section that
names them all.
"""

from __future__ import annotations

from collections.abc import Sequence

from assay.forms.evidence import Block, TableUse
from assay.forms.package import markdown as md
from assay.forms.package.gaps import wanted_sources
from assay.forms.package.layout import CHILDREN, MASTER
from assay.forms.package.markdown import Markdown
from assay.forms.package.outline import section_headings
from assay.forms.package.sections import wording
from assay.forms.package.sections.unknowns import tally
from assay.forms.package.view import View, grouped, spaced

_MOST_NAMED = 10
_RULE_NOUNS = {
    "rejection": ("check that can stop the user", "checks that can stop the user"),
    "confirmation": ("question", "questions"),
    "notice": ("notice", "notices"),
    "derivation": ("computed value", "computed values"),
    "default": ("default", "defaults"),
    "constraint": ("declared limit", "declared limits"),
}
_TITLE_SOURCES = {"form": "", "window": "its window's title", "module_name": "the module's name"}


def title(view: View) -> Markdown:
    return md.heading(1, f"{view.module.title} — Legacy Evidence Specification")


def child_title(view: View, subject: str) -> Markdown:
    master = view.link(f"specification of {view.module.module_id}", MASTER)
    heading = md.heading(1, f"{view.module.title} — {subject}")
    return md.paragraphs(heading, md.fill("Part of the {}, which is the place to start.", master))


def glance(view: View) -> Markdown:
    return md.paragraphs(
        Markdown("**What it does.** " + _account(view)),
        Markdown("**What is unknown.** " + _unknowns(view)),
    )


def contents(view: View) -> Markdown:
    headings = section_headings()
    sections = [view.section(headings[n], n) for n in headings if n.isdigit() and n != "22"]
    appendices = [
        view.section(headings[n].removeprefix("Appendix "), n) for n in headings if n.isalpha()
    ]
    children = [view.link(spaced(kind), kind) for kind in CHILDREN]
    return md.paragraphs(
        Markdown("**Contents**"),
        md.bullets(
            [
                md.join(sections, " · "),
                md.fill("{}: {}", view.section(headings["22"], "22"), md.join(appendices, " · ")),
                md.fill("In full: {}", md.join(children, " · ")),
            ]
        ),
    )


def _account(view: View) -> Markdown:
    """What the form does."""
    module = view.module
    shown = [r for r in module.regions if r.kind not in ("hidden", "unknown")]
    buttons = [
        i for i in module.items if i.item_type == "Push Button" and i.region_kind != "hidden"
    ]
    outside = [use for unit in view.units.values() for use in unit.external_uses]
    forms = [u.resolved_module or u.target for u in outside if u.kind == "form"]
    desktop = [u.via.partition(".")[0] for u in outside if u.kind not in ("form", "menu")]
    changed = [use for use in module.tables if set(use.operations) - {"select", "lock"}]
    read = [use.table for use in module.tables if use not in changed]
    lists: list[tuple[str, Sequence[object], str, str]] = [
        ("Screen", [view.region(r.key) for r in shown], "regions", "7"),
        ("Changes", [_changes(view, use) for use in changed], "tables", "15"),
        ("Only reads", [view.table(name) for name in read], "tables", "15"),
        ("Buttons", [md.quoted(b.label) or md.code(b.item) for b in buttons], "buttons", "11"),
        ("Opens", [md.code(name) for name in forms], "forms", "E"),
        ("Outside the database", [md.code(via) for via in desktop], "built-ins", "18"),
    ]
    facts = [(label, _named(view, names, noun, section)) for label, names, noun, section in lists]
    return md.paragraphs(_purpose(view), md.labelled([*facts, ("Rules", _rule_counts(view))]))


def _named(view: View, names: Sequence[object], plural: str, section: str) -> Markdown:
    distinct = list(dict.fromkeys(map(md.text, names)))
    if len(distinct) <= _MOST_NAMED:
        return md.join(distinct)
    return view.section(f"{len(distinct)} {plural}", section)


def _changes(view: View, use: TableUse) -> Markdown:
    writes = [op for op in use.operations if op not in ("select", "lock")]
    return md.fill("{} ({})", view.table(use.table), writes)


def _purpose(view: View) -> Markdown:
    module = view.module
    fields = sum(item.region_kind not in ("hidden", "unknown") for item in module.items)
    size = md.fill(
        "{} has {} with {}, {} of them on screen, and {} and {}.",
        md.code(module.module_id),
        md.counted(len(module.blocks), "block"),
        md.counted(len(module.items), "item"),
        fields,
        md.counted(len(module.triggers), "trigger"),
        md.counted(len(module.program_units), "program unit"),
    )
    based = [block for block in module.blocks if block.database_block]
    if not based:
        return md.words(size, "No block is based on a table.")
    details = {relation.detail for relation in module.relations}
    heads = [_block_phrase(view, block) for block in based if block.name not in details]
    return md.words(size, md.optional("It works on {}.", _named(view, heads, "blocks", "2")))


def _block_phrase(view: View, block: Block) -> Markdown:
    related = [r.detail for r in view.module.relations if r.master == block.name]
    details = [_records(view, view.blocks[name]) for name in related if name in view.blocks]
    named = _named(view, details, "blocks", "10")
    return md.words(_records(view, block), md.optional("(with details in {})", named))


def _records(view: View, block: Block) -> Markdown:
    return view.tables(block.tables) if len(block.tables) == 1 else md.code(block.name)


def _rule_counts(view: View) -> Markdown:
    kinds = grouped(view.rules.values(), lambda rule: str(rule.kind))
    counts = [md.counted(len(kinds[k]), *nouns) for k, nouns in _RULE_NOUNS.items() if k in kinds]
    return view.section(counts, "12") if counts else md.NOTHING


def _unknowns(view: View) -> Markdown:
    """What is unknown."""
    if not view.open_gaps:
        return Markdown("Nothing that the supplied sources point to is missing.")
    wanted = [md.code(source.name) for source in wanted_sources(view.evidence)]
    counts = tally(view.open_gaps)
    first = md.optional("Fetch first: {}.", _named(view, wanted, "files", "21"))
    return md.words(md.fill("{}.", view.section(counts, "21")), first)


def control(view: View) -> Markdown:
    module, run, extractor = view.module, view.evidence.run, view.evidence.extractor
    stands_in = _TITLE_SOURCES[module.title_source]
    declared = md.quoted(module.declared_title) or "no title"
    rows = [
        ("Module", md.code(f"MOD-{module.module_id}")),
        ("Title", stands_in and md.fill("{}, since the form declares {}", stands_in, declared)),
        ("Sources", md.codes(module.source_paths)),
        ("Forms version", module.forms_version),
        ("Run", md.fill("{} ({})", md.code(run.run_id), run.extraction_mode)),
        ("Evidence fingerprint", md.code(run.evidence_fingerprint)),
        ("Compiled by", f"{extractor.name} {extractor.version}"),
    ]
    return md.labelled(rows)


def capabilities(view: View) -> Markdown:
    rows = [
        (
            md.code(block.name),
            view.tables(block.tables),
            f"{block.rows} rows" if block.rows > 1 else "one record",
            wording.effective_crud(block.crud),
        )
        for block in view.module.blocks
        if block.database_block
    ]
    headings = ("Block", "Based on", "Shows", "The user can")
    return md.table(headings, rows, "No block is based on a table: code does all the data access.")


def coverage(view: View) -> Markdown:
    measured = [metric for metric in view.evidence.coverage if metric.denominator]
    whole = [spaced(m.dimension) for m in measured if not m.unresolved_count]
    partial = [
        f"{spaced(m.dimension)} ({m.unresolved_count:,} of {m.denominator:,} unknown)"
        for m in measured
        if m.unresolved_count
    ]
    return md.labelled([("Fully established", whole), ("Established in part", partial)])

"""Sections 20 and 21 and Appendices A, C, E and I: sources, gaps, conflicts and coverage."""

from __future__ import annotations

from collections.abc import Sequence

from assay.forms.evidence import Coverage, Gap, Source
from assay.forms.package import markdown as md
from assay.forms.package.gaps import wanted_sources
from assay.forms.package.layout import SOURCE
from assay.forms.package.markdown import Markdown, Row
from assay.forms.package.view import Anchors, View, grouped, spaced

COVERAGE_COLUMNS = ("Dimension", "Total", "Established", "Excluded", "Unresolved", "Status")


def traceability(view: View) -> Markdown:
    module = view.module
    rows: list[Row] = [
        (
            view.local_key(f"operation.{operation}"),
            md.codes(locator.path for path in paths for locator in path.locators),
            view.open_gaps_among(key for path in paths for key in path.gap_ids),
        )
        for operation, paths in view.operations.items()
    ]
    gaps_at = grouped(
        ((at.symbol, gap.gap_id) for gap in view.open_gaps for at in gap.expected_by_locators),
        lambda pair: pair[0],
    )
    for region in module.regions:
        symbols = (region.block, *region.items)
        rows.append(
            (
                view.local_key(region.key),
                md.codes(view.items[key].locator.path for key in region.items),
                view.open_gaps_among(key for s in symbols for _, key in gaps_at.get(s, [])),
            )
        )
    return md.table(("Key", "Sources", "Open gaps"), rows, "The form has no region and no path.")


def questions(view: View) -> Markdown:
    wanted = [
        (md.code(source.name), len(source.gaps), [spaced(gap.gap_kind) for gap in source.gaps])
        for source in wanted_sources(view.evidence)
    ]
    conflicts = [
        (conflict.subject, md.lines(map(view.statement, conflict.claims)), conflict.precedence)
        for conflict in view.conflicts
    ]
    broken = [
        (md.words(ref.kind, md.code(ref.name)), view.places(ref.locators), md.code(ref.suggestion))
        for ref in view.module.broken_references
    ]
    gaps = [
        (md.code(kind), md.join(map(view.gap, group), "; "))
        for kind, group in grouped(view.open_gaps, lambda gap: gap.gap_kind).items()
    ]
    parts: list[tuple[str, Sequence[str], Sequence[Row]]] = [
        ("Files to fetch", ("File", "Gaps that it may close", "Of the kinds"), wanted),
        ("Conflicts", ("Subject", "Claims", "Followed here"), conflicts),
        ("Names that no object has", ("Name", "Used at", "Nearest existing name"), broken),
        ("Open gaps", ("Kind", "Subjects"), gaps),
    ]
    tables = [md.titled(title, md.table(heads, rows), level=3) for title, heads, rows in parts]
    return md.paragraphs(*tables) or Markdown("There is no conflict and no open gap.")


def sources(view: View) -> Markdown:
    headings = (
        "File",
        "Role",
        "Module",
        "Availability",
        "Parse status",
        "Bytes",
        "SHA-256",
        "Notes",
    )
    return md.table(headings, [_source(view, source) for source in view.evidence.sources])


def _source(view: View, source: Source) -> Row:
    supplied = source.availability == "supplied"
    return (
        md.code(source.relative_path),
        spaced(source.source_role),
        md.code(source.module_association),
        spaced(source.availability),
        spaced(source.parse_status) if supplied else "",
        f"{source.size_bytes:,}" if supplied else "",
        md.code(source.sha256),
        md.lines(source.parse_warnings),
    )


def code_units(view: View) -> Markdown:
    if not view.units:
        return Markdown("The form has no code.")
    alike = grouped(view.units.values(), lambda unit: (unit.origin, unit.kind))
    rows = [
        (
            origin,
            spaced(kind),
            len(units),
            f"{sum(len(unit.text.splitlines()) for unit in units):,}",
            md.lines(
                md.fill("{}: {}", spaced(status), md.codes(unit.key for unit in group))
                for status, group in grouped(units, lambda unit: unit.status).items()
                if status != "parsed"
            ),
            md.codes(
                u.key for u in units if not u.reachable and kind not in ("package_spec", "query")
            ),
        )
        for (origin, kind), units in alike.items()
    ]
    headings = (
        "From",
        "Kind",
        "Units",
        "Lines",
        "Not read in full",
        "No supplied entry point reaches",
    )
    source = view.link("decoded source", SOURCE)
    return md.paragraphs(md.fill("The {} has the exact text.", source), md.table(headings, rows))


def boundary(view: View) -> Markdown:
    module = view.module
    paths = {library.name: library.path for library in module.libraries}
    attached = {library.name: library.availability for library in module.attached_libraries}
    rows: list[Row] = [
        ("library", md.code(name), _held(attached.get(name, "supplied"), paths.get(name, "")), "")
        for name in {**attached, **paths}
    ]
    rows += [("menu", md.code(m.name), _held(m.availability, m.path), "") for m in module.menus]
    uses = [
        u for unit in view.units.values() for u in unit.external_uses if u.kind in ("form", "menu")
    ]
    for (kind, via, target), group in grouped(uses, lambda u: (u.kind, u.via, u.target)).items():
        held = md.code(group[0].resolved_path) or "not supplied"
        where = md.fill("{} at {}", md.code(via), view.places(use.locator for use in group))
        rows.append((kind, md.code(target), held, where))
    calls = [c for unit in view.units.values() for c in unit.calls if c.resolution == "unresolved"]
    unresolved = [
        (md.code(name), view.places(call.locator for call in group))
        for name, group in sorted(grouped(calls, lambda call: call.name).items())
    ]
    return md.paragraphs(
        md.table(("Kind", "Name", "Source", "Used"), rows),
        md.titled("Calls with no supplied source", md.table(("Routine", "Called at"), unresolved)),
    ) or Markdown("The form uses no library, menu or other module, and every call resolves.")


def _held(availability: str, path: str) -> object:
    return md.code(path) if availability == "supplied" and path else spaced(availability)


def coverage(view: View) -> Markdown:
    metrics = view.evidence.coverage
    rows = [
        (spaced(m.dimension), m.denominator, m.numerator, len(m.exclusions), m.unresolved_count,
         spaced(m.status))
        for m in metrics
    ]  # fmt: skip
    reasons = [reason for metric in metrics for reason in _exclusions(metric)]
    return md.paragraphs(
        md.full_table(COVERAGE_COLUMNS, rows),
        md.optional("Why members are excluded:\n\n{}", md.bullets(reasons)),
    )


def _exclusions(metric: Coverage) -> list[Markdown]:
    return [
        md.fill("{}, {}: {}", spaced(metric.dimension), len(group), reason)
        for reason, group in grouped(metric.exclusions, lambda e: e.reason).items()
    ]


def gaps(view: View) -> Markdown:
    kinds = grouped(view.open_gaps, lambda gap: gap.gap_kind)
    tables = [md.titled(md.code(kind), _open_gaps(view, group)) for kind, group in kinds.items()]
    resolved = [
        (_subject(gap), md.code(gap.gap_kind), _story(gap), view.places(gap.resolution_evidence))
        for gap in view.evidence.gaps
        if gap.status == "resolved"
    ]
    return md.paragraphs(
        md.paragraphs(*tables) or "No gap is open.",
        md.titled("Resolved", md.table(("Subject", "Kind", "Status", "Resolved by"), resolved)),
    )


def _open_gaps(view: View, group: list[Gap]) -> Markdown:
    """What all the gaps of a kind have in common is said once, above their table."""
    columns: dict[str, list[object]] = {
        "Subject": [_subject(gap) for gap in group],
        "Status": [_story(gap) for gap in group],
        "Why": [gap.why_expected for gap in group],
        "Impact": [gap.affected_behavior for gap in group],
        "Affects": [", ".join(gap.affected_operations) for gap in group],
        "Fallback": [gap.available_fallback_evidence for gap in group],
        "Action": [gap.recommended_action for gap in group],
        "Where": [view.places(gap.expected_by_locators) for gap in group],
    }
    shared = [
        (name, columns.pop(name)[0])
        for name in ("Why", "Impact", "Fallback", "Action")
        if len(set(columns[name])) == 1
    ]
    return md.paragraphs(md.labelled(shared), md.table(list(columns), zip(*columns.values())))


def _subject(gap: Gap) -> Markdown:
    return Markdown(md.target(Anchors.of_key(gap.gap_id)) + md.text(gap.subject))


def _story(gap: Gap) -> str:
    return " → ".join(event.status for event in gap.history) or gap.status


def exclusions(view: View) -> Markdown:
    rows = [
        (spaced(metric.dimension), reason, md.codes(excluded.subject for excluded in group))
        for metric in view.evidence.coverage
        for reason, group in grouped(metric.exclusions, lambda e: e.reason).items()
    ]
    return md.table(("Dimension", "Reason", "Members"), rows, "Nothing is excluded from coverage.")

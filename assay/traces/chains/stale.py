"""Whether the meta describes the source that the log came from, file by file.

A hash covers a condition's path, line and text, so any edit above it changes it. But the analyser
also leaves out whole functions, and a `default` never has the same hash on both sides. Those are
not taken for staleness.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from assay.core.diagnostics import Diagnostic, Warn
from assay.traces.chains.meta import Condition, Function, Meta
from assay.traces.log.sites import NO_FUNCTION, Cond

_MAX_NAMED = 30


def check_meta(root: str, meta: Meta, seen: Iterable[Cond], warn: Warn) -> None:
    """Warn of the source files whose logged conditions the meta has otherwise, or not at all."""
    logged: dict[str, list[Cond]] = defaultdict(list)
    for cond in seen:
        if cond.kind != "DEFAULT":
            logged[cond.file].append(cond)
    hashes = {cond.hash for conds in logged.values() for cond in conds}
    known, unmet = set(), defaultdict(list)
    for function in meta.functions:
        for condition in function.conditions.values():
            known.add(condition.hash)
            if condition.hash not in hashes:
                unmet[_base_name(condition.file)].append(condition)
    analysed = {c.file for function in meta.functions for c in function.conditions.values()}
    stale, absent = [], []
    for file, conds in sorted(logged.items()):
        unknown = [cond for cond in conds if cond.hash not in known]
        if _has_changed(meta, unknown, unmet[_base_name(file)], hashes):
            stale.append(file)
        elif len(unknown) == len(conds):
            if file not in analysed:
                absent.append(file)
            elif any(cond.func != NO_FUNCTION for cond in conds):
                stale.append(file)
    if stale:
        cause = f"it is stale for {_listed(stale)}: the log has other conditions there"
        remedy = "analyse the source that was built, with its paths spelled the same"
        warn(Diagnostic(root, 0, "stale-meta", cause, remedy))
    if absent:
        cause = f"it has nothing for {_listed(absent)}, so calls there cannot match"
        warn(Diagnostic(root, 0, "uncovered-source", cause, "analyse those files too"))


def _has_changed(meta: Meta, unknown: list[Cond], unmet: list[Condition], met: set[str]) -> bool:
    texts = {condition.cond_norm for condition in unmet}
    lines = {condition.line for condition in unmet}
    for cond in unknown:
        functions = meta.by_hash.get(cond.func, [])
        if functions and not any(_may_hide_conditions(f, met) for f in functions):
            return True
        if (functions or cond.func == NO_FUNCTION) and (cond.norm in texts or cond.line in lines):
            return True
    return False


def _may_hide_conditions(function: Function, met: set[str]) -> bool:
    """In a `for (;;)`, what follows the last way out is in no chain, and so not in the meta."""
    steps = {step for chain in function.chains for step in chain.steps}
    return any(
        cond_hash in met and (cond_hash, not value) not in steps
        for cond_hash, value in steps
        if function.conditions[cond_hash].kind in ("IF", "CASE")
    )


def _base_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def _listed(files: list[str]) -> str:
    more = f" and {len(files) - _MAX_NAMED} more" if len(files) > _MAX_NAMED else ""
    return ", ".join(files[:_MAX_NAMED]) + more

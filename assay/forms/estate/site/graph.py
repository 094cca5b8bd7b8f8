"""Laying out which form calls which: callers to the left of those that they call."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

MAX_NODES = 60  # Past this a drawing says less than its table.
NODE_HEIGHT = 44
_ROW, _GAP, _MARGIN = 60, 84, 8
_LETTER = 7.6
_MAX_LETTERS = 32


class Node(NamedTuple):
    name: str
    x: float
    y: float
    width: float


class Edge(NamedTuple):
    caller: str
    called: str
    path: str  # SVG path data.
    both_ways: bool


class Graph(NamedTuple):
    width: float
    height: float
    nodes: list[Node]
    edges: list[Edge]


def components(calls: Iterable[tuple[str, str]]) -> list[list[tuple[str, str]]]:
    """The calls in groups that share no form, the largest first."""
    pairs = sorted({pair for pair in calls if pair[0] != pair[1]})
    neighbours = _neighbours(pairs)
    group_of: dict[str, str] = {}
    for name in neighbours:
        if name not in group_of:
            group_of.update(dict.fromkeys(_depths([name], neighbours), name))
    groups: dict[str, list[tuple[str, str]]] = {}
    for pair in pairs:
        groups.setdefault(group_of[pair[0]], []).append(pair)
    return sorted(groups.values(), key=len, reverse=True)


def lay_out(calls: list[tuple[str, str]]) -> Graph | None:
    """One connected group of calls, or None if it is too large to read."""
    neighbours = _neighbours(calls)
    if len(neighbours) > MAX_NODES:
        return None
    called: dict[str, list[str]] = {name: [] for name in neighbours}
    for caller, target in calls:
        called[caller].append(target)
    callers = {name: sum(name == target for _, target in calls) for name in neighbours}
    depths = _depths([name for name in neighbours if not callers[name]], called)
    while rest := [name for name in neighbours if name not in depths]:
        hub = max(rest, key=lambda name: (callers[name], len(called[name])))
        depths = {**_depths([hub], called), **depths}
    columns: list[list[str]] = [[] for _ in range(max(depths.values()) + 1)]
    for name in sorted(depths):
        columns[depths[name]].append(name)
    return _draw(_untangled([column for column in columns if column], neighbours), calls)


def lay_out_around(name: str, calls: list[tuple[str, str]]) -> Graph | None:
    """A form between its callers and those that it calls."""
    calls = sorted({pair for pair in calls if pair[0] != pair[1]})
    right = [called for caller, called in calls if caller == name]
    left = [caller for caller, called in calls if called == name and caller not in right]
    if not calls or len(left) + len(right) > MAX_NODES:
        return None
    return _draw([column for column in (left, [name], right) if column], calls)


def shorten(name: str, width: float, letter: float = _LETTER) -> str:
    room = int((width - 20) / letter + 0.5)
    return name if len(name) <= room else name[: room - 1] + "…"


def _neighbours(calls: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    neighbours: dict[str, list[str]] = {}
    for caller, called in calls:
        neighbours.setdefault(caller, []).append(called)
        neighbours.setdefault(called, []).append(caller)
    return neighbours


def _depths(starts: list[str], onward: Mapping[str, list[str]]) -> dict[str, int]:
    depths, queue = dict.fromkeys(starts, 0), list(starts)
    for name in queue:
        for other in onward[name]:
            if other not in depths:
                depths[other] = depths[name] + 1
                queue.append(other)
    return depths


def _untangled(columns: list[list[str]], neighbours: Mapping[str, list[str]]) -> list[list[str]]:
    """Move each form toward the middle of its neighbours, a few times over."""
    row = {name: n - len(column) / 2 for column in columns for n, name in enumerate(column)}
    for column in columns * 4:
        column.sort(
            key=lambda name: sum(map(row.__getitem__, neighbours[name])) / len(neighbours[name])
        )
        row.update((name, n - len(column) / 2) for n, name in enumerate(column))
    return columns


def _draw(columns: list[list[str]], calls: list[tuple[str, str]]) -> Graph:
    rows = max(map(len, columns))
    nodes: dict[str, Node] = {}
    x = float(_MARGIN)
    for column in columns:
        width = max(150, min(max(map(len, column)), _MAX_LETTERS) * _LETTER + 24)
        top = _MARGIN + (rows - len(column)) * _ROW / 2
        nodes.update((name, Node(name, x, top + n * _ROW, width)) for n, name in enumerate(column))
        x += width + _GAP
    pairs, edges = set(calls), []
    for caller, called in calls:
        start, end = nodes[caller], nodes[called]
        both_ways = (called, caller) in pairs
        if not both_ways or (start.x, start.y) < (end.x, end.y):
            edges.append(Edge(caller, called, _curve(start, end), both_ways))
    height = 2 * _MARGIN + (rows - 1) * _ROW + NODE_HEIGHT
    return Graph(x - _GAP / 3, height, list(nodes.values()), edges)


def _curve(start: Node, end: Node) -> str:
    """Forward calls run between the middles of the sides, and calls back run below them."""
    drop = NODE_HEIGHT * (0.5 if start.x < end.x else 0.78)
    y1, y2 = start.y + drop, end.y + drop
    if start.x < end.x:
        x1, x2, leave, arrive = start.x + start.width, end.x, _GAP / 2, -_GAP / 2
    elif start.x > end.x:
        x1, x2, leave, arrive = start.x, end.x + end.width, -_GAP / 2, _GAP / 2
    else:
        x1, x2, leave, arrive = start.x + start.width, end.x + end.width, _GAP * 0.6, _GAP * 0.6
    return (
        f"M{x1:.0f} {y1:.0f}C{x1 + leave:.0f} {y1:.0f} {x2 + arrive:.0f} {y2:.0f} {x2:.0f} {y2:.0f}"
    )

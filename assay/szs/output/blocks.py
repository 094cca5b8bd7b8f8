"""The proofs and models between `SZS output` lines, without a wrapper's prefixes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from assay.core.text import decode
from assay.szs.ontology import Dataform
from assay.szs.output.claims import STAMP, read_line
from assay.szs.output.phrases import Role
from assay.szs.output.scan import LINE_READ, plain_lines
from assay.szs.result import Result

_STAMPED = re.compile(rf"(?:% )?{STAMP}(?:\t| {{1,2}}|$)".encode())
_TSTP_OUTPUT = b"%----ORIGINAL SYSTEM OUTPUT"  # Below this, every line is commented out.


class Block(NamedTuple):
    """A proof, model or other output."""

    dataform: Dataform
    text: str
    line: int  # Of `SZS output start`.
    problem: str | None
    complete: bool  # False if no `SZS output end` closes it.


def iter_output_blocks(chunks: Iterable[bytes]) -> Iterator[Block]:
    start: Result | None = None
    body: list[bytes] = []
    commented = False
    lines = (line for chunk in chunks for line in plain_lines(chunk).splitlines())
    for number, line in enumerate(lines, 1):
        commented = commented or line.startswith(_TSTP_OUTPUT)
        edges = dict(read_line(line[:LINE_READ])) if b"SZS output" in line else {}
        if Role.BLOCK_START in edges or Role.BLOCK_END in edges:
            if start is not None:
                yield _block(start, body, complete=Role.BLOCK_END in edges)
            opened = edges.get(Role.BLOCK_START)
            start, body = opened._replace(line=number) if opened else None, []
        elif start is not None:
            stamp = _STAMPED.match(line)
            body.append(line[stamp.end() :] if stamp else line[2:] if commented else line)
    if start is not None:
        yield _block(start, body, complete=False)


def _block(start: Result, body: list[bytes], complete: bool) -> Block:
    text = decode(b"".join(line + b"\n" for line in body)).text
    return Block(Dataform(start.rule or "Data"), text, start.line or 0, start.problem, complete)

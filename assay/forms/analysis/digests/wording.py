"""Source text as one line of a document: comments out, white space squeezed, strings kept."""

from __future__ import annotations

import hashlib
import re

_STRING_OR_GAP = re.compile(
    r"""(?P<string>(?<!\w)[nN]?[qQ]'(?:\[.*?(?:\]'|\Z)|\{.*?(?:\}'|\Z)|\(.*?(?:\)'|\Z)
        |<.*?(?:>'|\Z)|(?P<mark>\S).*?(?:(?P=mark)'|\Z))|'[^']*'?|"[^"]*"?)
    |(?:\s+|--[^\n]*|/\*.*?(?:\*/|\Z))+""",
    re.DOTALL | re.VERBOSE,
)
_NOT_PLAIN = re.compile(r"[\n\t\r]|  |--|/\*")


def one_line(source: str) -> str:
    if not _NOT_PLAIN.search(source):
        return source.strip()
    return _STRING_OR_GAP.sub(lambda match: match["string"] or " ", source).strip()


def code_hash(source: str) -> str:
    """The same for texts that differ only in comments, case and layout; empty if no code is left."""
    code = _STRING_OR_GAP.sub(r"\g<string>", source).upper()
    return hashlib.sha256(code.encode("utf-8", "replace")).hexdigest()[:16] if code else ""

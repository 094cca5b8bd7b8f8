"""Bytes to text, the one way that every lane does it.

The order of trust is: a byte order mark, the NUL pattern of UTF-16, valid UTF-8, the encoding that
the file declares, and last Windows-1252, which is an assumption and is marked as one.
"""

from __future__ import annotations

import codecs
from typing import NamedTuple

from assay.core.diagnostics import Diagnostic

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
SNIFF_BYTES = 4096
WINDOWS_1252 = "windows-1252"
# Python's codec rejects five bytes that Windows and browsers read as control characters.
_WINDOWS_1252_TABLE = "".join(bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(256))


class Decoded(NamedTuple):
    text: str  # Without the byte order mark; line ends are as they were.
    encoding: str
    bom: bytes
    assumed: bool  # Nothing in the file established the encoding.


def sniff(head: bytes) -> tuple[str | None, bytes]:
    """The Unicode encoding that a file's first bytes establish, if any, and its byte order mark."""
    for bom, encoding in _BOMS:
        if head.startswith(bom):
            return encoding, bom
    even, odd = head[0:SNIFF_BYTES:2], head[1:SNIFF_BYTES:2]
    for low, high, encoding in ((even, odd, "utf-16-le"), (odd, even, "utf-16-be")):
        if high.count(0) * 2 > len(high) and low.count(0) * 20 < len(low):
            return encoding, b""
    return None, b""


def is_binary(head: bytes) -> bool:
    """Whether a file's first bytes show that it is not text in any encoding that we read."""
    return b"\0" in head[:SNIFF_BYTES] and sniff(head)[0] is None


def decode_as(data: bytes, encoding: str, errors: str = "replace") -> str:
    """`bytes.decode`, with a Windows-1252 that accepts every byte."""
    if encoding == WINDOWS_1252:
        return codecs.charmap_decode(data, errors, _WINDOWS_1252_TABLE)[0]
    return data.decode(encoding, errors)


def encode_as(text: str, encoding: str, errors: str = "strict") -> bytes:
    """The inverse of `decode_as`."""
    if encoding == WINDOWS_1252:
        return codecs.charmap_encode(text, errors, codecs.charmap_build(_WINDOWS_1252_TABLE))[0]
    return text.encode(encoding, errors)


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """Decode a whole file. It never fails, and never drops a byte in silence."""
    encoding, bom = sniff(data)
    if encoding:
        return Decoded(decode_as(data[len(bom) :], encoding), encoding, bom, False)
    for candidate in filter(None, ("utf-8", declared)):
        try:
            return Decoded(decode_as(data, candidate, "strict"), candidate, b"", False)
        except (ValueError, LookupError):
            continue
    return Decoded(decode_as(data, WINDOWS_1252), WINDOWS_1252, b"", True)


def assumed_encoding(file: str, encoding: str = WINDOWS_1252) -> Diagnostic:
    """The warning for a file whose `Decoded.assumed` is set."""
    cause = f"the text is not UTF-8 and names no other encoding, so it was read as {encoding}"
    return Diagnostic(file, 0, "assumed-encoding", cause, "save it as UTF-8 if letters look wrong")


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

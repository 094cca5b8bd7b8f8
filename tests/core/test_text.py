import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.core.text import WINDOWS_1252, decode, decode_as, encode_as, is_binary, unix_newlines

TEXT = "Umsatz: 1.200 € – größer als zuvor\r\n"


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
    ],
)
def test_unicode_is_told_by_content(bom, encoding):
    assert decode(bom + TEXT.encode(encoding)) == (TEXT, encoding, bom, False)


def test_a_legacy_encoding_is_marked_as_assumed():
    assert decode(TEXT.encode("cp1252")) == (TEXT, WINDOWS_1252, b"", True)


def test_a_declared_encoding_is_used_unless_the_text_was_saved_again_as_utf8():
    assert decode("Счёт".encode("cp1251"), "cp1251") == ("Счёт", "cp1251", b"", False)
    assert decode("Счёт".encode(), "cp1251").text == "Счёт"


def test_an_unknown_declared_encoding_is_passed_over():
    assert decode(b"caf\xe9", "no-such-codec") == ("café", WINDOWS_1252, b"", True)


@given(st.binary())
def test_windows_1252_keeps_every_byte(data):
    assert encode_as(decode_as(data, WINDOWS_1252), WINDOWS_1252) == data


def test_utf16_is_not_binary_and_an_image_is():
    assert not is_binary(TEXT.encode("utf-16-le"))
    assert is_binary(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0")


def test_every_line_end_becomes_a_newline():
    assert unix_newlines("a\r\nb\rc\n") == "a\nb\nc\n"

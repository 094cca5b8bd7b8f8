import codecs

import pytest

from assay.html.dom import Edit, can_encode, parse_bytes, splice

PRAGMA = '<META http-equiv=Content-Type content="text/html; charset={}">'


def read(data):
    warnings = []
    document = parse_bytes(data, warn=warnings.append)
    return document.elements[-1].text, [warning.code for warning in warnings]


@pytest.mark.parametrize(
    ("head", "codec", "text"),
    [
        ("\ufeff<meta charset=koi8-r>", "utf-8", "é€"),
        ("\ufeff", "utf-16-be", "é€"),
        ("", "utf-16-le", "é€"),
        ("<meta charset='ISO-8859-1'>", "cp1252", "é€"),
        (PRAGMA.format("windows-1251"), "cp1251", "Цена"),
        (PRAGMA.format("gb2312"), "gbk", "資產"),
        (PRAGMA.format("x-sjis"), "cp932", "週報①"),
        (PRAGMA.format("iso-2022-jp"), "iso2022_jp", "週報"),
        (PRAGMA.format("utf-16"), "utf-8", "é"),
        ("<!-- <meta charset=koi8-r> --><meta charset=latin2>", "iso8859-2", "Łódź"),
        (f"<style>{' ' * 3000}</style><meta charset=latin2>", "iso8859-2", "Łódź"),
        ('<?xml version="1.0" encoding="ISO-8859-15"?><html>', "iso8859-15", "€"),
    ],
)
def test_mark_or_declaration_gives_the_encoding(head, codec, text):
    assert read(f"{head}<p>{text}".encode(codec)) == (text, [])


@pytest.mark.parametrize(
    ("data", "text", "code"),
    [
        (b"<p>\xe9\x80", "é€", "assumed-encoding"),
        (b"<meta charset=rot13><p>\xe9", "é", "assumed-encoding"),
        (b"<meta charset=utf-8><p>\xe9t", "\ufffdt", "wrong-charset"),
        ("<meta charset=latin1><p>é".encode(), "é", "wrong-charset"),
    ],
)
def test_a_doubtful_encoding_is_warned_of(data, text, code):
    assert read(data) == (text, [code])


def test_only_ascii_is_safe_in_a_page_that_declares_nothing():
    assert not can_encode("é", parse_bytes(b"<p>a").encoding)
    assert can_encode("é", parse_bytes(b"<meta charset=latin1><p>a").encoding)


@pytest.mark.parametrize(
    ("before", "after", "codec"),
    [
        (b"<meta charset=utf-8><p>\xff\xc3\xa9\xe2\x82", b"\xe9</p>\xf0", "utf-8"),
        (b"<meta charset=shift_jis><p>\x87\x90\x8f\x54", b"\x87\x91", "cp932"),
        (codecs.BOM_UTF16_LE + "<p>😀".encode("utf-16-le") + b"\0\xd8", b"x\0y", "utf-16-le"),
    ],
)
def test_splicing_keeps_bytes_that_would_not_survive_decoding(before, after, codec):
    document = parse_bytes(before + "old".encode(codec) + after)
    start = document.source.index("old")
    new = splice(document, [Edit(start, start + 3, "週")])
    assert new == before + "週".encode(codec) + after

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.core import streams
from assay.core.diagnostics import AssayError

LINES = "".join(f"line {n} é\n" for n in range(5000))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("streams") / "log"

    def read(data, max_line=1000, size=4096):
        path.write_bytes(data)
        warnings = []
        blocks = list(streams.iter_blocks(path, warnings.append, max_line=max_line, size=size))
        return blocks, [warning.code for warning in warnings]

    return read


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_any_encoding_plain_or_packed_gives_the_same_lines(read, pack, encoding):
    blocks, warnings = read(pack(LINES.encode(encoding)))
    assert (b"".join(blocks).decode(), warnings) == (LINES, [])


@given(text=st.text("ab\r\n"), size=st.integers(1, 9))
def test_blocks_end_at_line_ends_and_lose_nothing(read, text, size):
    data = b"head\n" * 1000 + text.encode()
    blocks, _ = read(data, size=size)
    assert b"".join(blocks) == data
    assert all(block.endswith(b"\n") for block in blocks[:-1])


def test_gzip_files_that_were_appended_are_all_read(read):
    assert read(gzip.compress(b"a\n") + gzip.compress(b"b\n")) == ([b"a\nb\n"], [])


def test_a_cut_gzip_stream_gives_what_it_holds(read):
    blocks, warnings = read(gzip.compress(LINES.encode())[:-2000])
    assert len(b"".join(blocks)) > len(LINES) / 2
    assert LINES.encode().startswith(b"".join(blocks))
    assert warnings == ["truncated-gzip"]


def test_damage_after_a_gzip_stream_is_reported(read):
    assert read(gzip.compress(b"a\n") + b"not gzip") == ([b"a\n"], ["damaged-gzip"])


def test_a_gzip_bomb_is_refused(read, monkeypatch):
    monkeypatch.setattr(streams, "_RATIO_CHECKED_FROM", 100_000)
    with pytest.raises(AssayError, match="gzip-bomb"):
        read(gzip.compress(b"\n" * 2_000_000))


def test_a_line_that_never_ends_is_refused(read):
    with pytest.raises(AssayError, match="line-too-long"):
        read(b"x" * 10_000)

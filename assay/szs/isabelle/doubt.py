"""The facts of a theory that Isabelle accepts unproved, and the lemmas that may rest on them.

A lemma that ends in `sorry`, or whose proof failed, becomes a fact all the same. Nothing shows
which facts `simp` or `auto` used, so once they can reach such a fact, later lemmas are in doubt.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from assay.szs.isabelle.theory import Theory

SORRY = frozenset({"sorry", "\\<proof>"})
# Commands that pass facts on under other names, or to the automatic methods.
_SPREADERS = frozenset({
    "declare", "lemmas", "instance", "subclass", "interpretation", "global_interpretation",
    "sublocale", "function", "termination", "typedef", "lift_definition",
})  # fmt: skip


class Doubts:
    def __init__(self, text: Theory, error_lines: Sequence[int]) -> None:
        """`error_lines` are lines of `text`, in rising order."""
        self._unproved: dict[str, int] = {}  # A fact's name, and the line that states it.
        self._all_after = float("inf")
        for part in text.parts:
            start, words = part.lines.start, text.words(part.lines)
            failed = bisect_left(error_lines, start) < bisect_left(error_lines, part.lines.stop)
            if failed or words & SORRY or self.may_rest_on_one(words, start):
                for name in part.facts:
                    self._unproved.setdefault(name, start)
                if part.has_attributes or words & _SPREADERS:
                    self._all_after = min(self._all_after, start)

    def may_rest_on_one(self, words: Iterable[str], line: int) -> bool:
        """Whether a proof with these words, of a goal on this line, may use an unproved fact."""
        if line > self._all_after:
            return True
        names = (word.rpartition(".")[2] for word in words) if self._unproved else ()
        return any(self._unproved.get(name, line) < line for name in names)

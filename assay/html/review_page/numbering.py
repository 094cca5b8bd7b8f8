"""Most of a report's start tags, texts and verdicts repeat, so the page holds each one once."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)


class Numbering(dict[Key, int]):
    """Gives each new key the next number. Iterating gives the keys in that order."""

    def __missing__(self, key: Key) -> int:
        self[key] = number = len(self)
        return number

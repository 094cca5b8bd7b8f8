"""What each element of a report is (its role), and what a reissue must do with it (its class)."""

from assay.html.structure.alignment import align
from assay.html.structure.analysis import Options, Structure, analyse
from assay.html.structure.hidden import COMMENT, HiddenData, comment_text
from assay.html.structure.rules import (
    FROZEN,
    NEEDS_REVIEW,
    REGENERATE,
    RULES,
    SURGICAL,
    Verdict,
)

__all__ = [
    "COMMENT",
    "FROZEN",
    "NEEDS_REVIEW",
    "REGENERATE",
    "RULES",
    "SURGICAL",
    "HiddenData",
    "Options",
    "Structure",
    "Verdict",
    "align",
    "analyse",
    "comment_text",
]

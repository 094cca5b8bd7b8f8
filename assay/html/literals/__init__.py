"""The detector of data-shaped literals: `lexicon` knows words, `patterns` shapes."""

from assay.html.literals.detector import Detection, Detector, Literal, detect_data_shaped_literal

__all__ = ["Detection", "Detector", "Literal", "detect_data_shaped_literal"]

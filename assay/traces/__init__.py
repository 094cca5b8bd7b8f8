"""BrInfo event logs to per-assertion triples, matched to static chains.

`extract` yields a `Triple` for each assertion, or writes them as JSON lines.
"""

from typing import TYPE_CHECKING

from assay.core.exports import lazy_exports

if TYPE_CHECKING:
    from assay.traces.records import Summary, Triple
    from assay.traces.triples.extraction import Extraction, extract
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "Extraction": "triples.extraction",
            "Summary": "records",
            "Triple": "records",
            "extract": "triples.extraction",
        },
    )

__all__ = ["Extraction", "Summary", "Triple", "extract"]

"""BrInfo event logs to per-assertion triples, matched to static chains.

`extract` yields a `Triple` for each assertion, or writes them as JSON lines. `measure_coverage`
says which static chains the tests reach, and how.
"""

from typing import TYPE_CHECKING

from assay.core.exports import lazy_exports

if TYPE_CHECKING:
    from assay.traces.coverage.measuring import measure_coverage
    from assay.traces.coverage.records import Coverage
    from assay.traces.records import Summary, Triple
    from assay.traces.triples.extraction import Extraction, extract
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "Coverage": "coverage.records",
            "Extraction": "triples.extraction",
            "Summary": "records",
            "Triple": "records",
            "extract": "triples.extraction",
            "measure_coverage": "coverage.measuring",
        },
    )

__all__ = ["Coverage", "Extraction", "Summary", "Triple", "extract", "measure_coverage"]

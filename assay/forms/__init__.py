"""Oracle Forms exports, libraries, DDL and screenshots to linked evidence documents.

`compile_module` writes or refreshes one form's package, and `check_package` checks a stored one.
"""

from typing import TYPE_CHECKING

from assay.core.exports import lazy_exports

if TYPE_CHECKING:
    from assay.forms.compiler import check_package, compile_module
    from assay.forms.evidence import Evidence, read_evidence
    from assay.forms.package.publish import Package, SelfCheckFailed
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "Evidence": "evidence",
            "Package": "package.publish",
            "SelfCheckFailed": "package.publish",
            "check_package": "compiler",
            "compile_module": "compiler",
            "read_evidence": "evidence",
        },
    )

__all__ = [
    "Evidence",
    "Package",
    "SelfCheckFailed",
    "check_package",
    "compile_module",
    "read_evidence",
]

"""Evidence to the text of the four documents, as a first run would write them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from assay.core.templates import environment
from assay.forms.evidence import Evidence
from assay.forms.package import markdown as md
from assay.forms.package import sections
from assay.forms.package.comparison import Comparison
from assay.forms.package.document import front_matter, marked
from assay.forms.package.layout import CHILD_KIND, CHILDREN, FORMAT, MASTER, MASTER_KIND
from assay.forms.package.markdown import Markdown
from assay.forms.package.outline import template_name
from assay.forms.package.state import State, encode_state
from assay.forms.package.view import View

if TYPE_CHECKING:
    import jinja2


def render(
    evidence: Evidence,
    state: State,
    names: Mapping[str, str],
    root: str,
    compared: Comparison | None,
) -> dict[str, str]:
    """Each document by its kind. `root` leads from their folder to that of the sources."""
    view = View(evidence, names)
    values = {"state": state, "stored_state": encode_state(state), "compared": compared}
    texts = {}
    for kind in (MASTER, *CHILDREN):
        view.here = kind
        front = Markdown(front_matter(_front(evidence, names, kind)))
        template = _environment().get_template(template_name(kind))
        texts[kind] = template.render(values, view=view, root=root, front_matter=front)
    return texts


@cache
def _environment() -> jinja2.Environment:
    templates = environment("assay.forms.package", escape=md.text)
    templates.globals.update({name: getattr(sections, name) for name in sections.__all__})
    templates.globals["region"] = _region
    return templates


def _region(key: str, *blocks: Markdown) -> Markdown:
    return Markdown(marked(key, md.paragraphs(*blocks)))


def _identity(evidence: Evidence) -> dict[str, str]:
    """The front matter that all four documents share."""
    return {
        "module_id": evidence.module.module_id,
        "module_evidence_id": f"MOD-{evidence.module.module_id}",
        "evidence_fingerprint": evidence.run.evidence_fingerprint,
        "extraction_run_id": evidence.run.run_id,
    }


def _front(evidence: Evidence, names: Mapping[str, str], kind: str) -> dict[str, str]:
    if kind != MASTER:
        return {
            "artifact_kind": CHILD_KIND,
            "reference_kind": kind,
            **_identity(evidence),
            "parent_specification": names[MASTER],
        }
    has_gaps = any(gap.is_raised for gap in evidence.gaps)
    return {
        "artifact_kind": MASTER_KIND,
        **_identity(evidence),
        "extraction_mode": evidence.run.extraction_mode,
        "legacy_evidence_status": f"extracted_{'with' if has_gaps else 'no'}_open_gaps",
        "comparison_oracle_sha256": evidence.run.comparison_oracle_sha256,
        **{child: names[child] for child in CHILDREN},
        "package_format": FORMAT,
    }

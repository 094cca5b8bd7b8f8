from functools import partial

import pytest

from tests.forms.analysis.building import evidence_of


@pytest.fixture
def form(tmp_path):
    """The evidence on a form SHOP with these children, beside `files`."""
    return partial(evidence_of, tmp_path)

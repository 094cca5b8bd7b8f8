import pytest

from assay.forms import build_estate
from tests.support import EXAMPLES


@pytest.fixture(scope="session")
def example_estate(tmp_path_factory):
    out = tmp_path_factory.mktemp("estate")
    assert build_estate([EXAMPLES / "forms"], out).failed == []
    return out

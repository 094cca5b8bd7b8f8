import gc

import pytest

from assay.core.garbage import collector_paused, collector_slowed, never_collected


def settings():
    return gc.isenabled(), gc.get_threshold()


@pytest.mark.parametrize("manager", [collector_paused, collector_slowed, never_collected])
def test_the_settings_change_and_come_back_even_after_an_error(manager):
    before = settings()
    with pytest.raises(KeyError), manager():
        assert settings() != before
        raise KeyError
    assert settings() == before

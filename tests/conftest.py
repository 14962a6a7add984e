import functools
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real seasons in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def mirror(shared_data):
    return shared_data / "mirror"


@pytest.fixture(scope="session")
def real_season(mirror):
    """Loads a season from the mirror, once: real_season("2018-19"). Do not modify it."""
    from hoopbook.data import load_season

    return functools.cache(lambda name: load_season(name, source=str(mirror)))

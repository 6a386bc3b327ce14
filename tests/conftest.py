import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets (paper/, pairs/, files/, ...), which is not in the project."""
    folder = os.environ.get("MATCHABILITY_TEST_DATA")
    if not folder:
        pytest.skip("MATCHABILITY_TEST_DATA is not set")
    return Path(folder).resolve()

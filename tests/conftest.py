import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of public studies and vendor exports, which the project may not ship."""
    folder = os.environ.get("MARKERBENCH_REFERENCE_DATA")
    if not folder:
        pytest.skip("MARKERBENCH_REFERENCE_DATA is not set")
    return Path(folder)

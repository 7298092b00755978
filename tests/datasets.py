"""Real photos for tests, found through TAGKIN_DATASETS."""

import os
from pathlib import Path

import pytest


def dataset(name):
    """The folder of a data set. Call it inside a test or fixture: it skips when absent."""
    folder = Path(os.environ.get("TAGKIN_DATASETS", "")) / name
    if not folder.is_dir():
        pytest.skip(f"the {name} data set is not under TAGKIN_DATASETS")
    return folder.resolve()

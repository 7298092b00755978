import pytest

from tests.services.ingest.shoebox import Shoebox


@pytest.fixture
def box(library, owner, tmp_path):
    return Shoebox(library, owner, tmp_path / "photos")

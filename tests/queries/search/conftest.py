import pytest

from tests.queries.search.known_library import build


@pytest.fixture
def known(library, owner, tmp_path):
    """The ids of the known library's photos, by letter."""
    return build(library, owner, tmp_path / "home" / "Pictures")

import pytest

from annotator.queries.search.search import search
from annotator.views.warming import Visits, rest


@pytest.mark.parametrize(
    ("method", "address", "is_someone", "is_browsing"),
    [
        ("GET", "/healthz", False, False),
        ("GET", "/l/1/status/", False, False),
        ("GET", "/l/1/jobs/?page=2&live=1", False, False),
        ("GET", "/l/1/search/?q=live", True, True),
        ("POST", "/api/v1/libraries/1/photos/", True, False),
    ],
)
def test_an_open_tab_is_no_visitor(method, address, is_someone, is_browsing):
    visits, (path, _, query) = Visits(), address.partition("?")
    visits.last = None
    visits.note({"method": method, "path": path, "query_string": query.encode()})
    assert (visits.last is not None, visits.browsing.is_set()) == (is_someone, is_browsing)


def test_a_description_finds_the_same_after_a_rest(with_encoder, library, photos):
    library.refresh_from_db()
    before = search(library, "the sun going down", weaker=True).ids()
    rest()
    assert search(library, "The sun going down", weaker=True).ids() == before != []

from datetime import date

import pytest

from annotator.errors import Refused
from annotator.queries.keywords import keyword_counts as keyword_queries
from annotator.queries.search.matching import NO_ENCODER
from annotator.queries.search.results import Order
from annotator.queries.search.search import search
from annotator.queries.search.syntax import BadQuery
from annotator.services.accounts import libraries
from annotator.services.keywords import arranging, tagging
from annotator.services.photos import albums, photo_edits, trash
from annotator.services.tagger import training
from tests.pictures import fill, picture, put, xmp
from tests.working import drain, import_folder


def names(library, query, **options):
    return [hit.photo.name for hit in search(library, query, **options).page().hits]


def keyword_id(library, name):
    return library.keywords.get(name=name).pk


@pytest.fixture
def described(library, tmp_path):
    def save(name, seed, *keywords, paths=(), taken, **fields):
        packet = xmp(keywords, paths, exif_DateTimeOriginal=taken, **fields)
        put(tmp_path / name, picture(seed=seed, xmp=packet))

    save("2019/Trip/a.jpg", 1, "New York", "2019", taken="2019-05-31T23:59:59", xmp_Rating=5)
    save("2019/Trip/Day 2/b.jpg", 2, "dog", "R&amp;D (old)", taken="2019-06-01T00:00:00")
    save("2020/c.jpg", 3, "dog", "New York", taken="2020-01-01T12:00:00", xmp_Rating=3)
    save("2020/Café_Müller.jpg", 4, paths=["Animals|Cat"], taken="1969-07-20T20:17:00")
    save("Tripod/e.jpg", 5, taken="2021-01-01T00:00:00", xmp_Label="Red")
    return import_folder(library, tmp_path)


QUERIES = {
    "": "ecbaC",
    "DOG": "cb",
    "new york": "ca",
    "dog new york": "c",
    'dog -"new york"': "b",
    "dog OR cat": "cbC",
    "NOT (dog OR animals)": "ea",
    "animals|cat": "C",
    "R&D (old)": "b",
    "2019": "ba",
    "cafe muller": "C",
    "date:2019": "ba",
    "date:2019-05": "a",
    "date:2019-6..2020": "cb",
    "before:1970": "C",
    "after:2020": "e",
    "rating:>=3": "ca",
    "rating:4+": "a",
    "rating:0 dog": "b",
    "folder:trip": "ba",
    'folder:"Trip/Day 2"': "b",
    "label:red": "e",
    "is:untagged": "e",
    "dog is:given": "cb",
    "dog is:predicted": "",
    "unicorn": "",
    "'; DROP TABLE photo; --": "",
}


def test_queries(library, described):
    found = {query: "".join(name[0] for name in names(library, query)) for query in QUERIES}
    assert found == QUERIES


@pytest.mark.parametrize(
    "query", ["date:31/05/2019", "date:2019-13", "rating:9", "is:big", "album:none", "keyword:x"]
)
def test_a_bad_filter_gets_a_hint(library, query):
    with pytest.raises(BadQuery):
        search(library, query)


def test_says_why_descriptions_are_not_searched(library, described):
    assert search(library, "a dog on a beach").notes == [NO_ENCODER]
    assert search(library, "dog").notes == []


def test_pages_months_and_neighbours_agree(library, described):
    for order in (Order.NEWEST, Order.OLDEST):
        results = search(library, order=order)
        paged, cursor = [], None
        while cursor or not paged:
            page = results.page(cursor, limit=2)
            paged, cursor = paged + [hit.photo for hit in page.hits], page.next_cursor
        assert [photo.pk for photo in paged] == results.ids()
        assert results.neighbours(paged[1]) == (paged[0].pk, paged[2].pk)
        assert results.neighbours(paged[0]) == (None, paged[1].pk)
    assert results.months()[:2] == [(date(1969, 7, 1), 1), (date(2019, 5, 1), 1)]
    assert results.in_month(date(2019, 6, 1)).ids() == [described["b.jpg"].pk]
    with pytest.raises(Refused):
        results.page("nonsense")


def test_follows_edits(library, owner, described):
    a, b, c = (described[f"{name}.jpg"].pk for name in "abc")
    album = albums.create(library, "Best of")
    albums.add(album, owner, [a, b])
    trash.discard(library, owner, [b])
    photo_edits.set_details(library, owner, [c], caption="東京タワー at dusk")
    arranging.add_synonym(library, owner, keyword_id(library, "dog"), "Hund")
    assert names(library, 'album:"best of"') == ["a.jpg"]
    assert names(library, "is:trashed") == ["b.jpg"]
    assert names(library, "hund") == names(library, "東京") == names(library, "dusk") == ["c.jpg"]
    assert [(one.path, one.given) for one in keyword_queries.complete(library, "hu")] == [
        ("dog", 1)
    ]
    related = keyword_queries.related(search(library, "new york"))
    assert {one.path for one in related} == {"2019", "dog"}


def test_predictions_rank_after_given_keywords_and_obey_rejections(library, owner, tmp_path):
    photos = import_folder(library, fill(tmp_path))
    training.request(library, "patsi")
    drain(library)
    hits = search(library, "sea").page().hits
    assert [hit.match for hit in hits] == ["given"] * 6 + ["suggested"] * 2
    assert set(names(library, "sea is:predicted")) == {"se6.jpg", "se7.jpg"}

    tagging.answer(library, owner, keyword_id(library, "sea"), rejected=[photos["se6.jpg"].pk])
    for weaker in (False, True):
        assert names(library, "sea is:untagged", weaker=weaker)[:1] == ["se7.jpg"]
        assert "se6.jpg" not in names(library, "sea", weaker=weaker)


def test_nothing_crosses_libraries(library, owner, photos):
    other = libraries.create("Other")
    assert search(other).count == search(other, "sea").count == 0
    with pytest.raises(Refused, match="No photo"):
        tagging.tag(other, owner, [photos["se0.jpg"].pk], ["mine"])

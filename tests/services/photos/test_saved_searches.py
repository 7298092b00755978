import pytest

from annotator.errors import Refused
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.search.search import search
from annotator.services import undo
from annotator.services.keywords import arranging, tagging
from annotator.services.photos import albums, saved_searches


def keyword(library, path):
    return vocabulary_of(library).named(path)[0].id


def save_all(library, queries):
    for number, query in enumerate(queries):
        saved_searches.save(library, f"{number:02}", query)


def queries(library):
    return list(library.saved_searches.values_list("query", flat=True))


def results(library):
    return [set(search(library, query).ids()) for query in queries(library)]


def test_searches_follow_a_rename_and_its_undo(library, owner, photos):
    expected = {
        "sea": "open water",
        "Sea is:given": "open water is:given",
        "tag:sea OR forest": 'tag:"open water" OR forest',
        'is:tagged -"sea"': 'is:tagged -"open water"',
        "forest or sea": "forest or open water",
        "text:sea": "text:sea",
        "seaside": "seaside",
        "a boat far out at sea": "a boat far out at sea",
    }
    save_all(library, expected)
    before = results(library)
    change = arranging.rename(library, owner, keyword(library, "sea"), "open water")
    assert queries(library) == list(expected.values())
    assert results(library) == before
    saved_searches.save(library, "later", "open water is:given")
    undo.undo(library, owner, change.pk)
    assert queries(library) == [*expected, "sea is:given"]


def test_undoing_a_merge_tells_the_two_keywords_apart_again(library, owner, photos):
    save_all(library, ["keyword:sea", "keyword:forest"])
    change = arranging.merge(library, owner, keyword(library, "sea"), keyword(library, "forest"))
    assert queries(library) == ["keyword:forest"] * 2
    undo.undo(library, owner, change.pk)
    assert queries(library) == ["keyword:sea", "keyword:forest"]


def test_paths_shared_names_and_removed_synonyms(library, owner, photos):
    for name, path in (("se2.jpg", "France|Paris"), ("se3.jpg", "Texas|Paris")):
        tagging.tag(library, owner, [photos[name].pk], [path])
    arranging.add_synonym(library, owner, keyword(library, "sea"), "Meer")
    save_all(library, ["France|Paris", "keyword:Paris", "Meer"])
    before = results(library)
    arranging.rename(library, owner, keyword(library, "France"), "Frankreich")
    arranging.rename(library, owner, keyword(library, "Texas|Paris"), "Lamar")
    arranging.remove_synonym(library, owner, library.keywords.get(name="Meer").pk)
    assert queries(library) == ["Frankreich|Paris", "(keyword:Paris OR keyword:Lamar)", "sea"]
    assert results(library) == before


def test_searches_follow_an_album(library, owner, photos):
    album = albums.create(library, "Best of")
    albums.add(album, owner, [photos["se0.jpg"].pk])
    save_all(library, ['sea album:"best of"', "Best of"])
    albums.rename(album, "Prints")
    assert queries(library)[0] == "sea album:Prints"
    assert results(library) == [{photos["se0.jpg"].pk}] * 2


def test_a_search_is_overwritten_only_when_asked(library, photos):
    first = saved_searches.save(library, "Water", "sea")
    assert saved_searches.save(library, "Water", "sea") == first
    with pytest.raises(Refused, match="already"):
        saved_searches.save(library, "water", "forest")
    assert queries(library) == ["sea"]
    assert saved_searches.save(library, "Water", "forest", replace=True) == first
    assert queries(library) == ["forest"]


def test_editing_keeps_other_searches_and_newer_edits(library, photos):
    saved, _ = (saved_searches.save(library, name, "sea") for name in ("A", "B"))
    for _ in range(2):
        saved_searches.change(saved, "a", "forest", seen="sea")
    for change, cause in (
        ({"name": "b"}, "already"),
        ({"query": "(sea"}, "bracket"),
        ({"query": "sunset", "seen": "sea"}, "meantime"),
    ):
        with pytest.raises(Refused, match=cause):
            saved_searches.change(saved, **change)
    assert dict(library.saved_searches.values_list("name", "query")) == {"a": "forest", "B": "sea"}

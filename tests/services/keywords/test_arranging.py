from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection

from annotator import migrations
from annotator.errors import Refused
from annotator.keyword_limits import MAX_LEVELS
from annotator.models import AlbumEntry, Keyword, Statement
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.keywords.keyword_counts import all_keywords
from annotator.queries.search.search import search
from annotator.services import undo
from annotator.services.editing import editing
from annotator.services.keywords import arranging, keyword_paths, tagging
from annotator.services.photos import albums, photo_edits, trash

State = Keyword.State


def counts(library):
    return {one.path: one.given for one in all_keywords(library)}


def find(library, name):
    return library.keywords.get(name=name, state=0).pk


def everything(library):
    return (
        sorted(library.keywords.values_list("id", "name", "parent", "state", "target")),
        sorted(Statement.objects.values_list("photo", "keyword", "verdict", "origin", "user")),
        sorted(AlbumEntry.objects.values_list("album__name", "photo")),
        list(
            library.photos.order_by("id").values(
                "state", "rating", "caption", "edited", "searchable"
            )
        ),
    )


def test_matching_ignores_case_and_unicode_form(library, owner, photos):
    for name, typed in zip(photos, ["Café", "CAFE\u0301", " café "], strict=False):
        tagging.tag(library, owner, [photos[name].pk], [typed])
    assert counts(library)["Café"] == 3


def test_a_typed_name_means_the_one_keyword_that_has_it(library, owner, photos):
    first, second = photos["se2.jpg"].pk, photos["se3.jpg"].pk
    tagging.tag(library, owner, [first], ["France|Paris"])
    tagging.tag(library, owner, [second], ["paris"])
    assert counts(library)["France|Paris"] == 2
    tagging.tag(library, owner, [first], ["Texas|Paris"])
    with pytest.raises(Refused, match=r"France\|Paris and Texas\|Paris"):
        tagging.tag(library, owner, [second], ["paris"])


def test_a_parent_finds_its_children_and_cannot_go_under_them(library, owner, photos):
    arranging.nest(library, owner, find(library, "sea"), "Nature|Water")
    arranging.nest(library, owner, find(library, "forest"), "nature")
    assert search(library, "nature").count == counts(library)["Nature"] == 4
    with pytest.raises(Refused, match="under itself"):
        arranging.nest(library, owner, find(library, "Nature"), "sea")
    with pytest.raises(Refused, match="into itself"):
        arranging.merge(library, owner, find(library, "Nature"), find(library, "sea"))


def test_merging_moves_photos_children_and_synonyms(library, owner, photos):
    one, two = photos["se2.jpg"].pk, photos["se3.jpg"].pk
    tagging.tag(library, owner, [one], ["Pets|Dog", "Pets|Cat"])
    tagging.tag(library, owner, [two], ["Animals|Dog"])
    arranging.add_synonym(library, owner, find(library, "Pets"), "Haustier")
    arranging.merge(library, owner, find(library, "Pets"), find(library, "Animals"))
    found = counts(library)
    assert (found["Animals|Dog"], found["Animals|Cat"], "Pets" in found) == (2, 1, False)
    assert search(library, "haustier").count == 2


def test_renaming_there_and_back(library, owner, photos):
    sea = find(library, "sea")
    for name in ("ocean", "Sea", "ocean"):
        arranging.rename(library, owner, sea, name)
        assert counts(library)[name] == 2
    with pytest.raises(Refused, match="Merge"):
        arranging.rename(library, owner, sea, "Forest")


@pytest.mark.parametrize("name", ["", " | ", "x" * 201])
def test_bad_names_are_refused(library, owner, photos, name):
    with pytest.raises(Refused, match="keyword"):
        tagging.tag(library, owner, [photos["se0.jpg"].pk], ["fine", name])
    assert "fine" not in counts(library)


def test_every_change_can_be_undone(library, owner, editor, photos):
    ids = [photo.pk for photo in photos.values()]
    sea, forest = find(library, "sea"), find(library, "forest")
    album = albums.create(library, "Album")
    actions = [
        lambda: tagging.tag(library, owner, ids[:9], ["New|Deep", "sea"]),
        lambda: tagging.untag(library, owner, ids[3:], sea),
        lambda: tagging.answer(library, owner, forest, ids[:2], ids[2:6]),
        lambda: arranging.rename(library, owner, sea, "ocean"),
        lambda: arranging.nest(library, owner, sea, "Water"),
        lambda: arranging.add_synonym(library, owner, sea, "Meer"),
        lambda: arranging.merge(library, owner, sea, forest),
        lambda: arranging.delete(library, owner, forest),
        lambda: photo_edits.set_details(library, owner, ids[:4], rating=3, caption="Hello"),
        lambda: trash.discard(library, owner, ids[:2]),
        lambda: albums.add(album, owner, ids[:5]),
        lambda: albums.remove(album, owner, ids[3:]),
        lambda: albums.delete(album, owner),
    ]
    history = [(everything(library), action()) for action in actions]
    with pytest.raises(Refused, match="rearranged"):
        undo.undo(library, owner, history[3][1].pk)
    with pytest.raises(Refused):
        undo.undo(library, editor, history[-1][1].pk)
    for before, change in reversed(history):
        assert everything(library) != before, change.summary
        undo.undo(library, owner, change.pk)
        assert everything(library) == before, change.summary
    with pytest.raises(Refused, match="undone already"):
        undo.undo(library, owner, history[0][1].pk)


def found(library, query):
    return set(search(library, query).ids())


@pytest.fixture
def three(photos):
    return [photos[name].pk for name in ("se2.jpg", "se3.jpg", "fo3.jpg")]


def test_a_rejection_of_a_child_says_nothing_about_its_parent(library, owner, three):
    dog, cat, neither = three
    tagging.tag(library, owner, [dog], ["Pets|dog"])
    tagging.tag(library, owner, [cat], ["Pets|cat"])
    tagging.answer(library, owner, find(library, "dog"), rejected=[cat, neither])
    before = everything(library)
    change = arranging.merge(library, owner, find(library, "dog"), find(library, "Pets"))
    assert found(library, "Pets") == {dog, cat}
    assert not Statement.objects.filter(verdict=Statement.Verdict.REJECTED).exists()
    undo.undo(library, owner, change.pk)
    assert everything(library) == before


def test_a_merge_keeps_what_either_keyword_found(library, owner, three):
    puppy, cat, neither = three
    tagging.tag(library, owner, [puppy], ["Tiere|Welpe"])
    tagging.tag(library, owner, [cat], ["Pets|cat"])
    tagging.answer(library, owner, find(library, "Tiere"), rejected=[cat, neither])
    tagging.answer(library, owner, find(library, "Pets"), rejected=[puppy])
    arranging.merge(library, owner, find(library, "Tiere"), find(library, "Pets"))
    assert found(library, "Pets") == {puppy, cat}
    rejected = Statement.objects.filter(verdict=Statement.Verdict.REJECTED)
    assert list(rejected.values_list("photo", "keyword__name")) == [(neither, "Pets")]


def test_former_names_still_find_until_they_are_removed(library, owner, three):
    tagging.tag(library, owner, three[:1], ["Pets|Hund"])
    tagging.tag(library, owner, three[1:], ["Hound"])
    arranging.merge(library, owner, find(library, "Hund"), find(library, "Hound"))
    arranging.merge(library, owner, find(library, "Hound"), find(library, "sea"))
    arranging.rename(library, owner, sea := find(library, "sea"), "ocean")
    formers = {name: pk for pk, name in vocabulary_of(library).former_paths(sea)}
    assert formers.keys() == {"Pets|Hund", "Hound", "sea"}
    for name in ("hund", "Pets|Hund", "keyword:Hound", "sea is:given"):
        assert found(library, name) == found(library, "ocean") >= set(three), name
    arranging.remove_synonym(library, owner, formers["Hound"])
    assert not found(library, "Hound") and found(library, "Hund") >= set(three)


def test_a_present_name_goes_before_a_former_one(library, owner, three):
    tagging.tag(library, owner, three[:1], ["Cars|Jaguar"])
    tagging.tag(library, owner, three[1:], ["Cats|Jaguar"])
    arranging.rename(library, owner, vocabulary_of(library).at(["Cars", "Jaguar"]).id, "E-Type")
    assert found(library, "Jaguar") == set(three[1:])


def test_a_removed_synonym_is_free_for_later_imports(library, owner, photos):
    arranging.add_synonym(library, owner, find(library, "sea"), "Meer")
    before = everything(library)
    change = arranging.remove_synonym(library, owner, library.keywords.get(name="Meer").pk)
    undo.undo(library, owner, change.pk)
    assert everything(library) == before
    arranging.remove_synonym(library, owner, library.keywords.get(name="Meer").pk)
    assert "Meer" not in counts(library)
    with editing(library) as edit:
        as_from_a_file = keyword_paths.keyword_at(edit, ["Meer"], revive=False)
    assert as_from_a_file == find(library, "Meer")


def test_the_upgrade_frees_synonyms_that_were_removed_before_it(library, owner, photos):
    migration = next(Path(migrations.__file__).parent.glob("*_keyword_names.py")).stem
    for name in ("Meer", "Dog"):
        arranging.add_synonym(library, owner, find(library, "sea"), name)
        arranging.remove_synonym(library, owner, pk := library.keywords.get(name=name).pk)
        library.keywords.filter(pk=pk).update(name=name, state=State.DELETED)
    arranging.delete(library, owner, find(library, "forest"))
    upgrade = import_module(f"annotator.migrations.{migration}").free_removed_synonyms
    upgrade(apps, connection.schema_editor())
    states = dict(library.keywords.values_list("name", "state"))
    assert [states[name] for name in ("Meer", "dog", "forest")] == [
        *(State.UNUSED, State.STARTER, State.DELETED)
    ]


@pytest.mark.parametrize("parent", ["", "Nature"])
def test_another_keywords_synonym_is_not_taken(library, owner, photos, parent):
    sea, forest = find(library, "sea"), find(library, "forest")
    arranging.add_synonym(library, owner, sea, "Meer")
    arranging.nest(library, owner, forest, parent)
    with pytest.raises(Refused, match='"Meer" is a synonym of sea'):
        arranging.rename(library, owner, forest, "meer")
    arranging.rename(library, owner, sea, "Meer")
    assert counts(library)["Meer"] == 2


def test_nor_is_its_former_name_or_place(library, owner, three):
    sea, forest = find(library, "sea"), find(library, "forest")
    arranging.rename(library, owner, sea, "ocean")
    tagging.tag(library, owner, three, ["Places|sea"])
    for attempt in (
        lambda: arranging.rename(library, owner, forest, "sea"),
        lambda: arranging.add_synonym(library, owner, forest, "sea"),
        lambda: arranging.nest(library, owner, find(library, "sea"), ""),
    ):
        with pytest.raises(Refused, match="former name of ocean"):
            attempt()


def test_no_keyword_ends_up_too_deep(library, owner, three):
    deep = "|".join(f"level{number}" for number in range(MAX_LEVELS))
    tagging.tag(library, owner, three, [deep, "Pets|cat"])
    last, pets = find(library, f"level{MAX_LEVELS - 1}"), find(library, "Pets")
    arranging.add_synonym(library, owner, last, "bottom")
    for attempt in (
        lambda: arranging.nest(library, owner, pets, f"level{MAX_LEVELS - 2}"),
        lambda: arranging.merge(library, owner, pets, last),
        lambda: tagging.tag(library, owner, three, ["bottom|lower"]),
    ):
        with pytest.raises(Refused, match="levels"):
            attempt()
    assert counts(library)["Pets|cat"] == 3

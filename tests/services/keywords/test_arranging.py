import pytest

from annotator.errors import Refused
from annotator.models import AlbumEntry, Statement
from annotator.queries.keywords.keyword_counts import all_keywords
from annotator.queries.search.search import search
from annotator.services import undo
from annotator.services.keywords import arranging, tagging
from annotator.services.photos import albums, photo_edits, trash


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

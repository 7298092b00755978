import random

import pytest

from annotator.errors import Refused
from annotator.models import Change, Photo, Statement
from annotator.queries import history
from annotator.services.editing import editing
from annotator.services.keywords import arranging, tagging
from annotator.services.photos import albums, photo_edits, trash
from annotator.services.undo import undo


@pytest.fixture
def ids(photos):
    return [photos[f"su{number}.jpg"].pk for number in range(4)]


def values(ids, name):
    return [getattr(Photo.objects.get(pk=pk), name) for pk in ids]


def as_first_released(change):
    """Its rows held no new values."""
    for section, width in (("photos", 2), ("statements", 3)):
        change.before[section] = [row[:width] for row in change.before.get(section, [])]
    change.size = change.sample = None
    change.save()


@pytest.mark.parametrize("released", [False, True])
def test_a_later_edit_stays_and_the_rest_is_undone(library, owner, editor, ids, released):
    change = photo_edits.set_details(library, owner, ids[:3], caption="Mine", rating=2)
    if released:
        as_first_released(change)
    photo_edits.set_details(library, editor, ids[:1], caption="Theirs")
    photo_edits.set_details(library, editor, ids[1:2], title="Also theirs")
    undone = undo(library, owner, change.pk)
    assert values(ids, "caption") == ["Theirs", "", "", ""]
    assert values(ids, "rating") == [None] * 4
    assert values(ids, "edited") == [["caption"], ["title"], [], []]
    assert undone.message.endswith("except for 1 photo changed or removed since")


def test_a_value_that_was_changed_and_changed_back_is_the_later_persons(
    library, owner, editor, ids
):
    change = trash.discard(library, owner, ids[:1])
    trash.restore(library, editor, ids[:1])
    trash.discard(library, editor, ids[:1])
    with pytest.raises(Refused, match="nothing to undo"):
        undo(library, owner, change.pk)
    assert not Change.objects.get(pk=change.pk).undone


def test_an_edit_that_recorded_no_change_stays_too(library, owner, ids):
    change = photo_edits.set_details(library, owner, ids[:1], caption="Mine")
    with editing(library) as edit:
        photo_edits.assign(edit, {ids[0]: {"caption": "From a table"}}, by_person=True)
    with pytest.raises(Refused, match="nothing to undo"):
        undo(library, owner, change.pk)


def test_undoing_the_later_change_frees_the_earlier(library, owner, editor, ids):
    first = photo_edits.set_details(library, owner, ids[:1], rating=1)
    undo(library, editor, photo_edits.set_details(library, editor, ids[:1], rating=5).pk)
    assert not undo(library, owner, first.pk).left
    assert values(ids[:1], "rating") == [None]


def test_a_new_keyword_stays_for_what_others_said_of_it(library, owner, editor, ids):
    change = tagging.tag(library, owner, ids[:2], ["dusk"])
    dusk = library.keywords.get(name="dusk").pk
    tagging.answer(library, editor, dusk, rejected=[ids[0], ids[3]])
    assert undo(library, owner, change.pk).left == 1
    said = Statement.objects.filter(keyword=dusk).values_list("photo", "verdict")
    assert dict(said) == dict.fromkeys([ids[0], ids[3]], Statement.Verdict.REJECTED)


def test_tagging_is_undone_after_a_rename_but_not_onto_a_deleted_keyword(library, owner, ids):
    tagged = tagging.tag(library, owner, ids, ["dusk"])
    dusk = library.keywords.get(name="dusk").pk
    arranging.rename(library, owner, dusk, "evening")
    undo(library, owner, tagged.pk)
    assert not Statement.objects.filter(keyword=dusk).exists()

    sunset = library.keywords.get(name="sunset").pk
    removed = tagging.untag(library, owner, ids[:1], sunset)
    arranging.delete(library, owner, sunset)
    with pytest.raises(Refused, match="nothing to undo"):
        undo(library, owner, removed.pk)


def test_a_deleted_album_comes_back_beside_its_namesake(library, owner, ids):
    albums.create_with(library, owner, "Trip", ids)
    change = albums.delete(library.albums.get(), owner)
    albums.create_with(library, owner, "trip", ids[:1])
    undo(library, owner, change.pk)
    assert {one.name: one.entries.count() for one in library.albums.all()} == {
        "Trip (2)": 4,
        "trip": 1,
    }


def test_a_new_album_stays_if_others_have_filled_it(library, owner, editor, ids):
    change = albums.create_with(library, owner, "Trip", ids[:2])
    albums.add(library.albums.get(), editor, ids[2:3])
    undo(library, owner, change.pk)
    assert list(library.albums.get().entries.values_list("photo", flat=True)) == ids[2:3]


def test_a_field_that_a_sidecar_may_hold_does_not_follow_it_after_undo(library, owner, ids):
    change = photo_edits.set_details(library, owner, ids[:2], title="Exported")
    library.files.filter(photo=ids[0]).update(sidecars="su0.xmp")
    undo(library, owner, change.pk)
    assert values(ids[:2], "edited") == [["title"], []]


def test_the_history_foretells_undo_and_the_last_standing_rating_is_never_lost(
    library, owner, editor, ids
):
    chance, made = random.Random(3), {}
    for _ in range(80):
        user = chance.choice([owner, editor])
        listed = history.entries(library, user, list(history.changes_of(library)))
        own = [entry for entry in listed if entry.is_own]
        if not own or chance.random() < 0.5:
            some, stars = chance.sample(ids, 2), chance.randint(1, 3)
            before = dict(zip(ids, values(ids, "rating"), strict=True))
            change = photo_edits.set_details(library, user, some, rating=stars)
            made[change.pk] = {pk: stars for pk in some if before[pk] != stars}
            continue
        entry = chance.choice(own)
        if not entry.undoable:
            with pytest.raises(Refused, match=entry.obstacle):
                undo(library, user, entry.change.pk)
            continue
        before = dict(zip(ids, values(ids, "rating"), strict=True))
        undo(library, user, entry.change.pk)
        del made[entry.change.pk]
        later = [pk for key, some in made.items() if key and key > entry.change.pk for pk in some]
        assert values(later, "rating") == [before[pk] for pk in later]
        assert values(ids, "rating") != list(before.values())

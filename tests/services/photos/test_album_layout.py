import random

import pytest

from annotator.errors import Refused
from annotator.queries.album_order import album_photos
from annotator.queries.collections import albums_of
from annotator.services.photos import album_layout, albums, duplicates, photo_edits, trash
from annotator.services.undo import undo
from tests.pictures import picture, put
from tests.working import import_folder


@pytest.fixture
def ids(library, tmp_path):
    """Oldest first."""
    for day in (3, 1, 4, 2, 6, 5):
        put(tmp_path / f"IMG_2020010{day}_120000.jpg", picture("sea", day))
    return [photo.pk for _, photo in sorted(import_folder(library, tmp_path).items())]


@pytest.fixture
def album(library, owner, ids):
    made = albums.create(library, "Trip")
    albums.add(made, owner, ids[:5])
    return made


def listed(library):
    library.refresh_from_db()
    return album_photos(library.albums.get()).ids()


def cover(library):
    library.refresh_from_db()
    return albums_of(library)[0].cover.pk


def test_by_hand_starts_from_the_order_shown_and_outlasts_sorting(library, owner, ids, album):
    a, b, c, d, e, f = ids
    assert listed(library) == [a, b, c, d, e]
    album_layout.set_order(album, owner, "newest")
    album_layout.set_order(album, owner, "manual")
    assert listed(library) == [e, d, c, b, a]
    album_layout.move(album, owner, [a, c], d, after=False)
    albums.add(album, owner, [f])
    album_layout.set_order(album, owner, "oldest")
    assert listed(library) == ids
    album_layout.set_order(album, owner, "manual")
    assert listed(library) == [e, c, a, d, b, f]
    results = album_photos(library.albums.get())
    pages = [results.page(None, 4), results.page(results.page(None, 4).next_cursor, 4)]
    assert [hit.photo.pk for page in pages for hit in page.hits] == listed(library)
    assert results.neighbours(library.photos.get(pk=a)) == (c, d)


def test_moves_agree_with_a_list_and_are_undone_one_by_one(library, owner, ids, album):
    chance, now, history = random.Random(0), ids[:5], []
    for _ in range(25):
        some, after = chance.sample(now, chance.randint(1, 3)), chance.random() < 0.5
        rest = [pk for pk in now if pk not in some]
        beside = chance.choice([None, *rest])
        cut = rest.index(beside) + after if beside else len(rest) * after
        history.append((album_layout.move(album, owner, some, beside, after), now))
        now = rest[:cut] + [pk for pk in now if pk in some] + rest[cut:]
        assert listed(library) == now
    history = [one for one in history if one[0].pk]
    with pytest.raises(Refused, match="since"):
        undo(library, owner, history[0][0].pk)
    for change, before in reversed(history):
        undo(library, owner, change.pk)
        assert listed(library) == before
    assert library.albums.get().order == "oldest"


def test_undoing_a_removal_or_deletion_brings_back_places_and_cover(library, owner, ids, album):
    album_layout.move(album, owner, [ids[3]], None, after=False)
    album_layout.set_cover(album, owner, ids[3])
    arranged = listed(library)
    undo(library, owner, albums.remove(album, owner, [ids[3]]).pk)
    undo(library, owner, albums.delete(library.albums.get(), owner).pk)
    assert (listed(library), cover(library)) == (arranged, ids[3])


def test_a_cover_counts_only_while_the_album_shows_it(library, owner, ids, album):
    chosen = album_layout.set_cover(album, owner, ids[1])
    for take_away in (
        lambda: trash.discard(library, owner, [ids[1]]),
        lambda: albums.remove(album, owner, [ids[1]]),
        lambda: photo_edits.set_details(library, owner, [ids[1]], hidden=True),
    ):
        assert cover(library) == ids[1]
        change = take_away()
        assert cover(library) == ids[4]
        with pytest.raises(Refused, match="album shows"):
            album_layout.set_cover(album, owner, ids[1])
        undo(library, owner, change.pk)
    undo(library, owner, chosen.pk)
    assert cover(library) == ids[4]


def test_the_copy_that_is_kept_takes_the_place_of_the_other(library, owner, ids, album):
    a, b, c, d, e, f = ids
    album_layout.move(album, owner, [c], None, after=False)
    album_layout.set_cover(album, owner, c)
    library.photos.filter(pk__in=[c, f]).update(copy_group=0)
    duplicates.keep_one(library, owner, f, [c, f])
    assert (listed(library), cover(library)) == ([f, a, b, d, e], f)


def test_what_cannot_be_arranged_is_refused(library, owner, ids, album, monkeypatch):
    for moved, beside in (([ids[5]], None), ([ids[0]], ids[5])):
        with pytest.raises(Refused, match="not in Trip"):
            album_layout.move(album, owner, moved, beside, after=True)
    with pytest.raises(Refused, match="one of"):
        album_layout.set_order(album, owner, "best")
    monkeypatch.setattr(album_layout, "MOST_ARRANGED", 4)
    with pytest.raises(Refused, match="up to 4"):
        album_layout.set_order(album, owner, "manual")

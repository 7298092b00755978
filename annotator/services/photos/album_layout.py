"""An album's cover, and the order of its photos."""

from collections.abc import Collection, Iterable
from typing import Any

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Album, Change, Photo
from annotator.services.editing import Edit, editing, photos_phrase

# Each move keeps the whole former order in the history.
MOST_ARRANGED = 20_000
LAYOUT = ("cover_id", "order", "arrangement")
BY_DATE = ("taken_seconds", "taken_millisecond", "slot")


def remember(edit: Edit, album: Album, names: Iterable[str] = LAYOUT) -> None:
    edit.remember("album layouts", [album.pk, {name: getattr(album, name) for name in names}])


def _assign(edit: Edit, album: Album, **values: Any) -> None:
    if any(getattr(album, name) != value for name, value in values.items()):
        remember(edit, album, values)
        Album.objects.filter(pk=album.pk).update(**values)


def _current(edit: Edit, album: Album) -> Album:
    found = edit.library.albums.filter(pk=album.pk).first()
    if found is None:
        raise Refused("The album has been deleted.")
    return found


def _slots(album: Album) -> dict[int, int]:
    """By photo id, in the album's order. Hidden and trashed photos keep their places."""
    photos = Photo.objects.filter(album_entries__album=album).order_by(*BY_DATE)
    rows = list(photos.values_list("id", "slot")[: MOST_ARRANGED + 1])
    if len(rows) > MOST_ARRANGED:
        raise Refused(f"Only albums of up to {MOST_ARRANGED:,} photos can be arranged by hand.")
    if album.order == Album.Order.NEWEST:
        rows.reverse()
    elif album.order == Album.Order.MANUAL:
        places = {slot: place for place, slot in enumerate(album.arrangement)}
        rows.sort(key=lambda row: places.get(row[1], len(places)))
    return dict(rows)


def set_cover(album: Album, user: User, photo_id: int | None) -> Change:
    """With None, the newest photo stands for the album."""
    with editing(album.library, user) as edit:
        album = _current(edit, album)
        shown = album.entries.filter(photo__state=Photo.State.LIVE, photo__hidden=False)
        if photo_id is not None and not shown.filter(photo=photo_id).exists():
            raise Refused("The cover must be one of the photos that the album shows.")
        _assign(edit, album, cover_id=photo_id)
        return edit.record(f"Changed the cover of {album.name}", "That is the cover already")


def set_order(album: Album, user: User, order: str) -> Change:
    """Arranging by hand starts from the last such arrangement, or else from the present order."""
    if order not in Album.Order.values:
        raise Refused(f"The order is one of {', '.join(Album.Order.values)}.")
    with editing(album.library, user) as edit:
        album = _current(edit, album)
        if order == Album.Order.MANUAL and not album.arrangement:
            _assign(edit, album, order=order, arrangement=list(_slots(album).values()))
        else:
            _assign(edit, album, order=order)
        return edit.record(f"Sorted {album.name} {Album.Order(order).label.lower()}")


def move(
    album: Album, user: User, photo_ids: Iterable[int], beside: int | None, after: bool
) -> Change:
    """Put photos before or after the photo `beside`, or with None before or after all others.

    They keep their order among themselves, and the album is from then on ordered by hand.
    """
    with editing(album.library, user) as edit:
        album = _current(edit, album)
        slots = _slots(album)
        moved = slots.keys() & photo_ids
        if not moved or (beside is not None and beside not in slots):
            raise Refused(f"That photo is not in {album.name}.")
        ids = list(slots)
        cut = (len(ids) if after else 0) if beside is None else ids.index(beside) + after
        sides = {pk: 1 if pk in moved else 0 if at < cut else 2 for at, pk in enumerate(ids)}
        arranged = sorted(ids, key=sides.__getitem__)
        if arranged != ids or album.order != Album.Order.MANUAL:
            arrangement = [slots[pk] for pk in arranged]
            _assign(edit, album, order=Album.Order.MANUAL.value, arrangement=arrangement)
        return edit.record(f"Moved {photos_phrase(len(moved))} in {album.name}", "Already there")


def hand_on(edit: Edit, album: Album, kept: Photo, copies: Collection[Photo]) -> None:
    """The copy that is kept takes the place of the others, also as the cover."""
    if album.cover_id in {copy.pk for copy in copies}:
        _assign(edit, album, cover_id=kept.pk)
    slots, arrangement = {copy.slot for copy in copies}, list(album.arrangement)
    place = next((at for at, slot in enumerate(arrangement) if slot in slots), None)
    if place is not None and kept.slot not in arrangement:
        arrangement.insert(place, kept.slot)
        _assign(edit, album, arrangement=arrangement)

"""Albums."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Album, AlbumEntry, Change, Library
from annotator.queries.album_names import MAX_NAME as MAX_NAME
from annotator.queries.album_names import numbered
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit, editing, photos_phrase
from annotator.services.photos import album_layout, saved_terms
from annotator.wording import fold, tidy


def checked_name(name: str) -> str:
    if not 0 < len(tidy(name)) <= MAX_NAME:
        raise Refused(f"A name needs from 1 to {MAX_NAME} characters.")
    return tidy(name)


def _named(library: Library, name: str) -> Album | None:
    return next((album for album in library.albums.all() if fold(album.name) == fold(name)), None)


def free_name(library: Library, name: str) -> str:
    """The name, with a number if an album has it."""
    return numbered(name, {fold(album.name) for album in library.albums.all()})


def _require_free(library: Library, name: str, own: Album | None = None) -> None:
    if (other := _named(library, name)) not in (None, own):
        raise Refused(f'There is an album "{other}" already.')


def _make(edit: Edit, name: str) -> Album:
    _require_free(edit.library, name)
    return edit.library.albums.create(name=checked_name(name))


def create_new(library: Library, name: str) -> Album:
    with editing(library) as edit:
        return _make(edit, name)


def create_with(library: Library, user: User, name: str, photo_ids: Iterable[int]) -> Change:
    """A new album of these photos."""
    with editing(library, user) as edit:
        album = _make(edit, name)
        edit.remember("made albums", [album.pk, album.name])
        added = set_membership(edit, album.pk, edit.own(photo_ids), True)
        return edit.record(f"Added {photos_phrase(added)} to {album.name}")


def create(library: Library, name: str) -> Album:
    """The album of that name, made if there is none."""
    with editing(library) as edit:
        return _named(library, name) or _make(edit, name)


def rename(album: Album, name: str) -> None:
    with editing(album.library) as edit, saved_terms.following(edit):
        _require_free(album.library, name, album)
        album.name = checked_name(name)
        album.save(update_fields=["name"])


def delete(album: Album, user: User) -> Change:
    """Its photos stay in the library. Undoing this does not bring back its shared links."""
    with editing(album.library, user) as edit:
        set_membership(edit, album.pk, album.entries.values_list("photo", flat=True), False)
        edit.remember("deleted albums", [album.pk, album.name])
        album_layout.remember(edit, album)
        album.delete()
        return edit.record(f"Deleted the album {album.name}")


def add(album: Album, user: User, photo_ids: Iterable[int]) -> Change:
    with editing(album.library, user) as edit:
        added = set_membership(edit, album.pk, edit.own(photo_ids), True)
        summary = f"Added {photos_phrase(added)} to {album.name}"
        return edit.record(summary, f"Already in {album.name}")


def remove(album: Album, user: User, photo_ids: Iterable[int]) -> Change:
    with editing(album.library, user) as edit:
        removed = set_membership(edit, album.pk, edit.own(photo_ids), False)
        summary = f"Removed {photos_phrase(removed)} from {album.name}"
        return edit.record(summary, f"Not in {album.name}, so nothing was removed")


def set_membership(edit: Edit, album_id: int, photo_ids: Iterable[int], present: bool) -> int:
    """Returns how many photos it changed."""
    entries = AlbumEntry.objects.filter(album=album_id)
    inside = set(entries.values_list("photo", flat=True))
    changed = sorted(pk for pk in set(photo_ids) if (pk in inside) != present)
    for chunk in chunks(changed):
        if present:
            entries.bulk_create(AlbumEntry(album_id=album_id, photo_id=pk) for pk in chunk)
        else:
            entries.filter(photo__in=chunk).delete()
    if changed:
        edit.remember("albums", [album_id, changed, not present])
    edit.touch(changed)
    return len(changed)

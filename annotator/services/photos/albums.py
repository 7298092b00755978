"""Albums."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Album, AlbumEntry, Change, Library
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit, editing, photos_phrase
from annotator.wording import fold, tidy

MAX_NAME = 200


def checked_name(name: str) -> str:
    if not 0 < len(tidy(name)) <= MAX_NAME:
        raise Refused(f"A name needs from 1 to {MAX_NAME} characters.")
    return tidy(name)


def _named(library: Library, name: str) -> Album | None:
    return next((album for album in library.albums.all() if fold(album.name) == fold(name)), None)


def create(library: Library, name: str) -> Album:
    """The album of that name, made if there is none."""
    with editing(library, wake=False):
        return _named(library, name) or library.albums.create(name=checked_name(name))


def rename(album: Album, name: str) -> None:
    with editing(album.library, wake=False):
        if _named(album.library, name) not in (None, album):
            raise Refused(f'There is an album "{tidy(name)}" already.')
        album.name = checked_name(name)
        album.save(update_fields=["name"])


def delete(album: Album, user: User) -> Change:
    """Its photos stay in the library. Undoing this does not bring back its shared links."""
    with editing(album.library, user) as edit:
        set_membership(edit, album.pk, album.entries.values_list("photo", flat=True), False)
        edit.remember("deleted albums", [album.pk, album.name])
        album.delete()
        return edit.record(f"Deleted the album {album.name}")


def add(album: Album, user: User, photo_ids: Iterable[int]) -> Change:
    with editing(album.library, user) as edit:
        count = set_membership(edit, album.pk, edit.own(photo_ids), True)
        return edit.record(f"Added {photos_phrase(count)} to {album.name}")


def remove(album: Album, user: User, photo_ids: Iterable[int]) -> Change:
    with editing(album.library, user) as edit:
        count = set_membership(edit, album.pk, edit.own(photo_ids), False)
        return edit.record(f"Removed {photos_phrase(count)} from {album.name}")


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
    edit.remember("albums", [album_id, changed, not present])
    edit.touch(changed)
    return len(changed)

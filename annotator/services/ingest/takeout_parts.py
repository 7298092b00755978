"""A Takeout comes in parts: a picture, its JSON and its album's may each be in another."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from annotator.imaging.errors import Unreadable
from annotator.metadata import stamps, takeout, takeout_folders
from annotator.metadata.sidecars import is_clipped, is_json, is_sidecar, match_sidecars, plain, stem
from annotator.models import File, Folder, Library
from annotator.models.paths import printable
from annotator.queries.bulk import chunks
from annotator.services.editing import editing
from annotator.services.ingest import takeout_filing
from annotator.services.ingest.walking import Listing, list_folder

# How many JSON files of a folder are opened in search of its album's, and their greatest size.
MOST_OPENED, MAX_ALBUM_BYTES = 5, 1_000_000


@dataclass
class Part:
    """One folder, in one part."""

    folder: Folder
    listing: Listing

    def __post_init__(self) -> None:
        names, self.real = self.listing.files, os.path.realpath(self.listing.path)
        self.pictures = {name for name in names if not is_sidecar(name)}
        self.json = set(filter(is_json, names))
        self.matches = match_sidecars(sorted(self.pictures), sorted(self.json))

    def contents(self, names: list[str]) -> Iterator[tuple[str, bytes]]:
        small = (name for name in names if 0 < self.listing.files[name][0] <= MAX_ALBUM_BYTES)
        for name in list(small)[:MOST_OPENED]:
            with suppress(OSError):
                yield name, Path(self.listing.path, name).read_bytes()


def follow(library: Library, folder: Folder, listing: Listing) -> None:
    """For a folder whose rows have just been brought in line with its listing."""
    path = printable(listing.path)
    is_known = bool(folder.takeout) or takeout_folders.is_in_takeout(path)
    if not (is_known or any(map(is_json, listing.files))):
        return
    own = Part(folder, listing)
    titles = _album_titles(own)
    if not (is_known or (titles and _has_photo_json(own))):
        return
    key = takeout_folders.key_of(path)
    with editing(library) as edit:
        Folder.objects.filter(pk=folder.pk).update(takeout=key)
        _unlist(folder, set(titles))
        title = next((title or Path(path).name for title in titles.values()), "")
        is_news = takeout_filing.note_album(edit, key, title) or not folder.takeout
    others = list(library.folders.filter(takeout=key).exclude(pk=folder.pk))
    parts = [own, *(Part(other, list_folder(other.path)[0]) for other in others)]
    if others:
        _lend_json(library, parts)
    if is_news:
        files = File.objects.filter(folder__in=[folder, *others]).exclude(photo=None)
        for chunk in chunks(set(files.values_list("photo", flat=True))):
            with editing(library) as edit:
                takeout_filing.follow(edit, chunk)


def _album_titles(part: Part) -> dict[str, str]:
    """By the name of their JSON, which is one word in the account's language."""
    attached = {name for names in part.matches.values() for name in names}
    words = [name for name in part.json - attached if "." not in stem(name)]
    words.sort(key=lambda name: (sum(map(str.isdigit, name)), len(name), name))
    titles = {name: takeout.album_title(content) for name, content in part.contents(words)}
    return {name: title for name, title in titles.items() if title is not None}


def _has_photo_json(part: Part) -> bool:
    """Tells an album that was moved out of its Takeout from any folder with a metadata.json."""
    for _, content in part.contents([names[0] for names in part.matches.values()]):
        with suppress(Unreadable):
            if takeout.parse(content):
                return True
    return False


def _lend_json(library: Library, parts: list[Part]) -> None:
    pictures = sorted({name for part in parts for name in part.pictures})
    matches = match_sidecars(pictures, sorted({name for part in parts for name in part.json}))
    for part in parts:
        # Another export, or another person's, has a longer way in common with its own parts.
        nearest = sorted(parts, key=lambda other: -_common_length(part, other))
        lent = {
            picture: list(_lenders(picture, matches[picture], part, nearest))
            for picture in part.pictures & matches.keys()
            if not _has_own_json(part, picture)
        }
        rows = part.folder.files.values_list("id", "name", "distant_sidecars")
        changed = {
            pk: new
            for pk, name, old in rows
            if name in part.pictures and (new := _noted(part, lent.get(name, []))) != old
        }
        for chunk in chunks(changed, 500):
            with editing(library):
                for pk in chunk:
                    File.objects.filter(pk=pk).update(
                        distant_sidecars=changed[pk], state=File.State.PENDING, problem=""
                    )
        for other in parts:
            names = {name for found in lent.values() for lender, name in found if lender is other}
            _unlist(other.folder, names)


def _common_length(one: Part, other: Part) -> int:
    """In characters, as parts are named takeout-DATE-001 and so on."""
    return len(os.path.commonprefix([one.listing.path, other.listing.path]))  # noqa: RUF071


def _has_own_json(part: Part, picture: str) -> bool:
    """One whose name is clipped may be another picture's."""
    names = part.matches.get(picture, ())
    return any(plain(stem(picture)) in plain(name) or not is_clipped(stem(name)) for name in names)


def _lenders(
    picture: str, names: list[str], part: Part, nearest: list[Part]
) -> Iterator[tuple[Part, str]]:
    """A folder that has a picture of this name itself is of another export."""
    for name in (name for name in names if name not in part.json):
        others = (one for one in nearest if name in one.json and picture not in one.pictures)
        if lender := next(others, None):
            yield lender, name


def _noted(part: Part, lent: list[tuple[Part, str]]) -> str | None:
    """As `File.distant_sidecars` holds them."""
    if not lent:
        return None
    paths = (os.path.relpath(Path(lender.listing.path, name), part.real) for lender, name in lent)
    version = stamps.digest(*(lender.listing.files[name] for lender, name in lent))
    return "\0".join([version, *paths])


def _unlist(folder: Folder, names: set[str]) -> None:
    """These belong to no picture in their folder, but are in use."""
    for chunk in chunks(names):
        folder.files.filter(name__in=chunk, state=File.State.SKIPPED, photo=None).delete()

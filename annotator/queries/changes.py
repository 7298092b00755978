"""What a change did, and how much of that can still be undone.

`Change.before` holds rows by section, oldest first. Rows of release 1 lack `new`.

    photos          [photo, {field: old}, {field: new}]; the old `edited` comes along
    statements      [photo, keyword, old, new], each [verdict, origin, user] or null
    albums          [album, [photo, ...], whether they were in it]
    faces           [photo, face, old, new], each its SAID fields; old is null for a drawn one
    keywords        [keyword, {field: old}], or null for one that was made
    made albums     [album, name]
    deleted albums  [album, name]
    album layouts   [album, {field: old}], of its cover, order and arrangement
    saved searches  [search, old query, new query]
    rearranged      no rows; the change renamed, moved, merged or deleted keywords
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from annotator.models import AlbumEntry, Change, Face, Library, Photo, Statement
from annotator.models.faces import SAID
from annotator.queries.bulk import chunks
from annotator.queries.catalogue.vocabulary import Vocabulary

Before = dict[str, list[Any]]
# A section, a photo's id, and a field's name or a keyword's or album's id.
Key = tuple[str, int, Any]
UNKNOWN = object()

UNDONE = "That change was undone already."
REARRANGED = "Keywords have been rearranged since. Undo that first."
OVERTAKEN = "All of it has been changed or removed since, so there is nothing to undo."


def effects(before: Before) -> Iterator[tuple[Key, Any, Any]]:
    """Each value of a photo that was set, with the old and the new."""
    for photo, old, *new in before.get("photos", ()):
        for name in old.keys() - {"edited"}:
            yield ("photos", photo, name), old[name], new[0][name] if new else UNKNOWN
    for photo, keyword, old, *new in before.get("statements", ()):
        yield ("statements", photo, keyword), old, new[0] if new else UNKNOWN
    for album, photos, were_in in before.get("albums", ()):
        for photo in photos:
            yield ("albums", photo, album), were_in, not were_in
    for photo, face, old, new in before.get("faces", ()):
        yield ("faces", photo, face), old, new


def keys_of(before: Before) -> set[Key]:
    return {key for key, _, _ in effects(before)}


def values_now(library: Library, keys: Iterable[Key]) -> dict[Key, Any]:
    """Without those of photos that are gone."""
    by_photo: dict[int, list[Key]] = defaultdict(list)
    for key in keys:
        by_photo[key[1]].append(key)
    found = {}
    for chunk in chunks(sorted(by_photo)):
        wanted = defaultdict(set)
        for section, _, detail in (key for photo in chunk for key in by_photo[photo]):
            wanted[section].add(detail)
        stored: dict[Key, Any] = {}
        said = Statement.objects.filter(photo__in=chunk, keyword__in=wanted["statements"])
        for photo, keyword, *saying in said.values_list(
            "photo", "keyword", "verdict", "origin", "user"
        ):
            stored["statements", photo, keyword] = saying
        entries = AlbumEntry.objects.filter(photo__in=chunk, album__in=wanted["albums"])
        for photo, album in entries.values_list("photo", "album"):
            stored["albums", photo, album] = True
        faces = Face.objects.filter(photo__in=chunk if wanted["faces"] else ())
        for photo, face, *values in faces.values_list("photo", "id", *SAID):
            stored["faces", photo, face] = values
        photos = Photo.objects.filter(pk__in=chunk)
        for row in photos.values(*{"id", "library", "state", *wanted["photos"]}):
            if row["library"] == library.pk and row["state"] != Photo.State.REMOVED:
                for key in by_photo[row["id"]]:
                    absent = False if key[0] == "albums" else None
                    found[key] = row[key[2]] if key[0] == "photos" else stored.get(key, absent)
    return found


@dataclass
class Since:
    """What the later changes that still stand have touched."""

    keys: set[Key] = field(default_factory=set)
    keywords: set[int] = field(default_factory=set)
    layouts: set[tuple[int, str]] = field(default_factory=set)
    rearranged: bool = False

    def add(self, before: Before, among: Collection[Key]) -> None:
        self.keys.update(key for key, _, _ in effects(before) if key in among)
        self.keywords.update(keyword for keyword, _ in before.get("keywords", ()))
        for album, old in before.get("album layouts", ()):
            self.layouts.update((album, name) for name in old)
        self.rearranged |= "rearranged" in before


@dataclass(frozen=True)
class Present:
    """The library as it is now."""

    values: dict[Key, Any]
    vocabulary: Vocabulary
    album_ids: Collection[int]


@dataclass
class Reversal:
    """What undoing a change would do."""

    values: dict[Key, Any] = field(default_factory=dict)
    keywords: list[Any] = field(default_factory=list)
    layouts: list[Any] = field(default_factory=list)
    # The photos on which something stays as it is, because it was set again or has gone.
    left: set[int] = field(default_factory=set)
    # Why nothing can be undone.
    obstacle: str = ""


def reversal(change: Change, since: Since, now: Present) -> Reversal:
    before, result = change.before, Reversal()
    rearranges = "rearranged" in before
    if change.undone:
        return Reversal(obstacle=UNDONE)
    for keyword, old in before.get("keywords", ()):
        if keyword not in since.keywords:
            result.keywords.append([keyword, old])
        elif rearranges and not _is_as(now.vocabulary.words.get(keyword), old):
            return Reversal(obstacle=REARRANGED)
    # Keywords form one tree, so putting back an earlier part of it could make a loop.
    if rearranges and since.rearranged:
        return Reversal(obstacle=REARRANGED)

    existing: dict[str, Collection[int]] = {
        "statements": now.vocabulary.words if rearranges else now.vocabulary.live,
        "albums": {*now.album_ids, *(pk for pk, _ in before.get("deleted albums", ()))},
    }
    result.layouts = [
        [album, old]
        for album, old in before.get("album layouts", ())
        if album in existing["albums"] and since.layouts.isdisjoint((album, name) for name in old)
    ]
    net: dict[Key, tuple[Any, Any]] = {}
    for key, old, new in effects(before):
        net[key] = net.get(key, (old,))[0], new
    for key, (old, new) in net.items():
        section, photo, detail = key
        is_there = key in now.values and (section not in existing or detail in existing[section])
        # Files, tables and uploads record no change, so the value is compared as well.
        if is_there and key not in since.keys and _is_still(section, now.values[key], new):
            result.values[key] = old
        else:
            result.left.add(photo)
    stands_alone = rearranges or "deleted albums" in before or (result.keywords and not net)
    if not (result.values or result.layouts or stands_alone):
        result.obstacle = OVERTAKEN
    return result


def _is_as(word: Any, values: dict[str, Any] | None) -> bool:
    return bool(word and values) and values == {name: getattr(word, name) for name in values or ()}


def _is_still(section: str, value: Any, new: Any) -> bool:
    if new is UNKNOWN:
        return True
    if section == "faces":
        # Grouping may have moved it since, and deleted it when its picture changed.
        return bool(value and value[:-1] == new[:-1])
    # Whoever said a thing may have lost their account since.
    return bool(value[:2] == new[:2] if section == "statements" and value and new else value == new)

"""Finds groups of near-copies, and settles a group by keeping one photo or all."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import numpy as np
from django.contrib.auth.models import User
from numpy.typing import NDArray

from annotator.errors import Refused
from annotator.imaging.renditions import turned_jpeg
from annotator.imaging.sketches import Sketch, same_picture, sketch_of
from annotator.imaging.turns import inverse
from annotator.index.copies import near_copies
from annotator.metadata.moments import DatedBy
from annotator.models import AlbumEntry, Change, Job, Library, Photo, Statement
from annotator.models.photo_fields import INHERITED, REJECTED, group_of
from annotator.progress import Progress
from annotator.queries import near_hashes
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit, editing, photos_phrase
from annotator.services.ingest.likeness import Look
from annotator.services.keywords import statements
from annotator.services.photos import album_layout, albums, photo_edits, pictures

# A time-lapse becomes several groups that a person can look through.
LARGEST_GROUP = 24
# How many of the latest groups among its candidates a photo is compared with.
OPEN_GROUPS = 200


def run_job(job: Job, progress: Progress) -> str:
    library = Library.objects.get(pk=job.library_id or 0)
    covered, began = library.slots_used, library.revision
    progress(0, "Comparing photos")
    changed = near_hashes.uncompared(library)
    rows = near_hashes.around(library, changed)
    is_changed = np.isin(rows["id"], changed["id"])
    sets = [rows["id"][near] for near in _candidates(rows) if is_changed[near].any()]
    # Those whose picture changed have no group, unless one is found.
    marked = near_hashes.changed_pictures(library).values_list("id", flat=True)
    keys: dict[int, int | None] = dict.fromkeys(marked)
    for done, candidates in enumerate(sets):
        for group in _confirmed(candidates.tolist(), progress, done / len(sets)):
            key = group[0].slot if len(group) > 1 else None
            keys |= {one.pk: key for one in group if one.copy_group != key}
    _store(library, keys, began)
    Library.objects.filter(pk=library.pk).update(slots_compared=covered)
    found = sum(key is not None for key in keys.values())
    return f"Found {photos_phrase(found)} with near-copies."


def _store(library: Library, keys: dict[int, int | None], began: int) -> None:
    """A picture that changed after the search began waits for the next."""
    for some in chunks(sorted(keys, key=lambda pk: keys[pk] or 0), 500):
        with editing(library, wake=False) as edit:
            later = near_hashes.changed_pictures(library).filter(revision__gt=began)
            waiting = set(later.values_list("id", flat=True))
            for key, photo_ids in groupby(some, keys.__getitem__):
                edit.touch(set(photo_ids) - waiting, copy_group=key)


def _candidates(rows: near_hashes.Hashed) -> Iterator[NDArray[Any]]:
    """The ascending rows of each set of photos that near hashes or a group connect."""
    _, first, group = np.unique(rows["group"], return_index=True, return_inverse=True)
    followers = np.flatnonzero(first[group] != np.arange(len(rows)))
    pairs = np.column_stack([first[group[followers]], followers])
    if len(rows) > 1:
        near = near_copies(rows["perceptual_hash"], near_hashes.MOST_DIFFERING_BITS)
        pairs = np.concatenate([pairs, near])
    if not len(pairs):
        return
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape=(len(rows),) * 2)
    labels = connected_components(links, directed=False)[1]
    linked = np.unique(pairs)
    linked = linked[np.argsort(labels[linked], kind="stable")]
    yield from np.split(linked, np.flatnonzero(np.diff(labels[linked])) + 1)


def _confirmed(photo_ids: list[int], progress: Progress, done: float) -> list[list[Photo]]:
    """Groups in which each photo looks the same as the first, so that likeness cannot drift."""
    groups: list[list[Photo]] = []
    joinable: list[tuple[Sketch, list[Photo]]] = []
    for chunk in chunks(photo_ids):
        for photo in Photo.objects.filter(pk__in=chunk).order_by("slot"):
            progress(done, "Comparing photos")
            sketch, look = _sketch(photo), Look.of_photo(photo)
            for first, group in reversed(joinable) if sketch else ():
                fits = len(group) < LARGEST_GROUP and look.is_as_long(Look.of_photo(group[0]))
                if sketch and fits and same_picture(first, sketch):
                    group.append(photo)
                    break
            else:
                groups.append([photo])
                if sketch:
                    joinable = [*joinable[-OPEN_GROUPS:], (sketch, groups[-1])]
    return groups


def _sketch(photo: Photo) -> Sketch | None:
    try:
        return sketch_of(turned_jpeg(pictures.thumbnail_bytes(photo), inverse(photo.turn)))
    except (pictures.Offline, OSError):
        return None


def keep_one(library: Library, user: User, kept_id: int, photo_ids: Iterable[int]) -> Change:
    """Trash the other photos. The kept one gains their keywords, albums and missing details."""
    with editing(library, user) as edit:
        group = _group(edit, photo_ids)
        kept = next((photo for photo in group if photo.pk == kept_id), None)
        if kept is None:
            raise Refused("The photo to keep is not among these copies.")
        others = [photo for photo in group if photo is not kept]
        _inherit_keywords(edit, user, kept, others)
        entries = AlbumEntry.objects.filter(photo__in=others)
        for album in library.albums.filter(pk__in=entries.values("album")):
            albums.set_membership(edit, album.pk, [kept.pk], True)
            album_layout.hand_on(edit, album, kept, others)
        if gained := _missing_details(kept, others):
            edited = sorted({*kept.edited, *gained})
            if gained.get("dated_by", DatedBy.PERSON) != DatedBy.PERSON:
                gained["dated_by"] = DatedBy.COPY.value
            photo_edits.assign(edit, {kept.pk: {**gained, "edited": edited}})
        photo_edits.assign(edit, {other.pk: {"state": Photo.State.TRASHED} for other in others})
        return edit.record(f"Kept {kept.name} and moved {photos_phrase(len(others))} to the trash")


def _missing_details(kept: Photo, others: list[Photo]) -> dict[str, Any]:
    def has(photo: Photo, name: str) -> bool:
        if name == "taken_seconds":
            return not photo.taken_is_guess
        return photo.latitude is not None if name == "latitude" else bool(getattr(photo, name))

    missing = {
        name: getattr(other, name)
        for other in reversed(others)
        for leader in INHERITED
        if has(other, leader) and not has(kept, leader) and leader not in kept.edited
        for name in group_of(leader)
    }
    # Rejecting one copy and picking another says only which to keep.
    if missing.get("rating") == REJECTED and (kept.picked or missing.get("picked")):
        del missing["rating"]
    if kept.rating == REJECTED:
        missing.pop("picked", None)
    return missing


def keep_all(library: Library, user: User, photo_ids: Iterable[int]) -> Change:
    """The group is not offered again, unless another copy joins it."""
    with editing(library, user) as edit:
        group = _group(edit, photo_ids)
        photo_edits.assign(edit, {photo.pk: {"kept_apart": True} for photo in group})
        return edit.record(f"Kept all {photos_phrase(len(group))}")


def _group(edit: Edit, photo_ids: Iterable[int]) -> list[Photo]:
    """The photos that the person saw, if they are still copies of each other."""
    own = edit.own(photo_ids)[: LARGEST_GROUP + 1]
    group = list(Photo.objects.filter(pk__in=own, state=Photo.State.LIVE).order_by("slot"))
    keys = {photo.copy_group for photo in group}
    if len(group) < 2 or len(keys) > 1 or None in keys:
        raise Refused("These copies have changed since the page was loaded. Have another look.")
    return group


def _inherit_keywords(edit: Edit, user: User, kept: Photo, others: list[Photo]) -> None:
    """What was said of the kept photo stands. The rest is the person's word from now on, as
    the kept photo's own file does not carry it."""
    said = Statement.objects.filter(photo__in=others, verdict__in=Statement.POSITIVE)
    said = said.exclude(keyword__in=kept.statements.values("keyword")).order_by("-verdict")
    sayings = {
        (kept.pk, keyword): statements.Saying(verdict, Statement.Origin.PERSON.value, user.pk)
        for keyword, verdict in said.values_list("keyword", "verdict")
    }
    statements.write(edit, sayings, {})

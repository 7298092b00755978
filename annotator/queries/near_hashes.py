"""The photos that may be near-copies of those that are new or have changed."""

from typing import Any

import numpy as np
from django.db.models import Case, F, QuerySet, When
from numpy.typing import NDArray

from annotator.models import Library, Photo
from annotator.models.hash_parts import PARTS, hash_part, values_near
from annotator.queries.access import photos_of
from annotator.queries.bulk import chunks, integers

# `group` is the slot of the first of its near-copies, or else its own.
ROW = np.dtype([(name, np.int64) for name in ("slot", "id", "perceptual_hash", "group")])
Hashed = NDArray[np.void]

# Of the 64 bits of two photos' perceptual hashes.
MOST_DIFFERING_BITS = 8
# A photo of a time-lapse is near to thousands. It is compared with so many and their groups: half
# of them the nearest in hash, and half the nearest in order of import.
MOST_NEIGHBOURS = 48
# Looking one photo up costs about as much as reading and pairing this many.
LOOK_UP_COST = 500
# So many are looked up in a library of any size.
FEW = 5


def uncompared(library: Library) -> Hashed:
    """The photos that came, or whose picture changed, since the last search."""
    new = photos_of(library).filter(slot__gte=library.slots_compared)
    return _joined(library, [_rows(new), _rows(changed_pictures(library))])


def has_uncompared(library: Library) -> bool:
    return library.slots_compared < library.slots_used or changed_pictures(library).exists()


def changed_pictures(library: Library) -> QuerySet[Photo]:
    return library.photos.filter(copy_group__lt=0)


def around(library: Library, photos: Hashed) -> Hashed:
    """These photos, those with a near hash, and all in their groups. Of many, the whole library."""
    if len(photos) > max(FEW, library.slots_used // LOOK_UP_COST):
        return _joined(library, [_rows(photos_of(library))])
    found = np.concatenate([photos, *(_neighbours(library, photo) for photo in photos)])
    groups = chunks(np.unique(found["group"]).tolist())
    grouped = (_rows(library.photos.filter(copy_group__in=some)) for some in groups)
    return _joined(library, [found, *grouped])


def _neighbours(library: Library, photo: np.void) -> Hashed:
    parts = (near_in_part(library, int(photo["perceptual_hash"]), part) for part in range(PARTS))
    rows = _joined(library, list(map(_rows, parts)))
    bits = np.bitwise_count((rows["perceptual_hash"] ^ photo["perceptual_hash"]).view(np.uint64))
    is_near = (bits <= MOST_DIFFERING_BITS) & (rows["id"] != photo["id"])
    rows, bits = rows[is_near], bits[is_near]
    apart = abs(rows["slot"] - photo["slot"])
    orders = np.lexsort((apart, bits)), np.argsort(apart)
    return np.asarray(rows.take(np.union1d(*(order[: MOST_NEIGHBOURS // 2] for order in orders))))


def near_in_part(library: Library, perceptual_hash: int, part: int) -> QuerySet[Photo]:
    values = values_near(perceptual_hash, part, MOST_DIFFERING_BITS)
    # The + 0 keeps SQLite from taking the library's index instead.
    photos = Photo.objects.alias(part=hash_part(part), owner=F("library") + 0)
    return photos.filter(part__in=values, owner=library.pk).exclude(state=Photo.State.REMOVED)


def _rows(photos: QuerySet[Any]) -> Hashed:
    group = Case(When(copy_group__gte=0, then="copy_group"), default="slot")
    return integers(photos.values_list("slot", "id", "perceptual_hash", group), 4).view(ROW).ravel()


def _joined(library: Library, parts: list[Hashed]) -> Hashed:
    """Each once and by slot, without those that are newer than the `library` object."""
    rows = np.concatenate(parts)
    slots, first = np.unique(rows["slot"], return_index=True)
    return rows[first[slots < library.slots_used]]

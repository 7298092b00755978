"""Selected photos, which travel as ids and runs of ids: "3,7-120,122"."""

import re
from dataclasses import dataclass
from itertools import compress

import numpy as np
from django.db.models import Case, Q, QuerySet, When
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.errors import Refused
from annotator.models import Library, Photo, Statement
from annotator.models.photo_fields import EDITABLE
from annotator.queries.bulk import integers
from annotator.queries.catalogue.catalogue import Catalogue, catalogue_of
from annotator.queries.search.results import Results
from annotator.wording import fold

RUNS = re.compile(r"(?:[0-9]{1,18}(?:-[1-9][0-9]{0,17})?(?:,(?!\Z)|\Z))++")
MAX_RUNS = 1_000_000
# What a person can set on a selection, and the columns that must agree for it to be shared.
SHARED_FIELDS = {
    **{name: (name,) for name in EDITABLE},
    "taken": ("taken_seconds", "taken_precision", "taken_is_guess"),
    "place": ("place",),
}
SAMPLE = 2000


def _bounds(runs: str) -> NDArray[np.int64]:
    """The first and last id of each run; none if the text is malformed."""
    if runs.count(",") >= MAX_RUNS:
        raise Refused(f"Select at most {MAX_RUNS:,} photos.")
    if not RUNS.fullmatch(runs):
        return np.empty((0, 2), np.int64)
    # The end of a run is read as a negative number.
    numbers = np.fromstring(runs.replace("-", ",-"), np.int64, sep=",")
    is_first = numbers >= 0
    return np.column_stack([numbers[is_first], abs(numbers[np.append(is_first[1:], True)])])


def _covered(ids: NDArray[np.int64], runs: str) -> list[int]:
    """Those of the ids that the runs take in, ascending; none if the runs are malformed."""
    bounds, ids = _bounds(runs), np.sort(ids)
    if not (bounds[:, 0] <= bounds[:, 1]).all():
        return []
    starts, ends = np.sort(bounds, axis=0).T
    found: list[int] = ids[starts.searchsorted(ids, "right") > ends.searchsorted(ids)].tolist()
    return found


def _within_reach(library: Library, catalogue: Catalogue) -> Mask:
    is_shown = ~catalogue.columns["hidden"] | library.shows_hidden
    return np.asarray(is_shown & ~catalogue.in_state(Photo.State.REMOVED))


def selected(library: Library, runs: str) -> list[int]:
    """The ids of those that are the library's, ascending. At least one."""
    catalogue = catalogue_of(library)
    if found := _covered(catalogue.columns["id"][_within_reach(library, catalogue)], runs):
        return found
    raise Refused("No photo is selected.")


def absent_from(library: Library, results: Results, runs: str) -> list[int]:
    """The selected photos that the list does not hold."""
    catalogue = results.catalogue
    absent = ~catalogue.mask(results.slots) & (~catalogue.columns["hidden"] | library.shows_hidden)
    return _covered(catalogue.columns["id"][absent], runs)


@dataclass(frozen=True)
class Shared:
    """What the photos of a selection have in common."""

    count: int
    # One of them, from which to read what they share. None if there are none.
    photo: Photo | None
    # The names in SHARED_FIELDS in which they differ.
    mixed: set[str]


def shared_by(library: Library, photo_ids: list[int]) -> Shared:
    catalogue = catalogue_of(library)
    ids = catalogue.columns["id"]
    own = np.sort(ids[np.isin(ids, photo_ids) & _within_reach(library, catalogue)])
    if not len(own):
        return Shared(0, None, set())
    first = Photo.objects.get(pk=own[0])
    # A sample settles most fields that differ. For the rest, one pass over the range of ids is
    # much quicker than naming a million photos to the database.
    step = -(-len(own) // SAMPLE)
    sample = Photo.objects.filter(pk__in=own[::step].tolist())
    mixed = _differing(sample, own, first, list(SHARED_FIELDS))
    if step > 1:
        spanned = library.photos.filter(pk__range=(own[0], own[-1]))
        mixed |= _differing(spanned, own, first, [n for n in SHARED_FIELDS if n not in mixed])
    return Shared(len(own), first, mixed)


def _differing(
    photos: QuerySet[Photo], among: NDArray[np.int64], first: Photo, names: list[str]
) -> set[str]:
    """The fields in which any of the photos with an id in `among` differs from the first."""
    if not names:
        return set()
    same = [Q(**{one: getattr(first, one) for one in SHARED_FIELDS[name]}) for name in names]
    differs = [Case(When(test, then=0), default=1) for test in same]
    rows = integers(photos.exclude(*same).values_list("id", *differs), 1 + len(names))
    return set(compress(names, rows[np.isin(rows[:, 0], among), 1:].sum(axis=0)))


def given_keywords(library: Library, photo_ids: list[int]) -> list[tuple[int, str, int]]:
    """Id, path and number of the photos, for each keyword that they were given; commonest first."""
    catalogue = catalogue_of(library)
    said, vocabulary = catalogue.said, catalogue.vocabulary
    among = np.isin(catalogue.columns["id"], photo_ids)
    given = said.keys[among[said.slots] & np.isin(said.values, Statement.POSITIVE)]
    found = [
        (pk, vocabulary.path(pk), count)
        for pk, count in np.column_stack(np.unique(given, return_counts=True)).tolist()
        if pk in vocabulary.live
    ]
    return sorted(found, key=lambda one: (-one[2], fold(one[1])))

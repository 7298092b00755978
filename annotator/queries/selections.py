"""Selected photos, which travel as ids and runs of ids: "3,7-120,122"."""

import re

import numpy as np
from numpy.typing import NDArray

from annotator.errors import Refused
from annotator.models import Library, Photo, Statement
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.wording import fold

RUNS = re.compile(r"(?:[0-9]{1,18}(?:-[1-9][0-9]{0,17})?(?:,(?!\Z)|\Z))++")
MAX_RUNS = 1_000_000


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


def selected(library: Library, runs: str) -> list[int]:
    """The ids of those that are the library's, ascending. At least one."""
    bounds = _bounds(runs)
    columns = catalogue_of(library).columns
    is_shown = ~columns["hidden"] | library.shows_hidden
    ids = np.sort(columns["id"][is_shown & (columns["state"] != Photo.State.REMOVED.value)])
    if (bounds[:, 0] <= bounds[:, 1]).all():
        starts, ends = np.sort(bounds, axis=0).T
        inside = starts.searchsorted(ids, "right") > ends.searchsorted(ids, "left")
        if found := ids[inside].tolist():
            return list(found)
    raise Refused("No photo is selected.")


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

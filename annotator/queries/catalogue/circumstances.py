"""The dates, places and folders of a library's photos, kept in step with the database.

They are apart from the catalogue so that workers need not hold all of that.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask, Rows
from annotator.learning.context.circumstances import Circumstances, Tree
from annotator.metadata.moments import Precision
from annotator.models import File, Library, Photo
from annotator.queries.bulk import batches, integers
from annotator.queries.catalogue.catalogue import catalogue_if_held
from annotator.queries.catalogue.folder_names import levels_of
from annotator.queries.per_library import PerLibrary

ROW = np.dtype(
    [("live", "?"), ("seconds", "i8"), ("guess", "?"), ("place", "i4"), ("folder", "i8")]
)


@dataclass
class _Held:
    revision: int = -1
    rows: NDArray[np.void] = field(default_factory=lambda: np.empty(0, ROW))
    places: dict[str, int] = field(default_factory=lambda: defaultdict(count().__next__))
    made: Circumstances | None = None


_held = PerLibrary[_Held]()


def circumstances_of(library: Library) -> Circumstances:
    """At least as new as the `library` object; the same one for as long as nothing differs."""
    with _held.lock(library):
        held = _held.get(library) or _held.put(library, _from_catalogue(library))
        if held.revision < library.revision:
            slots, rows = _changes(library, held)
            if library.slots_used > len(held.rows) or (held.rows[slots] != rows).any():
                added = np.zeros(max(library.slots_used - len(held.rows), 0), ROW)
                held.rows, held.made = np.concatenate([held.rows, added]), None
                held.rows[slots] = rows
            held.revision = library.revision
        if held.made is None:
            folders = dict(library.folders.values_list("id", "path"))
            held.made = _made(held.rows, list(held.places), folders)
        return held.made


def _from_catalogue(library: Library) -> _Held:
    """A web server has all this already, and a request should not wait for it to be read again."""
    catalogue = catalogue_if_held(library)
    if catalogue is None or not catalogue.size:
        return _Held()
    columns, held = catalogue.columns, _Held(catalogue.revision, np.zeros(catalogue.size, ROW))
    places = np.array([held.places[place] for place in catalogue.categories["place"].texts()])
    held.rows["live"] = catalogue.in_state(Photo.State.LIVE)
    held.rows["seconds"], held.rows["place"] = columns["taken_seconds"], places[columns["place"]]
    held.rows["guess"] = columns["taken_is_guess"] | (columns["taken_precision"] > Precision.DAY)
    np.maximum.at(held.rows["folder"], catalogue.folders.slots, catalogue.folders.keys.astype("i8"))
    return held


def _changes(library: Library, held: _Held) -> tuple[Rows, NDArray[np.void]]:
    """Ascending slots, and their rows. Photos newer than the `library` object come next time."""
    photos = library.photos.filter(revision__gt=held.revision)
    columns = ("slot", "state", "taken_seconds", "taken_is_guess", "taken_precision", "place")
    alive, size = Photo.State.LIVE.value, max(library.slots_used, len(held.rows))
    rows, changed = np.zeros(size, ROW), np.zeros(size, bool)
    for batch in batches(photos.values_list(*columns)):
        known = [row for row in batch if row[0] < size]
        slots = [row[0] for row in known]
        changed[slots] = True
        rows[slots] = [
            (state == alive, seconds, guess or precision > Precision.DAY, held.places[place], 0)
            for _, state, seconds, guess, precision, place in known
        ]
    files = File.objects.filter(photo__library=library, photo__revision__gt=held.revision)
    filed = integers(files.exclude(folder=None).values_list("photo__slot", "folder"), 2)
    filed = filed[filed[:, 0] < size]
    # Of a photo's copies, that in the folder which was added last counts.
    np.maximum.at(rows["folder"], filed[:, 0], filed[:, 1])
    return np.flatnonzero(changed), rows[changed]


def _made(rows: NDArray[np.void], places: list[str], folders: dict[int, str]) -> Circumstances:
    live: Mask = rows["live"]
    ids, folder_of = np.unique(rows["folder"], return_inverse=True)
    paths = [levels_of(folders.get(pk, "")) for pk in ids.tolist()]
    regions = [tuple(filter(None, place.split(", ")[::-1])) for place in places]
    return Circumstances.of(
        live.copy(),
        rows["seconds"],
        rows["guess"],
        Tree(regions, np.where(live, rows["place"], -1)),
        Tree(paths, np.where(live, folder_of, -1)),
    )

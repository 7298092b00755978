"""The dates, places and folders of a library's photos, kept in step with the database.

They are apart from the catalogue so that workers need not hold all of that.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.learning.context.circumstances import Circumstances, Tree
from annotator.metadata.moments import Precision
from annotator.models import File, Library, Photo
from annotator.queries.bulk import batches, integers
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
    folders: dict[int, str] = field(default_factory=dict)
    made: Circumstances | None = None


_held = PerLibrary[_Held]()


def circumstances_of(library: Library) -> Circumstances:
    """At least as new as the `library` object; the same one for as long as nothing differs."""
    with _held.lock(library):
        held = _held.get(library) or _held.put(library, _Held())
        if held.made is None or held.revision < library.revision:
            rows = _with_changes(library, held)
            folders = dict(library.folders.values_list("id", "path"))
            if not held.made or folders != held.folders or rows.tobytes() != held.rows.tobytes():
                held.made = _made(rows, list(held.places), folders)
            held.revision, held.rows, held.folders = library.revision, rows, folders
        return held.made


def _with_changes(library: Library, held: _Held) -> NDArray[np.void]:
    rows = np.zeros(max(library.slots_used, len(held.rows)), ROW)
    rows[: len(held.rows)] = held.rows
    photos = library.photos.filter(revision__gt=held.revision)
    columns = ("slot", "state", "taken_seconds", "taken_is_guess", "taken_precision", "place")
    alive = Photo.State.LIVE.value
    # Photos that are newer than the `library` object come with the next refresh.
    for batch in batches(photos.values_list(*columns)):
        known = [row for row in batch if row[0] < len(rows)]
        rows[[row[0] for row in known]] = [
            (state == alive, seconds, guess or precision > Precision.DAY, held.places[place], 0)
            for _, state, seconds, guess, precision, place in known
        ]
    files = File.objects.filter(photo__library=library, photo__revision__gt=held.revision)
    filed = integers(files.exclude(folder=None).values_list("photo__slot", "folder"), 2)
    filed = filed[filed[:, 0] < len(rows)]
    # Of a photo's copies, that in the folder which was added last counts.
    np.maximum.at(rows["folder"], filed[:, 0], filed[:, 1])
    return rows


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

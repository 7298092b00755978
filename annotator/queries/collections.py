"""Albums and folders, each with the number of its photos and a cover."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.models import Library, Photo
from annotator.models.paths import printable
from annotator.models.photos import PICTURE_COLUMNS
from annotator.queries.bulk import chunks
from annotator.queries.catalogue.catalogue import Catalogue, catalogue_of
from annotator.wording import unaccented

Levels = tuple[str, ...]


@dataclass(frozen=True)
class Collection:
    key: int | str
    name: str
    count: int
    cover: Photo | None


def _collections(
    catalogue: Catalogue,
    members: Iterable[tuple[int | str, str, NDArray[Any]]],
    chosen: Mapping[Any, int | None] | None = None,
) -> list[Collection]:
    """By name. The cover is the photo whose id is `chosen` for the key, or else the newest."""
    ids, taken = catalogue.columns["id"], catalogue.columns["taken_seconds"]
    found = []
    for key, name, slots in members:
        live = slots[catalogue.live[slots]]
        cover = (chosen or {}).get(key) or 0
        if not cover or cover not in ids[live]:
            # Slots come in no order, and a burst's photos share a second.
            cover = int(ids[live[taken[live] == taken[live].max()].min()]) if len(live) else 0
        found.append((key, name, len(live), cover))
    covers: dict[int, Photo] = {}
    for chunk in chunks(cover for *_, cover in found):
        covers |= Photo.objects.only(*PICTURE_COLUMNS).in_bulk(chunk)
    found.sort(key=lambda one: unaccented(one[1]))
    return [Collection(key, name, count, covers.get(cover)) for key, name, count, cover in found]


def albums_of(library: Library) -> list[Collection]:
    catalogue = catalogue_of(library)
    rows = library.albums.values_list("id", "name", "cover")
    members = ((pk, name, catalogue.albums.slots_of(pk)) for pk, name, _ in rows)
    return _collections(catalogue, members, {pk: cover for pk, _, cover in rows})


class FolderTree:
    """The folders that hold photos, from the deepest one that is above them all.

    A folder that holds only folders has no row, so the key of any folder is the id of one at or
    below it and its own depth, as in "12.3".
    """

    TOP = "top"

    def __init__(self, library: Library) -> None:
        self.catalogue = catalogue = catalogue_of(library)
        if "folder levels" not in catalogue.memo:
            rows = library.folders.order_by("id").values_list("id", "path")
            catalogue.memo["folder levels"] = {
                pk: PurePosixPath(path).parts
                for pk, path in rows
                if len(catalogue.folders.slots_of(pk))
            }
        self.levels: dict[int, Levels] = catalogue.memo["folder levels"]
        first, last = min(self.levels.values(), default=()), max(self.levels.values(), default=())
        shared = max(depth for depth in range(len(first) + 1) if first[:depth] == last[:depth])
        self.top = first[:shared]

    def find(self, key: str) -> Levels | None:
        if key == self.TOP:
            return self.top
        pk, _, depth = key.partition(".")
        try:
            levels = self.levels[int(pk)][: int(depth)]
        except (KeyError, ValueError):
            return None
        return levels if len(levels) >= len(self.top) else None

    def ids_within(self, folder: Levels) -> list[int]:
        return [pk for pk, levels in self.levels.items() if levels[: len(folder)] == folder]

    def trail(self, folder: Levels) -> list[tuple[str, str]]:
        """The keys and names from below the top down to the folder."""
        depths = range(len(self.top) + 1, len(folder) + 1)
        within = self.ids_within(folder)
        return [(f"{within[0]}.{depth}", printable(folder[depth - 1])) for depth in depths]

    def children(self, folder: Levels) -> list[Collection]:
        depth = len(folder)
        below = defaultdict(list)
        for pk in self.ids_within(folder):
            if len(self.levels[pk]) > depth:
                below[self.levels[pk][depth]].append(pk)
        slots_of = self.catalogue.folders.slots_of
        members = (
            (
                f"{ids[0]}.{depth + 1}",
                printable(name),
                np.unique(np.concatenate([slots_of(pk) for pk in ids])),
            )
            for name, ids in below.items()
        )
        return [child for child in _collections(self.catalogue, members) if child.count]

"""A library's folders, by the names in their paths."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.models import Folder
from annotator.models.paths import printable
from annotator.queries.bulk import chunks
from annotator.queries.catalogue.names import Names

Levels = tuple[str, ...]


def levels_of(path: str) -> Levels:
    return PurePosixPath(printable(path)).parts


@dataclass(frozen=True)
class FolderNames:
    levels: dict[int, Levels] = field(default_factory=dict)
    # These two only grow, so every state of a catalogue can use the same ones.
    names: Names = field(default_factory=Names)
    # A name's number to the folders that have it in their path, each with its depth there.
    _holders: dict[int, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))

    def reading(self, folder_ids: NDArray[Any]) -> Self:
        """With the present paths of these folders."""
        changed = {}
        for chunk in chunks(np.unique(folder_ids).tolist()):
            for pk, path in Folder.objects.filter(pk__in=chunk).values_list("id", "path"):
                if (levels := levels_of(path)) != self.levels.get(pk):
                    changed[pk] = levels
                    for depth, number in enumerate(self.names.numbers(levels)):
                        self._holders[number].append((pk, depth))
        return type(self)(self.levels | changed, self.names, self._holders) if changed else self

    def holding(self, numbers: list[int]) -> list[tuple[int, int]]:
        """The folders with one of these names in their path, each with the name's depth."""
        return [
            (pk, depth)
            for number in numbers
            for name in [(self.names[number],)]
            for pk, depth in self._holders.get(number, ())
            if self.levels.get(pk, ())[depth : depth + 1] == name
        ]

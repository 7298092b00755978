"""Who each face is, once the keywords and statements of a moment are laid over the faces."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask, Rows
from annotator.models import Library
from annotator.queries.catalogue.catalogue import Catalogue, catalogue_of
from annotator.queries.people.face_table import NONE, FaceTable, face_table_of
from annotator.queries.per_library import PerLibrary

Numbers = NDArray[np.int64]


def rows_by(keys: NDArray[Any]) -> Iterator[tuple[int, Rows]]:
    """Each key but NONE, with the ascending rows that have it."""
    rows = np.flatnonzero(keys != NONE)
    rows = rows[np.argsort(keys[rows], kind="stable")]
    found, starts = np.unique(keys[rows], return_index=True)
    return zip(found.tolist(), np.split(rows, starts[1:]), strict=False)


@dataclass(frozen=True)
class Roster:
    catalogue: Catalogue
    faces: FaceTable

    @cached_property
    def live(self) -> Mask:
        # The faces may be newer than the catalogue.
        return np.append(self.catalogue.live, False).take(self.faces["slot"], mode="clip")

    def _current(self, keyword_ids: Numbers) -> Numbers:
        found, places = np.unique(keyword_ids, return_inverse=True)
        words = map(self.catalogue.vocabulary.current, found.tolist())
        return np.array([word.id if word else NONE for word in words], np.int64)[places]

    @cached_property
    def named(self) -> Numbers:
        """By row, the keyword that someone gave the face, or NONE."""
        named = self._current(self.faces["person"])
        for keyword_id, rows in rows_by(named):
            has_it = np.isin(
                self.faces["slot"][rows], self.catalogue.given(keyword_id), kind="sort"
            )
            named[rows[~has_it]] = NONE
        return named

    @cached_property
    def suggested(self) -> Numbers:
        """By row, the keyword that is suggested, unless an answer has overtaken it."""
        faces = self.faces
        open_to_it = (self.named == NONE) & ~faces["ignored"]
        suggested = self._current(np.where(open_to_it, faces["suggested"], NONE))
        for keyword_id, rows in self.denied.items():
            suggested[rows[suggested[rows] == keyword_id]] = NONE
        for keyword_id, rows in rows_by(suggested):
            suggested[rows[np.isin(faces["slot"][rows], self.closed(keyword_id), kind="sort")]] = (
                NONE
            )
        return suggested

    @cached_property
    def examples(self) -> dict[int, Rows]:
        """The rows of each person's named faces."""
        return dict(rows_by(self.named))

    def closed(self, keyword_id: int) -> Numbers:
        """The slots on which no further face may be suggested as the person."""
        said = self.catalogue.said.slots_of(keyword_id)
        refused = np.setdiff1d(said, self.catalogue.given(keyword_id), assume_unique=True)
        named = self.faces["slot"][self.examples.get(keyword_id, np.empty(0, np.intp))]
        return np.concatenate([refused, named])

    @cached_property
    def denied(self) -> dict[int, Rows]:
        """By keyword, the rows of the faces that someone said are not that person."""
        current, ids = self.catalogue.vocabulary.current, self.faces["id"]
        found: dict[int, list[int]] = {}
        for face_id, keyword_ids in self.faces.not_people.items():
            row = int(ids.searchsorted(face_id))
            if row < len(ids) and ids[row] == face_id:
                for word in filter(None, map(current, keyword_ids)):
                    found.setdefault(word.id, []).append(row)
        return {keyword_id: np.array(rows) for keyword_id, rows in found.items()}

    @cached_property
    def unknown(self) -> Mask:
        """The faces in sight that have neither a name nor a suggestion."""
        return np.asarray(self.live & (self.named == NONE) & (self.suggested == NONE))


_latest = PerLibrary[Roster]()


def roster_of(library: Library) -> Roster:
    catalogue, faces, old = catalogue_of(library), face_table_of(library), _latest.get(library)
    if old is None or old.catalogue is not catalogue or old.faces is not faces:
        old = _latest.put(library, Roster(catalogue, faces))
    return old

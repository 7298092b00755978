"""This process's nearest-neighbour indexes, kept in step with the database."""

import logging
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.core.files.storage import default_storage
from numpy.typing import NDArray

from annotator import storage
from annotator.index.searching import VectorIndex
from annotator.index.snapshots import UnusableSnapshot
from annotator.learning.patsi.gaussians import library_vectors
from annotator.models import IndexSnapshot, Library
from annotator.queries.per_library import PerLibrary
from annotator.queries.tagger import features
from annotator.vision.kinds import KINDS

MEANING, LOOK = "embedding", "look"
log = logging.getLogger(__name__)


def vectors(kind: str, stored: NDArray[Any]) -> NDArray[Any]:
    return library_vectors(stored) if kind == LOOK else stored


def dimensions(kind: str) -> int:
    return int(vectors(kind, np.empty((0, *KINDS[kind].shape), KINDS[kind].dtype)).shape[1])


def snapshot_of(library: Library, kind: str) -> IndexSnapshot | None:
    return library.snapshots.filter(kind=kind, version=KINDS[kind].version).first()


@dataclass
class _Open:
    index: VectorIndex
    identity: object
    revision: int


_open: dict[str, PerLibrary[_Open]] = defaultdict(PerLibrary)


def index_of(library: Library, kind: str) -> VectorIndex:
    """The index, with every vector that was stored up to the library's revision."""
    with _open[kind].lock(library):
        held = _open[kind].get(library)
        snapshot = snapshot_of(library, kind)
        identity = snapshot and snapshot.stored_as
        if held is None or held.identity != identity:
            held = _open[kind].put(library, _load(library, kind, snapshot, identity))
        if held.revision < library.revision:
            newer = features.current(library, kind).filter(revision__gt=held.revision)
            for slots, stored in features.arrays(newer, kind):
                held.index.add(slots, vectors(kind, stored))
            held.revision = library.revision
        return held.index


def _load(library: Library, kind: str, snapshot: IndexSnapshot | None, identity: object) -> _Open:
    if snapshot:
        try:
            path = storage.local_path(snapshot.stored_as, f"{library.pk}-{kind}")
            return _Open(
                VectorIndex(dimensions(kind), path, kind == MEANING), identity, snapshot.revision
            )
        except (UnusableSnapshot, FileNotFoundError) as error:
            discard(library, snapshot, error)
    return _Open(VectorIndex(dimensions(kind), None, kind == MEANING), identity, -1)


def discard(library: Library, snapshot: IndexSnapshot, cause: Exception) -> None:
    """The database has every vector, and without its row the snapshot is built again."""
    log.warning("The %s index of %s cannot be read: %s", snapshot.kind, library, cause)
    library.snapshots.filter(stored_as=snapshot.stored_as).delete()
    default_storage.delete(snapshot.stored_as)

"""An immutable file of vectors that every process maps into memory and searches."""

import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotator.archives import ArchiveWriter, DamagedArchive, read_archive
from annotator.arrays import Floats, Mask, Slots
from annotator.index.arrays import Matches, as_slots, as_stored, best
from annotator.index.scoring import inner_products

FORMAT = 2
# So that opening stays quick at any size, longer arrays are left for `tagkin verify` to check.
CHECKED_BYTES = 200 << 20
# Fewer embeddings than this are too few to train codes on, and quick to scan without.
FEWEST_CODED = 1_000
TRAINING_ROWS = 16_384
BATCH_ROWS = 8_192
# Below this share of the snapshot, scoring each allowed vector is as quick as a scan.
NARROW_SHARE = 1 / 50
# A shortlist's length as a multiple of k: the first, then the retries.
SHORTLIST_FACTORS = (4, 12, 64)
# A shortlist is long enough if at most this share of the winners came from its last quarter.
LATE_WINNERS = 0.02
# That test says little with fewer winners than this.
FEWEST_WINNERS = 100
# An exact scan ranks every nth score first, to learn which scores are too low to matter.
SAMPLING_STEP = 32


class UnusableSnapshot(Exception):
    """The snapshot is missing, damaged, or from another version. Write it again."""


def write_snapshot(
    path: Path,
    slots: ArrayLike,
    batches: Iterable[NDArray[Any]],
    dimensions: int,
    approximate: bool,
) -> None:
    """Write one vector for each of the ascending slots, in bounded memory.

    `batches` gives (n, dimensions) arrays in the slots' order, and is read once.
    An approximate snapshot keeps float16 vectors and short codes; an exact one, float32 vectors.
    """
    slots = as_slots(slots)
    if (np.diff(slots) <= 0).any():
        raise ValueError("Slots must ascend, with none repeated.")
    with path.open("w+b") as file, ArchiveWriter(file) as writer:
        writer.add("format", np.array(FORMAT))
        writer.add("slots", slots)
        rows = np.full(slots.max(initial=-1) + 1, -1, np.int32)
        rows[slots] = np.arange(len(slots))
        writer.add("rows", rows)
        writer.add_pieces(
            "vectors",
            (as_stored(batch, dimensions, approximate) for batch in batches),
            as_stored([], dimensions, approximate).dtype,
            (len(slots), dimensions),
        )
        if approximate and len(slots) >= FEWEST_CODED:
            _add_codes(writer, slots)


def _add_codes(writer: ArchiveWriter, slots: Slots) -> None:
    from annotator.index.quantising import encode

    def batches(step: int) -> Iterable[Floats]:
        for batch in writer.pieces("vectors", BATCH_ROWS):
            yield np.nan_to_num(batch[::step].astype(np.float32), copy=False, posinf=0, neginf=0)

    # The sample spans the whole library: its first photos may all be of one subject.
    sample = np.concatenate(list(batches(step=max(1, len(slots) // TRAINING_ROWS))))
    for name, array in encode(sample, slots, batches(step=1)).items():
        writer.add(name, array)


def check_format(file: IO[bytes]) -> None:
    """Raises UnusableSnapshot. It reads a few kilobytes, whatever the size of the file."""
    try:
        with zipfile.ZipFile(file) as archive, archive.open("format.npy") as member:
            found = np.load(member)
    except (zipfile.BadZipFile, KeyError, ValueError, EOFError) as cause:
        raise UnusableSnapshot(f"It is damaged or in an older format: {cause}") from cause
    if found != FORMAT:
        raise UnusableSnapshot(f"It has format version {found}.")


class Snapshot:
    """An open snapshot file. Raises UnusableSnapshot unless it is sound and of the given kind."""

    def __init__(self, path: Path, dimensions: int, approximate: bool) -> None:
        try:
            arrays = read_archive(path, CHECKED_BYTES)
        except (FileNotFoundError, DamagedArchive) as cause:
            raise UnusableSnapshot(f"The index {path} cannot be used: {cause}") from cause
        if arrays.get("format") != FORMAT:
            raise UnusableSnapshot(f"The index {path} has format version {arrays.get('format')}.")
        self.slots: NDArray[np.int64] = arrays["slots"]
        # By slot; -1 for a slot with no vector here.
        self.rows = arrays["rows"]
        self.vectors = arrays["vectors"]
        expected = as_stored([], dimensions, approximate)
        if (self.vectors.dtype, self.vectors.shape[1]) != (expected.dtype, dimensions):
            raise UnusableSnapshot(f"The index {path} holds another kind of vector.")
        self._scanner = None
        if "codes" in arrays:
            from annotator.index.quantising import Scanner

            self._scanner = Scanner(arrays)

    def search(self, query: Floats, k: int, allowed: Mask) -> Matches:
        """The k best of the allowed slots. The mask covers every slot here and allows no other."""
        count = int(np.count_nonzero(allowed))
        if count <= max(k, NARROW_SHARE * len(self.slots)):
            return self._score_each(query, k, allowed)
        if self._scanner is None:
            return self._scan(query, k, allowed)
        wanted = max(k, FEWEST_WINNERS)
        for length in (factor * wanted for factor in SHORTLIST_FACTORS):
            slots = self._scanner.shortlist(query, length, allowed) if length < count else None
            # Codes that all score alike, as for a query of zeros, leave the shortlist unfilled.
            if slots is None or len(slots) < length:
                return self._score_each(query, k, allowed)
            scores = inner_products(self.vectors, query, self.rows[slots])
            winners, top_scores = best(slots, scores, wanted)
            late = np.count_nonzero(scores[-length // 4 :] > top_scores.min(initial=np.inf))
            if late <= LATE_WINNERS * wanted:
                break
        return winners[:k], top_scores[:k]

    def vectors_of(self, slots: Slots) -> Floats:
        stored: NDArray[Any] = self.vectors[self.rows[slots]]
        if self._scanner is None or not len(slots):
            return stored.astype(np.float32, copy=False)
        from annotator.index.quantising import widened

        return widened(stored)

    def _score_each(self, query: Floats, k: int, allowed: Mask) -> Matches:
        slots = np.flatnonzero(allowed)
        return best(slots, inner_products(self.vectors, query, self.rows[slots]), k)

    def _scan(self, query: Floats, k: int, allowed: Mask) -> Matches:
        scores = inner_products(self.vectors, query)
        sampled = np.flatnonzero(allowed[self.slots[::SAMPLING_STEP]]) * SAMPLING_STEP
        _, top_sampled = best(sampled, scores[sampled], k)
        rows = np.flatnonzero(scores >= (top_sampled[-1] if len(top_sampled) == k else -np.inf))
        rows = rows[allowed[self.slots[rows]]]
        return best(self.slots[rows], scores[rows], k)

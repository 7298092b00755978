"""Keeps an unproven word to the photos that look almost the same as its examples.

The papers' methods give every photo the words of the nearest tagged ones, however far those are.
In a library where five files came with "2012", that is every photo.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from annotator.arrays import Floats, Mask, Rows, batches
from annotator.learning.evidence import BURST_KIND, Evidence
from annotator.learning.patsi.gaussians import library_vectors, query_vectors
from annotator.learning.significance import beats_chance, ranks_among

# An example reaches this share of its median divergence from the library's photos.
RADIUS, PROBES = 0.12, 500
# A proof takes this many bursts with the word, and this many pairs of one and a photo without.
LEAST_BURSTS, LEAST_PAIRS = 3, 30


@dataclass(frozen=True)
class Reach:
    # (words,)
    proven: Mask
    # For each example of another word: its look, scaled so that it reaches a divergence of 1.
    examples: Floats
    # (pairs,) rows of `examples`, and their unproven words.
    rows: Rows
    words: Rows

    @classmethod
    def learn(
        cls, evidence: Evidence, held_out: Floats, library: NDArray[Any]
    ) -> tuple[Self, Mask]:
        """Also where the evidence's own photos are reached. `library` is looks drawn at random."""
        given, looks = evidence.given, evidence.features[BURST_KIND]
        proven = np.zeros(given.shape[1], bool)
        for word in np.flatnonzero(given.sum(axis=0) >= LEAST_BURSTS):
            tags, others = given[:, word], evidence.known[:, word] & ~given[:, word]
            bursts = len(np.unique(evidence.groups[tags]))
            if bursts >= LEAST_BURSTS and bursts * others.sum() >= LEAST_PAIRS:
                ranks = ranks_among(held_out[tags, word], held_out[others, word])
                proven[word] = beats_chance(ranks, evidence.groups[tags], others.sum())
        used = np.flatnonzero((given & ~proven).any(axis=1))
        vectors = library_vectors(looks[used])
        probes = query_vectors(np.concatenate([library[:: len(library) // PROBES + 1], looks[:1]]))
        radii = RADIUS * np.median(-vectors @ probes.T, axis=1, keepdims=True).clip(1e-3)
        rows, words = np.nonzero(given[used] & ~proven)
        reach = cls(proven, (vectors / radii).astype(np.float32), rows, words)
        return reach, reach.covers(looks, evidence.groups[:, None] != evidence.groups[used])

    def covers(self, looks: NDArray[Any], counted: Mask | None = None) -> Mask:
        """(photos, words). `counted` (photos, examples) leaves examples out."""
        shape = len(self.examples), len(self.proven)
        table = sparse.csr_array(
            (np.ones(len(self.rows), np.float32), (self.rows, self.words)), shape
        )
        covered = np.tile(self.proven, (len(looks), 1))
        for batch in batches(len(looks) if len(self.rows) else 0):
            near = query_vectors(looks[batch]) @ self.examples.T > -1
            near &= True if counted is None else counted[batch]
            covered[batch] |= (sparse.csr_array(near) @ table).toarray() > 0
        return covered

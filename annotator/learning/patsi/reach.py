"""Keeps an unproven word to the photos that look almost the same as its examples.

The papers' methods give every photo the words of the nearest tagged ones, however far those are.
In a library where five files came with "2012", that is every photo.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from annotator.arrays import Arrays, FeatureArrays, Floats, Mask, Rows, batches
from annotator.learning.base import Examples, nested, unnested
from annotator.learning.calibration import Calibrated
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


class Limited(Calibrated):
    """One of the papers' methods. They have no such limit, so it is only for a library's photos."""

    reach: Reach | None = None

    @property
    def independent(self) -> Mask:
        return ~(self.reach.proven if self.reach else self.learnable)

    def limit(self, examples: Examples, evidence: Evidence, held_out: Floats) -> Floats:
        """Returns the held-out scores that are within reach."""
        if examples.sample is None:
            return held_out
        library = examples.features[BURST_KIND][examples.sample]
        self.reach, covered = Reach.learn(evidence, held_out, library)
        return held_out * covered

    def within_reach(self, features: FeatureArrays, scores: Floats) -> Floats:
        return scores * self.reach.covers(features[BURST_KIND]) if self.reach else scores

    def state(self) -> Arrays:
        return super().state() | nested("reach", vars(self.reach) if self.reach else {})

    def restore(self, state: Arrays) -> Self:
        self.reach = Reach(**reach) if (reach := unnested("reach", state)) else None
        return super().restore(state)

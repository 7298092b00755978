"""DIMATEX's codebook: the joint distribution of words and visual clusters (section 4)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from annotator.arrays import Floats, Rows, batches
from annotator.learning.dimatex.compressing import merge_clusters
from annotator.learning.dimatex.splitting import Codes, place_values, sum_by
from annotator.learning.measures import Doubles, ratio
from annotator.learning.settings import DimatexSettings


def area_shares(areas: Floats) -> Floats:
    """Equations 6 and 8, P(b | I): each blob's area over that of all its photo's blobs."""
    return ratio(areas, areas.sum(axis=-1, keepdims=True, dtype=np.float32)).astype(np.float32)


@dataclass(frozen=True)
class TrainingBlobs:
    """The blobs of the training photos, one a row."""

    values: Doubles
    shares: Floats
    # (blobs, words): the blob's share where its photo has the word.
    word_areas: sparse.csr_array
    # The blob's share where its photo is evidence: in the last column for all words, or else
    # in the columns of the words that were answered.
    evidence_areas: sparse.csr_array
    photos: Rows
    folds: Rows

    def __getitem__(self, rows: Rows) -> "TrainingBlobs":
        return TrainingBlobs(*(column[rows] for column in vars(self).values()))


def joint_distribution(clusters: Rows, areas: sparse.csr_array, photos: float) -> sparse.csr_array:
    """Equations 4 and 5, P(w, c): the shares of the cluster's blobs in photos with w, over |T|."""
    return sum_by(clusters, clusters.max() + 1, areas) / photos


def word_given_cluster(joint: Floats, evidence: Floats) -> Floats:
    """Equation 9, P(w, c) / P(c), where P(c) counts only photos that are evidence on w.

    A cluster with no such photo gets the word's overall probability.
    """
    mass = evidence[:, :-1] + evidence[:, -1:]
    overall = joint.sum(axis=0) / np.maximum(mass.sum(axis=0), 1e-12)
    table: Floats = np.where(mass > 0, joint / np.maximum(mass, 1e-12), overall).clip(max=1)
    return table


def adjacency(codes: Codes, dimensions: int, intervals: int) -> sparse.csr_array:
    """1 between clusters that are one interval apart in one dimension. `codes` ascend."""
    places = place_values(dimensions, intervals)
    above = codes[:, None] + places
    found = np.minimum(np.searchsorted(codes, above), len(codes) - 1)
    touching = (codes[found] == above) & (codes[:, None] // places % intervals < intervals - 1)
    links = (np.ones(touching.sum(), np.float32), (np.nonzero(touching)[0], found[touching]))
    upward = sparse.csr_array(links, shape=(len(codes), len(codes)))
    return upward + upward.T


@dataclass(frozen=True)
class Codebook:
    # The clusters seen in training, ascending, and the P(c) of each.
    codes: Codes
    mass: Floats
    # Each cluster's row of `table`. They differ only in a compressed codebook.
    entries: Rows
    # (entries, words) of P(w | c).
    table: Floats

    @classmethod
    def learn(
        cls, codes: Codes, blobs: TrainingBlobs, dimensions: int, settings: DimatexSettings
    ) -> Self:
        seen, clusters = np.unique(codes, return_inverse=True)
        photos = float(blobs.shares.sum())
        mass = np.bincount(clusters, blobs.shares) / photos
        joint = joint_distribution(clusters, blobs.word_areas, photos)
        evidence = joint_distribution(clusters, blobs.evidence_areas, photos)
        if settings.smoothing:
            lending = settings.smoothing * adjacency(seen, dimensions, settings.intervals)
            joint, evidence = joint + lending @ joint, evidence + lending @ evidence
        entries = np.arange(len(seen))
        if settings.compression > 1:
            entries = merge_clusters(joint, max(len(seen) // settings.compression, 1))
            joint, evidence = (sum_by(entries, entries.max() + 1, one) for one in (joint, evidence))
        table = word_given_cluster(*(one.astype(np.float32).toarray() for one in (joint, evidence)))
        return cls(seen, mass.astype(np.float32), entries, table)

    def look_up(self, codes: Codes, dimensions: int, intervals: int) -> Rows:
        """The table rows of some codes. An unseen code takes the seen one that is the fewest
        intervals away, and of those the one with the most area.
        """
        wanted, inverse = np.unique(codes, return_inverse=True)
        found = np.minimum(np.searchsorted(self.codes, wanted), len(self.codes) - 1)
        unseen = np.flatnonzero(self.codes[found] != wanted)

        def sides(some: Codes) -> Floats:
            """1 or -1 for each threshold: codes differ in one for each interval apart."""
            digits = some[:, None] // place_values(dimensions, intervals) % intervals
            above = digits[:, :, None] >= np.arange(1, intervals)
            return np.where(above, np.float32(1), np.float32(-1)).reshape(len(some), -1)

        largest_first = np.argsort(-self.mass, kind="stable")
        seen = sides(self.codes[largest_first]).T
        for batch in (unseen[part] for part in batches(len(unseen))):
            found[batch] = largest_first[(sides(wanted[batch]) @ seen).argmax(axis=1)]
        return self.entries[found[inverse]]

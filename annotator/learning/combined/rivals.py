"""Keywords that exclude each other, as species do, and so compete for a photo."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from annotator.arrays import Arrays, Floats, Mask, batches
from annotator.learning.combined.background import Background
from annotator.learning.zero_shot.concepts import ramp, unit

MOST_RIVALS, HALF_EXCLUSIVE = 50, 5
# The cosines of two keywords' mean examples between which they come to look alike.
ALIKE = 0.68, 0.85
# The correlations between which two keywords come to name the same photos, as synonyms do.
COINCIDING = 0.85, 0.95
# A keyword on this share of the tagged photos, and this many times commoner than the usual one,
# is a heading such as "butterfly" or "2024". Other keywords may be alone under it.
HEADING_SHARE, HEADING_RATIO = 0.1, 5
# Headings count only if this share of the tagged photos has just one keyword under them.
CLASSIFIED = 0.7


@dataclass(frozen=True)
class Rivals:
    # (words, words) in 0..1: how surely the row's keyword rules out the column's.
    strengths: sparse.csr_array

    @classmethod
    def none(cls, words: int) -> Self:
        return cls(sparse.csr_array((words, words), dtype=np.float32))

    @classmethod
    def among(
        cls, given: sparse.csr_array, tagged: Mask, embeddings: Floats, background: Background
    ) -> Self:
        """Rivals look alike, are given alone, and are never given together.

        `given` is (words, photos). Only photos that were `tagged` as a whole show what is alone.
        """
        words = given.shape[0]
        if words == 1:
            return cls.none(words)
        alone, means = share_alone(given, tagged), unit(given @ embeddings)
        likeness = (given @ background.towards(embeddings)[0]).astype(np.float32)
        varying = likeness @ background.covariance
        scale = np.sqrt(np.einsum("ij,ij->i", likeness, varying).clip(1e-12))[:, None]
        likeness, varying, parts = likeness / scale, varying / scale, []
        for batch in batches(words):
            cosines = means[batch] @ means.T
            strengths = ramp(cosines, *ALIKE) * alone[batch, None] * alone
            strengths *= 1 - ramp(likeness[batch] @ varying.T, *COINCIDING)
            strengths[(given[batch] @ given.T).nonzero()] = 0
            if words > MOST_RIVALS:
                least = np.partition(strengths * cosines, -MOST_RIVALS)[:, -MOST_RIVALS, None]
                strengths *= strengths * cosines >= least
            parts.append(sparse.csr_array(strengths))
        return cls(sparse.csr_array(sparse.vstack(parts).T))

    @property
    def counts(self) -> Floats:
        """(words,): how many rivals each has."""
        return np.asarray(self.strengths.sum(axis=0), np.float32)

    @property
    def exclusiveness(self) -> Floats:
        """(words,) in 0..1. A few keywords may be apart by chance; dozens are a classification."""
        return self.counts / (self.counts + np.float32(HALF_EXCLUSIVE))

    def compete(self, logits: Floats) -> Floats:
        """The logits of a softmax over each keyword, its rivals and "none of these"."""
        if not self.strengths.nnz:
            return logits
        against = np.log1p(np.exp(logits.clip(-30, 30)) @ self.strengths)
        return np.asarray(logits - self.exclusiveness * against)

    def state(self) -> Arrays:
        return {name: getattr(self.strengths, name) for name in ("data", "indices", "indptr")}

    @classmethod
    def restore(cls, state: Arrays) -> Self:
        shape = (len(state["indptr"]) - 1,) * 2
        return cls(sparse.csr_array((state["data"], state["indices"], state["indptr"]), shape))


def share_alone(given: sparse.csr_array, tagged: Mask) -> Floats:
    """(words,): the share of a keyword's tagged photos that have no other but headings."""
    counts = given @ tagged.astype(np.float32)
    usual = np.median(counts[counts > 0]) if counts.any() else 0
    plain = (counts < HEADING_SHARE * tagged.sum()) | (counts < HEADING_RATIO * usual)
    keywords = plain.astype(np.float32) @ given
    if (tagged & (keywords == 1)).sum() < CLASSIFIED * tagged.sum():
        plain[:] = False
    # A keyword that is itself common is alone where there is nothing else.
    alone = np.where(
        plain,
        given @ (tagged & (keywords == 1)).astype(np.float32),
        given @ (tagged & (given.sum(axis=0) == 1)).astype(np.float32),
    )
    return np.asarray(alone / np.maximum(counts, 1), np.float32)

"""What people said about some keywords, as sparse tables."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse

from annotator.arrays import Floats, Mask, Rows, batches
from annotator.learning.base import GIVEN, REJECTED, Examples
from annotator.learning.bursts import burst_groups

# More than this do not move a keyword's mean.
MOST_EXAMPLES = 100


@dataclass(frozen=True)
class Said:
    """The photos on which people spoke of some keywords."""

    # (photos,) their rows among the examples, ascending.
    rows: Rows
    embeddings: Floats
    # (words, photos) of ones.
    given: sparse.csr_array
    rejected: sparse.csr_array
    # For each example, a number that it shares with its keyword's others from the same burst.
    cells: Rows
    # (photos,) as in Examples.
    tagged: Mask
    # (photos,) each one's row in the background, or -1.
    sampled: Rows
    # (words,) whether someone confirmed it for a photo, and so expects it to be seen in photos.
    confirmed: Mask

    @classmethod
    def of(cls, examples: Examples, sample: Rows) -> Self:
        """`sample` is the background's rows of the examples, ascending."""
        order = np.random.default_rng(0).permutation(np.flatnonzero(examples.labels.any(axis=1)))
        labels = sparse.vstack(
            [sparse.csr_array(examples.labels[order[some]]) for some in batches(len(order) + 1)]
        ).T.tocsr()
        given = sparse.csr_array(labels == GIVEN, dtype=np.float32)
        # A photo is kept whole if it is among the first of any of its keywords.
        turns = np.arange(given.nnz) - np.repeat(given.indptr[:-1], np.diff(given.indptr))
        kept = np.isin(order, sample)
        kept[given.indices[turns < MOST_EXAMPLES]] = True
        places = np.flatnonzero(kept)[np.argsort(order[kept])]
        rows, given = order[places], given[:, places].sorted_indices()
        features = {"embedding": examples.features["embedding"]}
        photos = replace(examples, features=features).subset(rows, slice(0))
        return cls(
            rows,
            photos.features["embedding"].astype(np.float32),
            given,
            sparse.csr_array(labels == REJECTED, dtype=np.float32)[:, places],
            _cells(photos, given),
            photos.tagged,
            np.where(np.isin(rows, sample), sample.searchsorted(rows), -1),
            given @ ~photos.tagged > 0 if examples.confirmed is None else examples.confirmed,
        )

    @cached_property
    def pairs(self) -> tuple[Rows, Rows]:
        """The word and the photo of each example, by word."""
        words = np.repeat(np.arange(self.given.shape[0]), np.diff(self.given.indptr))
        return words, self.given.indices.astype(np.intp)

    @cached_property
    def weights(self) -> sparse.csr_array:
        """`given`, with each burst counted once."""
        shares = (1 / np.bincount(self.cells)[self.cells]).astype(np.float32)
        return sparse.csr_array((shares, self.given.indices, self.given.indptr), self.given.shape)

    @cached_property
    def counts(self) -> Floats:
        """(words,): the bursts among a keyword's examples."""
        return np.asarray(np.rint(self.weights.sum(axis=1)), np.float32)

    def mean(self, values: Floats) -> Floats:
        """(words,): the mean of a value of each example."""
        sums = np.bincount(self.pairs[0], values * self.weights.data, len(self.counts))
        return np.asarray(sums / np.maximum(self.counts, 1), np.float32)

    def in_sample(self, table: sparse.csr_array, size: int) -> Floats:
        """A (words, photos) table as (the background's photos, words)."""
        dense = np.zeros((size, table.shape[0]), np.float32)
        entries = table.tocoo()
        rows = self.sampled[entries.col]
        dense[rows[rows >= 0], entries.row[rows >= 0]] = entries.data[rows >= 0]
        return dense

    def other_bursts(self, sums: Floats, vectors: Floats, photos: Floats) -> tuple[Floats, Floats]:
        """Each example's inner product with its keyword's `sums` less its own burst's `vectors`.

        Also the length of that difference. `vectors` and `photos` have a row for each photo.
        """
        (words, rows), starts = self.pairs, self.given.indptr
        products, lengths = np.zeros((2, len(rows)), np.float32)
        for batch in batches(len(self.counts), 32):
            span = slice(starts[batch.start], starts[min(batch.stop, len(self.counts))])
            if span.start < span.stop:
                cells = self.cells[span] - self.cells[span].min()
                entries = self.weights.data[span], (cells, rows[span])
                own = sparse.csr_array(entries, (cells.max() + 1, len(vectors))) @ vectors
                others = sums[words[span]] - own[cells]
                products[span] = np.einsum("ij,ij->i", others, photos[rows[span]])
                lengths[span] = np.linalg.norm(others, axis=1)
        several = self.counts[words] > 1
        return products * several, lengths * several


def _cells(photos: Examples, given: sparse.csr_array) -> Rows:
    """A keyword's bursts are found among its own examples, so that no other keyword alters them."""
    everyones = burst_groups(photos) if photos.groups is None else photos.groups
    cells, first = np.empty(given.nnz, np.intp), 0
    for start, end in pairwise(given.indptr):
        rows = given.indices[start:end]
        names, bursts = np.unique(everyones[rows], return_inverse=True)
        if photos.groups is None and len(names) < len(rows) <= 2 * MOST_EXAMPLES:
            bursts = burst_groups(photos.subset(rows))
        cells[start:end] = first + bursts
        first += bursts.max(initial=-1) + 1
    return cells

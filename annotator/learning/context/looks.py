"""Whether a keyword's examples were picked for what they show."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from annotator.arrays import Floats, Rows
from annotator.learning.patsi.gaussians import library_vectors, query_vectors
from annotator.learning.zero_shot.concepts import concepts

MOST_EXAMPLES, MOST_OTHERS, DRAWS = 12, 150, 500


@dataclass(frozen=True)
class Looks:
    """The photos' appearance, fetched only for the keywords that get this far."""

    # Photos to the (n, n) likeness of those that can be compared, and which those are.
    likeness: Callable[[Rows], tuple[Floats, Rows]]
    # With the encoder: the name's embedding, and those of photos.
    name: Callable[[], Floats] | None = None
    embeddings: Callable[[Rows], Floats] | None = None

    def show_the_name(self, examples: Rows) -> bool:
        """Whether the encoder sees what the name says in most of the examples."""
        if self.name is None or self.embeddings is None:
            return False
        photos = self.embeddings(_some(examples, MOST_EXAMPLES))
        return bool(len(photos) and np.median(concepts().logits(self.name()[None], photos)) > 0)

    def chance_of_likeness(self, examples: Rows, others: Rows) -> float:
        """A permutation test: the share of draws from them all that are as alike as these."""
        examples = _some(examples, MOST_EXAMPLES)
        likeness, photos = self.likeness(np.union1d(examples, _some(others, MOST_OTHERS)))
        own = np.flatnonzero(np.isin(photos, examples))
        if len(own) < 2:
            return 1.0
        np.fill_diagonal(likeness, 0)
        draws = np.random.default_rng(0).random((DRAWS, len(photos))).argsort()[:, : len(own)]
        sets = np.sort(np.vstack([own, draws]))
        totals = likeness[sets[:, :, None], sets[:, None, :]].sum(axis=(1, 2))
        return float(np.mean(totals >= totals[0]))


def likeness_of_looks(models: Floats, others: Floats) -> Floats:
    """(models, others), by the PATSI distance, whose long tail the logarithm tames."""
    distances = -query_vectors(models) @ library_vectors(others).T
    return np.asarray(-np.log1p(distances.clip(0)), np.float32)


def _some(photos: Rows, most: int) -> Rows:
    return photos[np.linspace(0, len(photos) - 1, min(len(photos), most)).astype(np.intp)]

"""Each keyword's prototype: the mean of its examples and of the untagged photos most like them.

The untagged photos are recruited by a few rounds of soft k-means, as in TransCLIP (Zanella, Gérin
and Ben Ayed, 2024). They only shape the prototype; nothing is stored about them.
"""

import numpy as np

from annotator.arrays import Floats, Rows
from annotator.learning.combined.background import Background, spread, standardised
from annotator.learning.combined.rivals import Rivals
from annotator.learning.combined.said import Said
from annotator.learning.zero_shot.concepts import sigmoid, unit

ROUNDS = 3
# A photo is half recruited at this z-score, which a sample of a few dozen cannot reach.
RECRUITED_FROM, SHARPNESS = 4.5, 2.0
# A recruit counts as this share of an example, and a keyword's recruits as at most this many.
RECRUIT_WEIGHT, MOST_RECRUITED = 0.4, 6.0
# The weight of the name's z-score in recruiting, for a keyword with one example.
NAME_WEIGHT = 0.4


class Prototypes:
    """Likeness is measured after whitening, as a z-score over the background; cosines before."""

    def __init__(self, said: Said, background: Background, rivals: Rivals, named: Floats) -> None:
        """`named` is (the background's photos, words): the names' z-scores, as far as trusted."""
        size, words = len(background.photos), said.pairs[0]
        directions, centred = (
            background.towards(said.embeddings)[0],
            said.embeddings - background.mean,
        )
        examples, plain = said.weights @ directions, said.weights @ said.embeddings
        own = said.in_sample(said.weights, size)
        free = (own + said.in_sample(said.rejected, size) + own @ rivals.strengths < 0.5) & (
            own == 0
        )
        free &= said.counts > 0

        def likeness(sums: Floats, members: Floats) -> Floats:
            """Without a member's likeness to itself."""
            return np.asarray(background.centred @ sums.T - members * background.lengths[:, None])

        scores = first = likeness(examples, own)
        threshold = min(RECRUITED_FROM, 1 + 0.3 * size**0.5)
        hints = named * (NAME_WEIGHT / np.sqrt(said.counts.clip(1))) - np.float32(threshold)
        for _ in range(ROUNDS):
            recruits = sigmoid(rivals.compete(SHARPNESS * (standardised(scores) + hints))) * free
            totals = RECRUIT_WEIGHT * recruits.sum(axis=0)
            recruits *= RECRUIT_WEIGHT * MOST_RECRUITED / totals.clip(MOST_RECRUITED)
            recruited = recruits.T @ background.directions
            scores = likeness(examples + recruited, own + recruits)
        # (words,) in examples.
        self.recruited: Floats = recruits.sum(axis=0)
        # (words, 768): the weights of the z-score, and the unit mean.
        self.likeness: Floats = (examples + recruited) / spread(scores)[:, None]
        self.means = unit(plain + recruits.T @ background.photos)

        # The rest has a value for each example, from its keyword's other bursts alone.
        products, _ = said.other_bursts(examples, directions, centred)
        counts = said.counts[words]
        rescaled = products * counts / (counts - 1).clip(1)
        self.example_likeness: Floats = (rescaled - first.mean(axis=0)[words]) / spread(first)[
            words
        ]
        self.example_likeness *= counts > 1
        self.example_ranks = _ranks(rescaled, words, np.where(own > 0, -np.inf, first))
        with_recruits = said.other_bursts(examples + recruited, directions, centred)[0]
        self.held_out_likeness: Floats = with_recruits / spread(scores)[words]
        products, lengths = said.other_bursts(plain, said.embeddings, said.embeddings)
        self.usual_cosines: Floats = self.means @ background.mean
        self.example_cosines: Floats = np.where(
            counts > 1, products / lengths.clip(1e-6), self.usual_cosines[words]
        )


def _ranks(scores: Floats, words: Rows, others: Floats) -> Floats:
    """For each example, the share of its keyword's column of `others` that scores higher."""
    ordered = np.sort(others.T)
    ranks = np.empty(len(scores), np.float32)
    starts = words.searchsorted(np.arange(len(ordered) + 1))
    for word, column in enumerate(ordered):
        span = slice(starts[word], starts[word + 1])
        higher = len(column) - column.searchsorted(scores[span])
        ranks[span] = (higher + 0.5) / (np.isfinite(column).sum() + 1)
    return ranks

"""PATSI: a photo gets the words of the photos that look most like it (Stanek, 2011)."""

from collections import Counter
from collections.abc import Callable
from typing import Self

import numpy as np

from annotator.arrays import Arrays, FeatureArrays, Floats, Mask, batches
from annotator.learning.base import Examples, nested, unnested
from annotator.learning.evidence import BURST_KIND, Evidence
from annotator.learning.patsi.distances import Distance
from annotator.learning.patsi.neighbours import Ranking, References, transfer_values
from annotator.learning.patsi.reach import Limited
from annotator.learning.refinement import Quality, iterative_refinement, reaches
from annotator.learning.settings import (
    DISTANCES,
    MOST_NEIGHBOURS,
    PatsiSettings,
    TransferSettings,
)
from annotator.progress import Progress, no_progress


class Transfer(Limited):
    """Annotation transfer under one or more distances, whose votes are weighted per word."""

    settings: TransferSettings
    k: int
    t: float
    # (distances, words)
    weights: Floats

    def __init__(self, settings: TransferSettings, names: tuple[str, ...]) -> None:
        self.settings, self.names = settings, tuple(dict.fromkeys(names))

    @property
    def needs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*(DISTANCES[name][0] for name in self.names), BURST_KIND]))

    def weigh(self, rankings: list[Ranking], evidence: Evidence) -> Floats:
        return np.ones((1, evidence.labels.shape[1]), np.float32)

    def fit(self, examples: Examples, progress: Progress = no_progress) -> Self:
        evidence = Evidence.of(examples, self.needs)
        votes = self.leave_one_out(evidence, progress)
        progress(0.8, "Choosing how many words to give")
        quality = Quality(evidence.given, evidence.known, self.settings.criterion)
        most = min(MOST_NEIGHBOURS, len(evidence.rows))
        ks = (self.settings.k or 1, self.settings.k or most)
        self.k, self.t = iterative_refinement(votes, quality, ks, self.settings.t)
        self.calibrate(evidence, self.limit(examples, evidence, votes(self.k)))
        return self

    def leave_one_out(
        self, evidence: Evidence, progress: Progress = no_progress
    ) -> Callable[[int], Floats]:
        """Takes on the references, and gives their votes for any k, each without its own burst."""
        self.references = References(evidence.labels, evidence.tagged)
        settings, groups, rankings = self.settings, evidence.groups, []
        self.distances = [
            Distance(name, evidence.features, settings.p).without_hubs(groups, settings.hubness)
            for name in self.names
        ]
        for number, distance in enumerate(self.distances):
            parts = []
            for batch in batches(len(groups)):
                done = (number + batch.start / len(groups)) / len(self.distances)
                progress(0.8 * done, "Finding similar photos")
                closeness = distance.closeness(distance.references[batch])
                closeness[groups[batch, None] == groups] = -np.inf
                parts.append(self.references.rank(closeness, self.settings.k or MOST_NEIGHBOURS))
            rankings.append(Ranking.joined(parts))
        self.weights = self.weigh(rankings, evidence)
        return lambda k: self.votes(rankings, k)

    def votes(self, rankings: list[Ranking], k: int) -> Floats:
        values = transfer_values(self.settings.transfer, k)
        votes = np.zeros((len(rankings[0].common), self.weights.shape[1]), np.float32)
        for ranking, weights in zip(rankings, self.weights, strict=True):
            votes += self.references.votes(ranking, values) * weights
        return votes

    def score(self, features: FeatureArrays) -> Floats:
        count = len(features[self.distances[0].kind])
        scores = np.empty((count, self.weights.shape[1]), np.float32)
        for batch in batches(count):
            rankings = [
                self.references.rank(distance.closeness(features[distance.kind][batch]), self.k)
                for distance in self.distances
            ]
            scores[batch] = self.votes(rankings, self.k)
        return self.within_reach(features, scores)

    def choose(self, scores: Floats) -> Mask:
        return reaches(scores, self.t)

    def voters(
        self, features: FeatureArrays, word: int, exclude: int | None = None
    ) -> list[tuple[int, float]]:
        totals: Counter[int] = Counter()
        values = transfer_values(self.settings.transfer, self.k)
        for distance, weight in zip(self.distances, self.weights[:, word], strict=True):
            own = features[distance.kind].reshape(1, *distance.references.shape[1:])
            closeness = distance.closeness(own)
            closeness[:, self.held_out_rows == exclude] = -np.inf
            neighbours = self.references.rank(closeness, self.k).for_word(0, word)
            for neighbour, value in zip(neighbours, values * weight, strict=True):
                if value and self.references.given[neighbour, word]:
                    totals[int(self.held_out_rows[neighbour])] += value
        return [(row, float(total)) for row, total in totals.most_common()]

    def state(self) -> Arrays:
        return {
            **super().state(),
            **nested("features", {one.kind: one.references for one in self.distances}),
            "scales": np.stack([one.scales for one in self.distances]),
            "labels": self.references.labels,
            "tagged": self.references.tagged,
            "weights": self.weights,
            "k": np.array(self.k),
            "t": np.array(self.t),
        }

    def restore(self, state: Arrays) -> Self:
        features = unnested("features", state)
        self.distances = [
            Distance(name, features, self.settings.p, scales)
            for name, scales in zip(self.names, state["scales"], strict=True)
        ]
        self.references = References(state["labels"], state["tagged"])
        self.weights, self.k, self.t = state["weights"], int(state["k"]), float(state["t"])
        return super().restore(state)


class Patsi(Transfer):
    def __init__(self, settings: PatsiSettings | None = None) -> None:
        settings = settings or PatsiSettings()
        super().__init__(settings, (settings.distance,))

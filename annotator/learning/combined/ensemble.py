"""What `combined` learns from whole tagged photos: a head, multiPATSI, DIMATEX and their blend."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np

from annotator.arrays import Arrays, FeatureArrays, Floats, Mask
from annotator.learning.base import GIVEN, Annotator, Examples, nested, unnested
from annotator.learning.bursts import burst_groups
from annotator.learning.combined.blending import Blend, fit_blend
from annotator.learning.combined.head import Head, fit_head, landmark_count
from annotator.learning.dimatex.model import Dimatex
from annotator.learning.evidence import reference_rows
from annotator.learning.patsi.multipatsi import MultiPatsi
from annotator.learning.settings import DimatexSettings, MultiPatsiSettings
from annotator.learning.significance import beats_chance, ranks_among
from annotator.learning.zero_shot.concepts import sigmoid
from annotator.progress import Progress

# The head alone also learns from this many tagged photos beyond the references.
FURTHER, BATCH = 30_000, 4000
# A photo with this cosine to a tagged one is like it, whatever the others are.
FAMILIAR = 0.8
ARRAYS = ("frequency", "name_weights", "familiar")


class Ensemble:
    """Rows are those of the examples that it was fitted on, all of which are tagged."""

    def __init__(self, parts: tuple[str, ...]) -> None:
        self.parts = parts
        makers = {
            "patsi": MultiPatsi(MultiPatsiSettings(distances=("embedding", "look"), k=20, t=1.0)),
            "dimatex": Dimatex(DimatexSettings()),
        }
        self.members: dict[str, Annotator] = {n: one for n, one in makers.items() if n in parts}

    def fit(
        self, examples: Examples, names: Callable[[Floats], Floats], progress: Progress
    ) -> Floats:
        """Returns the held-out logits of `self.rows`. `names` gives embeddings' name logits."""
        self.rows = reference_rows(examples)
        rest = np.setdiff1d(np.arange(len(examples.labels)), self.rows)
        rest = np.random.default_rng(0).permutation(rest)[:FURTHER]
        used = examples.subset(np.concatenate([self.rows, rest]))
        groups = burst_groups(used) if used.groups is None else used.groups
        self.groups, rest_groups = np.split(groups, [len(self.rows)])
        references = replace(examples.subset(self.rows), groups=self.groups)
        embeddings = references.features["embedding"].astype(np.float32)
        given, named = references.labels == GIVEN, names(embeddings)
        everywhere = examples.known
        known, self.judged = everywhere[self.rows], everywhere.sum(axis=0)
        totals = (examples.labels == GIVEN).sum(axis=0)
        self.frequency = ((totals + 0.5) / (self.judged + 30)).astype(np.float32)
        self.name_weights = _name_weights(sigmoid(named) * known, given)

        def further() -> Iterator[tuple[Floats, Floats]]:
            # A reference's burst mates would give its held-out score away.
            rows = rest[~np.isin(rest_groups, self.groups)]
            for start in range(0, len(rows), BATCH):
                progress(0.1 + 0.2 * start / len(rows), "Learning from the tagged photos")
                batch = rows[start : start + BATCH]
                more = examples.features["embedding"][batch].astype(np.float32)
                unexplained = (examples.labels[batch] == GIVEN) - self.explained(names(more))
                yield more, unexplained * everywhere[batch]

        progress(0.1, "Learning from the tagged photos")
        # Where a word's absence is no evidence, the head has nothing to add to its name.
        targets = (given - self.explained(named)) * known
        landmarks = reference_rows(references, landmark_count(len(given)))
        self.head, residual, nearest = fit_head(
            embeddings, targets, self.groups, landmarks, further()
        )
        # How far from the others a tagged photo can be, a few outliers aside.
        outliers = np.clip(2 / len(nearest), 0.001, 0.02)
        self.familiar = np.quantile([*nearest[nearest > 0], FAMILIAR], outliers)
        votes = {}
        for number, (name, member) in enumerate(self.members.items()):
            member.fit(references, partial(_stage, progress, 0.4 + 0.2 * number))
            votes[name] = member.held_out_scores
            member.held_out_scores = votes[name][:0]

        progress(0.8, "Weighing the evidence")
        inputs = self.inputs(named, residual, votes)
        counts = given.sum(axis=0)
        # References are chosen so that rare words keep their photos, which overstates those words.
        weights = totals / np.maximum(counts, 1) * len(given) / len(examples.labels)
        contrasted = (counts > 0) & (counts < known.sum(axis=0))
        self.blend = fit_blend(inputs, given, known & contrasted, weights)
        self.learnable = contrasted.copy()
        shared = self.blend.logits(inputs, shared=True)
        for word in np.flatnonzero(contrasted):
            tags, others = given[:, word], known[:, word] & ~given[:, word]
            ranks = ranks_among(shared[tags, word], shared[others, word])
            self.learnable[word] = beats_chance(ranks, self.groups[tags], others.sum())
        return self.blend.true_logits(inputs)

    def logits(self, features: FeatureArrays, named: Floats, otherwise: Floats) -> Floats:
        """The tagged photos say nothing of a photo unlike them all: it gets at most `otherwise`."""
        residual, nearest = self.head.predict(features["embedding"].astype(np.float32))
        votes = {name: member.score(features) for name, member in self.members.items()}
        logits = self.blend.true_logits(self.inputs(named, residual, votes))
        strange = sigmoid((self.familiar - 0.02 - nearest) / 0.015)[:, None]
        return np.asarray(logits - strange * np.maximum(logits - otherwise, 0), np.float32)

    def explained(self, named: Floats) -> Floats:
        """The part of the tags that the names account for, which the head need not learn."""
        return np.asarray(sigmoid(named) * self.name_weights, np.float32)

    def inputs(self, named: Floats, residual: Floats, votes: dict[str, Floats]) -> dict[str, Any]:
        head = self.explained(named) + residual * np.float32("head" in self.parts)
        inputs = {
            "constant": np.float32(1),
            "name": np.maximum(named, -12),
            "head": np.arcsinh(head / (np.sqrt(self.frequency) * np.float32(0.5))),
            "strong_head": head,
            "best_head": head.max(axis=1, keepdims=True),
            "frequency": np.log(self.frequency) + np.float32(4),
        }
        if "patsi" in votes:
            inputs["patsi"] = np.sqrt(votes["patsi"])
        if "dimatex" in votes:
            inputs["dimatex"] = np.log(votes["dimatex"] / self.frequency + np.float32(0.5))
        return inputs

    def state(self) -> Arrays:
        state = {name: np.asarray(getattr(self, name)) for name in ARRAYS}
        for name, member in self.members.items():
            state |= nested(name, member.state())
        return state | nested("head", vars(self.head)) | nested("blend", vars(self.blend))

    def restore(self, state: Arrays) -> Self:
        for name in ARRAYS:
            setattr(self, name, state[name])
        for name, member in self.members.items():
            member.restore(unnested(name, state))
        self.head, self.blend = Head(**unnested("head", state)), Blend(**unnested("blend", state))
        return self


def _stage(progress: Progress, start: float, done: float, step: str) -> None:
    progress(start + 0.2 * done, step)


def _name_weights(named: Floats, given: Mask) -> Floats:
    """Per word, the regression of its tags on its name's probability, drawn to the overall one."""
    agreement, size = (named * given).sum(axis=0), (named**2).sum(axis=0)
    overall = (agreement.sum() + 1) / (size.sum() + 2)
    return np.asarray(np.minimum((agreement + 5 * overall) / (size + 5), 1), np.float32)

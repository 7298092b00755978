"""The default annotator: keywords' names, what the tagged photos teach, and review answers."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Arrays, FeatureArrays, Floats, Mask
from annotator.learning.base import GIVEN, Annotator, CannotLearn, Examples, nested, unnested
from annotator.learning.combined.corrections import UNKNOWN, Sample, correct
from annotator.learning.combined.ensemble import Ensemble, subset
from annotator.learning.combined.lessons import SHOWN
from annotator.learning.combined.reviewed import Reviewed
from annotator.learning.settings import Settings, setting
from annotator.learning.zero_shot.concepts import concepts, sigmoid
from annotator.progress import Progress, no_progress

BATCH = 1024
# A word that cannot be learned still ranks photos, but comes last on each.
UNLEARNED = 1e-6
ARRAYS = (
    "held_out_rows",
    "held_out_scores",
    "learnable",
    "texts",
    "from_tags",
    "taught",
    "taught_weights",
    "bias",
    "trust",
)


@dataclass(frozen=True)
class CombinedSettings(Settings):
    parts: tuple[str, ...] = setting(
        ("name", "head", "patsi", "dimatex"),
        "Parts",
        "The keyword's name, a head learned on embeddings, multiPATSI's votes and DIMATEX.",
        choices=("name", "head", "patsi", "dimatex"),
    )
    threshold: float = setting(
        0.25,
        "Threshold",
        "The confidence a keyword needs to be shown; 0.45 or more if no tagged photo taught it.",
        between=(0.02, 1),
    )


class Combined(Annotator):
    """The score of a word that it can learn is its confidence."""

    settings: CombinedSettings
    ensemble: Ensemble | None

    def __init__(self, settings: CombinedSettings | None = None) -> None:
        self.settings, self.ensemble = settings or CombinedSettings(), None

    @property
    def needs(self) -> tuple[str, ...]:
        return "embedding", "look", "blobs"

    def members(self) -> list[Annotator]:
        return list(self.ensemble.members.values()) if self.ensemble else []

    def fit(self, examples: Examples, progress: Progress = no_progress) -> Self:
        if examples.texts is None or "embedding" not in examples.features:
            raise CannotLearn("The combined method needs the encoder, which is not available.")
        count = len(examples.words)
        if not count:
            raise CannotLearn("There are no keywords yet. Tag a few photos first.")
        self.texts = examples.texts.astype(np.float32)
        self.ensemble, self.held_out_rows = None, np.zeros(0, np.intp)
        self.from_tags, tested = np.zeros((2, count), bool)
        held_out = np.zeros((0, count), np.float32)
        tagged = np.flatnonzero(examples.tagged)
        if (examples.labels[tagged] == GIVEN).any():
            progress(0.0, "Finding bursts")
            self.ensemble = ensemble = Ensemble(self.settings.parts)
            held_out = ensemble.fit(subset(examples, tagged), self.names, progress)
            self.held_out_rows, tested = tagged[ensemble.rows], ensemble.tested
            self.from_tags = ensemble.learnable
        reviewed = Reviewed(examples, self.held_out_rows, self.from_tags)
        # A word that failed its test gets another chance only from review.
        failed = tested & ~self.from_tags & ~reviewed.is_reviewed
        self.from_tags, self.learnable = self.from_tags | failed, ~failed
        self.taught = np.flatnonzero(
            reviewed.is_reviewed | (~self.from_tags & examples.labels.any(axis=0))
        )
        references = examples.features["embedding"][self.held_out_rows].astype(np.float32)
        held_out = np.where(self.from_tags, held_out, self.names(references))
        self.learn_answers(examples, reviewed, Sample(references, held_out), progress)
        self.held_out_scores = self.scores_of(held_out)
        return self

    def learn_answers(
        self, examples: Examples, reviewed: Reviewed, held_out: Sample, progress: Progress
    ) -> None:
        """Fits the taught words' corrections, and applies them to the bursts they have not seen."""
        self.taught_weights = np.zeros((len(self.taught), self.texts.shape[1]), np.float32)
        self.bias, self.trust = np.zeros((2, len(self.taught)), np.float32)
        if not len(self.taught):
            return
        asked = [reviewed.answers(word) for word in self.taught.tolist()]
        rows = np.unique(np.concatenate([reviewed.background, *asked]))
        features = subset(examples, rows).features
        embeddings, priors = features["embedding"].astype(np.float32), self.prior_logits(features)
        _, here, there = np.intersect1d(rows, self.held_out_rows, return_indices=True)
        priors[here] = held_out.priors[there]
        groups = self.ensemble.groups if self.ensemble else self.held_out_rows
        for number, (word, answers) in enumerate(zip(self.taught.tolist(), asked, strict=True)):
            progress(0.9 + 0.1 * number / len(self.taught), "Learning from review answers")
            places = (np.searchsorted(rows, part) for part in (answers, reviewed.others(word)))
            answered, others = (Sample(embeddings[at], priors[at, word]) for at in places)
            given = examples.labels[answers, word] == GIVEN
            taken = None if examples.taken is None else examples.taken[answers]
            result = correct(answered, given, others, not self.from_tags[word], taken)
            self.learnable[word], self.taught_weights[number] = result.learnable, result.weights
            self.bias[number], self.trust[number] = result.bias, result.trust
            unseen = ~np.isin(groups, groups[np.isin(self.held_out_rows, answers)])
            corrected = result.logits(Sample(held_out.embeddings, held_out.priors[:, word]))
            held_out.priors[unseen, word] = corrected[unseen]

    def names(self, embeddings: NDArray[Any]) -> Floats:
        if "name" not in self.settings.parts:
            return np.full((len(embeddings), len(self.texts)), UNKNOWN, np.float32)
        return concepts().logits(self.texts, embeddings)

    def prior_logits(self, features: FeatureArrays) -> Floats:
        """The logits before the lessons."""
        logits = np.empty((len(features["embedding"]), len(self.texts)), np.float32)
        for start in range(0, len(logits), BATCH):
            rows = slice(start, start + BATCH)
            batch = {kind: values[rows] for kind, values in features.items()}
            embeddings = batch["embedding"].astype(np.float32)
            logits[rows] = named = self.names(embeddings)
            if self.ensemble:
                learned = self.ensemble.logits(batch, embeddings, named)
                np.copyto(logits[rows], learned, where=self.from_tags)
        return logits

    def score(self, features: FeatureArrays) -> Floats:
        logits = self.prior_logits(features)
        corrections = features["embedding"].astype(np.float32) @ self.taught_weights.T + self.bias
        logits[:, self.taught] = logits[:, self.taught] * self.trust + corrections
        return self.scores_of(logits)

    def scores_of(self, logits: Floats) -> Floats:
        return sigmoid(logits) * np.where(self.learnable, 1, UNLEARNED).astype(np.float32)

    def confidence(self, scores: Floats) -> Floats:
        return np.asarray(scores * self.learnable, np.float32)

    def choose(self, scores: Floats) -> Mask:
        needed = np.maximum(self.settings.threshold, SHOWN * ~self.from_tags)
        return np.asarray(scores >= needed)

    def voters(
        self, features: FeatureArrays, word: int, exclude: int | None = None
    ) -> list[tuple[int, float]]:
        if not self.ensemble or "patsi" not in self.ensemble.members:
            return []
        own = np.flatnonzero(self.held_out_rows == exclude)
        votes = self.ensemble.members["patsi"].voters(features, word, own[0] if len(own) else None)
        return [(int(self.held_out_rows[row]), weight) for row, weight in votes]

    def state(self) -> Arrays:
        learned = nested("ensemble", self.ensemble.state()) if self.ensemble else {}
        return {name: getattr(self, name) for name in ARRAYS} | learned

    def restore(self, state: Arrays) -> Self:
        for name in ARRAYS:
            setattr(self, name, state[name])
        learned = unnested("ensemble", state)
        self.ensemble = Ensemble(self.settings.parts).restore(learned) if learned else None
        return self

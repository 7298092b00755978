"""The default annotator: keywords' names, what the tagged photos teach, and review answers."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.learning.base import (
    GIVEN,
    REJECTED,
    Annotator,
    Arrays,
    CannotLearn,
    Examples,
    Features,
    Floats,
    Mask,
    Progress,
    Rows,
    nested,
    no_progress,
    unnested,
)
from annotator.learning.concepts import concepts, sigmoid
from annotator.learning.dimatex import Dimatex
from annotator.learning.ensemble import Ensemble, subset
from annotator.learning.lessons import UNKNOWN, teach_from_beliefs
from annotator.learning.settings import Settings, setting

BATCH = 1024
# The most answers of each kind, and the most other photos, in one word's lesson.
MOST_ANSWERS, BACKGROUND = 500, 1000
# Scores favour rare words by this power of their frequency, or common ones would fill every list.
RARITY = 0.2
ARRAYS = (
    "held_out_rows",
    "held_out_scores",
    "learnable",
    "texts",
    "from_tags",
    "lift",
    "tagged_rows",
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
        0.3,
        "Threshold",
        "The confidence that a keyword needs to be shown; a little more if it is a common one.",
        between=(0.02, 1),
    )


class Combined(Annotator):
    """A score is the confidence times a constant of the word, so both rank photos alike."""

    settings: CombinedSettings
    ensemble: Ensemble | None

    def __init__(self, settings: CombinedSettings | None = None) -> None:
        self.settings, self.ensemble = settings or CombinedSettings(), None

    @property
    def needs(self) -> tuple[str, ...]:
        return "embedding", "look", "blobs"

    @property
    def dimatex(self) -> Dimatex | None:
        voice = self.ensemble.voices.get("dimatex") if self.ensemble else None
        return voice.dimatex if voice else None

    def fit(self, examples: Examples, progress: Progress = no_progress) -> Self:
        if examples.texts is None or "embedding" not in examples.features:
            raise CannotLearn("The combined method needs the encoder, which is not available.")
        count = len(examples.words)
        if not count:
            raise CannotLearn("There are no keywords yet. Tag a few photos first.")
        self.texts = examples.texts.astype(np.float32)
        self.tagged_rows = np.flatnonzero(examples.tagged & (examples.labels == GIVEN).any(axis=1))
        self.ensemble, self.held_out_rows = None, self.tagged_rows
        self.from_tags, self.learnable = np.zeros(count, bool), np.ones(count, bool)
        self.lift = np.ones(count, np.float32)
        held_out = self.names(np.zeros((0, self.texts.shape[1]), np.float32))
        if len(self.tagged_rows):
            progress(0.0, "Finding bursts")
            self.ensemble = ensemble = Ensemble(self.settings.parts)
            held_out = ensemble.fit(subset(examples, self.tagged_rows), self.names, progress)
            self.held_out_rows, self.learnable = self.tagged_rows[ensemble.rows], ensemble.learnable
            self.from_tags = ensemble.contrasted
            self.lift = np.float32(np.maximum(ensemble.frequency / 0.01, 0.1) ** -RARITY)
            named = self.names(examples.features["embedding"][self.held_out_rows])
            held_out = np.where(self.from_tags, held_out, named)
        self.learn_answers(examples, held_out, progress)
        # Words that cannot be learned still rank photos, but come last on each.
        self.lift[~self.learnable] = 1e-6
        self.held_out_scores = sigmoid(held_out) * self.lift
        return self

    def learn_answers(self, examples: Examples, held_out: Floats, progress: Progress) -> None:
        """Gives a lesson to each word that was reviewed, or that the tagged photos cannot teach.

        It corrects `held_out` too, except on the bursts that a lesson has seen.
        """
        labels, random = examples.labels, np.random.default_rng(0)
        whole = np.isin(np.arange(len(labels)), self.tagged_rows)
        reviewed = (labels == REJECTED).any(axis=0) | labels[~whole].any(axis=0)
        self.taught = np.flatnonzero(reviewed | (~self.from_tags & labels.any(axis=0)))
        self.taught_weights = np.zeros((len(self.taught), self.texts.shape[1]), np.float32)
        self.bias, self.trust = np.zeros((2, len(self.taught)), np.float32)
        self.learnable = self.learnable | ~self.from_tags
        if not len(self.taught):
            return
        usable = ~whole
        usable[self.held_out_rows] = True
        order = random.permutation(np.flatnonzero(usable))
        asked = {word: _answers(labels[order, word], whole[order], order) for word in self.taught}
        quiet = order[~labels[order].any(axis=1) | whole[order]][:BACKGROUND]
        rows = np.unique(np.concatenate([quiet, *asked.values()]))
        features = subset(examples, rows).features
        embeddings, beliefs = features["embedding"].astype(np.float32), self.beliefs(features)
        _, seen, places = np.intersect1d(rows, self.held_out_rows, return_indices=True)
        beliefs[seen] = held_out[places]
        references = examples.features["embedding"][self.held_out_rows].astype(np.float32)
        for number, word in enumerate(self.taught):
            progress(0.9 + 0.1 * number / len(self.taught), "Learning from review answers")
            answered = np.searchsorted(rows, asked[word])
            others = np.searchsorted(rows, quiet[labels[quiet, word] == 0])
            belief = beliefs[:, word]
            if not self.learnable[word]:
                belief = self.names(embeddings, [word])[:, 0]
            lesson = teach_from_beliefs(
                self.texts[word],
                embeddings[answered],
                labels[asked[word], word] == GIVEN,
                embeddings[others],
                (belief[answered], belief[others]),
                None if examples.taken is None else examples.taken[asked[word]],
            )
            if not self.learnable[word]:
                self.from_tags[word] = False
                held_out[:, word] = self.names(references, [word])[:, 0]
            self.learnable[word] = lesson.learnable or self.from_tags[word]
            self.taught_weights[number] = lesson.weights
            self.bias[number], self.trust[number] = lesson.bias, lesson.trust
            if self.ensemble:
                groups = self.ensemble.groups
                unseen = ~np.isin(groups, groups[np.isin(self.held_out_rows, asked[word])])
                corrected = lesson.logits(references, held_out[:, word])
                held_out[unseen, word] = corrected[unseen]

    def names(self, embeddings: NDArray[Any], words: Any = slice(None)) -> Floats:
        if "name" not in self.settings.parts:
            return np.full((len(embeddings), len(self.texts[words])), UNKNOWN, np.float32)
        return concepts().logits(self.texts[words], embeddings)

    def beliefs(self, features: Features) -> Floats:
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

    def score(self, features: Features) -> Floats:
        logits = self.beliefs(features)
        corrections = features["embedding"].astype(np.float32) @ self.taught_weights.T + self.bias
        logits[:, self.taught] = logits[:, self.taught] * self.trust + corrections
        return sigmoid(logits) * self.lift

    def confidence(self, scores: Floats) -> Floats:
        return np.asarray(np.minimum(scores / self.lift, 1) * self.learnable, np.float32)

    def choose(self, scores: Floats) -> Mask:
        needed = self.settings.threshold / np.clip(self.lift, 0.6, 1)
        return np.asarray(self.confidence(scores) >= np.minimum(needed, 0.999))

    def voters(
        self, features: Features, word: int, exclude: int | None = None
    ) -> list[tuple[int, float]]:
        if not self.ensemble or "patsi" not in self.ensemble.voices:
            return []
        own = np.flatnonzero(self.held_out_rows == exclude)
        votes = self.ensemble.voices["patsi"].voters(features, word, own[0] if len(own) else None)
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


def _answers(said: NDArray[np.int8], whole: Mask, rows: Rows) -> Rows:
    """A word's review answers, and enough of its tags to balance the rejections."""
    rejected = rows[said == REJECTED][:MOST_ANSWERS]
    confirmed = rows[(said == GIVEN) & ~whole][:MOST_ANSWERS]
    tags = rows[(said == GIVEN) & whole][: 20 + len(rejected)]
    return np.concatenate([rejected, confirmed, tags])

"""What every annotator takes, and what it offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Arrays, FeatureArrays, Floats, Mask, Rows
from annotator.progress import Progress, no_progress

GIVEN, UNSAID, REJECTED = 1, 0, -1
NEVER = np.iinfo(np.int64).max


class CannotLearn(ValueError):
    """The examples or settings are not enough; the message says what is needed."""


@dataclass(frozen=True)
class Usage:
    """Who tagged each photo and when, and since when they have used each word."""

    # (photos,) rows of `first_uses`, and times on any scale.
    taggers: Rows
    times: NDArray[np.int64]
    # (taggers, words) NEVER for a word that one has not used.
    first_uses: NDArray[np.int64]


@dataclass(frozen=True)
class Examples:
    """Photos and what people said about them."""

    features: FeatureArrays
    # (photos, words) of GIVEN, UNSAID or REJECTED.
    labels: NDArray[np.int8]
    words: Sequence[str]
    # (photos,) true where someone tagged the photo as a whole, which makes UNSAID weak evidence
    # of absence. Elsewhere only single keywords were answered, and UNSAID is no evidence.
    tagged: Mask
    # (words, 768) unit embeddings of the words' names, when there is an encoder.
    texts: Floats | None = None
    # (photos,) capture time in seconds, NaN where unknown. It helps to find bursts.
    taken: NDArray[np.float64] | None = None
    # (photos,) a number that a burst's photos share. When None, the annotator finds the bursts.
    groups: NDArray[np.integer] | None = None
    # The rows that were drawn from the library at random, tagged or not. When None, all were.
    sample: Rows | None = None
    # When None, every word was in use whenever a photo was tagged.
    usage: Usage | None = None
    # (words,) true if someone confirmed it in review. When None, if an untagged photo has it.
    confirmed: Mask | None = None

    @property
    def known(self) -> Mask:
        """Where a word's presence or absence is evidence.

        Its absence is none on a photo tagged before it existed, or by someone who never uses it.
        """
        considered = self.tagged[:, None]
        if usage := self.usage:
            considered = np.zeros(self.labels.shape, bool)
            for tagger, first_uses in enumerate(usage.first_uses):
                rows = self.tagged & (usage.taggers == tagger)
                considered[rows] = usage.times[rows, None] >= first_uses
        return np.asarray(considered | (self.labels != UNSAID))

    def subset(self, rows: Rows, words: slice = slice(None)) -> "Examples":
        usage = self.usage
        return replace(
            self,
            features={kind: values[rows] for kind, values in self.features.items()},
            labels=self.labels[rows, words],
            words=self.words[words],
            tagged=self.tagged[rows],
            texts=None if self.texts is None else self.texts[words],
            taken=None if self.taken is None else self.taken[rows],
            groups=None if self.groups is None else self.groups[rows],
            sample=None if self.sample is None else np.flatnonzero(np.isin(rows, self.sample)),
            usage=usage
            and Usage(usage.taggers[rows], usage.times[rows], usage.first_uses[:, words]),
            confirmed=None if self.confirmed is None else self.confirmed[words],
        )


def nested(prefix: str, state: Arrays) -> Arrays:
    """A part's state, named so that it can be merged with the others'."""
    return {f"{prefix}.{name}": array for name, array in state.items()}


def unnested(prefix: str, state: Arrays) -> Arrays:
    start = f"{prefix}."
    return {name[len(start) :]: array for name, array in state.items() if name.startswith(start)}


class Annotator(ABC):
    """Learns words from examples, scores other photos, and chooses their words."""

    # A frozen dataclass, and the constructor's only argument.
    settings: Any
    # (words,) the words that it will predict. Set by `fit` and kept by `state`.
    learnable: Mask
    # Set by `fit` and kept by `state`: rows of the examples, and the scores that each got
    # while it and its burst were left out.
    held_out_rows: Rows
    held_out_scores: Floats

    @property
    @abstractmethod
    def needs(self) -> tuple[str, ...]:
        """The feature kinds that it reads."""

    @abstractmethod
    def fit(self, examples: Examples, progress: Progress = no_progress) -> Self: ...

    @abstractmethod
    def score(self, features: FeatureArrays) -> Floats:
        """(photos, words), higher is likelier. A photo's row does not depend on the others."""

    @abstractmethod
    def confidence(self, scores: Floats) -> Floats:
        """The probability that each word is right; 0 for a word that it could not learn."""

    @abstractmethod
    def choose(self, scores: Floats) -> Mask:
        """The words to show for each photo, as many as the annotator sees fit."""

    @abstractmethod
    def state(self) -> Arrays:
        """All that `fit` learned, as plain arrays."""

    @abstractmethod
    def restore(self, state: Arrays) -> Self: ...

    def voters(
        self, features: FeatureArrays, word: int, exclude: int | None = None
    ) -> list[tuple[int, float]]:
        """The example rows that vote for a word on one photo, with weights, strongest first.

        `features` are one photo's, with or without the photos axis. `exclude` is its own row.
        """
        return []

    @property
    def independent(self) -> Mask:
        """(words,) those that lose nothing by being taught anew, each by itself."""
        return ~self.learnable

    def members(self) -> list["Annotator"]:
        """The fitted annotators whose scores it combines."""
        return []

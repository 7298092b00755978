"""The default annotator.

Each keyword is first learned from its name, its examples and the untagged photos. The ensemble
takes over as far as there are tagged photos to fit it on. Review answers then correct the result.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Arrays, FeatureArrays, Floats, Mask, Rows, batches
from annotator.learning.base import GIVEN, Annotator, CannotLearn, Examples, nested, unnested
from annotator.learning.combined import corrections, few_shot
from annotator.learning.combined.background import Background, background_of, sample_of
from annotator.learning.combined.cues import name_logits
from annotator.learning.combined.ensemble import Ensemble
from annotator.learning.combined.linear import Linear
from annotator.learning.combined.neighbourhood import Neighbourhood
from annotator.learning.combined.reliance import reliance_on
from annotator.learning.combined.rivals import Rivals
from annotator.learning.combined.said import Said
from annotator.learning.settings import Settings, setting
from annotator.progress import Progress, no_progress

BATCH = 1024
# The ensemble's tables are dense, so it learns only the first words. Put the commonest first.
ENSEMBLE_WORDS = 2000
# A word that cannot be learned still ranks photos, but comes last on each.
UNLEARNED = 1e-6
ARRAYS = (
    "held_out_rows",
    "held_out_scores",
    "learnable",
    "texts",
    "reliance",
    "visible",
    "ceiling",
    "corrected",
)
PARTS = ("name", "head", "patsi", "dimatex")
# Some cells of a table of photos and words: their rows, their columns and their values.
Entries = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]


@dataclass(frozen=True)
class CombinedSettings(Settings):
    parts: tuple[str, ...] = setting(
        PARTS,
        "Parts",
        "The keyword's name, a head learned on embeddings, multiPATSI's votes and DIMATEX.",
        choices=PARTS,
    )
    threshold: float = setting(
        0.25,
        "Threshold",
        f"The confidence a keyword needs to be shown; {few_shot.SHOWN} if it has few examples.",
        between=(0.02, 1),
    )


class Combined(Annotator):
    """The score of a word that it can learn is its confidence."""

    settings: CombinedSettings
    ensemble: Ensemble | None
    neighbourhood: Neighbourhood | None
    # (words,) in 0..1: the ensemble's share of each word's logit.
    reliance: Floats
    # The words that `corrections` has a row for.
    corrected: Rows

    def __init__(self, settings: CombinedSettings | None = None) -> None:
        self.settings, self.ensemble = settings or CombinedSettings(), None

    @property
    def needs(self) -> tuple[str, ...]:
        return "embedding", "look", "blobs"

    @property
    def independent(self) -> Mask:
        return np.asarray((self.reliance < 0.5) & (self.rivals.counts < 1) | (self.visible < 0.5))

    def members(self) -> list[Annotator]:
        return list(self.ensemble.members.values()) if self.ensemble else []

    def fit(self, examples: Examples, progress: Progress = no_progress) -> Self:
        if examples.texts is None or "embedding" not in examples.features:
            raise CannotLearn("The combined method needs the encoder, which is not available.")
        if not len(examples.words):
            raise CannotLearn("There are no keywords yet. Tag a few photos first.")
        progress(0.0, "Comparing the examples with the other photos")
        self.texts, sample = examples.texts.astype(np.float32), sample_of(examples)
        said = Said.of(examples, sample)
        background = background_of(examples.features["embedding"][sample])
        learned = few_shot.learn(said, background, self.used_texts())
        self.linear, self.rivals = learned.linear, learned.rivals
        votes, (proof, doubt) = self.fit_ensemble(examples, background, progress)
        self.visible = learned.visible + (1 - learned.visible) * proof
        self.ceiling = 1 - (1 - learned.ceiling + doubt) * (1 - proof)
        self.learnable = learned.learnable | (proof > 0.5)
        if self.ensemble and len(sample):
            parts = (
                self.votes(*self.first_logits(examples.features, sample[some]))
                for some in batches(len(sample), BATCH)
            )
            self.neighbourhood = Neighbourhood.of(background, np.vstack(list(parts)), len(votes))

        own = said.rows[said.pairs[1]], said.pairs[0], learned.held_out
        held_out = partial(self.held_out_logits, examples, own, votes)
        self.corrected, self.corrections = corrections.of_answers(
            examples, sample, self.reliance > 0.5, held_out, progress
        )
        self.held_out_scores = scores = held_out(self.held_out_rows, np.arange(len(self.texts)))
        for batch in batches(len(scores), BATCH):
            rows, logits = self.held_out_rows[batch], scores[batch]
            before = logits[:, self.corrected]
            after = self.corrections.logits(examples.features["embedding"][rows], before)
            # A correction may have been fitted to the photos that have a label.
            is_labelled = examples.labels[np.ix_(rows, self.corrected)]
            logits[:, self.corrected] = np.where(is_labelled, before, after)
            scores[batch] = self.scores_of(logits)
        return self

    def fit_ensemble(
        self, examples: Examples, background: Background, progress: Progress
    ) -> tuple[Floats, Floats]:
        """Returns its logits on `held_out_rows`, and each word's proof and doubt as in Reliance."""
        self.ensemble, self.neighbourhood, self.held_out_rows = None, None, np.zeros(0, np.intp)
        self.reliance = np.zeros(len(self.texts), np.float32)
        verdicts = np.zeros((2, len(self.texts)), np.float32)
        rows, words = np.flatnonzero(examples.tagged), slice(ENSEMBLE_WORDS)
        tagged = replace(examples, sample=None).subset(rows, words)
        if not (tagged.labels == GIVEN).any():
            return np.zeros((0, 0), np.float32), verdicts
        self.ensemble = ensemble = Ensemble(self.settings.parts)
        logits = ensemble.fit(tagged, partial(self.names, words=words), progress)
        self.held_out_rows = rows[ensemble.rows]
        given = (examples.labels[:, words] == GIVEN).sum(axis=0)
        reliance = reliance_on(ensemble, tagged, given, self.rivals.counts[words], background)
        self.reliance[words] = reliance.share
        verdicts[:, words] = reliance.proof, reliance.doubt
        return logits, verdicts

    def held_out_logits(
        self, examples: Examples, own: Entries, votes: Floats, rows: Rows, words: Rows
    ) -> Floats:
        """Before corrections, and without what each row's own burst taught. `rows` ascend.

        `own` has the few-shot logits of the examples, and `votes` those of `held_out_rows`.
        """
        result = np.empty((len(rows), len(words)), np.float32)
        for batch in batches(len(rows), BATCH):
            some = rows[batch]
            features, named, logits = self.first_logits(examples.features, some, own)
            if self.ensemble:
                fitted = np.isin(some, self.held_out_rows)
                voted = np.empty((len(some), votes.shape[1]), np.float32)
                voted[fitted] = votes[self.held_out_rows.searchsorted(some[fitted])]
                if not fitted.all():
                    others = {kind: values[~fitted] for kind, values in features.items()}
                    voted[~fitted] = self.votes(others, named[~fitted], logits[~fitted])
                self.mix(logits, voted)
            result[batch] = logits[:, words]
        return result

    def first_logits(
        self, features: FeatureArrays, rows: Rows, own: Entries | None = None
    ) -> tuple[FeatureArrays, Floats, Floats]:
        """The rows' features, their names' logits, and their few-shot logits."""
        some = {kind: values[rows] for kind, values in features.items()}
        photos = some["embedding"] = some["embedding"].astype(np.float32)
        named = self.names(photos)
        logits = self.linear.logits(photos, named)
        if own:
            places, words, values = (part[np.isin(own[0], rows)] for part in own)
            logits[rows.searchsorted(places), words] = values
        return some, named, self.rivals.compete(logits)

    def used_texts(self, words: slice = slice(None)) -> Floats | None:
        return self.texts[words] if "name" in self.settings.parts else None

    def names(self, embeddings: Floats, words: slice = slice(None)) -> Floats:
        return name_logits(self.used_texts(words), embeddings, len(self.texts[words]))

    def votes(self, features: FeatureArrays, named: Floats, logits: Floats) -> Floats:
        assert self.ensemble
        return self.ensemble.logits(features, named[:, :ENSEMBLE_WORDS], logits[:, :ENSEMBLE_WORDS])

    def mix(self, logits: Floats, votes: Floats) -> None:
        """In place."""
        first = logits[:, :ENSEMBLE_WORDS]
        first += self.reliance[:ENSEMBLE_WORDS] * (votes - first)

    def score(self, features: FeatureArrays) -> Floats:
        scores = np.empty((len(features["embedding"]), len(self.texts)), np.float32)
        for batch in batches(len(scores), BATCH):
            some, named, logits = self.first_logits(features, np.arange(len(scores))[batch])
            photos = some["embedding"]
            if self.ensemble:
                votes, nearby = self.votes(some, named, logits), self.neighbourhood
                self.mix(logits, nearby.smoothed(photos, votes) if nearby else votes)
            logits[:, self.corrected] = self.corrections.logits(photos, logits[:, self.corrected])
            scores[batch] = self.scores_of(logits)
        return scores

    def scores_of(self, logits: Floats) -> Floats:
        weights = np.where(self.learnable, self.visible, UNLEARNED).astype(np.float32)
        return few_shot.confidence(logits, weights, self.ceiling)

    def confidence(self, scores: Floats) -> Floats:
        return np.asarray(scores * self.learnable, np.float32)

    def choose(self, scores: Floats) -> Mask:
        threshold = self.settings.threshold
        return np.asarray(
            scores >= threshold + max(few_shot.SHOWN - threshold, 0) * (1 - self.reliance)
        )

    def voters(
        self, features: FeatureArrays, word: int, exclude: int | None = None
    ) -> list[tuple[int, float]]:
        if not self.ensemble or "patsi" not in self.ensemble.members or word >= ENSEMBLE_WORDS:
            return []
        own = np.flatnonzero(self.held_out_rows == exclude)
        votes = self.ensemble.members["patsi"].voters(features, word, own[0] if len(own) else None)
        return [(int(self.held_out_rows[row]), weight) for row, weight in votes]

    def state(self) -> Arrays:
        return {
            **{name: getattr(self, name) for name in ARRAYS},
            **nested("linear", vars(self.linear)),
            **nested("corrections", vars(self.corrections)),
            **nested("rivals", self.rivals.state()),
            **nested("neighbourhood", vars(self.neighbourhood) if self.neighbourhood else {}),
            **nested("ensemble", self.ensemble.state() if self.ensemble else {}),
        }

    def restore(self, state: Arrays) -> Self:
        state = state if "reliance" in state else _from_format_1(state)
        for name in ARRAYS:
            setattr(self, name, state[name])
        self.linear = Linear(**unnested("linear", state))
        self.corrections = Linear(**unnested("corrections", state))
        self.rivals = Rivals.restore(unnested("rivals", state))
        learned, nearby = unnested("ensemble", state), unnested("neighbourhood", state)
        self.neighbourhood = Neighbourhood(**nearby) if nearby else None
        self.ensemble = Ensemble(self.settings.parts).restore(learned) if learned else None
        return self


def _from_format_1(state: Arrays) -> Arrays:
    """There a word came from the ensemble or from its name, and was then corrected."""
    ones = np.ones(len(state["texts"]), np.float32)
    taught = Linear(state["taught_weights"], state["bias"], state["trust"])
    return {
        **state,
        "reliance": ones * state["from_tags"],
        "visible": ones,
        "ceiling": ones,
        "corrected": state["taught"],
        **nested("linear", vars(Linear.unchanged(*state["texts"].shape))),
        **nested("corrections", vars(taught)),
        **nested("rivals", Rivals.none(len(ones)).state()),
    }

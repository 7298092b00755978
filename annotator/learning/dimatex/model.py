"""DIMATEX: words from the clusters that a photo's blobs fall in (Glotin and Tollari, 2005)."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from annotator.arrays import Arrays, FeatureArrays, Floats, Mask, Rows
from annotator.learning.base import Annotator, CannotLearn, Examples, nested, unnested
from annotator.learning.dimatex import normalising, splitting
from annotator.learning.dimatex.codebook import Codebook, TrainingBlobs, area_shares
from annotator.learning.dimatex.splitting import Codes
from annotator.learning.evidence import BURST_KIND, Evidence
from annotator.learning.measures import Doubles, top_words
from annotator.learning.patsi.reach import Limited
from annotator.learning.refinement import Quality, best_threshold, reaches
from annotator.learning.settings import DimatexSettings
from annotator.progress import Progress, no_progress

# Column 0 of a blob is its area; F, LAB and T follow.
COLUMNS = {
    "lab": slice(4, 10),
    "flab": slice(1, 10),
    "flabt": slice(1, 14),
    "patches": slice(1, None),
}
FOLDS = 5
NO_BLOB = -1


@dataclass(frozen=True)
class Quantiser:
    """From blob features to cluster codes: project, normalise, and cut into intervals."""

    axes: Doubles
    low: Doubles
    high: Doubles
    thresholds: Doubles

    @classmethod
    def learn(cls, blobs: TrainingBlobs, settings: DimatexSettings) -> Self:
        if settings.projection == "discriminant":
            axes = normalising.discriminant_axes(
                blobs.values, blobs.word_areas, settings.dimensions
            )
        elif settings.projection == "principal" or settings.features == "patches":
            axes = normalising.principal_axes(blobs.values, settings.dimensions)
        else:
            axes = np.eye(blobs.values.shape[1])
        low, high = normalising.gamma_range(blobs.values @ axes)
        equal = cls(axes, low, high, splitting.e1_thresholds(len(low), settings.intervals))
        if settings.split == "e1" or not blobs.word_areas.nnz:
            return equal
        values, intervals = equal.normalised(blobs.values), settings.intervals
        if settings.split == "e2":
            thresholds = splitting.e2_thresholds(values, blobs.word_areas, intervals)
        else:
            half = splitting.numbered(blobs.folds) % 2 == 1
            quality = splitting.CrossedLikelihood(blobs.word_areas, blobs.photos, half)
            thresholds = splitting.joint_thresholds(values, intervals, quality)
        return cls(axes, low, high, thresholds)

    def normalised(self, values: NDArray[Any]) -> Doubles:
        return np.asarray((values @ self.axes - self.low) / (self.high - self.low))

    def codes(self, values: NDArray[Any]) -> Codes:
        return splitting.cluster_codes(self.normalised(values), self.thresholds)


class Dimatex(Limited):
    settings: DimatexSettings
    quantiser: Quantiser
    book: Codebook
    # The probability that a word needs, when the settings fix no length.
    threshold: float

    def __init__(self, settings: DimatexSettings | None = None) -> None:
        self.settings = settings or DimatexSettings()
        self.columns = COLUMNS[self.settings.features]
        self.kind = "ncut_blobs" if self.settings.segmenter == "ncut" else "blobs"
        if self.settings.features == "patches":
            self.kind = "patch_blobs"

    @property
    def needs(self) -> tuple[str, ...]:
        return self.kind, BURST_KIND

    def fit(self, examples: Examples, progress: Progress = no_progress) -> Self:
        evidence = Evidence.of(examples, self.needs)
        blobs, folds = evidence.features[self.kind], evidence.folds(FOLDS)
        training = self.training_blobs(evidence, folds)
        held_out = np.zeros(evidence.labels.shape, np.float32)
        for fold in range(FOLDS):
            progress(fold / (FOLDS + 1), "Learning which regions go with which words")
            others = np.flatnonzero(training.folds != fold)
            if len(others) and fold in folds:
                self.learn(training[others])
                held_out[folds == fold] = self.score({self.kind: blobs[folds == fold]})
        self.learn(training)
        self.threshold = best_threshold(held_out, Quality(evidence.given, evidence.known, "photo"))
        self.calibrate(evidence, self.limit(examples, evidence, held_out))
        return self

    def training_blobs(self, evidence: Evidence, folds: Rows) -> TrainingBlobs:
        blobs = evidence.features[self.kind]
        shares = area_shares(blobs[..., 0])
        present = shares > 0
        if not present.any():
            raise CannotLearn("The tagged photos have no regions to learn from.")
        photos, by_area = np.nonzero(present)[0], sparse.diags_array(shares[present]).tocsr()
        tagged = evidence.tagged[:, None]
        known = np.hstack([(evidence.labels != 0) & ~tagged, tagged])
        return TrainingBlobs(
            blobs[present][:, self.columns].astype(np.float64),
            shares[present],
            by_area @ sparse.csr_array(evidence.given)[photos],
            by_area @ sparse.csr_array(known)[photos],
            photos,
            folds[photos],
        )

    def learn(self, blobs: TrainingBlobs) -> None:
        self.quantiser = Quantiser.learn(blobs, self.settings)
        codes = self.quantiser.codes(blobs.values)
        self.book = Codebook.learn(codes, blobs, len(self.quantiser.low), self.settings)

    def codes(self, features: FeatureArrays) -> Codes:
        """(photos, 10): each blob's cluster, or NO_BLOB."""
        blobs = features[self.kind]
        return np.where(blobs[..., 0] > 0, self.quantiser.codes(blobs[..., self.columns]), NO_BLOB)

    def entries(self, codes: Codes) -> Rows:
        return self.book.look_up(codes, len(self.quantiser.low), self.settings.intervals)

    def score(self, features: FeatureArrays) -> Floats:
        """Equation 7, P(w | I): P(w | c) of each blob's cluster, weighted by the blob's share."""
        codes, shares = self.codes(features), area_shares(features[self.kind][..., 0])
        present = codes != NO_BLOB
        cells = (shares[present], (np.nonzero(present)[0], self.entries(codes[present])))
        areas = sparse.csr_array(cells, shape=(len(codes), len(self.book.table)))
        return self.within_reach(features, np.asarray(areas @ self.book.table, np.float32))

    def choose(self, scores: Floats) -> Mask:
        if self.settings.length:
            return top_words(scores, self.settings.length) & (scores > 0)
        return reaches(scores, self.threshold)

    def support(self, features: FeatureArrays, word: int) -> Floats:
        """(10,): P(word | cluster) for each blob of one photo, and 0 where there is no blob."""
        codes = self.codes(features).ravel()
        return np.asarray(self.book.table[self.entries(codes), word] * (codes != NO_BLOB))

    def codebook(self) -> tuple[Codes, Floats, Floats]:
        """The clusters seen in training, P(c), and P(w | c) as (clusters, words)."""
        return self.book.codes, self.book.mass, self.book.table[self.book.entries]

    def code_name(self, code: int) -> str:
        """The cluster's name as the paper writes it, such as 0000110110001."""
        return np.base_repr(code, self.settings.intervals).zfill(len(self.quantiser.low))

    def state(self) -> Arrays:
        return {
            **super().state(),
            **nested("quantiser", asdict(self.quantiser)),
            **nested("book", vars(self.book)),
            "threshold": np.array(self.threshold),
        }

    def restore(self, state: Arrays) -> Self:
        self.quantiser = Quantiser(**unnested("quantiser", state))
        self.book, self.threshold = Codebook(**unnested("book", state)), float(state["threshold"])
        return super().restore(state)


def dimatex_in(annotator: Annotator) -> Dimatex | None:
    """The fitted DIMATEX model that can tell which blobs support a word."""
    models = (annotator, *annotator.members())
    return next((model for model in models if isinstance(model, Dimatex)), None)

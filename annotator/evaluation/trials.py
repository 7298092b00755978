"""One annotator, trained on a corpus's training photos and scored on its test photos."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from annotator.arrays import FeatureArrays, Floats
from annotator.evaluation.corpus import Corpus
from annotator.learning import measures
from annotator.learning.base import Annotator, Examples
from annotator.progress import Progress, no_progress


def training_examples(
    corpus: Corpus, features: FeatureArrays, texts: Floats | None = None
) -> Examples:
    """With the names' `texts`, all the other photos of `features` are there too, untagged."""
    tagged = corpus.training_photos
    count = tagged if texts is None else len(features["embedding"])
    return Examples(
        {kind: array[:count] for kind, array in features.items()},
        np.pad(corpus.training_labels.astype(np.int8), ((0, count - tagged), (0, 0))),
        corpus.words[: corpus.training_words],
        np.arange(count) < tagged,
        texts,
    )


@dataclass
class Trial:
    corpus: Corpus
    annotator: Annotator
    features: FeatureArrays
    texts: Floats | None = None
    progress: Progress = no_progress

    def __post_init__(self) -> None:
        corpus, annotator = self.corpus, self.annotator
        # Only what it asks for, so that a result does not depend on what else was computed.
        features = {kind: self.features[kind] for kind in annotator.needs}
        annotator.fit(training_examples(corpus, features, self.texts), self.progress)
        test = slice(corpus.training_photos, len(corpus.rows))
        scores = annotator.score({kind: values[test] for kind, values in features.items()})
        # Words that only test photos have are never predicted, and still count against recall.
        unseen = ((0, 0), (0, len(corpus.words) - corpus.training_words))
        self.scores = np.pad(scores, unseen, constant_values=-np.inf)
        self.chosen = np.pad(annotator.choose(scores), unseen)
        self.prior = np.pad(corpus.training_labels.mean(axis=0), unseen[1])

    @cached_property
    def summary(self) -> dict[str, Any]:
        figures = measures.summary(self.corpus.truth, self.scores, self.chosen, self.prior)
        return figures | {"learned": self.learned()}

    def learned(self) -> dict[str, Any]:
        """What the papers' methods settled on in training."""
        from annotator.learning.dimatex.model import Dimatex
        from annotator.learning.patsi.model import Transfer

        if isinstance(model := self.annotator, Transfer):
            return {"k": model.k, "t": round(model.t, 3)}
        if isinstance(model, Dimatex):
            return {
                "dimensions": len(model.quantiser.low),
                "possible_clusters": model.settings.intervals ** len(model.quantiser.low),
                "clusters": len(model.book.table),
                "threshold": round(model.threshold, 3),
            }
        return {}

    def best_words(self, count: int) -> dict[str, Any]:
        """The slides' "best 20 words": means over the words with the highest adaptive F-score."""
        return measures.word_means(self.corpus.truth, self.chosen, count)

    def per_word(self) -> list[dict[str, Any]]:
        """The words of the test photos, best first."""
        truth = self.corpus.truth
        precision, recall = measures.precision_recall(truth, self.chosen)
        columns = {
            "word": np.array(self.corpus.words, object),
            "train": self.corpus.labels[: self.corpus.training_photos].sum(axis=0),
            "test": truth.sum(axis=0),
            "predicted": self.chosen.sum(axis=0),
            "precision": precision,
            "recall": recall,
            "f1": measures.f_score(precision, recall),
            "average_precision": measures.average_precision(truth, self.scores),
        }
        order = np.lexsort((-columns["test"], -columns["f1"]))
        values = [column[order[columns["test"][order] > 0]].tolist() for column in columns.values()]
        return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]

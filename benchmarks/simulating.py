"""Libraries as people have them, drawn from the data sets' features."""

import csv
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from annotator.arrays import FeatureArrays, Floats, Mask, Rows
from annotator.learning.base import Examples
from annotator.learning.combined.model import Combined
from annotator.tables import read_table
from benchmarks.samples import feature_source, labels

# Keywords that photos arrive with, and that say nothing of what they show.
STRAY_WORDS = (
    "lumia", "ireland", "june", "2012", "nokia", "holiday", "to print", "anna", "Rex", "best of",
    "vacation 2019", "mum", "Peter Smith", "favourites", "2005", "export", "canon eos", "Urlaub",
    "todo", "summer", "flickr", "italy", "scan", "private",
)  # fmt: skip


@dataclass(frozen=True)
class Simulated:
    """Photos, what is true of them, and the part of that which their owner has tagged."""

    paths: list[str]
    features: FeatureArrays
    words: list[str]
    texts: Floats
    truth: Mask
    given: Mask

    def photos(self, rows: Rows) -> "Simulated":
        return replace(
            self,
            paths=[self.paths[row] for row in rows],
            features={kind: values[rows] for kind, values in self.features.items()},
            truth=self.truth[rows],
            given=self.given[rows],
        )

    def keywords(self, columns: Rows) -> "Simulated":
        return replace(
            self,
            words=[self.words[column] for column in columns],
            texts=self.texts[columns],
            truth=self.truth[:, columns],
            given=self.given[:, columns],
        )

    def tagging(self, rows: Rows) -> "Simulated":
        """These photos get all their keywords, and the others none."""
        return replace(self, given=self.truth & np.isin(np.arange(len(self.truth)), rows)[:, None])

    def in_use(self) -> "Simulated":
        return self.keywords(np.flatnonzero(self.given.any(axis=0)))

    def beside(self, other: "Simulated") -> "Simulated":
        """With the other's photos, which have none of these keywords."""
        more = ((0, len(other.truth)), (0, 0))
        features = {k: np.concatenate([v, other.features[k]]) for k, v in self.features.items()}
        truth, given = np.pad(self.truth, more), np.pad(self.given, more)
        return Simulated(self.paths + other.paths, features, self.words, self.texts, truth, given)

    @property
    def untagged(self) -> Mask:
        return np.asarray(~self.given.any(axis=1))

    @property
    def examples(self) -> Examples:
        labelled = self.given.astype(np.int8)
        return Examples(self.features, labelled, self.words, ~self.untagged, self.texts)


@cache
def data_set(name: str, step: int = 1) -> Simulated:
    """All its photos or every nth, none of them tagged."""
    rows, source = read_table(labels(name)).rows[::step], feature_source()
    words = sorted({word for row in rows for word in row.keywords})
    truth = np.array([[word in row.keywords for word in words] for row in rows])
    features, texts = source.features(rows, Combined().needs), source.keyword_embeddings(words)
    paths = [str(row.path) for row in rows]
    return Simulated(paths, features, words, texts, truth, np.zeros_like(truth))


@cache
def stray_texts() -> Floats:
    return feature_source().keyword_embeddings(STRAY_WORDS)


def column(name: str, title: str) -> np.ndarray:
    with labels(name).open(encoding="utf-8", newline="") as file:
        return np.array([row[title] for row in csv.DictReader(file, delimiter="\t")])


def corel_rows(split: str) -> Rows:
    return np.flatnonzero((column("corel5k", "split") == split) & data_set("corel5k").truth.any(1))

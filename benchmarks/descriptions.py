"""Whether the results for a word end in the right place. No figure here is a time.

The cut-off's constants were chosen on the even rows of both data sets, so words are measured on
the odd rows. A word's results are its matches as a description and its starter suggestions.
"""

import string
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from annotator.arrays import Floats, Mask
from annotator.learning.zero_shot.descriptions import MATCH, SAMPLE, Compared, Description
from annotator.learning.zero_shot.starter import Starter, starter_words
from annotator.tables import read_table
from benchmarks.described_words import ABSENT, TRANSLATIONS, WORDS
from benchmarks.figures import Figure
from benchmarks.samples import captions, feature_source, labels

SHARES, DRAWS, LEAST_FITTING = (0.01, 0.1, 0.5), 3, 8


@cache
def embedded(text: str) -> Floats:
    vector: Floats = feature_source().encoder.embed_texts([text])[0]
    return vector


def relevance(text: str, photos: Floats) -> Floats:
    sample = photos[:: -(-len(photos) // SAMPLE)]
    description = Description(embedded(text), Compared(sample))
    whole = len(sample) == len(photos)
    return description.sample_relevance if whole else description.relevance(photos)


@dataclass(frozen=True)
class Collection:
    photos: Floats
    keywords: list[set[str]]
    # (photos, starter words)
    suggested: Mask

    @classmethod
    def of(cls, name: str, part: slice) -> "Collection":
        rows = read_table(labels(name)).rows[part]
        photos = feature_source().features(rows, ["embedding"])["embedding"].astype(np.float32)
        return cls(photos, [set(row.keywords) for row in rows], Starter().predict(photos)[1])

    def truth(self, keywords: str) -> Mask:
        return np.array([not given.isdisjoint(keywords.split(",")) for given in self.keywords])

    def results(self, word: str, among: Mask) -> Mask:
        found = relevance(word, self.photos[among]) >= MATCH
        if word in starter_words():
            found |= self.suggested[among, starter_words().index(word)]
        return found

    def f1(self, word: str, truth: Mask, among: Mask) -> float:
        found, right = self.results(word, among), truth[among]
        return float(2 * (found & right).sum() / max(1, found.sum() + right.sum()))


def mixes(truth: Mask, share: float) -> Iterator[Mask]:
    """The largest collections in which that share of the photos fits."""
    random, (fitting, others) = np.random.default_rng(0), map(np.flatnonzero, (truth, ~truth))
    size = min(len(fitting) / share, len(others) / (1 - share))
    for _ in range(DRAWS):
        among = np.zeros(len(truth), bool)
        among[random.permutation(fitting)[: max(1, round(size * share))]] = True
        among[random.permutation(others)[: round(size * (1 - share))]] = True
        yield among


def word_figures(name: str, data: Collection, least: int) -> Iterator[Figure]:
    everything = np.ones(len(data.photos), bool)
    for kind, words in WORDS[name].items():
        truths = {word: data.truth(keywords) for word, keywords in words.items()}
        truths = {word: truth for word, truth in truths.items() if least <= truth.sum()}
        cases = {"as it is": [(word, truth, everything) for word, truth in truths.items()]}
        cases["in other languages"] = [
            (other, truth, everything)
            for word, truth in truths.items()
            for other in TRANSLATIONS.get(word, ())
        ]
        for share in SHARES:
            cases[f"fitting {share:.0%}"] = [
                (word, truth, among)
                for word, truth in truths.items()
                for among in mixes(truth, share)
            ]
        for case, trials in cases.items():
            if trials:
                f1 = float(np.mean([data.f1(*trial) for trial in trials]))
                yield Figure(f"{name}, {kind}, {case}: F1", f1, "")
    counts = [data.results(word, everything).sum() for word in ABSENT[name].split(",")]
    absent = f"{name}, {len(counts)} words that fit nothing"
    yield Figure(f"{absent}: those with a result", np.count_nonzero(counts), "")
    yield Figure(f"{absent}: results in all", sum(counts), "")


def caption_figures(step: int) -> Iterator[Figure]:
    photos = Collection.of("coco1k", slice(None, None, step)).photos
    found = np.array([relevance(caption, photos) for caption in captions()[::step]])
    first = (found.argmax(axis=1) == np.arange(len(photos))) & (found.diagonal() >= MATCH)
    yield Figure("coco1k, captions: right photo first", 100 * first.mean(), "%", None, "60.4")
    letters = np.random.default_rng(0).choice(list(string.ascii_lowercase), (100 // step, 8))
    answered = sum(relevance("".join(word), photos).max() >= MATCH for word in letters)
    yield Figure(f"coco1k, {len(letters)} nonsense queries: those with a result", answered, "")


def run(quick: bool) -> list[Figure]:
    odd_rows, least = (slice(1, None, 40), 1) if quick else (slice(1, None, 2), LEAST_FITTING)
    return [
        *(
            one
            for name in WORDS
            for one in word_figures(name, Collection.of(name, odd_rows), least)
        ),
        *caption_figures(step=20 if quick else 1),
    ]

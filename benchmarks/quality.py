"""How good the tags and the lessons are. No figure here is a time."""

import string
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from annotator.arrays import FeatureArrays, Mask
from annotator.evaluation.corpus import corpus_of
from annotator.evaluation.trials import training_examples
from annotator.learning import measures
from annotator.learning.base import Examples
from annotator.learning.combined.model import Combined, CombinedSettings
from annotator.learning.zero_shot.concepts import unit
from annotator.tables import Table, read_table
from benchmarks.figures import Figure
from benchmarks.reviewing import review_figures
from benchmarks.samples import feature_source, labels

ALL_PARTS = CombinedSettings().parts


@dataclass(frozen=True)
class Corel:
    examples: Examples
    test: FeatureArrays
    truth: Mask

    def trial(self, examples: Examples, parts: tuple[str, ...] = ALL_PARTS) -> dict[str, float]:
        """The test photos are in the library too, untagged."""
        more = len(self.truth)
        library = replace(
            examples,
            features={k: np.concatenate([v, self.test[k]]) for k, v in examples.features.items()},
            labels=np.pad(examples.labels, ((0, more), (0, 0))),
            tagged=np.pad(examples.tagged, (0, more)),
        )
        model = Combined(CombinedSettings(parts=parts)).fit(library)
        scores = model.score(self.test)
        confidence = model.confidence(scores)
        sure = confidence >= 0.9
        return {
            "F1 at five words": measures.word_means(self.truth, measures.top_words(scores, 5))[
                "f1"
            ],
            "adaptive F1": measures.word_means(self.truth, model.choose(scores))["f1"],
            "mAP": float(np.nanmean(measures.average_precision(self.truth, scores))),
            "predictions at 0.9": int(sure.sum()),
            "share of them right": float(measures.ratio(self.truth[sure].sum(), sure.sum())),
            "predictions at 0.5": int((confidence >= 0.5).sum()),
        }


def corel(step: int) -> Corel:
    rows = read_table(labels("corel5k")).rows[::step]
    corpus = corpus_of(Table(rows, 1, ()), seed=0, notify=lambda message: None)
    source, words = feature_source(), corpus.training_words
    features = source.features(corpus.rows, Combined().needs)
    examples = training_examples(corpus, features, source.keyword_embeddings(corpus.words[:words]))
    test = {kind: values[corpus.training_photos :] for kind, values in features.items()}
    return Corel(examples.subset(np.arange(corpus.training_photos)), test, corpus.truth[:, :words])


def nonsense(count: int) -> list[str]:
    letters = np.random.default_rng(0).choice(list(string.ascii_lowercase), (count, 8))
    return ["".join(word) for word in letters]


def tagging_figures(data: Corel) -> Iterator[Figure]:
    def figures(case: str, result: dict[str, float], targets: dict[str, str]) -> list[Figure]:
        return [Figure(f"Corel5k, {case}: {n}", result[n], "", None, t) for n, t in targets.items()]

    examples, random = data.examples, np.random.default_rng(0)
    main = {"F1 at five words": "0.58", "adaptive F1": "0.60", "mAP": "0.725"}
    sure = {"predictions at 0.9": "500", "share of them right": "0.90"}
    yield from figures("all tags", data.trial(examples), main | sure)
    order = random.permutation(len(examples.labels))
    for count, target in {0: "0.545", 5: "", 20: "", 60: "", 250: "0.59", 1000: ""}.items():
        tagged = np.isin(np.arange(len(order)), order[:count])
        few = replace(examples, labels=examples.labels * tagged[:, None], tagged=tagged)
        yield from figures(f"{count} tagged photos", data.trial(few), {"mAP": target})
    kept = examples.labels * (random.random(examples.labels.shape) < 0.5)
    half = data.trial(replace(examples, labels=kept, tagged=kept.any(axis=1)))
    targets = {"mAP": "0.65", "adaptive F1": "0.52", "predictions at 0.5": "1,000"}
    yield from figures("half the tags removed", half, targets | dict.fromkeys(sure, ""))
    texts = feature_source().keyword_embeddings(nonsense(len(examples.words)))
    yield from figures(
        "nonsense names", data.trial(replace(examples, texts=texts)), {"mAP": "0.68"}
    )
    for part in ALL_PARTS:
        without = tuple(other for other in ALL_PARTS if other != part)
        yield from figures(
            f"without {part}", data.trial(examples, without), dict.fromkeys(main, "")
        )


def random_keyword_figure(data: Corel) -> Figure:
    """Adds words given at random to bursts of three frames, each word to 1% to 50% of them."""
    random = np.random.default_rng(0)
    frames = np.repeat(np.arange(0, len(data.examples.labels), 3), 3)
    bursts = data.examples.subset(frames)
    shaken = bursts.features["embedding"] + random.normal(0, 0.005, (len(frames), 768))
    shares = np.geomspace(0.01, 0.5, 100)
    extra = (random.random((len(data.examples.labels), len(shares))) < shares)[frames]
    assert bursts.texts is not None
    names = nonsense(len(shares))
    examples = Examples(
        {**bursts.features, "embedding": unit(shaken)},
        np.hstack([bursts.labels, extra]),
        [*bursts.words, *names],
        bursts.tagged,
        np.vstack([bursts.texts, feature_source().keyword_embeddings(names)]),
    )
    predicted = Combined().fit(examples).learnable[-len(shares) :].sum()
    return Figure("Of 100 keywords given to random bursts: predicted", predicted, "", None, "0")


def run(quick: bool) -> list[Figure]:
    data = corel(step=23 if quick else 1)
    return [
        *tagging_figures(data),
        random_keyword_figure(data),
        *review_figures(data.examples, data.test["embedding"], data.truth),
    ]

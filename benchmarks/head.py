"""The learned head against scikit-learn, on one core."""

import numpy as np
from threadpoolctl import threadpool_limits

from annotator.learning.base import Examples
from annotator.learning.combined.head import fit_head, landmark_count
from annotator.learning.measures import average_precision
from benchmarks.figures import Figure, seconds
from benchmarks.quality import corel
from benchmarks.vectors import embeddings_with_sources


def made_examples(real: Examples, count: int, words: int, seed: int) -> Examples:
    """Perturbed real photos. Each real word is split in two by a random direction."""
    assert real.texts is not None
    batches = embeddings_with_sources(real.features["embedding"], count, seed)
    halves = ((made.astype(np.float16), rows) for made, rows in batches)
    embeddings, sources = map(np.concatenate, zip(*halves, strict=True))
    features = {kind: real.features[kind][sources] for kind in ("look", "blobs")}
    origins = np.arange(words) // 2 % len(real.words)
    cuts = np.random.default_rng(0).standard_normal((768, words), np.float32)
    cuts[:, 1::2] = -cuts[:, ::2]
    sides = (embeddings - real.features["embedding"].mean(axis=0)) @ cuts > 0
    labels = real.labels[sources][:, origins] * sides
    names = [f"word {number}" for number in range(words)]
    return Examples(
        features | {"embedding": embeddings}, labels, names, labels.any(axis=1), real.texts[origins]
    )


def head_figures(examples: Examples, library: Examples) -> list[Figure]:
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    known, others = (one.features["embedding"].astype(np.float32) for one in (examples, library))
    used, count = examples.labels.any(axis=0), len(known)
    given, scores = examples.labels[:, used] > 0, []

    def ours() -> None:
        landmarks = np.random.default_rng(0).permutation(count)[: landmark_count(count)]
        head, _, _ = fit_head(known, given.astype(np.float32), np.arange(count), landmarks)
        parts = np.array_split(others, len(others) // 1024 + 1)
        scores.append(np.vstack([head.predict(part)[0] for part in parts]))

    def theirs() -> None:
        # On unscaled embeddings its solver stops early, at a far lower mAP.
        each_word = OneVsRestClassifier(LogisticRegression(C=0.03, max_iter=1000))
        model = make_pipeline(StandardScaler(), each_word).fit(known, given.astype(int))
        scores.append(model.decision_function(others))

    times = seconds(ours), seconds(theirs)
    truth = library.labels[:10_000, used] > 0
    quality = [float(np.nanmean(average_precision(truth, one[:10_000]))) for one in scores]
    name = "The learned head, fit and score; baseline: scikit-learn one-vs-rest"
    return [
        Figure(name, times[0], "s", times[1], "2x"),
        Figure("mAP of the learned head on the made photos", quality[0], ""),
        Figure("mAP of that baseline", quality[1], ""),
    ]


def run(quick: bool) -> list[Figure]:
    real = corel(step=23 if quick else 1).examples
    tagged, words = (500, 40) if quick else (10_000, 500)
    examples = made_examples(real, tagged, words, seed=1)
    library = made_examples(real, 10 * tagged, words, seed=2)
    with threadpool_limits(1):
        return head_figures(examples, library)

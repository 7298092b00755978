"""The learned head against three ways of doing its job with scikit-learn, on one core."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from sklearn import config_context
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from annotator.learning.base import Examples
from annotator.learning.combined.head import RIDGE, WIDTH, fit_head, landmark_count
from annotator.learning.measures import average_precision
from benchmarks.figures import Figure, seconds
from benchmarks.quality import corel
from benchmarks.vectors import Floats, embeddings_with_sources

# From the tagged photos' embeddings and words, and the library's embeddings, to its scores.
Method = Callable[[Floats, Floats, Floats], Floats]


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


def learned_head(known: Floats, given: Floats, others: Floats) -> Floats:
    """It also works out each tagged photo's held-out scores, which no baseline does."""
    count = len(known)
    landmarks = np.random.default_rng(0).permutation(count)[: landmark_count(count)]
    head, _, _ = fit_head(known, given, np.arange(count), landmarks)
    return np.vstack([head.predict(part)[0] for part in _parts(others)])


def same_model(known: Floats, given: Floats, others: Floats) -> Floats:
    """Its two linear steps are folded into one, as a pipeline would score far more slowly."""
    kernel = Nystroem(gamma=WIDTH / 2, n_components=landmark_count(len(known)), random_state=0)
    ridge = Ridge(RIDGE, fit_intercept=False).fit(kernel.fit_transform(known), given)
    weights = kernel.normalization_.T @ ridge.coef_.T
    parts = (rbf_kernel(part, kernel.components_, WIDTH / 2) for part in _parts(others))
    return np.vstack([part @ weights for part in parts])


def linear_ridge(alpha: float, known: Floats, given: Floats, others: Floats) -> Floats:
    return Ridge(alpha).fit(known, given).predict(others)


def logistic(strength: float, known: Floats, given: Floats, others: Floats) -> Floats:
    # On unscaled embeddings its solver stops early, at a far lower mAP.
    scaler = StandardScaler().fit(known)
    scaled = scaler.transform(known)
    with config_context(assume_finite=True):
        models = [LogisticRegression(C=strength).fit(scaled, word) for word in given.T]
    # One product for all words. OneVsRestClassifier reads the library once for each.
    weights = np.vstack([model.coef_ for model in models]).astype(np.float32)
    return scaler.transform(others) @ weights.T


def _parts(embeddings: Floats) -> list[Floats]:
    return np.array_split(embeddings, len(embeddings) // 1024 + 1)


def head_figures(examples: Examples, library: Examples) -> Iterator[Figure]:
    known, others = (one.features["embedding"].astype(np.float32) for one in (examples, library))
    used = examples.labels.any(axis=0)
    given = (examples.labels[:, used] > 0).astype(np.float32)
    truth = library.labels[:10_000, used] > 0

    def quality(scores: Floats, words: slice = slice(None)) -> float:
        return float(np.nanmean(average_precision(truth[:, words], scores[: len(truth)])))

    def at_its_best(method: Callable[..., Floats], settings: Sequence[float]) -> Method:
        """Chosen on the photos that it is judged by, which errs in its favour, and not timed."""
        some = slice(None, None, 12)
        trials = (method(one, known, given[:, some], others[: len(truth)]) for one in settings)
        return partial(method, settings[np.argmax([quality(trial, some) for trial in trials])])

    def measured(method: Method) -> tuple[float, float]:
        scores = []
        return seconds(lambda: scores.append(method(known, given, others))), quality(scores[0])

    ours = measured(learned_head)
    for name, method in {
        "the same model, by Nystroem and Ridge": same_model,
        "logistic regression for each word": at_its_best(logistic, (0.001, 0.003, 0.01, 0.03)),
        "linear ridge regression": at_its_best(linear_ridge, (0.1, 0.3, 1, 3, 10)),
    }.items():
        took, reached = measured(method)
        yield Figure(f"fit and score; baseline: {name}, mAP {reached:.3f}", ours[0], "s", took)
    yield Figure("mAP of the learned head", ours[1], "")


def run(quick: bool) -> list[Figure]:
    real = corel(step=23 if quick else 1).examples
    tagged, words = (500, 40) if quick else (10_000, 500)
    examples = made_examples(real, tagged, words, seed=1)
    library = made_examples(real, 10 * tagged, words, seed=2)
    with threadpool_limits(1):
        return list(head_figures(examples, library))

"""How good an annotation is. `truth`, `scores` and `chosen` are all (photos, words)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Mask

Doubles = NDArray[np.float64]

# The DIMATEX paper reports annotations of 1 to 10 words.
LENGTHS = range(1, 11)


def ratio(part: Any, whole: Any) -> Doubles:
    """Elementwise, and 0 where the whole is 0."""
    return np.asarray(part / np.where(whole == 0, 1, whole), np.float64)


def f_score(precision: Any, recall: Any) -> Doubles:
    return ratio(2 * precision * recall, precision + recall)


def top_words(scores: Floats, count: int) -> Mask:
    """Each photo's `count` best words; of equals, the first."""
    chosen = np.zeros(scores.shape, bool)
    np.put_along_axis(chosen, np.argsort(-scores, axis=1, kind="stable")[:, :count], True, axis=1)
    return chosen


def precision_recall(truth: Mask, chosen: Mask) -> tuple[Doubles, Doubles]:
    """Per word. A word that is never chosen has precision 0."""
    right = (truth & chosen).sum(axis=0)
    return ratio(right, chosen.sum(axis=0)), ratio(right, truth.sum(axis=0))


def word_means(truth: Mask, chosen: Mask, best: int | None = None) -> dict[str, Any]:
    """Means over the words that occur in `truth`, or over the `best` of them by F-score."""
    precision, recall = (score[truth.any(axis=0)] for score in precision_recall(truth, chosen))
    kept = np.argsort(-f_score(precision, recall), kind="stable")[:best]
    means = [float(ratio(score[kept].sum(), len(kept))) for score in (precision, recall)]
    return {
        "precision": means[0],
        "recall": means[1],
        "f1": float(f_score(*means)),
        "n_plus": int((recall[kept] > 0).sum()),
    }


def average_precision(truth: Mask, scores: Floats) -> Doubles:
    """Per word, with photos ranked by score; NaN for a word that no photo has.

    Photos with equal scores share the last of their ranks, so their order never counts.
    """
    result = np.full(truth.shape[1], np.nan)
    for word in np.flatnonzero(truth.any(axis=0)):
        everyone, right = np.sort(-scores[:, word]), np.sort(-scores[truth[:, word], word])
        found, ranks = (np.searchsorted(among, right, "right") for among in (right, everyone))
        result[word] = (found / ranks).mean()
    return result


def normalised_score(truth: Mask, chosen: Mask) -> float:
    """DIMATEX's equation 10, right / h - wrong / (N - h), averaged over photos that have words."""
    lengths = truth.sum(axis=1)
    right, wrong = (chosen & truth).sum(axis=1), (chosen & ~truth).sum(axis=1)
    return float(
        (ratio(right, lengths) - ratio(wrong, truth.shape[1] - lengths))[lengths > 0].mean()
    )


def gain(model: float, prior: float) -> float | None:
    """DIMATEX's equation 11, in percent. It has no meaning unless the prior scores above 0."""
    return 100 * (model - prior) / prior if prior > 1e-9 else None


def summary(truth: Mask, scores: Floats, chosen: Mask, prior: NDArray[Any]) -> dict[str, Any]:
    """The figures of `tagkin evaluate`. `prior` is each word's frequency in training."""
    model_scores, prior_scores = (
        [normalised_score(truth, top_words(ranking, length)) for length in LENGTHS]
        for ranking in (scores, np.broadcast_to(prior.astype(np.float32), scores.shape))
    )
    gains = [gain(*pair) for pair in zip(model_scores, prior_scores, strict=True)]
    defined = [value for value in gains if value is not None]
    return {
        "five": word_means(truth, top_words(scores, 5)),
        "adaptive": word_means(truth, chosen),
        "map": float(np.nanmean(average_precision(truth, scores))),
        "gain": gains,
        "mean_gain": float(np.mean(defined)) if defined else None,
        "normalised_score": model_scores,
        "prior_score": prior_scores,
        "mean_length": float(chosen.sum(axis=1).mean()),
    }

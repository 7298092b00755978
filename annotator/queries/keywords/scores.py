"""A version's held-out scores, less those that rest on too few photos to mean anything."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from annotator.models import ModelVersion

# With fewer photos than this on either side, a held-out score is mostly luck.
ENOUGH_TO_JUDGE = 5


@dataclass(frozen=True)
class KeywordScores:
    examples: int
    learnable: bool
    # The held-out photos that are known to have the keyword, and known not to.
    right: int
    wrong: int
    average_precision: float | None
    precision: float | None
    recall: float | None

    @property
    def skill(self) -> float | None:
        """How far average precision has come from chance towards 1."""
        if self.average_precision is None:
            return None
        chance = self.right / (self.right + self.wrong)
        return (self.average_precision - chance) / (1 - chance)


def keyword_scores(version: ModelVersion, keyword_id: int | str) -> KeywordScores | None:
    stored = version.keyword_scores.get(str(keyword_id))
    if stored is None:
        return None
    # Versions of the first release did not count the held-out photos of each keyword.
    right = stored.get("held_out", stored["examples"])
    wrong = stored.get("judged", version.photo_count) - right
    ranking = precision = recall = None
    if min(right, wrong) >= ENOUGH_TO_JUDGE:
        ranking, precision, recall = map(stored.get, ("average_precision", "precision", "recall"))
    suggested = round(right * recall / precision) if precision and recall else 0
    if suggested < ENOUGH_TO_JUDGE:
        precision = None
    known = (stored["examples"], stored["learnable"], right, wrong)
    return KeywordScores(*known, ranking, precision, recall)


def overall_scores(version: ModelVersion) -> dict[str, Any]:
    """With the counts of `keywords` and `measured_keywords`. If that is 0, no score is given."""
    keywords, measured = _counts(version.pk, version.stored_as)
    scores = version.scores if measured else dict.fromkeys(version.scores)
    counts = {"keywords": keywords, "measured_keywords": measured}
    return {**scores, "photos": version.scores.get("photos", 0), **counts}


@lru_cache(maxsize=256)
def _counts(version_id: int, stored_as: str) -> tuple[int, int]:
    """A restored backup may reuse an id, but not with the same file."""
    version = ModelVersion.objects.only("keyword_scores", "photo_count").get(pk=version_id)
    every = [keyword_scores(version, key) for key in version.keyword_scores]
    return len(every), sum(bool(one and one.average_precision is not None) for one in every)

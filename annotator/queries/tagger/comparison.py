"""Two versions of a library's model, keyword by keyword."""

from dataclasses import dataclass
from statistics import fmean

from annotator.models import Library, ModelVersion
from annotator.queries.catalogue.vocabulary import Word, vocabulary_of


@dataclass(frozen=True)
class Compared:
    word: Word
    examples: int
    learnable: bool
    # Average precision on held-out photos; None where that version has no score for it.
    score: float | None
    other: float | None

    @property
    def change(self) -> float | None:
        return None if self.score is None or self.other is None else self.score - self.other


@dataclass(frozen=True)
class Comparison:
    # The largest gain first, and last those that cannot be compared, best first.
    keywords: list[Compared]

    @property
    def shared(self) -> list[Compared]:
        return [one for one in self.keywords if one.change is not None]

    @property
    def means(self) -> tuple[float, float] | None:
        """Each version's mAP over the keywords that both have."""
        if not (shared := self.shared):
            return None
        return fmean(one.score or 0 for one in shared), fmean(one.other or 0 for one in shared)


def compare(library: Library, version: ModelVersion, other: ModelVersion | None) -> Comparison:
    ours, theirs = version.keyword_scores, other.keyword_scores if other else {}
    live = vocabulary_of(library).live
    keywords = [
        Compared(
            live[int(key)],
            scores["examples"],
            scores["learnable"],
            ours.get(key, {}).get("average_precision"),
            theirs.get(key, {}).get("average_precision"),
        )
        for key, scores in (theirs | ours).items()
        if int(key) in live
    ]
    keywords.sort(key=lambda one: (one.change is None, -(one.change or 0), -(one.score or 0)))
    return Comparison(keywords)

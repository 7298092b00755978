"""How well a keyword is learned, and what would help."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from annotator.learning.zero_shot.starter import starter_words
from annotator.models import Lesson, Library, ModelVersion, Statement
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.keywords.keyword_counts import counted
from annotator.queries.tagger import encoder
from annotator.wording import fold

# Fewer examples than this make a held-out score mostly luck.
ENOUGH_TO_JUDGE, ENOUGH_EXAMPLES, ENOUGH_REJECTIONS = 5, 30, 10
# How far average precision has come from chance towards 1.
GOOD, FAIR = 0.6, 0.3


class Level(StrEnum):
    GOOD = "good"
    FAIR = "fair"
    WEAK = "weak"
    UNMEASURED = "unmeasured"
    TAUGHT = "taught"
    NAMED = "named"
    GROUP = "group"
    UNLEARNED = "unlearned"
    UNLEARNABLE = "unlearnable"

    @property
    def headline(self) -> str:
        return HEADLINES[self]


HEADLINES = {
    Level.GOOD: "Learned well",
    Level.FAIR: "Learned in part",
    Level.WEAK: "Learned poorly",
    Level.UNMEASURED: "Too few examples to tell",
    Level.TAUGHT: "Taught by your answers",
    Level.NAMED: "Suggested from its name",
    Level.GROUP: "Through its nested keywords",
    Level.UNLEARNED: "Not learned yet",
    Level.UNLEARNABLE: "Cannot be learned",
}


@dataclass(frozen=True)
class Quality:
    level: Level
    # Sentences on what would help, the most useful first.
    advice: list[str]
    given: int
    rejected: int
    # The answers that its lesson has learned from, beyond what the active version knows.
    answers: int
    # The active version's, if that learned the keyword; its scores are on held-out photos.
    version_number: int | None
    examples: int | None
    average_precision: float | None
    precision: float | None
    recall: float | None


def is_starter_word(library: Library, word: Word) -> bool:
    """Whether the starter vocabulary speaks for it, which it does even once the owner uses it."""
    at_top = library.use_starter_words and word.parent_id is None
    return at_top and word.key in map(fold, starter_words())


def active_version(library: Library) -> ModelVersion | None:
    versions = library.versions.defer("example_slots")
    return versions.filter(pk=library.active_version_id or 0).first()


def quality_of(library: Library, word: Word) -> Quality:
    catalogue, version = catalogue_of(library), active_version(library)
    scores = version.keyword_scores.get(str(word.id), {}) if version else {}
    lesson = Lesson.objects.filter(keyword=word.id).defer("data").first()
    rejections = catalogue.with_verdict(word.id, Statement.Verdict.REJECTED)
    given, rejected = counted(catalogue, word).given, int(catalogue.live[rejections].sum())

    if not (lesson.learnable if lesson else scores.get("learnable", True)):
        level = Level.UNLEARNABLE
    elif version and scores.get("learnable"):
        level = _measured(scores, version.photo_count)
    elif lesson and lesson.answers:
        level = Level.TAUGHT
    elif lesson or (encoder.is_ready() and is_starter_word(library, word)):
        level = Level.NAMED
    elif catalogue.vocabulary.children.get(word.id) and not len(catalogue.given(word.id)):
        level = Level.GROUP
    else:
        level = Level.UNLEARNED
    return Quality(
        level,
        _advice(level, given, rejected),
        given,
        rejected,
        lesson.answers if lesson else 0,
        version.number if version and scores else None,
        *(scores.get(name) for name in ("examples", "average_precision", "precision", "recall")),
    )


def _measured(scores: dict[str, Any], photo_count: int) -> Level:
    chance = scores["examples"] / photo_count
    if scores["examples"] < ENOUGH_TO_JUDGE or scores["average_precision"] is None or chance == 1:
        return Level.UNMEASURED
    skill = (scores["average_precision"] - chance) / (1 - chance)
    return Level.GOOD if skill >= GOOD else Level.FAIR if skill >= FAIR else Level.WEAK


def _advice(level: Level, given: int, rejected: int) -> list[str]:
    if level == Level.GROUP:
        return ["It finds whatever the keywords under it find, so review those."]
    advice = []
    if level == Level.UNLEARNABLE:
        advice.append(
            "Its photos have too little in common that can be seen, so it is not suggested. "
            "That is usual for people's names, occasions and places. You can still give it "
            "by hand and search for it."
        )
    if level == Level.UNLEARNED and given:
        advice.append("It will be learned when the library is next retrained.")
    if level == Level.GOOD:
        advice.append("Nothing is needed. Reviewing the doubtful photos can still sharpen it.")
    elif given < ENOUGH_EXAMPLES:
        advice.append(
            f"Confirm more photos, taken on different days. It has {given:,}, "
            f"and about {ENOUGH_EXAMPLES} is a good start."
        )
    if level in (Level.FAIR, Level.WEAK, Level.TAUGHT) and rejected < ENOUGH_REJECTIONS:
        advice.append("Reject some wrong suggestions: near misses show it where the keyword ends.")
    if level in (Level.FAIR, Level.WEAK, Level.UNLEARNABLE) and given >= ENOUGH_EXAMPLES:
        advice.append(
            "If it covers several different things, split it into keywords nested under it. "
            "If another keyword means the same, merge the two."
        )
    return advice or ["Keep reviewing: each answer improves the next suggestions."]

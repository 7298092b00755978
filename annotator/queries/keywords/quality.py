"""How well a keyword is learned, and what would help."""

from dataclasses import dataclass
from enum import StrEnum

from annotator.learning.context.names import Kind, read_name
from annotator.models import Lesson, Library, ModelVersion, Statement
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.keywords.context import Followed, followed_by, where_or_when
from annotator.queries.keywords.keyword_counts import counted
from annotator.queries.keywords.scores import ENOUGH_TO_JUDGE, KeywordScores, keyword_scores
from annotator.queries.keywords.starter import speaks_for
from annotator.queries.tagger import encoder

ENOUGH_EXAMPLES, ENOUGH_REJECTIONS = 30, 10
# How far average precision has come from chance towards 1.
GOOD, FAIR = 0.6, 0.3
OCCASIONS = (Kind.EVENT, Kind.TRIP, Kind.PLACE)
MOST_LISTED = 3


class Level(StrEnum):
    GOOD = "good"
    FAIR = "fair"
    WEAK = "weak"
    UNMEASURED = "unmeasured"
    UNTESTED = "untested"
    TAUGHT = "taught"
    NAMED = "named"
    GROUP = "group"
    UNLEARNED = "unlearned"
    UNLEARNABLE = "unlearnable"
    # What it follows in place of the pictures, or might if its examples lay together.
    TIME = "time"
    PLACE = "place"
    FOLDER = "folder"
    SCATTERED = "scattered"
    FACE = "face"

    @property
    def headline(self) -> str:
        return HEADLINES[self]


HEADLINES = {
    Level.GOOD: "Learned well",
    Level.FAIR: "Learned in part",
    Level.WEAK: "Learned poorly",
    Level.UNMEASURED: "Too few examples to tell",
    Level.UNTESTED: "Learned, but not measured",
    Level.TAUGHT: "Taught by your answers",
    Level.NAMED: "Suggested from its name",
    Level.GROUP: "Through its nested keywords",
    Level.UNLEARNED: "Not learned yet",
    Level.UNLEARNABLE: "Cannot be learned",
    Level.TIME: "Follows the date",
    Level.PLACE: "Follows the place",
    Level.FOLDER: "Follows the folder",
    Level.SCATTERED: "Needs a date or place",
    Level.FACE: "Recognised by face",
}
STANDING_ADVICE = {
    Level.FACE: "To find more, name their face at other ages and from other sides.",
    Level.GOOD: "Nothing is needed. Reviewing the doubtful photos can still sharpen it.",
    Level.GROUP: "It finds whatever the keywords under it find, so review those.",
    Level.UNLEARNABLE: (
        "Its photos have too little in common that can be seen, and share no day, place or "
        "folder, so it is not suggested. You can still give it by hand and search for it."
    ),
    Level.SCATTERED: (
        "It cannot be seen, so it goes by time, place or folder. Give it to three photos of one "
        "day, trip, town or folder, and the rest are suggested. Guessed dates do not count."
    ),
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
    # The active version's, if that learned the keyword. Its scores need enough held-out photos.
    version_number: int | None
    examples: int | None
    average_precision: float | None
    precision: float | None
    recall: float | None


def active_version(library: Library) -> ModelVersion | None:
    versions = library.versions.defer("example_slots")
    return versions.filter(pk=library.active_version_id or 0).first()


def quality_of(library: Library, word: Word) -> Quality:
    catalogue, version = catalogue_of(library), active_version(library)
    scores = keyword_scores(version, word.id) if version else None
    lesson = Lesson.objects.filter(keyword=word.id).defer("data").first()
    rejections = catalogue.with_verdict(word.id, Statement.Verdict.REJECTED)
    given, rejected = counted(catalogue, word).given, int(catalogue.live[rejections].sum())
    followed, judge = followed_by(word.id), lesson or scores

    if word.id in catalogue.overlay.people:
        level, followed = Level.FACE, None
    elif followed:
        level = Level(followed.spans[0].clue.value)
    elif judge and not judge.learnable:
        kind = read_name(catalogue.vocabulary.levels(word.id)).kind
        level = Level.SCATTERED if kind in OCCASIONS else Level.UNLEARNABLE
    elif scores and scores.learnable and scores.skill is not None:
        skill = scores.skill
        level = Level.GOOD if skill >= GOOD else Level.FAIR if skill >= FAIR else Level.WEAK
    elif scores and given < ENOUGH_TO_JUDGE:
        level = Level.UNMEASURED
    elif lesson and lesson.answers:
        level = Level.TAUGHT
    elif scores:
        level = Level.UNTESTED
    elif lesson or (encoder.is_ready() and speaks_for(library, catalogue.vocabulary, word)):
        level = Level.NAMED
    elif catalogue.vocabulary.children.get(word.id) and not len(catalogue.given(word.id)):
        level = Level.GROUP
    else:
        level = Level.UNLEARNED
    # In other cases the version's scores are not those of what is suggested.
    measured = scores if level in (Level.GOOD, Level.FAIR, Level.WEAK) else None
    return Quality(
        level,
        _following(followed) if followed else _advice(level, given, rejected, scores),
        given,
        rejected,
        lesson.answers if lesson else 0,
        version.number if version and scores else None,
        scores.examples if scores else None,
        *(getattr(measured, name, None) for name in ("average_precision", "precision", "recall")),
    )


def _following(followed: Followed) -> list[str]:
    spans = sorted(followed.spans, key=lambda span: -span.examples)
    listed = [where_or_when(span) for span in spans[:MOST_LISTED] if span.examples > 1]
    more = sum(span.examples > 1 for span in spans) > len(listed)
    pictures = "whatever they show" if followed.alone else "as well as for those that look right"
    return [
        f"It is suggested for photos {' or '.join(listed)}{', among others' * more}, {pictures}.",
        "Reject the photos that do not belong: two in a row show where it ends. "
        "To reach further, give it to photos that it has missed.",
    ]


def _advice(level: Level, given: int, rejected: int, scores: KeywordScores | None) -> list[str]:
    if level in STANDING_ADVICE:
        advice = [STANDING_ADVICE[level]]
    elif level == Level.UNLEARNED and given:
        advice = ["It will be learned when the library is next retrained."]
    elif level == Level.UNTESTED and scores and scores.wrong < ENOUGH_TO_JUDGE:
        advice = ["Reject some wrong suggestions: it has too few wrong photos to be measured on."]
    elif level == Level.UNTESTED and scores and scores.examples < ENOUGH_TO_JUDGE:
        advice = ["It will be measured when the library is next retrained."]
    else:
        advice = []
    if level in (Level.GOOD, Level.GROUP, Level.SCATTERED, Level.FACE):
        return advice
    if given < ENOUGH_EXAMPLES:
        advice.append(
            f"Confirm {'more' if given else 'some'} photos, taken on different days. "
            f"It has {given or 'none'}, and about {ENOUGH_EXAMPLES} is a good start."
        )
    if level in (Level.FAIR, Level.WEAK, Level.TAUGHT) and rejected < ENOUGH_REJECTIONS:
        advice.append("Reject some wrong suggestions: near misses show it where the keyword ends.")
    if level in (Level.FAIR, Level.WEAK, Level.UNLEARNABLE) and given >= ENOUGH_EXAMPLES:
        advice.append(
            "If it covers several different things, split it into keywords nested under it. "
            "If another keyword means the same, merge the two."
        )
    return advice or ["Keep reviewing: each answer improves the next suggestions."]

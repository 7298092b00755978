"""Why a keyword is suggested for a photo."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from annotator.arrays import FeatureArrays, Slots
from annotator.learning.combined.model import Combined
from annotator.learning.context.looks import likeness_of_looks
from annotator.learning.context.scopes import Clue, Span
from annotator.learning.dimatex.model import dimatex_in
from annotator.models import Lesson, Library, ModelVersion, Photo, Prediction, Statement
from annotator.models.predictions import ENTRY, SLOTS_PER_BLOCK
from annotator.queries.catalogue.catalogue import Catalogue, catalogue_of
from annotator.queries.catalogue.indexes import LOOK, MEANING, index_of
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.keywords.context import Followed, followed_by, where_or_when
from annotator.queries.keywords.quality import active_version
from annotator.queries.keywords.starter import speaks_for
from annotator.queries.people.evidence import match_on
from annotator.queries.people.roster import roster_of
from annotator.queries.search.results import photos_at
from annotator.queries.tagger import features
from annotator.queries.tagger.versions import Trained, readable_version

MOST_VOTERS, MOST_BLOBS, MOST_COMPARED = 12, 5, 600
# A blob supports a keyword if it makes it this many times likelier than a blob at random.
LEAST_LIFT = 1.25


class Basis(StrEnum):
    MODEL = "model"
    # The keyword's name, through the image-text model, and perhaps a lesson on top.
    NAME = "name"
    # Time, place or folder.
    CONTEXT = "context"
    FACE = "face"
    NONE = "none"


class Ground(StrEnum):
    NAME = "name"
    EXAMPLES = "examples"
    TIME = "time"
    PLACE = "place"
    FOLDER = "folder"
    FACE = "face"


@dataclass(frozen=True)
class Evidence:
    kind: Ground
    text: str


@dataclass(frozen=True)
class Voter:
    photo: Photo
    # Its share of all the votes for the keyword; in other lists, its likeness or confidence.
    weight: float
    face_id: int | None = None


@dataclass(frozen=True)
class Blob:
    # Its number in the map that `vision.describing.regions` gives for `blob_kind`.
    row: int
    area: float
    # P(keyword | the blob's cluster), and that over P(keyword).
    probability: float
    lift: float
    code: int
    cluster: str
    # False for a cluster that no tagged photo has, which borrows from the nearest one.
    in_codebook: bool


@dataclass
class Explanation:
    photo: Photo
    word: Word
    # What a person said, which overrules the rest.
    verdict: Statement.Verdict | None
    # None when it is too low to be kept.
    confidence: float | None
    shown: bool
    basis: Basis
    evidence: list[Evidence]
    # The active one, if it learned the keyword and has a say.
    version: ModelVersion | None
    # False while the photo lacks features that the version reads, so that nothing can be traced.
    analysed: bool
    voters: list[Voter]
    # None when the version does not look at blobs.
    blob_kind: str | None
    blobs: list[Blob]
    # How many answers the keyword's lesson has.
    answers: int
    # Without voters: the keyword's photos nearest to this one, in time if the context counted.
    taught_by: list[Voter]
    # Without those too: the other photos for which it is surest.
    also_suggested: list[Voter]
    # Whether the version has so few examples that votes and blobs have the lesser say.
    by_likeness: bool = False
    # For a person: the face in the photo that was compared.
    face_id: int | None = None

    @property
    def examples(self) -> list[Voter]:
        return self.voters or self.taught_by or self.also_suggested

    def rests_on(self, kind: Ground) -> bool:
        return any(one.kind == kind for one in self.evidence)


def explain(library: Library, photo: Photo, word: Word) -> Explanation:
    catalogue, followed = catalogue_of(library), followed_by(word.id)
    said = photo.statements.filter(keyword=word.id).values_list("verdict", flat=True).first()
    why = Explanation(
        photo,
        word,
        None if said is None else Statement.Verdict(said),
        *_prediction(catalogue, photo, word),
        basis=Basis.NONE,
        evidence=[],
        version=None,
        analysed=True,
        voters=[],
        blob_kind=None,
        blobs=[],
        answers=0,
        taught_by=[],
        also_suggested=[],
    )
    family = catalogue.vocabulary.family(word.id)
    given = np.unique(np.concatenate([catalogue.given(member) for member in family]))
    given = given[catalogue.live[given] & (given != photo.slot)]
    span = followed.span_showing(photo.slot) if followed else None
    if word.id in catalogue.overlay.people:
        _trace_face(why, catalogue)
    elif followed and (span or followed.alone):
        _trace_context(why, catalogue, followed, span, given)
    else:
        _trace_pictures(why, catalogue, given)
    if why.basis != Basis.NONE and not why.examples:
        why.also_suggested = _also_suggested(catalogue, photo, word)
    return why


def _prediction(catalogue: Catalogue, photo: Photo, word: Word) -> tuple[float | None, bool]:
    rows = Prediction.objects.filter(keyword=word.id, block=photo.slot // SLOTS_PER_BLOCK)
    weaker = np.frombuffer(b"".join(rows.values_list("weaker", flat=True)), ENTRY)
    weaker = catalogue.overlay.weaker(word.id, weaker)
    for entries, is_shown in (
        (catalogue.predicted.get(word.id, weaker[:0]), True),
        (weaker, False),
    ):
        for confidence in entries["confidence"][entries["slot"] == photo.slot]:
            return float(confidence), is_shown
    return None, False


def _trace_face(why: Explanation, catalogue: Catalogue) -> None:
    why.basis = Basis.FACE
    match = match_on(roster_of(catalogue.library), why.word.id, why.photo.slot, MOST_VOTERS)
    if match is None:
        why.evidence = [Evidence(Ground.FACE, "No face was found in this photo.")]
        return
    text = "The outlined face was compared with each face that has this name."
    why.face_id, why.evidence = match.face_id, [Evidence(Ground.FACE, text)]
    slots = np.array([slot for _, slot, _ in match.examples], np.intp)
    photos = {photo.slot: photo for photo in photos_at(catalogue, slots)}
    why.taught_by = [
        Voter(photos[slot], max(cosine, 0), face_id)
        for face_id, slot, cosine in match.examples
        if slot in photos
    ]


def _trace_context(
    why: Explanation, catalogue: Catalogue, followed: Followed, span: Span | None, given: Slots
) -> None:
    why.basis = Basis.CONTEXT
    if span is None:
        span = max(followed.spans, key=lambda one: one.examples)
        text = f"It is kept to photos {where_or_when(span)}, less those that rejections rule out."
    else:
        was = "is" if span.clue == Clue.FOLDER else "was"
        text = f"This photo {was} {where_or_when(span)}, like {span.examples:,} that have it."
        given = np.intersect1d(given, followed.slots_in(span))
    why.evidence = [Evidence(Ground(span.clue.value), text)]
    apart = np.abs(catalogue.columns["taken_seconds"][given] - why.photo.taken_seconds)
    nearest = given[np.argsort(apart, kind="stable")[:MOST_VOTERS]]
    why.taught_by = [Voter(one, 1 / len(given)) for one in photos_at(catalogue, nearest)]


def _trace_pictures(why: Explanation, catalogue: Catalogue, given: Slots) -> None:
    library, photo, word = catalogue.library, why.photo, why.word
    version = active_version(library)
    answers = Lesson.objects.filter(keyword=word.id).values_list("answers", flat=True).first()
    why.answers = answers or 0
    by_name = answers is not None or speaks_for(library, catalogue.vocabulary, word)
    by_examples = bool(answers)
    if version and word.id in version.keyword_ids:
        why.basis, why.version, by_name = Basis.MODEL, version, answers is not None
        if trained := readable_version(version.pk):
            _trace_model(why, catalogue, trained)
            if isinstance(annotator := trained.annotator, Combined):
                by_name |= "name" in annotator.settings.parts
                why.by_likeness = bool(annotator.reliance[trained.keyword_ids.index(word.id)] < 0.5)
        by_examples |= version.method != "prior"
    elif by_name and index_of(library, MEANING).has([photo.slot])[0]:
        why.basis = Basis.NAME
    else:
        return
    if by_name:
        text = f"The image-text model compared the picture with the words “{word.name}”."
        why.evidence.append(Evidence(Ground.NAME, text))
    if by_examples:
        why.evidence.append(Evidence(Ground.EXAMPLES, _learned_from(why)))
    if not why.voters:
        why.taught_by = _most_alike(catalogue, photo, given[-MOST_COMPARED:])


def _learned_from(why: Explanation) -> str:
    sources = []
    if why.version:
        count = why.version.keyword_scores[str(why.word.id)]["examples"]
        photos = "photo" if count == 1 else "photos"
        sources.append(f"the {count:,} {photos} that had it in version {why.version.number}")
    if why.answers:
        answers = "answer" if why.answers == 1 else "answers"
        sources.append(f"{why.answers:,} {'later ' * len(sources)}{answers} of yours")
    mostly = ", mostly by likeness to them rather than by votes or blobs" * why.by_likeness
    return f"It was learned from {', and '.join(sources)}{mostly}."


def _trace_model(why: Explanation, catalogue: Catalogue, trained: Trained) -> None:
    annotator, column = trained.annotator, trained.keyword_ids.index(why.word.id)
    library, slots = catalogue.library, [why.photo.slot]
    stored = {kind: features.stored(library, kind, slots) for kind in annotator.needs}
    why.analysed = all(present[0] for _, present in stored.values())
    if why.analysed:
        described = {kind: array for kind, (array, _) in stored.items()}
        why.voters = _voters(catalogue, trained, described, column, why.photo)
        why.blob_kind, why.blobs = _blobs(trained, described, column)


def _voters(
    catalogue: Catalogue, trained: Trained, described: FeatureArrays, column: int, photo: Photo
) -> list[Voter]:
    own = np.flatnonzero(trained.example_slots == photo.slot)
    votes = trained.annotator.voters(described, column, int(own[0]) if len(own) else None)
    slots = trained.example_slots[[row for row, _ in votes]]
    weights = np.array([weight for _, weight in votes])
    live = np.flatnonzero(catalogue.live[slots])[:MOST_VOTERS]
    shares = (weights[live] / (weights.sum() or 1)).tolist()
    return list(map(Voter, photos_at(catalogue, slots[live]), shares))


def _blobs(
    trained: Trained, described: FeatureArrays, column: int
) -> tuple[str | None, list[Blob]]:
    dimatex = dimatex_in(trained.annotator)
    # Among very many keywords, only the commonest have a column in the codebook.
    if dimatex is None or column >= dimatex.book.table.shape[1]:
        return None, []
    book = dimatex.book
    prior = float(np.average(book.table[book.entries, column], weights=book.mass))
    support, codes = dimatex.support(described, column), dimatex.codes(described)[0].tolist()
    return dimatex.kind, [
        Blob(
            row,
            float(described[dimatex.kind][0, row, 0]),
            float(support[row]),
            float(support[row] / prior),
            codes[row],
            dimatex.code_name(codes[row]),
            codes[row] in book.codes,
        )
        for row in np.argsort(-support, kind="stable")[:MOST_BLOBS].tolist()
        if support[row] > LEAST_LIFT * prior > 0
    ]


def _most_alike(catalogue: Catalogue, photo: Photo, given: Slots) -> list[Voter]:
    """By meaning, or else by look."""
    index = index_of(catalogue.library, MEANING)
    if index.has([photo.slot])[0]:
        given = given[index.has(given)]
        likeness = index.vectors(given) @ index.vectors([photo.slot])[0]
    else:
        looks, present = features.stored(catalogue.library, LOOK, [photo.slot, *given.tolist()])
        if not present[0]:
            return []
        given = given[present[1:]]
        likeness = np.exp(likeness_of_looks(looks[:1], looks[present][1:])[0])
    best = np.argsort(-likeness)[:MOST_VOTERS]
    return list(map(Voter, photos_at(catalogue, given[best]), likeness[best].clip(0, 1).tolist()))


def _also_suggested(catalogue: Catalogue, photo: Photo, word: Word) -> list[Voter]:
    entries = catalogue.suggested(word.id)
    entries = entries[catalogue.live[entries["slot"]] & (entries["slot"] != photo.slot)]
    best = entries[np.argsort(-entries["confidence"], kind="stable")[:MOST_VOTERS]]
    return list(map(Voter, photos_at(catalogue, best["slot"]), best["confidence"].tolist()))

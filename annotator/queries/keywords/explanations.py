"""Why a keyword is suggested for a photo."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from annotator.arrays import FeatureArrays
from annotator.learning.dimatex.model import dimatex_in
from annotator.models import Lesson, Library, ModelVersion, Photo, Prediction, Statement
from annotator.models.predictions import ENTRY, SLOTS_PER_BLOCK
from annotator.queries.catalogue.catalogue import Catalogue, catalogue_of
from annotator.queries.catalogue.indexes import MEANING, index_of
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.keywords.quality import active_version, is_starter_word
from annotator.queries.search.results import photos_at
from annotator.queries.tagger import features
from annotator.queries.tagger.versions import Trained, load_version

MOST_VOTERS, MOST_REGIONS, MOST_COMPARED = 12, 5, 600
# A region supports a keyword if it makes it this many times likelier than a region at random.
LEAST_LIFT = 1.25


class Basis(StrEnum):
    MODEL = "model"
    # The keyword's name, through the image-text model, and perhaps a lesson on top.
    NAME = "name"
    NONE = "none"


@dataclass(frozen=True)
class Voter:
    photo: Photo
    # Its share of all the votes for the keyword; for one of `taught_by`, its likeness.
    weight: float


@dataclass(frozen=True)
class Region:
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


@dataclass(frozen=True)
class Explanation:
    photo: Photo
    word: Word
    # What a person said, which overrules the rest.
    verdict: Statement.Verdict | None
    # None when it is too low to be kept.
    confidence: float | None
    shown: bool
    basis: Basis
    # The active one, if it learned the keyword.
    version: ModelVersion | None
    # False while the photo lacks features that the version reads, so that nothing can be traced.
    analysed: bool
    voters: list[Voter]
    # None when the version does not look at regions.
    blob_kind: str | None
    regions: list[Region]
    # How many answers the keyword's lesson has, and, without voters, its photos most like this one.
    answers: int
    taught_by: list[Voter]


def explain(library: Library, photo: Photo, word: Word) -> Explanation:
    catalogue, version = catalogue_of(library), active_version(library)
    answers = Lesson.objects.filter(keyword=word.id).values_list("answers", flat=True).first()
    verdict = photo.statements.filter(keyword=word.id).values_list("verdict", flat=True).first()
    named = answers is not None or is_starter_word(library, word)
    basis = Basis.NAME if named and index_of(library, MEANING).has([photo.slot])[0] else Basis.NONE
    voters: list[Voter] = []
    regions: list[Region] = []
    blob_kind, analysed, by_meaning = None, True, bool(answers)
    if version and word.id in version.keyword_ids:
        basis, trained = Basis.MODEL, load_version(version.pk)
        annotator, column = trained.annotator, trained.keyword_ids.index(word.id)
        blob_kind = dimatex.kind if (dimatex := dimatex_in(annotator)) else None
        by_meaning |= MEANING in annotator.needs
        stored = {kind: features.stored(library, kind, [photo.slot]) for kind in annotator.needs}
        if analysed := all(present[0] for _, present in stored.values()):
            described = {kind: array for kind, (array, _) in stored.items()}
            voters = _voters(catalogue, trained, described, column, photo)
            regions = _regions(trained, described, column)
    return Explanation(
        photo,
        word,
        None if verdict is None else Statement.Verdict(verdict),
        *_prediction(photo, word),
        basis,
        version if basis == Basis.MODEL else None,
        analysed,
        voters,
        blob_kind,
        regions,
        answers or 0,
        _taught_by(catalogue, photo, word) if by_meaning and not voters else [],
    )


def _prediction(photo: Photo, word: Word) -> tuple[float | None, bool]:
    rows = Prediction.objects.filter(keyword=word.id, block=photo.slot // SLOTS_PER_BLOCK)
    for shown, weaker in rows.values_list("shown", "weaker"):
        for data, is_shown in ((shown, True), (weaker, False)):
            entries = np.frombuffer(data, ENTRY)
            for confidence in entries["confidence"][entries["slot"] == photo.slot]:
                return float(confidence), is_shown
    return None, False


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


def _regions(trained: Trained, described: FeatureArrays, column: int) -> list[Region]:
    dimatex = dimatex_in(trained.annotator)
    if dimatex is None:
        return []
    book = dimatex.book
    prior = float(np.average(book.table[book.entries, column], weights=book.mass))
    support, codes = dimatex.support(described, column), dimatex.codes(described)[0].tolist()
    return [
        Region(
            row,
            float(described[dimatex.kind][0, row, 0]),
            float(support[row]),
            float(support[row] / prior),
            codes[row],
            dimatex.code_name(codes[row]),
            codes[row] in book.codes,
        )
        for row in np.argsort(-support, kind="stable")[:MOST_REGIONS].tolist()
        if support[row] > LEAST_LIFT * prior > 0
    ]


def _taught_by(catalogue: Catalogue, photo: Photo, word: Word) -> list[Voter]:
    index, given = index_of(catalogue.library, MEANING), catalogue.given(word.id)
    given = given[catalogue.live[given] & (given != photo.slot)][-MOST_COMPARED:]
    given = given[index.has(given)]
    if not index.has([photo.slot])[0]:
        return []
    likeness = index.vectors(given) @ index.vectors([photo.slot])[0]
    best = np.argsort(-likeness)[:MOST_VOTERS]
    return list(map(Voter, photos_at(catalogue, given[best]), likeness[best].clip(0, 1).tolist()))

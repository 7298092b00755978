"""A library's statements as a training set. Predictions never enter here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Case, QuerySet, When
from django.db.models.functions import Coalesce
from numpy.lib.recfunctions import unstructured_to_structured
from numpy.typing import NDArray

from annotator.errors import Refused
from annotator.learning.base import GIVEN, NEVER, REJECTED, Examples, Usage
from annotator.metadata.moments import Precision
from annotator.models import Library, PendingWork, Photo, Statement
from annotator.progress import Progress
from annotator.queries.bulk import integers
from annotator.queries.catalogue.vocabulary import Vocabulary, vocabulary_of
from annotator.queries.tagger.sample import sample_slots
from annotator.queries.work import pending
from annotator.services.tagger import features
from annotator.services.tagger.names import name_embeddings

Verdict = Statement.Verdict
MAX_PHOTOS, MAX_WORDS = 100_000, 10_000
# Photos times keywords: the labels take a byte each.
MAX_LABELS = 200_000_000
# When photos must be left out, each keyword keeps this many first.
KEPT_EXAMPLES = 5
# More photos than this still to analyse are left to the next training.
MAX_UNANALYSED = 64
NOTHING_TAGGED = "There are no tagged photos yet. Give some photos keywords, then train."
# Statements, with the fields of `read`.
Said = NDArray[Any]
FILES = 0


@dataclass(frozen=True)
class TrainingSet:
    examples: Examples
    slots: NDArray[np.int32]
    # The commonest first.
    keyword_ids: list[int]
    statements: int
    # Statements on photos that were left out because they are still being analysed.
    postponed: int
    # The rarest, past MAX_WORDS.
    keywords_left_out: int

    @property
    def sampled(self) -> int:
        """How many of the photos were drawn from the library at random."""
        return 0 if self.examples.sample is None else len(self.examples.sample)


def statements(library: Library) -> QuerySet[Statement]:
    """Those that can be learned from."""
    said = Statement.objects.filter(keyword__library=library, photo__state=Photo.State.LIVE)
    return said.exclude(verdict=Verdict.REMOVED)


def read(said: QuerySet[Statement]) -> Said:
    columns: dict[str, Any] = {
        "slot": "photo__slot",
        "taken": "photo__taken_seconds",
        "taken_is_guess": Case(
            When(photo__taken_is_guess=False, photo__taken_precision=Precision.TIME, then=0),
            default=1,
        ),
        "user": Coalesce("user", FILES),
        **{name: name for name in ("keyword", "verdict", "origin", "revision")},
    }
    rows = integers(said.values_list(*columns.values()), len(columns))
    return unstructured_to_structured(rows, names=list(columns))


def training_set(library: Library, kinds: Iterable[str], progress: Progress) -> TrainingSet:
    kinds, vocabulary = list(kinds), vocabulary_of(library)
    failed = pending.failed(library).filter(kind__in=pending.ANALYSIS)
    said = read(statements(library).exclude(photo__in=failed.values("photo")))
    said = said[np.isin(said["keyword"], list(vocabulary.live))]

    waiting = integers(pending.waiting(library).values_list("photo__slot"), 1).ravel()
    late = np.intersect1d(said["slot"], waiting)[MAX_UNANALYSED:]
    postponed = np.isin(said["slot"], late)
    said = said[~postponed]

    used, counts = np.unique(
        said["keyword"][said["verdict"] != Verdict.REJECTED], return_counts=True
    )
    keyword_ids = used[np.argsort(-counts, kind="stable")[:MAX_WORDS]].tolist()
    with_encoder = features.uses_encoder(kinds)
    sample = sample_slots(
        library, pending.ANALYSIS if with_encoder else [PendingWork.Kind.FEATURES]
    )
    most = min(MAX_PHOTOS, MAX_LABELS // max(len(keyword_ids), 1))
    wanted = np.union1d(_chosen_photos(said, most), sample)
    slots, arrays = features.gather(library, wanted.tolist(), kinds, progress)
    said = said[np.isin(said["slot"], slots)]
    if (said["verdict"] == Verdict.REJECTED).all():
        raise Refused(NOTHING_TAGGED)

    words = [vocabulary.live[pk] for pk in keyword_ids]
    examples = Examples(
        features=arrays,
        words=[word.name for word in words],
        tagged=np.isin(slots, said["slot"][said["verdict"] == Verdict.GIVEN]),
        texts=name_embeddings(words, progress) if with_encoder else None,
        sample=np.flatnonzero(np.isin(slots, sample)),
        usage=_usage(library, said, slots, keyword_ids, vocabulary),
        **labelled(said, slots, keyword_ids, vocabulary),
    )
    left_out = len(used) - len(keyword_ids)
    return TrainingSet(examples, slots, keyword_ids, len(said), int(postponed.sum()), left_out)


def _chosen_photos(said: Said, most: int) -> NDArray[np.int64]:
    """Each keyword's newest photo, then its second newest, and so on; then the newest of all."""
    said = said[np.lexsort((-said["slot"], said["keyword"]))]
    turns = np.arange(len(said)) - said["keyword"].searchsorted(said["keyword"])
    ordered = said["slot"][np.lexsort((-said["slot"], turns.clip(max=KEPT_EXAMPLES)))]
    return np.asarray(ordered[np.sort(np.unique(ordered, return_index=True)[1])[:most]])


def _by_keyword(
    said: Said, keyword_ids: list[int], vocabulary: Vocabulary
) -> Iterator[tuple[Said, Said]]:
    """Each keyword's examples and its rejections."""
    said = said[np.argsort(said["keyword"], kind="stable")]
    keywords = np.ascontiguousarray(said["keyword"])

    def about(keyword_id: int) -> Said:
        return said[slice(*keywords.searchsorted([keyword_id, keyword_id + 1]))]

    for keyword_id in keyword_ids:
        # A photo of a poodle is an example of a dog too.
        family, own = (
            np.concatenate([*map(about, vocabulary.family(keyword_id))]),
            about(keyword_id),
        )
        yield family[family["verdict"] != Verdict.REJECTED], own[own["verdict"] == Verdict.REJECTED]


def labelled(
    said: Said, slots: NDArray[Any], keyword_ids: list[int], vocabulary: Vocabulary
) -> dict[str, Any]:
    """The `labels`, `confirmed` and `taken` of Examples. `slots` ascend, and have all of `said`."""
    labels = np.zeros((len(slots), len(keyword_ids)), np.int8)
    confirmed = np.zeros(len(keyword_ids), bool)
    for column, (given, rejected) in enumerate(_by_keyword(said, keyword_ids, vocabulary)):
        labels[slots.searchsorted(given["slot"]), column] = GIVEN
        labels[slots.searchsorted(rejected["slot"]), column] = REJECTED
        confirmed[column] = (given["verdict"] == Verdict.CONFIRMED).any()
    taken, dated = np.full(len(slots), np.nan), said[said["taken_is_guess"] == 0]
    taken[slots.searchsorted(dated["slot"])] = dated["taken"]
    return {"labels": labels, "confirmed": confirmed, "taken": taken}


def _usage(
    library: Library,
    said: Said,
    slots: NDArray[Any],
    keyword_ids: list[int],
    vocabulary: Vocabulary,
) -> Usage:
    """Files and tables count as one tagger. A photo goes by the last keyword that it was given."""
    said = said[np.argsort(said["revision"], kind="stable")]
    users = np.where(said["origin"] == Statement.Origin.PERSON, said["user"], FILES)
    everyone = np.union1d(users, FILES)
    said["user"] = everyone.searchsorted(users)
    tags = said[said["verdict"] == Verdict.GIVEN][::-1]
    tags = tags[np.unique(tags["slot"], return_index=True)[1]]
    taggers, times = np.zeros((2, len(slots)), np.int64)
    places = slots.searchsorted(tags["slot"])
    taggers[places], times[places] = tags["user"], tags["revision"]

    first_uses = np.full((len(everyone), len(keyword_ids)), NEVER)
    for column, (given, _) in enumerate(_by_keyword(said, keyword_ids, vocabulary)):
        np.minimum.at(first_uses[:, column], given["user"], given["revision"])
    # The order in which files are read means nothing, so their keywords date from the last
    # retraining before them.
    trainings = np.array([-1, *sorted(library.versions.values_list("revision", flat=True))])
    used = first_uses[FILES] < NEVER
    first_uses[FILES, used] = trainings[trainings.searchsorted(first_uses[FILES, used]) - 1] + 1
    return Usage(taggers, times, first_uses)

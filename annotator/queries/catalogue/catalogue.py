"""What searching and browsing need to know of a library, as arrays by slot.

Each process keeps one, and follows the library's revision to read only what changed. Every
list of photos starts from its `live` mask.
"""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from django.db.models import Case, F, IntegerField, QuerySet, Value, When
from django.db.models.functions import Cast, Coalesce, Greatest, Least
from numpy.typing import NDArray

from annotator.arrays import Mask, Slots
from annotator.memory import return_freed_memory
from annotator.models import AlbumEntry, File, Library, Photo, Prediction, Statement
from annotator.models.photo_fields import CATEGORIES
from annotator.models.predictions import ENTRY, SLOTS_PER_BLOCK
from annotator.queries.bulk import batches, integers
from annotator.queries.catalogue.chronology import CHRONOLOGY
from annotator.queries.catalogue.context import NOTHING, Overlay
from annotator.queries.catalogue.folder_names import FolderNames
from annotator.queries.catalogue.names import Names
from annotator.queries.catalogue.photo_texts import PhotoTexts
from annotator.queries.catalogue.postings import Postings
from annotator.queries.catalogue.texts import FreeText
from annotator.queries.catalogue.vocabulary import Vocabulary, vocabulary_of
from annotator.queries.per_library import PerLibrary

NUMBERS = {
    "id": np.int64,
    "state": np.int8,
    "taken_seconds": np.int64,
    "taken_is_guess": np.bool_,
    "taken_precision": np.int8,
    "chronology": np.int64,
    "hidden": np.bool_,
    "stars": np.int8,
    "aspect": np.int16,
    # To within two metres, and NaN for none.
    "latitude": np.float32,
    "longitude": np.float32,
    "favourite": np.bool_,
    "picked": np.bool_,
    "offline": np.bool_,
    "damaged": np.bool_,
    "is_video": np.bool_,
    "has_motion": np.bool_,
}
COLUMNS = NUMBERS | dict.fromkeys(CATEGORIES, np.int32)
COMPUTED = {
    "chronology": CHRONOLOGY,
    "stars": Coalesce("rating", 0),
    "is_video": Case(When(kind=Photo.Kind.VIDEO, then=True), default=False),
    # Width over height, in percent.
    "aspect": Least(F("width") * 100 / Greatest("height", 1), 10_000),
}
# The key in `folders` of uploaded files.
NO_FOLDER = 0
Entries = NDArray[np.void]


@dataclass(frozen=True)
class Catalogue:
    """One state of a library. It never changes, so threads share it freely."""

    library: Library
    vocabulary: Vocabulary
    revision: int = -1
    columns: dict[str, NDArray[Any]] = field(
        default_factory=lambda: {name: np.empty(0, kind) for name, kind in COLUMNS.items()}
    )
    # The texts that the numbers in a category's column stand for.
    categories: dict[str, Names] = field(default_factory=lambda: defaultdict(Names))
    file_names: FreeText = field(default_factory=FreeText)
    # With the titles.
    captions: FreeText = field(default_factory=FreeText)
    identifiers: FreeText = field(default_factory=FreeText)
    photo_texts: PhotoTexts = field(default_factory=PhotoTexts)
    # Every name that a keyword has or had; the vocabulary says what each means now.
    keyword_names: Names = field(default_factory=Names)
    folder_names: FolderNames = field(default_factory=FolderNames)
    said: Postings = field(default_factory=Postings)
    # A row for each file, whose value says if it is a RAW.
    folders: Postings = field(default_factory=Postings)
    albums: Postings = field(default_factory=Postings)
    # Keyword id to the predictions that are shown, in order of slot.
    predicted: dict[int, Entries] = field(default_factory=dict)
    # Their slots again, packed: NumPy copies a field of an array before it searches in it.
    predicted_slots: dict[int, Slots] = field(default_factory=dict)
    # The two sources of `predicted`: the tagger, and time, place or folder.
    overlay: Overlay = field(default_factory=Overlay)
    # For what is worked out from this state and asked for again.
    memo: dict[object, Any] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return len(self.columns["id"])

    @cached_property
    def live(self) -> Mask:
        return np.asarray(self.in_state(Photo.State.LIVE) & ~self.columns["hidden"])

    def in_state(self, state: Photo.State) -> Mask:
        return np.asarray(self.columns["state"] == state.value)

    @cached_property
    def tagged(self) -> Mask:
        return self.mask(self.said.slots[self.said.values <= Statement.Verdict.CONFIRMED.value])

    def mask(self, slots: NDArray[Any]) -> Mask:
        mask = np.zeros(self.size, bool)
        mask[slots] = True
        return mask

    def with_verdict(self, keyword_id: int, *verdicts: int) -> Slots:
        span = self.said.span(keyword_id)
        wanted = np.zeros(len(Statement.Verdict) + 1, bool)
        wanted[list(verdicts)] = True
        return self.said.slots[span][wanted[self.said.values[span]]]

    def given(self, keyword_id: int) -> Slots:
        return self.with_verdict(keyword_id, *Statement.POSITIVE)

    def suggested(self, keyword_id: int) -> Entries:
        """The keyword's shown predictions, less the photos on which a person has spoken."""
        return self.unanswered(keyword_id, self.predicted.get(keyword_id, NOTHING))

    def unanswered(self, keyword_id: int, entries: Entries) -> Entries:
        answered = self.said.slots_of(keyword_id)
        if not len(answered) or not len(entries):
            return entries
        return entries.compress(~self.mask(answered)[entries["slot"]])


def _changed_predictions(old: Catalogue) -> dict[int, Entries]:
    rows = Prediction.objects.filter(library=old.library, revision__gt=old.revision)
    fresh: dict[int, dict[int, bytes]] = defaultdict(dict)
    for keyword_id, block, shown in chain(*batches(rows.values_list("keyword", "block", "shown"))):
        fresh[keyword_id][block] = shown
    predicted = {}
    for keyword_id, blocks in fresh.items():
        before = old.overlay.seen.get(keyword_id, NOTHING)
        order = sorted(blocks)
        edges = before["slot"].searchsorted(
            (np.add.outer(order, [0, 1]) * SLOTS_PER_BLOCK).astype(np.int32)
        )
        parts: list[Any] = []
        done = 0
        for block, (start, end) in zip(order, edges, strict=True):
            parts += [before[done:start].data, blocks[block]]
            done = end
        predicted[keyword_id] = np.frombuffer(b"".join([*parts, before[done:].data]), ENTRY)
    return predicted


def _with_photos(old: Catalogue) -> Catalogue:
    photos = Photo.objects.filter(library=old.library, revision__gt=old.revision)
    photos = photos.annotate(**COMPUTED)
    file_names, captions, identifiers, read = old.file_names, old.captions, old.identifiers, []
    for batch in batches(photos.values_list("slot", "searchable", *COLUMNS)):
        slots, searchable, *values = zip(*batch, strict=True)
        texts, _, marks = zip(*(text.partition("#") for text in searchable), strict=True)
        names, _, others = zip(*(text.partition("|") for text in texts), strict=True)
        identifiers = identifiers.replacing(slots, marks)
        file_names, captions = file_names.replacing(slots, names), captions.replacing(slots, others)
        arrays = {
            name: np.array(
                old.categories[name].numbers(cells) if name in CATEGORIES else cells, kind
            )
            for (name, kind), cells in zip(COLUMNS.items(), values, strict=True)
        }
        read.append((np.array(slots), arrays))
    if not read:
        return old

    size = max(old.size, *(numbers.max() + 1 for numbers, _ in read))
    columns = {name: np.pad(array, (0, size - old.size)) for name, array in old.columns.items()}
    columns["state"][old.size :] = Photo.State.REMOVED
    changed = np.zeros(size, bool)
    for numbers, arrays in read:
        changed[numbers] = True
        for name, array in arrays.items():
            columns[name][numbers] = array

    def updated(postings: Postings, table: QuerySet[Any], key: Any, value: Any) -> Postings:
        rows = table.filter(photo__library=old.library, photo__revision__gt=old.revision)
        found = integers(rows.values_list(key, "photo__slot", value), 3)
        # Photos that changed since they were read above come whole with the next refresh.
        found = found[found[:, 1] < size]
        return postings.replacing(changed, found[changed[found[:, 1]]])

    folder = Coalesce("folder", NO_FOLDER, output_field=IntegerField())
    folders = updated(old.folders, File.objects.all(), folder, Cast("is_raw", IntegerField()))
    return replace(
        old,
        columns=columns,
        file_names=file_names,
        captions=captions,
        identifiers=identifiers,
        photo_texts=old.photo_texts.updated(old.library, old.revision, changed),
        folder_names=old.folder_names.reading(folders.keys[changed[folders.slots]]),
        said=updated(old.said, Statement.objects.all(), "keyword", "verdict"),
        folders=folders,
        albums=updated(old.albums, AlbumEntry.objects.all(), "album", Value(0)),
    )


_current = PerLibrary[Catalogue]()


def catalogue_if_held(library: Library) -> Catalogue | None:
    """As this process last read it, if it has."""
    return _current.get(library)


def catalogue_of(library: Library) -> Catalogue:
    """The library's catalogue, at least as new as the `library` object."""
    with _current.lock(library):
        current = old = _current.get(library) or Catalogue(library, vocabulary_of(library))
        if old.revision < library.revision:
            # In this order, each read covers every photo and keyword that the one before names.
            seen = _changed_predictions(old)
            overlay, predicted = old.overlay.updated(library, old.revision, seen)
            new = _with_photos(old)
            latest = Library.objects.get(pk=library.pk)
            vocabulary = vocabulary_of(latest)
            if vocabulary is not old.vocabulary or old.revision < 0:
                new.keyword_names.numbers(word.name for word in vocabulary.words.values())
            current = replace(
                new,
                library=latest,
                vocabulary=vocabulary,
                revision=library.revision,
                predicted=old.predicted | predicted,
                predicted_slots=old.predicted_slots
                | {pk: np.ascontiguousarray(found["slot"]) for pk, found in predicted.items()},
                overlay=overlay,
                memo={},
            )
            if new.size - old.size > SLOTS_PER_BLOCK:
                return_freed_memory()
        return _current.put(library, current)

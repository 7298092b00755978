"""The transaction that every write to a library runs in."""

import copy
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F

from annotator.models import Change, Library, Photo
from annotator.queries.bulk import chunks
from annotator.queries.catalogue.vocabulary import Vocabulary, vocabulary_of
from annotator.queries.changes import Before, effects
from annotator.services.work.broker import in_worker, wake_soon

CHANGES_KEPT = 1000
SAMPLE_PHOTOS = 4


@dataclass
class Edit:
    # As locked, with the revision of this edit. It is saved when the edit ends.
    library: Library
    user: User | None
    # What `undo` needs.
    before: Before = field(default_factory=dict)
    _own_vocabulary: Vocabulary | None = None

    @property
    def revision(self) -> int:
        return self.library.revision

    @property
    def vocabulary(self) -> Vocabulary:
        if self.library.keywords_revision != self.revision:
            return vocabulary_of(self.library)
        # Other threads must not see keywords that may yet be rolled back.
        self._own_vocabulary = self._own_vocabulary or Vocabulary(self.library)
        return self._own_vocabulary

    def keywords_changed(self, reload: bool = True) -> None:
        self.library.keywords_revision = self.revision
        if reload:
            self._own_vocabulary = None

    def own(self, photo_ids: Iterable[int]) -> list[int]:
        """Those of the ids that are this library's photos."""
        found: list[int] = []
        for chunk in chunks(pk for pk in set(photo_ids) if 0 < pk < 1 << 62):
            rows = Photo.objects.filter(pk__in=chunk).values_list("id", "library", "state")
            found += [
                pk
                for pk, library_id, state in rows
                if library_id == self.library.pk and state != Photo.State.REMOVED
            ]
        return found

    def touch(self, photo_ids: Iterable[int], **values: Any) -> None:
        """Have every process read these photos again."""
        for chunk in chunks(photo_ids):
            photos = Photo.objects.filter(pk__in=chunk)
            # One edit may touch a photo for its fields, its keywords and its albums.
            photos = photos if values else photos.exclude(revision=self.revision)
            photos.update(revision=self.revision, **values)

    def remember(self, section: str, *rows: Any) -> None:
        self.before.setdefault(section, []).extend(rows)

    def record(self, summary: str, otherwise: str = "Nothing had to be changed") -> Change:
        """Make this edit one that can be undone.

        If it changed nothing, the result is not saved, has no id and says `otherwise`.
        """
        if not any(self.before.values()):
            return Change(library=self.library, user=self.user, summary=otherwise)
        changes = Change.objects.filter(library=self.library)
        for oldest in changes.order_by("-id").values_list("id", flat=True)[CHANGES_KEPT:][:1]:
            changes.filter(id__lte=oldest).delete()
        return changes.create(
            library=self.library,
            user=self.user,
            summary=summary,
            before=self.before,
            revision=self.revision,
            **outline(self.before),
        )


def outline(before: Before) -> dict[str, Any]:
    """The `size` and `sample` of a change."""
    size, sample = len(before.get("keywords", ())), list[int]()
    size += sum(len(old.get("arrangement", ())) for _, old in before.get("album layouts", ()))
    for (_, photo, _), _, _ in effects(before):
        size += 1
        if len(sample) < SAMPLE_PHOTOS and photo not in sample:
            sample.append(photo)
    return {"size": size, "sample": sample}


@contextmanager
def editing(library: Library, user: User | None = None, wake: bool = True) -> Iterator[Edit]:
    """One writer at a time for each library, so keep slow work outside. Not to be nested.

    Afterwards `library` is up to date, and reads that are given it see the edit. Any edit may
    bring work, so only a worker, which looks for more by itself, can do without `wake`.
    """
    with transaction.atomic():
        Library.objects.filter(pk=library.pk).update(revision=F("revision") + 1)
        locked = Library.objects.get(pk=library.pk)
        as_found = copy.copy(locked)
        yield Edit(locked, user)
        names = [column.attname for column in Library._meta.fields]
        changed = [name for name in names if getattr(locked, name) != getattr(as_found, name)]
        locked.save(update_fields=changed)
        if wake or not in_worker.is_set():
            transaction.on_commit(wake_soon)
    for name in names:
        setattr(library, name, getattr(locked, name))


def photos_phrase(count: int) -> str:
    return "1 photo" if count == 1 else f"{count:,} photos"

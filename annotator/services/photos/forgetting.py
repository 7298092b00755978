"""Erases all that a library knows of photos that were emptied from the trash.

A blank `Photo` row stays, as slots are never reused. So do the paths and hashes of files in
people's folders, by which a rescan leaves those out, and of files sent over WebDAV, so that a sync
does not send them again.
"""

from collections.abc import Collection
from typing import Any

import numpy as np
from django.db.models import CASCADE, Model, QuerySet

from annotator.models import File, Job, Keyword, Library, Photo, Prediction, SentFile, Statement
from annotator.models.predictions import SLOTS_PER_BLOCK
from annotator.progress import Progress
from annotator.queries.bulk import chunks
from annotator.services import stored_files
from annotator.services.editing import Edit, editing
from annotator.services.history_pruning import forget_photos
from annotator.services.ingest.excluded_photos import excluded_folders
from annotator.services.photos import emptied, stray_uploads, video_cache
from annotator.services.photos.pictures import unused_renditions
from annotator.services.tagger import predicting
from annotator.services.work import jobs

AT_ONCE = 1000
# Every other column is blanked, so that one added later is too.
KEPT_OF_PHOTO = ("id", "library", "slot", "revision", "state", "added")
KEPT_OF_FILE = (
    *("id", "library", "folder", "name", "signature", "missing", "state", "priority"),
    *("size", "modified", "sha256", "fingerprint", "metadata"),
)


def remembered(library: Library) -> QuerySet[Photo]:
    """Emptied photos that are not blank yet: of a large trash, or from the first release."""
    return library.photos.filter(state=Photo.State.REMOVED).exclude(fingerprint="")


def forget_remembered(library: Library, progress: Progress) -> None:
    photo_ids = list(remembered(library).order_by("slot").values_list("id", flat=True))
    if not photo_ids:
        return
    stray_uploads.discard_emptied(library, remembered(library))
    with editing(library, wake=False) as edit:
        forget_photos(edit, set(photo_ids))
    for done, chunk in enumerate(chunks(photo_ids, AT_ONCE)):
        progress(AT_ONCE * done / len(photo_ids), "Erasing emptied photos")
        with editing(library, wake=False) as edit:
            forget(edit, chunk)


def forget(edit: Edit, photo_ids: Collection[int]) -> None:
    """Up to AT_ONCE photos. Any that has been brought back meanwhile is left alone."""
    found = Photo.objects.filter(pk__in=photo_ids, state=Photo.State.REMOVED)
    rows = list(found.exclude(fingerprint="").values_list("id", "slot", "fingerprint"))
    if not rows:
        return
    ids, slots, fingerprints = zip(*rows, strict=True)
    files = File.objects.filter(photo__in=ids)
    # A RAW has a thumbnail of its own, though its JPEG is shown.
    pixels = {*fingerprints, *files.values_list("fingerprint", flat=True)}
    _forget_files(edit.library, files)
    stored_files.discard(unused_renditions(edit.library, pixels))
    video_cache.discard(edit.library.pk, ids)
    _unlearn(edit, Statement.objects.filter(photo__in=ids))
    _forget_predictions(edit, slots)
    for table, column in _tables_about_photos():
        table._base_manager.filter(**{f"{column}__in": ids}).delete()
    edit.touch(ids, **_blank(Photo, KEPT_OF_PHOTO))
    _reindex(edit.library)


def _forget_files(library: Library, files: QuerySet[File]) -> None:
    uploads = files.filter(folder=None)
    stored_files.discard(uploads.values_list("stored_as", flat=True))
    sent = SentFile.objects.filter(library=library, sha256__in=uploads.values("sha256"))
    sent.update(emptied=True)
    uploads.delete()
    # The exclusion keeps these out, and lifting it asks to have them back.
    folders = library.folders.filter(pk__in=files.values("folder"))
    excluded = excluded_folders(folders, library.sources.all())
    files.filter(folder__in=excluded).delete()
    library.folders.filter(pk__in=excluded).update(signature="")
    emptied.remember(library, files)
    files.update(**_blank(File, KEPT_OF_FILE))


def _unlearn(edit: Edit, said: QuerySet[Statement]) -> None:
    """Lessons are taught again without these, and they count towards the next training."""
    edit.library.unlearned += said.count()
    taught = Keyword.objects.filter(pk__in=said.values("keyword"), lesson__isnull=False)
    taught.filter(staleness=Keyword.Staleness.FRESH).update(staleness=Keyword.Staleness.FROM_FILES)


def _forget_predictions(edit: Edit, slots: Collection[int]) -> None:
    gone = np.zeros((max(slots) // SLOTS_PER_BLOCK + 1) * SLOTS_PER_BLOCK, bool)
    gone[list(slots)] = True
    for block in {slot // SLOTS_PER_BLOCK for slot in slots}:
        rows = Prediction.objects.filter(library=edit.library, block=block)
        predicting.write(edit, rows, {}, gone)


def _reindex(library: Library) -> None:
    """Searches pass over the emptied vectors until the new snapshots replace those with them."""
    building = library.jobs.filter(kind=Job.Kind.INDEX, state=Job.State.OPEN)
    kinds = {job.arguments["kind_of_features"] for job in building}
    for kind in kinds.union(library.snapshots.values_list("kind", flat=True)):
        jobs.request(library, Job.Kind.INDEX, kind_of_features=kind)


def _tables_about_photos() -> list[tuple[type[Model], str]]:
    """Each that goes with its photo, with the name of the column that points at it."""
    relations: Any = Photo._meta.get_fields(include_hidden=True)
    return [
        (relation.related_model, relation.field.name)
        for relation in relations
        if getattr(relation, "on_delete", None) is CASCADE
    ]


def _blank(table: type[Model], kept: Collection[str]) -> dict[str, Any]:
    fields = (field for field in table._meta.fields if field.name not in kept)
    return {
        field.name: 0 if (value := field.get_default()) is None and not field.null else value
        for field in fields
    }

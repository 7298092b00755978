"""The second stage of import: features and predicted keywords."""

from contextlib import suppress

from django.conf import settings
from django.utils import timezone

from annotator.models import Features, Library, PendingWork, Photo, Statement
from annotator.queries.tagger import encoder
from annotator.queries.work.pending import having_had
from annotator.services.editing import editing
from annotator.services.photos.pictures import Offline, preview_bytes
from annotator.services.tagger import features, predicting
from annotator.services.work import pending
from annotator.vision.kinds import KINDS

Kind = PendingWork.Kind
# Every photo has these: DIMATEX's blobs and PATSI's Gaussian model.
CLASSIC_KINDS = ("blobs", "look")


def analyse(library: Library, work: list[PendingWork]) -> None:
    """Take the photos of this claimed work as far as this machine can."""
    photos = [one.photo for one in work]
    with_encoder = encoder.is_ready()
    tagger = predicting.Tagger(library, with_encoder)
    slots = [photo.slot for photo in photos]
    gathered = features.Gathered(library, slots, {*CLASSIC_KINDS, *tagger.kinds})
    computed = [gathered.fill(photo) for photo in photos]
    guesses = tagger.guess(*gathered.result())
    if settings.TAGKIN_PREVIEWS == "on-import":
        for photo in photos:
            with suppress(Offline):
                preview_bytes(photo)

    with editing(library, wake=False) as edit:
        features.save(edit, computed)
        mine = PendingWork.objects.filter(pk__in=[one.pk for one in work], worker=work[0].worker_id)
        if not tagger.is_current(edit.library):
            # The features are kept, so the next round only predicts.
            mine.update(worker=None)
            return
        predicting.store(edit, guesses)
        for one in computed:
            if one.problem:
                mine.filter(photo=one.photo).update(worker=None, failed=True, problem=one.problem)
        done = dict(mine.values_list("photo", "priority"))
        mine.delete()
        Photo.objects.filter(pk__in=done).update(analysed=timezone.now())
        if with_encoder:
            PendingWork.objects.filter(photo__in=done, kind=Kind.EMBEDDING).delete()
        else:
            for photo_id, priority in done.items():
                pending.queue(edit, Kind.EMBEDDING, [photo_id], priority)


def queue_outdated(library: Library) -> None:
    """After an upgrade that changed how features are made, make them again and retrain."""
    for kind in (*CLASSIC_KINDS, "embedding"):
        rows = Features.objects.filter(library=library, kind=kind)
        # Outdated rows are the oldest, so one look tells whether there are any.
        oldest = rows.order_by("revision").values_list("version", flat=True).first()
        if oldest in (None, KINDS[kind].version):
            continue
        work = Kind.EMBEDDING if KINDS[kind].uses_encoder else Kind.FEATURES
        with editing(library) as edit:
            outdated = rows.exclude(version=KINDS[kind].version).values("photo")
            photos = having_had(Photo.objects.filter(pk__in=outdated), {Kind.FEATURES, work})
            if photo_ids := list(photos.values_list("id", flat=True)):
                pending.queue(edit, work, photo_ids)
                said = Statement.objects.filter(keyword__library=library)
                pending.hurry(said.values_list("photo", flat=True).distinct())
                edit.library.unlearned += said.count()

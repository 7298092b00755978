"""The second stage of import: features and predicted keywords."""

from contextlib import suppress

from django.conf import settings
from django.utils import timezone

from annotator.models import Features, Library, Photo, Statement
from annotator.models.photos import Priority
from annotator.queries.tagger import encoder
from annotator.services.editing import editing
from annotator.services.photos.pictures import Offline, preview_bytes
from annotator.services.tagger import features, predicting
from annotator.vision.kinds import KINDS

# Every photo has these: DIMATEX's blobs and PATSI's Gaussian model.
CLASSIC_KINDS = ("blobs", "look")


def analyse(library: Library, photos: list[Photo]) -> None:
    """Take claimed photos as far as this machine can."""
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
        mine = Photo.objects.filter(
            pk__in=[photo.pk for photo in photos], worker=photos[0].worker_id
        )
        if not tagger.is_current(edit.library):
            # The features are kept, so the next round only predicts.
            mine.update(worker=None)
            return
        predicting.store(edit, guesses)
        for one in computed:
            if one.problem:
                failed = {"stage": Photo.Stage.FAILED, "problem": one.problem}
                mine.filter(pk=one.photo.pk).update(worker=None, **failed)
        stage = Photo.Stage.DONE if with_encoder else Photo.Stage.AWAITING_ENCODER
        mine.update(worker=None, stage=stage, analysed=timezone.now())


def queue_outdated(library: Library) -> None:
    """After an upgrade that changed how features are made, make them again and retrain."""
    for kind in (*CLASSIC_KINDS, "embedding"):
        rows = Features.objects.filter(library=library, kind=kind)
        # Outdated rows are the oldest, so one look tells whether there are any.
        oldest = rows.order_by("revision").values_list("version", flat=True).first()
        if oldest in (None, KINDS[kind].version):
            continue
        with editing(library) as edit:
            outdated = rows.exclude(version=KINDS[kind].version).values("photo")
            finished = (Photo.Stage.DONE, Photo.Stage.AWAITING_ENCODER)
            photos = Photo.objects.filter(pk__in=outdated, stage__in=finished)
            if photos.update(stage=Photo.Stage.PENDING):
                said = Statement.objects.filter(keyword__library=library)
                photos = library.photos.filter(pk__in=said.values("photo"))
                photos.update(priority=Priority.TAGGED)
                edit.library.unlearned += said.count()

"""The second stage of import: features and predicted keywords."""

from contextlib import suppress

from django.conf import settings
from django.utils import timezone

from annotator.models import Library, Photo
from annotator.queries import encoder
from annotator.services import features, predicting
from annotator.services.editing import editing
from annotator.services.pictures import Offline, preview_bytes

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

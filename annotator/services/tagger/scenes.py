"""Embeds a video by several of its frames."""

from functools import partial

import numpy as np

from annotator.arrays import Floats
from annotator.imaging.renditions import open_thumbnail, turned_jpeg
from annotator.imaging.video_renditions import sampled_frames
from annotator.learning.scenes import distinct_frames, whole_video
from annotator.models import Photo, Scene
from annotator.queries.tagger import encoder
from annotator.services.editing import editing
from annotator.services.photos import pictures
from annotator.vision.kinds import KINDS


def frames_of(photo: Photo, long_edge: int | None = None) -> list[tuple[float, bytes]]:
    """Moments and their JPEGs, as displayed. Raises Offline."""
    frames = pictures.rendered(photo, partial(sampled_frames, long_edge=long_edge))
    return [(moment, turned_jpeg(frame, photo.turn)) for moment, frame in frames]


def embed_video(photo: Photo) -> Floats | None:
    """Stores its scenes, and gives the embedding of the whole. None if it has none to show."""
    try:
        frames = frames_of(photo)
    except pictures.Offline:
        return None
    if not frames:
        return None
    embed = encoder.encoder().embed_image
    embeddings = np.array([embed(open_thumbnail(frame))[0] for _, frame in frames], np.float32)
    stored = embeddings.astype(KINDS["embedding"].dtype)
    with editing(photo.library, wake=False):
        if Photo.objects.filter(pk=photo.pk, fingerprint=photo.fingerprint, turn=photo.turn):
            photo.scenes.all().delete()
            Scene.objects.bulk_create(
                Scene(photo=photo, moment=frames[row][0], embedding=stored[row].tobytes())
                for row in distinct_frames(embeddings)
            )
    return whole_video(embeddings).astype(stored.dtype)

"""Converted video, for the pages, shared albums and the API alike."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse

from annotator.models import Photo
from annotator.services.photos.playing import playable_now
from annotator.views.attachments import attachment
from annotator.views.errors import failure


def segment_response(request: HttpRequest, photo: Photo, number: int) -> HttpResponse:
    found = playable_now(photo) if photo.is_video or photo.has_motion else None
    if found is None or number >= found.clip.segment_count:
        return failure(request, 416, "There is no such part to play.")
    return HttpResponse(found.segment(number), "video/mp4")


def converted_response(photo: Photo) -> StreamingHttpResponse:
    # A file's name can tell a place too.
    return attachment(playable_now(photo).converted(), "video/mp4", f"video-{photo.pk}.mp4")

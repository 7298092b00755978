"""Converted video, for the pages, shared albums and the API alike."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotator.models import Photo
from annotator.services.photos.playing import playable_now
from annotator.views.errors import failure


def segment_response(request: HttpRequest, photo: Photo, number: int) -> HttpResponse:
    found = playable_now(photo) if photo.is_video or photo.has_motion else None
    if found is None or number >= found.clip.segment_count:
        return failure(request, 416, "There is no such part to play.")
    return HttpResponse(found.segment(number), "video/mp4")


def converted_response(photo: Photo) -> StreamingHttpResponse:
    # A file's name can tell a place too.
    disposition = content_disposition_header(True, f"video-{photo.pk}.mp4") or ""
    pieces = playable_now(photo).converted()
    return StreamingHttpResponse(pieces, "video/mp4", headers={"Content-Disposition": disposition})

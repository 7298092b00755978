"""A photo's bytes. Every request is checked, and only the member's own browser may keep them."""

from functools import partial

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from annotator.imaging import renditions
from annotator.models import Library, Photo, Role
from annotator.models.photos import PICTURE_COLUMNS, picture_version
from annotator.queries import access
from annotator.services.photos import pictures
from annotator.views.guards import LibraryRequest, library_view
from annotator.views.originals import original_response
from annotator.views.params import photo_at
from annotator.views.videos import segment_response

FOR_GOOD = "private, max-age=31536000, immutable"
NOT_KEPT = "private, no-cache"


def _photo(request: HttpRequest, library_id: int, photo_id: int) -> Photo:
    """In one query, as a page asks for a hundred thumbnails at a time."""
    photos = Photo.objects.filter(library__in=access.libraries_of(request.user).values("id"))
    photos = photos.only(*PICTURE_COLUMNS, "name", "state", "hidden")
    photo = get_object_or_404(photos, pk=photo_id)
    if photo.library_id != library_id or photo.state == Photo.State.REMOVED:
        raise Http404
    if photo.hidden:
        return photo_at(access.open_library(request.user, library_id, Role.VIEWER)[0], photo_id)
    return photo


def _jpeg(request: HttpRequest, photo: Photo, data: bytes, lasting: bool = True) -> HttpResponse:
    lasting = lasting and request.GET.get("v") == picture_version(photo.fingerprint, photo.turn)
    return HttpResponse(
        data, "image/jpeg", headers={"Cache-Control": FOR_GOOD if lasting else NOT_KEPT}
    )


def _thumbnail_bytes(photo: Photo) -> bytes:
    try:
        return pictures.thumbnail_bytes(photo)
    except pictures.Offline as error:
        raise Http404(str(error)) from error


@require_safe
def thumbnail(request: HttpRequest, library_id: int, photo_id: int) -> HttpResponse:
    photo = _photo(request, library_id, photo_id)
    return _jpeg(request, photo, _thumbnail_bytes(photo))


@require_safe
def preview(request: HttpRequest, library_id: int, photo_id: int) -> HttpResponse:
    photo = _photo(request, library_id, photo_id)
    try:
        return _jpeg(request, photo, pictures.preview_bytes(photo))
    except pictures.Offline:
        return _jpeg(request, photo, _thumbnail_bytes(photo), lasting=False)


@library_view(Role.VIEWER)
def full_size(request: LibraryRequest, library: Library, photo_id: int) -> HttpResponse:
    """Every pixel of a photo that a browser cannot show as it is. Only the browser keeps it."""
    photo = photo_at(library, photo_id)
    recipe = partial(renditions.preview, long_edge=None, turn=photo.turn)
    return _jpeg(request, photo, pictures.rendered(photo, recipe))


@library_view(Role.VIEWER)
def original(request: LibraryRequest, library: Library, photo_id: int) -> FileResponse:
    """The first of the photo's files that can be read, or the one that ?file= names."""
    photo = photo_at(library, photo_id)
    return original_response(photo, request.GET.get("file"))


@library_view(Role.VIEWER)
def segment(request: LibraryRequest, library: Library, photo_id: int, number: int) -> HttpResponse:
    return segment_response(request, photo_at(library, photo_id), number)

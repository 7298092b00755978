"""A shared album, as someone without an account sees it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from annotator.errors import Refused
from annotator.models import Photo, ShareLink
from annotator.services.accounts import link_downloads, sharing
from annotator.services.photos import downloads, pictures
from annotator.services.photos.playing import playable
from annotator.views.attachments import attachment, saved_as
from annotator.views.errors import failure
from annotator.views.guards import View
from annotator.views.originals import original_response
from annotator.views.slides import slide_of
from annotator.views.videos import converted_response, segment_response

PAGE = 120


def link_view(view: View) -> View:
    """Turns the secret into `view(request, link)`, and a photo's id into one of the album's."""

    @login_not_required
    @require_safe
    @wraps(view)
    def guarded(request: HttpRequest, secret: str, **parts: Any) -> HttpResponseBase:
        link = sharing.find(secret)
        if link is None:
            return failure(request, 404, "This link has expired, or has been revoked.")
        if "photo_id" in parts:
            parts["photo"] = get_object_or_404(sharing.photos_of(link), pk=parts.pop("photo_id"))
        try:
            response = view(request, link, **parts)
        except Refused:
            # Its message may name a file.
            response = failure(request, 404, "That picture is offline just now. Try again later.")
        # The address is the secret.
        response["Referrer-Policy"] = "no-referrer"
        return response

    return guarded


@link_view
def gallery(request: HttpRequest, link: ShareLink) -> HttpResponse:
    photos = sharing.listing(link)
    months = [month for month, _ in photos.months()]
    context = {
        "link": link,
        "count": photos.count,
        "cover": sharing.photos_of(link).filter(pk=link.album.cover_id or 0).first(),
        "span": sorted({*months[:1], *months[-1:]}),
        "page": photos.page(request.GET.get("after"), PAGE),
    }
    return render(request, "share/gallery.html", context)


@link_view
def viewer(request: HttpRequest, link: ShareLink, photo: Photo) -> HttpResponse:
    before, after = sharing.listing(link).neighbours(photo)
    context = {"link": link, "photo": photo, "before": before, "after": after}
    context["can_download"] = pictures.is_at_hand(photo)
    return render(request, "share/viewer.html", {**context, "playable": playable(photo)})


@link_view
def picture(
    request: HttpRequest, link: ShareLink, photo: Photo, make: Callable[[Photo], bytes]
) -> HttpResponse:
    # Briefly, so that revoking the link soon tells.
    headers = {"Cache-Control": "private, max-age=300"}
    return HttpResponse(make(photo), "image/jpeg", headers=headers)


@link_view
def segment(request: HttpRequest, link: ShareLink, photo: Photo, number: int) -> HttpResponse:
    return segment_response(request, photo, number)


@link_view
def download(request: HttpRequest, link: ShareLink, photo: Photo) -> HttpResponseBase:
    if link.show_location:
        return original_response(photo, pictures.original_of(photo).pk)
    if photo.is_video:
        return converted_response(photo)
    headers = saved_as(link_downloads.bare_name(photo))
    return HttpResponse(link_downloads.bare_copy(photo), "image/jpeg", headers=headers)


@link_view
def download_all(request: HttpRequest, link: ShareLink) -> StreamingHttpResponse:
    name = downloads.zip_name(link.album.name)
    return attachment(link_downloads.zipped(link), "application/zip", name)


@link_view
def slide(request: HttpRequest, link: ShareLink) -> HttpResponse:
    shown = slide_of(request, sharing.listing(link))
    return render(request, "share/slide.html", {"link": link, "slide": shown})

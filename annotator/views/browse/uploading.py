"""Adding photos from the browser, one request a file."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.urls import reverse

from annotator.errors import Refused
from annotator.imaging.formats import MAX_BYTES, MAX_VIDEO_BYTES, VIDEO_SUFFIXES
from annotator.models import File, Library, Role
from annotator.queries.search.completion import split_keywords
from annotator.services.ingest import uploaded_sidecars, uploads
from annotator.services.photos import failed_uploads
from annotator.templatetags.tagkin import thumbnail_url
from annotator.views.dav.sign_in import address_of
from annotator.views.guards import LibraryRequest, done, library_view
from annotator.views.params import ids, whole_number

EARLIER_PROBLEMS = 200
WAITING_SHOWN = 5
FILES_AT_ONCE = 200


@library_view(Role.EDITOR, methods=["GET", "POST"])
def upload(request: LibraryRequest, library: Library) -> HttpResponse:
    if request.method != "POST":
        problems = failed_uploads.listed(library)[:EARLIER_PROBLEMS]
        limits = {"limit": MAX_BYTES, "video_limit": MAX_VIDEO_BYTES}
        context = {"problems": problems, "video_suffixes": sorted(VIDEO_SUFFIXES), **limits}
        waiting = uploaded_sidecars.waiting(library).only("name").order_by("-id")
        context |= {"waiting": waiting[:WAITING_SHOWN], "waiting_count": waiting.count()}
        context["dav_url"] = address_of(request, request.user, library)
        return render(request, "browse/upload.html", context)
    if "discard_sidecars" in request.POST:
        last_id = whole_number(request.POST["discard_sidecars"][:18])
        count = uploaded_sidecars.discard_waiting(library, last_id)
        return done(request, f"Discarded {count} sidecar{pluralize(count)}")
    if "dismiss" in request.POST:
        count = failed_uploads.dismiss(library, ids(request.POST, "dismiss"))
        told = f"Dismissed {count} upload{pluralize(count)}" if count else "Dismissed already"
        return done(request, told)
    file = request.FILES.get("file")
    if file is None:
        raise Refused("No file arrived.")
    keywords = split_keywords(request.POST.get("keywords", ""))
    milliseconds = whole_number(request.POST.get("modified", "0")[:16])
    modified, folder = milliseconds / 1000, request.POST.get("folder", "")
    if uploads.is_sidecar(file):
        described = uploads.receive_sidecar(library, request.user, file, modified, folder)
        return JsonResponse({"sidecar": "paired" if described else "waiting"})
    received = uploads.receive(library, request.user, file, keywords, modified, folder)
    return JsonResponse({"id": received.file.pk, "known": received.was_known})


@library_view(Role.EDITOR)
def outcomes(request: LibraryRequest, library: Library) -> HttpResponse:
    """What became of each ?file= that the workers have finished reading."""
    asked = [whole_number(pk) for pk in request.GET.getlist("file")[:FILES_AT_ONCE]]
    files = library.files.select_related("photo").in_bulk([pk for pk in asked if 0 < pk < 1 << 62])
    finished = {
        pk: _outcome(files.get(pk))
        for pk in asked
        if pk not in files or files[pk].state != File.State.PENDING
    }
    return JsonResponse(finished)


def _outcome(file: File | None) -> dict[str, str]:
    if file is None:
        return {"problem": "It was removed from the library meanwhile."}
    if file.photo is None or file.state != File.State.READY:
        return {"problem": file.problem}
    page = reverse("photo", args=[file.library_id, file.photo.pk])
    return {"page": page, "thumbnail": thumbnail_url(file.photo)}

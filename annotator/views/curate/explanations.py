"""Why a keyword is suggested, and the pictures of blobs."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.vary import vary_on_headers

from annotator.models import Library, Role
from annotator.queries.keywords.explanations import explain
from annotator.services.photos.regions import regions_of
from annotator.services.tagger.outlines import outlines
from annotator.views.guards import LibraryRequest, from_script, library_view
from annotator.views.params import photo_at, word_at
from annotator.vision.kinds import BLOBS, KINDS


@library_view(Role.VIEWER)
@vary_on_headers("HX-Request", "X-Requested-With")
def why(request: LibraryRequest, library: Library, photo_id: int, keyword_id: int) -> HttpResponse:
    photo = photo_at(library, photo_id)
    found = explain(library, photo, word_at(library, keyword_id))
    regions = regions_of(library, found)
    context = {"why": found, "word": found.word, "photo": photo, "regions": regions}
    template = "curate/why_panel.html" if from_script(request) else "curate/why.html"
    return render(request, template, context)


@library_view(Role.ADMINISTRATOR)
def blob(request: LibraryRequest, library: Library, photo_id: int, row: int) -> HttpResponse:
    """An overlay for the photo's thumbnail that dims all but one blob."""
    photo = photo_at(library, photo_id)
    kind = request.GET.get("kind", "blobs")
    if row >= BLOBS or kind not in KINDS or not kind.endswith("blobs"):
        raise Http404("There is no such blob.")
    context = {"shape": outlines(photo, kind)[row]}
    response = render(request, "curate/blob.svg", context, "image/svg+xml")
    response["Cache-Control"] = "private, max-age=86400"
    return response

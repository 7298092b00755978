"""What every page calls on: the way in, progress, completion and undo."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from annotator.models import Library, Role
from annotator.queries import access
from annotator.queries.search import completion
from annotator.queries.tagger import encoder
from annotator.queries.work.backlog import backlog_of, encoder_notice
from annotator.services import undo as undoing
from annotator.views.guards import LibraryRequest, done, library_view

LAST_LIBRARY = "library"


def home(request: HttpRequest) -> HttpResponse:
    """The library that this browser showed last, or else the first."""
    ids = [str(pk) for pk in access.libraries_of(request.user).values_list("id", flat=True)]
    if not ids:
        return redirect("libraries")
    last = request.COOKIES.get(LAST_LIBRARY)
    return redirect("timeline", last if last in ids else ids[0])


@library_view(Role.VIEWER)
def status(request: LibraryRequest, library: Library) -> HttpResponse:
    context = {
        "progress": backlog_of(library),
        "notice": encoder_notice(),
        "lacks_model": encoder.is_wanted() and not encoder.is_ready(),
    }
    return render(request, "parts/status.html", context)


@library_view(Role.VIEWER)
def complete(request: LibraryRequest, library: Library) -> HttpResponse:
    forms = {"query": completion.of_query, "list": completion.of_list}
    offer = forms.get(request.GET.get("as", ""), completion.of_keyword)
    options = offer(library, request.GET.get("q", ""))
    return JsonResponse({"options": [vars(option) for option in options]})


@library_view(Role.EDITOR, methods=["POST"])
def undo(request: LibraryRequest, library: Library, change_id: int) -> HttpResponse:
    undone = undoing.undo(library, request.user, change_id)
    return done(request, undone.message, photos=undone.change.sample or [])

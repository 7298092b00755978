"""What every page of a library goes through: access, allowed methods, and telling the outcome."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import Truncator
from django_htmx.http import trigger_client_event

from annotator.errors import Refused
from annotator.models import Change, Library, Role
from annotator.queries import access
from annotator.views.params import whole_number

View = Callable[..., HttpResponseBase]
# A toast travels in a header or a cookie.
LONGEST_TOAST = 400


class LibraryRequest(HttpRequest):
    """A request as `library_view` hands it on."""

    user: User
    library: Library
    role: Role


def library_view(needs: Role, methods: Sequence[str] = ("GET",)) -> Callable[[View], View]:
    """Turns `library_id` into `view(request, library, ...)`, and a refusal into a message."""
    allowed = [*methods, "HEAD"] if "GET" in methods else list(methods)

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: LibraryRequest, library_id: int, **parts: Any) -> HttpResponseBase:
            request.library, request.role = access.open_library(request.user, library_id, needs)
            if request.method not in allowed:
                return HttpResponseNotAllowed(allowed)
            try:
                return view(request, request.library, **parts)
            except Refused as error:
                return refused(request, str(error))

        return guarded

    return decorate


def from_script(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers or request.headers.get("X-Requested-With") == "fetch"


def drawn_at(request: HttpRequest) -> int | None:
    """The library's revision when the page that sent this form was drawn, if it says."""
    since = request.POST.get("since")
    return None if since is None else whole_number(since[:18])


def refused(request: HttpRequest, message: str) -> HttpResponse:
    if from_script(request):
        return JsonResponse({"message": message}, status=400)
    if request.method != "POST":
        # Going back could lead straight to the same refusal.
        return render(request, "parts/refused.html", {"message": message}, status=400)
    messages.error(request, Truncator(message).chars(LONGEST_TOAST))
    return back(request)


def back(request: HttpRequest) -> HttpResponse:
    page = request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, request.get_host()) else "/")


def toast_for(outcome: Change | str) -> dict[str, str]:
    if isinstance(outcome, str):
        return {"message": Truncator(outcome).chars(LONGEST_TOAST), "undo": ""}
    undo = reverse("undo", args=[outcome.library_id, outcome.pk]) if outcome.pk else ""
    return {**toast_for(outcome.summary), "undo": undo}


def done(
    request: HttpRequest, outcome: Change | str, to: str | None = None, **details: Any
) -> HttpResponse:
    """Answers a write: JSON with any `details` for a script, else a redirect with the toast."""
    toast = toast_for(outcome)
    if from_script(request):
        response = JsonResponse(toast | details, headers={"HX-Reswap": "none"})
        return with_toast(response, outcome) if "HX-Request" in request.headers else response
    tell_next_page(request, outcome)
    return redirect(to) if to else back(request)


def tell_next_page(request: HttpRequest, outcome: Change | str) -> None:
    toast = toast_for(outcome)
    messages.success(request, toast["message"], extra_tags=toast["undo"])


def with_toast(response: HttpResponse, outcome: Change | str) -> HttpResponse:
    """Adds a toast to a fragment that htmx asked for."""
    return trigger_client_event(response, "toast", toast_for(outcome))

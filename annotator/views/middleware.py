"""What applies to every request."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import resolve_url

from annotator.imaging.formats import MAX_BYTES
from annotator.queries.work.backlog import live_workers
from annotator.views.errors import failure, is_api
from annotator.views.guards import from_script

log = logging.getLogger(__name__)
Handler = Callable[[HttpRequest], HttpResponse]

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Robots-Tag": "noindex, nofollow",
    # Unless a view says otherwise, no proxy may keep a response.
    "Cache-Control": "private, no-cache",
}


def security_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        for name, value in HEADERS.items():
            response.setdefault(name, value)
        return response

    return middleware


def health_check(get_response: Handler) -> Handler:
    """Answers /healthz before the checks of host and scheme, as probes come by plain address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path not in ("/healthz", "/healthz/"):
            return get_response(request)
        try:
            return JsonResponse({"status": "ok", "workers": live_workers().count()})
        except DatabaseError as error:
            log.warning("The database cannot be reached: %s", " ".join(str(error).split()))
            return JsonResponse({"status": "the database is not available"}, status=503)

    return middleware


def request_limits(get_response: Handler) -> Handler:
    """Refuses a body by its declared length, before any of it is read."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        if not length.isdecimal():
            # Django would take such a body for an empty one.
            if "chunked" in request.headers.get("Transfer-Encoding", ""):
                return failure(request, 411, "Send the request with a Content-Length.")
            return get_response(request)
        if int(length) <= settings.TAGKIN_SMALL_BODY:
            return get_response(request)
        # The API reads no body before it has checked the token.
        if not (is_api(request) or request.user.is_authenticated):
            if from_script(request):
                return _signed_out(request)
            return failure(request, 413, "Sign in before you send this much.")
        limit, allowance = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, 0
        if request.content_type == "multipart/form-data":
            limit, allowance = MAX_BYTES, limit
        if int(length) > limit + allowance:
            return failure(request, 413, f"The request is larger than {limit // 10**6:,} MB.")
        return get_response(request)

    return middleware


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        """A script would follow a redirect, and take the sign-in page for its answer."""
        if not from_script(request):
            return super().handle_no_permission(request, view_func)
        return _signed_out(request)


def _signed_out(request: HttpRequest) -> HttpResponse:
    response = failure(request, 401, "You have been signed out. Reload the page to sign in.")
    response["HX-Redirect"] = resolve_url(settings.LOGIN_URL)
    return response


class UnnamedFileUploadHandler(TemporaryFileUploadHandler):
    """Spools a large upload to a file without a name, so that a crash leaves nothing behind."""

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        Path(self.file.temporary_file_path()).unlink()

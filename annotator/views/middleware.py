"""What applies to every request."""

import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import resolve_url
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from annotator.api.authentication import BearerToken
from annotator.imaging.formats import MAX_BYTES, MAX_VIDEO_BYTES
from annotator.queries.work.backlog import live_workers
from annotator.services import health
from annotator.views.errors import failure, is_api
from annotator.views.guards import from_script

log = logging.getLogger(__name__)
Handler = Callable[[HttpRequest], HttpResponse]

# The one form field that may be long. It holds runs of ids, and has a limit of its own.
SELECTION = "photos"
# Only these take a body as large as a video.
UPLOAD_PATHS = r"/l/\d+/(upload|import)/|/api/v1/libraries/\d+/(photos|imports/upload)/"
IMAGE_SOURCES = f"'self' data: blob: {settings.TAGKIN_MAP_ORIGIN}".strip()
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self'; style-src 'self'; "
        f"img-src {IMAGE_SOURCES}; media-src 'self' blob:; "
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
            return _health()
        except DatabaseError as error:
            log.warning("The database cannot be reached: %s", " ".join(str(error).split()))
            return JsonResponse({"status": "the database is not available"}, status=503)

    return middleware


def _health() -> JsonResponse:
    workers = live_workers().count()
    if health.workers_keep_dying():
        return JsonResponse({"status": "the workers keep dying", "workers": workers}, status=503)
    # The workers may be another machine's, which is no reason to take this one out of service.
    is_stuck = not workers and health.files_are_waiting()
    return JsonResponse(
        {"status": "waiting for a worker" if is_stuck else "ok", "workers": workers}
    )


def request_limits(get_response: Handler) -> Handler:
    """Refuses a body by its declared length before it is read, and then a form by its values'."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        if not length.isdecimal():
            # Django would take such a body for an empty one.
            if "chunked" in request.headers.get("Transfer-Encoding", ""):
                return failure(request, 411, "Send the request with a Content-Length.")
        elif int(length) > settings.TAGKIN_SMALL_BODY:
            return _refusal_of_large(request, int(length)) or get_response(request)
        return get_response(request)

    return middleware


def _refusal_of_large(request: HttpRequest, length: int) -> HttpResponse | None:
    if not request.user.is_authenticated:
        if is_api(request):
            if not _has_token(request):
                response = failure(request, 401, "Send a valid token.")
                response["WWW-Authenticate"] = BearerToken.keyword
                return response
        elif from_script(request):
            return _signed_out(request)
        else:
            return failure(request, 413, "Sign in before you send this much.")
    limit, allowance = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, 0
    if request.content_type == "multipart/form-data":
        limit, allowance = MAX_VIDEO_BYTES if _is_upload(request) else MAX_BYTES, limit
    if length > limit + allowance:
        return failure(request, 413, f"The request is larger than {limit // 10**6:,} MB.")
    # The API checks its own fields, once it has checked the caller's role.
    return None if is_api(request) else _refusal_of_long_value(request)


def _is_upload(request: HttpRequest) -> bool:
    return re.fullmatch(UPLOAD_PATHS, request.path_info) is not None


def _has_token(request: HttpRequest) -> bool:
    try:
        return BearerToken().authenticate(Request(request)) is not None
    except AuthenticationFailed:
        return False


def _refusal_of_long_value(request: HttpRequest) -> HttpResponse | None:
    most = settings.TAGKIN_LONGEST_VALUE
    for name, values in request.POST.lists():
        if name != SELECTION and any(len(value) > most for value in values):
            return failure(request, 413, f"A field holds more than {most:,} characters.")
    return None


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

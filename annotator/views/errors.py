"""What is shown when a request fails: a page for people, and one JSON shape for the API."""

import errno
import logging
import sys
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from annotator.services.work.claims import is_passing
from annotator.views.guards import from_script

# By status: the API's code, and the page's heading.
KINDS = {
    400: ("invalid", "That request cannot be used"),
    401: ("unauthenticated", "Sign in first"),
    403: ("forbidden", "You cannot do that here"),
    404: ("not_found", "There is nothing here"),
    405: ("method_not_allowed", "That cannot be done here"),
    408: ("timed_out", "That request took too long"),
    409: ("conflict", "That was sent before"),
    411: ("length_required", "That request has no length"),
    413: ("too_large", "That is too large"),
    415: ("unsupported_media_type", "That format is not accepted"),
    416: ("range_not_satisfiable", "The file has no such part"),
    429: ("throttled", "Too many attempts"),
    500: ("server_error", "Something went wrong"),
    503: ("unavailable", "Back in a moment"),
    507: ("storage_full", "The server's disk is full"),
}
TOO_MUCH = (RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent)


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def is_dav(request: HttpRequest) -> bool:
    return f"{request.path}/".startswith("/dav/")


def error_body(status: int, message: str, fields: dict[str, Any] | None = None) -> dict[str, Any]:
    code = KINDS.get(status, KINDS[400])[0]
    return {"error": {"code": code, "message": message, "fields": fields or {}}}


def failure(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if is_api(request):
        return JsonResponse(error_body(status, message), status=status)
    if is_dav(request):
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    if from_script(request):
        return JsonResponse({"message": message}, status=status)
    # Without the request, so that nothing is asked of a database that may be down.
    context = {"status": status, "heading": KINDS[status][1], "explanation": message}
    return HttpResponse(render_to_string("errors/error.html", context), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, TOO_MUCH):
        return failure(request, 413, "The request holds too much. Send it in smaller parts.")
    return failure(request, 400, "The request is malformed, or was meant for another address.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, 403, str(exception) or "Your role does not allow it.")


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return failure(request, 404, "It may have been removed, or it is not shared with you.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "The form has expired, or cookies are blocked. Reload the page and try again."
    if reason.startswith("Origin checking failed"):
        message = (
            "The form was sent from another address. "
            "If this server is behind a proxy, set TAGKIN_URL to its public address."
        )
    return failure(request, 403, message)


def locked_out(request: HttpRequest, *details: Any) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    message = f"Signing in with this name from here is paused for {seconds // 60} minutes."
    response = failure(request, 429, message)
    response["Retry-After"] = seconds
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    """Here rather than in a middleware, which would miss the faults of other middleware."""
    error = sys.exception()
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return failure(request, 507, "There is no room on the server. Try again once there is.")
    if error and is_passing(error):
        response = failure(
            request, 503, "The database or storage is not available. Try again shortly."
        )
        response["Retry-After"] = 5
        return response
    return failure(request, 500, "The fault is in the server's log. Try again, or report it.")


def _shorten_outages(record: logging.LogRecord) -> bool:
    """An outage is no bug, and a traceback for every request would bury its cause."""
    error = record.exc_info[1] if record.exc_info else None
    if error and is_passing(error):
        record.msg, record.args = f"{record.getMessage()}: {' '.join(str(error).split())}", ()
        record.exc_info = None
    return True


logging.getLogger("django.request").addFilter(_shorten_outages)

"""Makes every write safe to repeat: sent again, it does nothing and gets its first answer.

A request is the same when its key, address, body and sender are. Scripts and API clients give the
key in the `Idempotency-Key` header. A form's key is its CSRF token, which Django masks anew for
each page that it draws. So views and templates need do nothing.
"""

import base64
import json
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils.crypto import constant_time_compare

from annotator.services import receipts
from annotator.views.errors import failure

WRITES = ("POST", "PUT", "PATCH", "DELETE")
FORM = "application/x-www-form-urlencoded"
CLAIMED = "tagkin.receipt"
UNANSWERED = "That was sent before, and may have been done. Look before you do it again."


class AnswerRepeats:
    """Stands outside the session and message middleware, so that an answer has their cookies."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if secret := request.META.get(CLAIMED):
            # What failed or was a download has changed nothing.
            if isinstance(response, HttpResponse) and response.status_code < 400:
                receipts.keep(secret, _packed(request, response))
            else:
                receipts.drop(secret)
        return response

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        """Runs before the CSRF check, which the repeat of a sign-in would fail."""
        secret = _secret(request)
        if secret is None:
            return None
        try:
            answer = receipts.claim(secret)
        except receipts.Unanswered:
            return failure(request, 409, UNANSWERED)
        if answer is None:
            request.META[CLAIMED] = secret
            return None
        return _unpacked(request, answer)


def _secret(request: HttpRequest) -> bytes | None:
    # Files are too large to compare, and the same bytes twice are one photo anyway.
    if request.method not in WRITES or request.content_type == "multipart/form-data":
        return None
    key = request.headers.get("Idempotency-Key") or _form_key(request)
    if not key:
        return None
    parts = [key, request.method, request.get_full_path(), request.headers.get("Authorization")]
    return json.dumps(parts).encode() + request.body


def _form_key(request: HttpRequest) -> str:
    token = request.POST.get("csrfmiddlewaretoken", "") if request.content_type == FORM else ""
    # A shorter one is the cookie's own value, which is the same for every action.
    return token if len(token) == CSRF_TOKEN_LENGTH else ""


def _session(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")


def _packed(request: HttpRequest, response: HttpResponse) -> bytes:
    # Signing in or out changes the session, and a repeat may come with either.
    began = response.cookies.get(settings.SESSION_COOKIE_NAME)
    answer = {
        "sessions": [_session(request), *([began.value] if began is not None else [])],
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
        "content": base64.b64encode(response.content).decode(),
    }
    return json.dumps(answer).encode()


def _unpacked(request: HttpRequest, packed: bytes) -> HttpResponse | None:
    """None for another session: whoever reloads a page after its user has left must not see it."""
    answer = json.loads(packed)
    if not any(constant_time_compare(_session(request), one) for one in answer["sessions"]):
        return None
    content = base64.b64decode(answer["content"])
    response = HttpResponse(content, status=answer["status"], headers=answer["headers"])
    for cookie in answer["cookies"]:
        response.cookies.load(cookie)
    return response

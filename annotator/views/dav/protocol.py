"""WebDAV under /dav/. WsgiDAV speaks the protocol; sign-in, limits and downloads are Tagkin's."""

import re
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import http_date
from wsgidav.dav_error import DAVError, get_http_status_string
from wsgidav.request_server import RequestServer

from annotator.errors import Refused
from annotator.imaging.formats import MAX_BYTES, MAX_VIDEO_BYTES, PICTURE_SUFFIXES
from annotator.models import Role
from annotator.queries import access
from annotator.queries.sent_files import SentTree
from annotator.services.ingest import uploads
from annotator.views.dav import sign_in
from annotator.views.dav.resources import Provider
from annotator.views.errors import failure, is_dav, locked_out
from annotator.views.ranges import Download

Handler = Callable[[HttpRequest], HttpResponseBase]

ADDRESS = re.compile(rf"({sign_in.ROOT}(?:/@([0-9]{{1,18}}))?)(/.*)?", re.S)
# XML cannot carry these, so no listing could name the file.
UNLISTABLE = re.compile("[\0-\x1f\ufffe\uffff]")
MAX_NAME, MAX_PATH_BYTES = 255, 1024
BLOCK_BYTES = 1 << 20


def webdav(get_response: Handler) -> Handler:
    """Stands before the middleware for sessions and forms, so that no cookie counts here."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not is_dav(request):
            return get_response(request)
        # It refuses a host that is not ours.
        request.get_host()
        try:
            return _answer(request)
        except sign_in.LockedOut:
            return locked_out(request)
        except PermissionDenied as error:
            return failure(request, 403, str(error))
        except Http404 as error:
            return failure(request, 404, str(error))
        except uploads.NotStored as error:
            return failure(request, 507, str(error))
        except uploads.TooLarge as error:
            return failure(request, 413, str(error))
        except Refused as error:
            return failure(request, 400, str(error))

    return middleware


def _answer(request: HttpRequest) -> HttpResponseBase:
    token = sign_in.token_of(request)
    if token is None:
        response = failure(request, 401, "Give your name, and an API token as the password.")
        response["WWW-Authenticate"] = 'Basic realm="Tagkin", charset="UTF-8"'
        return response
    root, library_id, path = _parts(request.path)
    if library_id is None:
        library = sign_in.library_of(request, token)
    else:
        library, _ = access.open_library(token.user, library_id, Role.EDITOR)
    tree = SentTree(library, token.user)
    if request.method in ("GET", "HEAD"):
        return _download(request, tree, path)
    return _by_wsgidav(request, tree, root, path)


def _parts(address: str) -> tuple[str, int | None, str]:
    """The tree's root, the library's id if it has one, and the path in the tree."""
    match = ADDRESS.fullmatch(address)
    if match is None:
        raise Refused(f"That address is not under {sign_in.ROOT}/.")
    names = [name for name in (match[3] or "").split("/") if name]
    path = "/" + "/".join(names)
    if UNLISTABLE.search(path) or {".", ".."} & set(names):
        raise Refused("A name cannot be . or .., or hold a control character.")
    if len(path.encode()) > MAX_PATH_BYTES or any(len(name) > MAX_NAME for name in names):
        raise Refused(f"A name can have {MAX_NAME} characters, and a path {MAX_PATH_BYTES} bytes.")
    return match[1], int(match[2]) if match[2] else None, path


def _download(request: HttpRequest, tree: SentTree, path: str) -> HttpResponseBase:
    sent = tree.at(path)
    if sent is None:
        raise Http404("Nothing was sent under this name.")
    if sent.is_folder:
        told = f"This address takes backups to {tree.library}. Give it to a WebDAV app.\n"
        return HttpResponse(told, content_type="text/plain; charset=utf-8")
    response: HttpResponseBase
    if request.method == "HEAD":
        # Also for a file that is gone: some clients ask this to learn whether to send it.
        headers = {"Content-Length": sent.size, "ETag": f'"{sent.sha256}"'}
        response = HttpResponse(headers=headers)
    elif content := tree.open(sent):
        response = Download(content, sent.sha256, as_attachment=True, filename=sent.name)
    else:
        return failure(request, 410, "It arrived, and has since been deleted from the library.")
    response["Content-Type"] = "application/octet-stream"
    response["Last-Modified"] = http_date(sent.modified)
    return response


def _body_length(request: HttpRequest, path: str) -> int:
    """Refuses too large a body before it is read. Only its content can tell that it is a video."""
    if request.method != "PUT":
        limit = settings.TAGKIN_SMALL_BODY
    elif PurePosixPath(path).suffix.lower() in PICTURE_SUFFIXES:
        limit = MAX_BYTES
    else:
        limit = MAX_VIDEO_BYTES
    if "Transfer-Encoding" in request.headers:
        # The server collects this much at most, and then runs the request again with a length.
        request.read(limit + 1)
    length = int(request.META.get("CONTENT_LENGTH") or 0)
    if length > limit:
        raise uploads.TooLarge(f"The request is larger than {limit:,} bytes.")
    return length


def _destination(request: HttpRequest, root: str, source: str) -> str:
    """Its host is not compared, as a proxy may have changed ours."""
    try:
        address = unquote(urlsplit(request.headers["Destination"]).path, errors="strict")
    except ValueError as error:
        raise Refused("The destination is not an address.") from error
    its_root, _, path = _parts(address)
    if its_root != root or f"{source}/".startswith(f"{path.rstrip('/')}/"):
        raise PermissionDenied("The destination is another library, or holds the source.")
    return quote(quote(path))


def _by_wsgidav(request: HttpRequest, tree: SentTree, root: str, path: str) -> HttpResponse:
    environ: dict[str, Any] = {
        **request.META,
        "PATH_INFO": quote(path),
        "CONTENT_LENGTH": str(_body_length(request, path)),
        "HTTP_HOST": request.get_host(),
        "wsgi.input": request,
        "wsgi.url_scheme": request.scheme,
        "wsgidav.verbose": 1,
        "wsgidav.config": {"block_size": BLOCK_BYTES},
        "wsgidav.auth.user_name": tree.user.username,
    }
    if "Destination" in request.headers:
        environ["HTTP_DESTINATION"] = _destination(request, root, path)
    response = HttpResponse()

    def start_response(status: str, headers: list[tuple[str, str]]) -> None:
        response.status_code = int(status[:3])
        for name, value in headers:
            if name != "Date":
                response[name] = value

    is_put, folder = request.method == "PUT", settings.FILE_UPLOAD_TEMP_DIR
    with tempfile.TemporaryFile(dir=folder) if is_put else nullcontext() as spool:
        provider = environ["wsgidav.provider"] = environ["wsgidav.app"] = Provider(
            tree, root, spool
        )
        try:
            response.content = b"".join(RequestServer(provider)(environ, start_response))
        except DAVError as error:
            if isinstance(error.src_exception, OSError):
                raise error.src_exception from None
            return failure(
                request, error.value, error.context_info or get_http_status_string(error)
            )
    if is_put and "X-OC-Mtime" in request.headers:
        response["X-OC-Mtime"] = "accepted"
    return response

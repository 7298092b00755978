"""A user's tree of sent files, as WsgiDAV wants it.

Its paths are kept percent-encoded, as it would cut a destination short at a ? or a ;.
"""

import time
from collections.abc import Iterable
from contextlib import suppress
from typing import IO, Any
from urllib.parse import quote, unquote

from django.utils.http import parse_http_date_safe
from wsgidav.dav_error import HTTP_CONFLICT, HTTP_FORBIDDEN, DAVError
from wsgidav.dav_provider import DAVCollection, DAVNonCollection, DAVProvider

from annotator.imaging.digests import sha256_of
from annotator.models import SentFile
from annotator.queries.sent_files import SentTree
from annotator.services.ingest import syncing

Environ = dict[str, Any]

WINDOWS = "{urn:schemas-microsoft-com:}Win32"
# Clients set a file's time by any of these.
TIMES = ("{DAV:}getlastmodified", "{DAV:}lastmodified", f"{WINDOWS}LastModifiedTime")
LAST_TIME = 1 << 33


def parse_time(text: str) -> float | None:
    """Seconds since 1970, or a date as HTTP writes it."""
    with suppress(ValueError):
        return seconds if abs(seconds := float(text)) < LAST_TIME else None
    return parse_http_date_safe(text.strip())


class Provider(DAVProvider):  # type: ignore[misc]
    """For one request. `spool` takes the body of a PUT."""

    def __init__(self, tree: SentTree, root: str, spool: IO[bytes] | None) -> None:
        super().__init__()
        self.tree, self.root, self.spool = tree, root, spool
        self.set_share_path("")

    def get_resource_inst(self, path: str, environ: Environ) -> "Resource | None":
        sent = self.tree.at(unquote(path)) if path else None
        return _resource(sent, environ) if sent else None

    def resolve_provider(self, path: str) -> tuple[str, "Provider"]:
        """WsgiDAV asks its application whose a destination is."""
        return "/", self


def _plain(destination: str) -> str:
    """WsgiDAV doubles a slash when it copies a folder."""
    return unquote(destination).replace("//", "/").rstrip("/")


def _resource(sent: SentFile, environ: Environ) -> "Resource":
    return (FolderResource if sent.is_folder else FileResource)(sent, environ)


class Resource:
    provider: Provider

    def __init__(self, sent: SentFile, environ: Environ) -> None:
        super().__init__(quote(sent.path) or "/", environ)  # type: ignore[call-arg]
        self.sent, self.tree = sent, self.provider.tree

    def get_href(self) -> str:
        return self.provider.root + quote(self.sent.path) + ("/" if self.sent.is_folder else "")

    def get_display_name(self) -> str:
        return self.sent.name or self.tree.library.name

    def get_last_modified(self) -> float:
        return self.sent.modified

    def set_property_value(self, name: str, value: Any, *, dry_run: bool = False) -> None:
        if name in TIMES and value is not None:
            if (modified := parse_time(value.text or "")) is None:
                raise DAVError(HTTP_CONFLICT, "That is not a time.")
            if not dry_run:
                syncing.set_time(self.tree, self.sent, modified)
        # Windows sets its other attributes along with the time, and gives up if one fails.
        elif not name.startswith(WINDOWS):
            raise DAVError(HTTP_FORBIDDEN)

    def handle_delete(self) -> bool:
        self.delete()
        return True

    def delete(self) -> None:
        if not self.sent.name:
            raise DAVError(HTTP_FORBIDDEN, "The top folder cannot be deleted.")
        syncing.unlist(self.tree, self.sent)

    def copy_move_single(self, dest_path: str, *, is_move: bool) -> None:
        syncing.copy(self.tree, self.sent, _plain(dest_path))

    def support_recursive_move(self, dest_path: str) -> bool:
        return True

    def move_recursive(self, dest_path: str) -> None:
        syncing.move(self.tree, self.sent, _plain(dest_path))


class FolderResource(Resource, DAVCollection):  # type: ignore[misc]
    def get_member_list(self) -> list[Resource]:
        return [_resource(sent, self.environ) for sent in self.tree.inside(self.sent)]

    def get_member_names(self) -> list[str]:
        return [quote(sent.name) for sent in self.tree.inside(self.sent)]

    def create_collection(self, name: str) -> None:
        syncing.make_folder(self.tree, f"{self.sent.path}/{unquote(name)}")

    def create_empty_resource(self, name: str) -> "FileResource":
        """Nothing is saved until the whole body is there."""
        return FileResource(SentFile(folder=f"{self.sent.path}/", name=unquote(name)), self.environ)


class FileResource(Resource, DAVNonCollection):  # type: ignore[misc]
    def get_content_length(self) -> int:
        return self.sent.size

    def get_content(self) -> IO[bytes] | None:
        return self.tree.open(self.sent)

    def get_etag(self) -> str:
        return self.sent.sha256

    def support_etag(self) -> bool:
        return True

    def begin_write(self, *, content_type: str | None = None) -> "Body":
        assert self.provider.spool is not None
        self.body = Body(self.provider.spool)
        return self.body

    def end_write(self, *, with_errors: bool) -> None:
        if with_errors:
            return
        if self.body.file.tell() != int(self.environ["CONTENT_LENGTH"]):
            raise DAVError(HTTP_CONFLICT, "Only part of the file arrived.")
        given = parse_time(self.environ.get("HTTP_X_OC_MTIME", ""))
        modified, sha256 = time.time() if given is None else given, sha256_of(self.body.file)
        self.sent = syncing.put(self.tree, self.sent.path, self.body.file, sha256, modified)


class Body:
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file

    def writelines(self, pieces: Iterable[bytes]) -> None:
        self.file.writelines(pieces)

    def close(self) -> None:
        """The file stays open, to be stored."""
        self.file.flush()

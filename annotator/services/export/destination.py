"""Where exported files go, and which of the files there are Tagkin's to replace."""

import hashlib
import os
from functools import cached_property
from pathlib import Path, PurePath

from django.contrib.auth.models import User

from annotator.bundles import bundle_of
from annotator.errors import Refused
from annotator.metadata.sidecars import plain
from annotator.models import File, Source
from annotator.models.paths import printable
from annotator.services.ingest.walking import EXPORT_MARKER, is_inside
from annotator.wording import storable

UPLOADS = "Uploads"
# The SHA-256 of every copy that was written, one a line. A delivery's also say whose they are.
LEDGER = ".tagkin-copies"


class Destination:
    """Without a folder, beside the originals. With one, in a mirror of each library folder."""

    def __init__(self, to: str, embed: bool) -> None:
        self.root = Path(os.path.realpath(os.path.expanduser(to))) if to else None  # noqa: PTH111
        if embed and self.root is None:
            raise Refused("Copies need a folder to go into: originals are never changed.")
        # Of all libraries, so that two of them can export into one folder.
        self._tops: dict[str, str] = {}
        for path in dict.fromkeys(Source.objects.order_by("id").values_list("path", flat=True)):
            name = PurePath(path).name
            is_free = name and plain(name) not in map(plain, (UPLOADS, *self._tops.values()))
            self._tops[path] = name if is_free else _distinct_name(path)
        self._is_scanned = bool(to) and any(is_inside(str(self.root), top) for top in self._tops)
        if self.root:
            try:
                self._check(self.root)
            except OSError as error:
                raise self._unusable(error.strerror) from error

    def _unusable(self, cause: str | None) -> Refused:
        return Refused(f"Cannot export into {printable(str(self.root))}: {cause}.")

    def _check(self, root: Path) -> None:
        if bundle := bundle_of(str(root)):
            raise self._unusable(inside_bundle(bundle))
        if root.exists() and not root.is_dir():
            raise self._unusable("It is not a folder")
        if any(os.path.realpath(root / name) == path for path, name in self._tops.items()):
            raise self._unusable("The files would land among the originals")
        is_marked = any((folder / EXPORT_MARKER).exists() for folder in (root, *root.parents))
        # The marker would hide whatever else is there from scans.
        if self._is_scanned and not is_marked and root.exists() and any(root.iterdir()):
            raise self._unusable("Inside a library's folder, choose a new or empty one")

    def prepare(self) -> None:
        if self.root:
            try:
                self.root.mkdir(parents=True, exist_ok=True)
                if self._is_scanned:
                    (self.root / EXPORT_MARKER).touch()
            except OSError as error:
                raise self._unusable(error.strerror) from error

    def place(self, file: File) -> Path:
        """The path that the picture has, or would have, there."""
        if self.root is None:
            return Path(file.path)
        if file.folder is None:
            return self.root / UPLOADS / _numbered(file)
        folder, name = file.folder.path, file.name
        if bundle := bundle_of(folder):
            folder, name = bundle, _numbered(file)
        top = next((path for path in self._tops if is_inside(folder, path)), None)
        below = PurePath(folder).relative_to(top) if top else ""
        mirror = PurePath(self._tops[top] if top else _distinct_name(folder), below)
        # With its ending, the mirror of a bundle would be taken for one.
        return self.root / (mirror.with_suffix("") if bundle else mirror) / name

    @cached_property
    def _ledger(self) -> set[str]:
        assert self.root is not None
        path = self.root / LEDGER
        return set(path.read_text(errors="replace").split()) if path.exists() else set()

    def is_own_copy(self, sha256: str) -> bool:
        return sha256 in self._ledger

    def note_copy(self, sha256: str) -> None:
        assert self.root is not None
        if sha256 not in self._ledger:
            with (self.root / LEDGER).open("a") as ledger:
                ledger.write(f"{sha256}\n")
            self._ledger.add(sha256)


def checked_folder(user: User, to: str) -> str:
    """A folder that someone names on the site."""
    to = to.strip()
    if to and not user.is_superuser:
        raise Refused("Only the server's administrator can export into another folder.")
    if to and (storable(to) != to or not Path(to).is_absolute()):
        raise Refused("Give the folder's whole path, starting with /.")
    return to


def inside_bundle(bundle: str) -> str:
    return f"It lies inside {printable(PurePath(bundle).name)}, which Tagkin never writes to"


def _numbered(file: File) -> str:
    """Uploads often share a name, as do a bundle's originals. File systems allow 255 bytes."""
    name = PurePath((file.original_name or file.name).replace("/", "_"))
    stem = os.fsencode(name.stem)[:180].decode(errors="ignore").lstrip(".")
    return f"{stem}-{file.photo_id}{name.suffix[:10]}"


def _distinct_name(folder: str) -> str:
    return f"{PurePath(folder).name}-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:8]}"

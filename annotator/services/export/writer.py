"""Writes one photo's sidecars and copies."""

import errno
import hashlib
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from io import BytesIO
from pathlib import Path
from typing import IO

from annotator.errors import Refused
from annotator.imaging.errors import Unreadable, Unsupported
from annotator.imaging.sandbox import isolated
from annotator.metadata.exported import Exported, Original
from annotator.metadata.sidecars import stem
from annotator.models import File
from annotator.models.paths import printable
from annotator.queries.photos import Details
from annotator.services.export import contents
from annotator.services.export.destination import Destination
from annotator.services.export.neighbours import Neighbours, is_dng, wants_short_sidecar
from annotator.services.export.rereading import merged_sidecar, write_embedded
from annotator.services.ingest.sidecar_files import MAX_SIDECAR_BYTES, SET_ASIDE, TOO_LARGE
from annotator.services.photos.pictures import original_path
from annotator.storage import replacing, scratch_path

# For one file: whether it had to be written, or "path: cause" if it could not be.
Result = bool | str
READ_ONLY = (errno.EROFS, errno.EACCES, errno.EPERM)
EMBEDDABLE = ("jpeg", "png", "webp", "tiff")


class Writer:
    def __init__(self, destination: Destination, embed: bool, predictions: bool) -> None:
        self.destination, self.embed, self.predictions = destination, embed, predictions
        # Photos come in the order of import, so mostly a folder at a time.
        self._neighbours = lru_cache(maxsize=64)(Neighbours)

    def write(self, details: Details) -> Iterator[Result]:
        present = [file for file in details.files if not file.missing] or details.files[:1]
        exported = contents.exported_for(details, self.predictions)
        # By path, as a RAW and its JPEG share photo.xmp.
        steps: dict[Path, Callable[[Path], bool]] = {}
        for file in sorted(present, key=lambda file: not file.is_raw):
            try:
                for path, step in self._steps(file, details.files, exported):
                    steps.setdefault(path, step)
            except (OSError, Refused) as error:
                yield _problem(str(file), error)
        for path, step in steps.items():
            try:
                yield step(path)
            except (OSError, Refused, Unreadable) as error:
                if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                    raise Refused(_problem(str(path), error)) from error
                yield _problem(str(path), error)

    def _steps(
        self, file: File, family: list[File], exported: Exported
    ) -> Iterator[tuple[Path, Callable[[Path], bool]]]:
        place, is_elsewhere = self.destination.place(file), self.destination.root is not None
        beside = self._neighbours(file.folder.path) if file.folder else None
        is_wanted = contents.has_content(exported, file)
        if not is_elsewhere and not (beside and file.name in beside.stats):
            if is_wanted and beside:
                raise Refused("The original is offline.")
            if is_wanted and not any(other.folder for other in family):
                raise Refused("An upload has no folder of its own. Export into another folder.")
            return
        is_there = beside is not None and file.name in beside.stats
        if beside and is_there and beside.has_changed(file):
            raise Refused(file.problem or "It has changed, and is yet to be imported again.")

        embeds = self.embed and _can_embed(file)
        if self.embed or not beside:
            yield place, partial(self._copy, file, exported if embeds else None)
        # A TIFF may turn out to have several pages, and is then copied as it is.
        is_inside = embeds and file.format != "tiff"
        long, short = f"{place.name}.xmp", f"{stem(place.name)}.xmp"
        rivals = beside.rivals(file, family) if beside else []
        unusable = _problems_of_sidecars(file)
        for name in (long,) if rivals else (long, short):
            existing = beside.spelling(file, name) if beside else None
            path = place.with_name(existing or name)
            is_read = name == long or wants_short_sidecar(file)
            if existing and existing in unusable:
                if not is_elsewhere:
                    yield path, partial(_refuse, unusable[existing])
                    continue
                existing = None
            if existing or path.exists() or (is_wanted and is_read and not is_inside):
                source = beside.folder / existing if beside and existing else None
                yield path, partial(_write_sidecar, file, exported, source)
        if rivals and is_wanted and wants_short_sidecar(file):
            raise Refused(
                f"Lightroom's {printable(short)} was not written, because it would also describe "
                f"{printable(rivals[0])}, which is another photo."
            )

    def _copy(self, file: File, exported: Exported | None, path: Path) -> bool:
        with ExitStack() as stack:
            try:
                source = stack.enter_context(original_path(file))
                source.open("rb").close()
            except OSError as error:
                raise Refused(f"The original cannot be read: {error.strerror or error}.") from error
            if exported:
                copy = stack.enter_context(scratch_path())
                with suppress(Unsupported):
                    isolated(write_embedded, source, exported, copy)
                    source = copy
            return self._place_copy(source, file, path)

    def _place_copy(self, source: Path, file: File, path: Path) -> bool:
        sha256 = _sha256(source)
        if _is_there(path):
            if (found := _sha256(path)) == sha256:
                return False
            is_original = File.objects.filter(folder__path=str(path.parent), name=path.name)
            if not self.destination.is_own_copy(found) or is_original.exists():
                raise Refused("Another file, or a copy that was edited, has this name.")
        self.destination.note_copy(sha256)
        with source.open("rb") as content:
            _save(path, content, file)
        # For a photo with no date inside, this is the only one.
        with suppress(OSError):
            os.utime(path, (file.modified, file.modified))
        return True


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _can_embed(file: File) -> bool:
    return is_dng(file) or file.format in EMBEDDABLE


def _problems_of_sidecars(file: File) -> dict[str, str]:
    """Of those that the library could not read, or that describe another picture."""
    if not file.sidecars or file.folder_id is None:
        return {}
    rows = File.objects.filter(folder=file.folder_id, name__in=file.sidecars.split("/"))
    return dict(rows.filter(signature=SET_ASIDE).values_list("name", "problem"))


def _refuse(problem: str, path: Path) -> bool:
    raise Refused(f"{problem} It is left as it is; move it away to have a new one written.")


def _write_sidecar(file: File, exported: Exported, source: Path | None, path: Path) -> bool:
    """`source` is the one beside the original, which a first export elsewhere starts from."""
    is_there = _is_there(path)
    start = path if is_there else source
    if start and start.stat().st_size > MAX_SIDECAR_BYTES:
        raise Refused(TOO_LARGE)
    existing = start.read_bytes() if start else None
    with ExitStack() as stack:
        original = None
        # Sidecars in another folder are written for offline photos too.
        if file.folder is None or Path(file.path).exists():
            picture = stack.enter_context(original_path(file))
            perceptual_hash = file.metadata["perceptual_hash"]
            original = Original(picture, file.sha256, file.fingerprint, perceptual_hash)
        merged = isolated(merged_sidecar, existing, exported, original)
    if is_there and merged == existing:
        return False
    _save(path, BytesIO(merged), file)
    return True


def _is_there(path: Path) -> bool:
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise Refused("A link or folder has this name, and is left alone.")
    return path.exists()


def _save(path: Path, content: IO[bytes], file: File) -> None:
    """A file keeps its permissions and owner; a new one is as open as the original."""
    is_there = path.exists()
    if is_there and not path.stat().st_mode & stat.S_IWUSR:
        raise Refused("The file is write-protected.")
    like = path if is_there else Path(file.path)
    with replacing(path, durable=is_there) as draft:
        shutil.copyfileobj(content, draft)
        # Some file systems have neither, and only root can give a file away.
        with suppress(OSError):
            status = like.stat()
            os.fchmod(draft.fileno(), status.st_mode & 0o666 | stat.S_IWUSR)
            os.fchown(draft.fileno(), status.st_uid if os.geteuid() == 0 else -1, status.st_gid)


def _problem(path: str, error: Exception) -> str:
    if not isinstance(error, OSError):
        return f"{printable(path)}: {error}"
    advice = " Export into another folder." if error.errno in READ_ONLY else ""
    return f"{printable(path)}: {error.strerror}.{advice}"

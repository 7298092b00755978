"""Writes one photo's sidecars and copies."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from io import BytesIO
from pathlib import Path

from annotator.bundles import bundle_of
from annotator.errors import Refused
from annotator.imaging.errors import Unreadable, Unsupported
from annotator.imaging.sandbox import isolated
from annotator.metadata.exported import Exported, Original
from annotator.metadata.sidecars import stem
from annotator.models import File
from annotator.models.paths import printable
from annotator.queries.photos import Details
from annotator.services.export import contents
from annotator.services.export.destination import Destination, inside_bundle
from annotator.services.export.neighbours import Neighbours, is_dng, wants_short_sidecar
from annotator.services.export.rereading import as_original, merged_sidecar, write_embedded
from annotator.services.export.saving import is_there, place_copy, problem_with, save, sha256_of
from annotator.services.ingest.sidecar_files import MAX_SIDECAR_BYTES, SET_ASIDE, TOO_LARGE
from annotator.services.photos.pictures import original_path
from annotator.storage import scratch_path

# For one file: whether it had to be written, or "path: cause" if it could not be.
Result = bool | str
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
                yield problem_with(str(file), error)
        for path, step in steps.items():
            try:
                yield step(path)
            except (OSError, Refused, Unreadable) as error:
                if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                    raise Refused(problem_with(str(path), error)) from error
                yield problem_with(str(path), error)

    def _steps(
        self, file: File, family: list[File], exported: Exported
    ) -> Iterator[tuple[Path, Callable[[Path], bool]]]:
        place, is_elsewhere = self.destination.place(file), self.destination.root is not None
        beside = self._neighbours(file.folder.path) if file.folder else None
        is_wanted = contents.has_content(exported, file)
        bundle = bundle_of(os.path.realpath(file.path)) if file.folder else ""
        if bundle and not is_elsewhere:
            if is_wanted:
                raise Refused(f"{inside_bundle(bundle)}. Export into another folder.")
            return
        if not is_elsewhere and not (beside and file.name in beside.stats):
            if is_wanted and beside:
                raise Refused("The original is offline.")
            if is_wanted and not any(other.folder for other in family):
                raise Refused("An upload has no folder of its own. Export into another folder.")
            return
        is_present = beside is not None and file.name in beside.stats
        if beside and is_present and beside.has_changed(file):
            raise Refused(file.problem or "It has changed, and is yet to be imported again.")

        embeds = self.embed and _can_embed(file)
        if self.embed or not beside:
            yield place, partial(self._copy, file, family, exported if embeds else None)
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
                turned = place if embeds and exported.orientation else None
                yield path, partial(self._write_sidecar, file, exported, source, turned)
        if rivals and is_wanted and wants_short_sidecar(file):
            raise Refused(
                f"Lightroom's {printable(short)} was not written, because it would also describe "
                f"{printable(rivals[0])}, which is another photo."
            )

    def _copy(self, file: File, family: list[File], exported: Exported | None, path: Path) -> bool:
        with ExitStack() as stack:
            try:
                source = stack.enter_context(original_path(file))
                source.open("rb").close()
            except OSError as error:
                raise Refused(f"The original cannot be read: {error.strerror or error}.") from error
            if exported:
                copy = stack.enter_context(scratch_path())
                with suppress(Unsupported):
                    isolated(write_embedded, source, contents.xmp_sidecars(family), exported, copy)
                    source = copy
            if not place_copy(self.destination, source, path, Path(file.path)):
                return False
        # For a photo with no date inside, this is the only one.
        with suppress(OSError):
            os.utime(path, (file.modified, file.modified))
        return True

    def _write_sidecar(
        self, file: File, exported: Exported, source: Path | None, turned: Path | None, path: Path
    ) -> bool:
        """`source` is the one beside the original, which a first export elsewhere starts from.

        A `turned` copy is another picture than its original, so its sidecar must name the copy.
        """
        exists = is_there(path)
        start = path if exists else source
        if start and start.stat().st_size > MAX_SIDECAR_BYTES:
            raise Refused(TOO_LARGE)
        existing = start.read_bytes() if start else None
        with ExitStack() as stack:
            original = None
            if turned and turned.is_file() and self.destination.is_own_copy(sha256_of(turned)):
                original = isolated(as_original, turned)
            # Sidecars in another folder are written for offline photos too.
            elif file.folder is None or Path(file.path).exists():
                picture = stack.enter_context(original_path(file))
                perceptual_hash = file.metadata["perceptual_hash"]
                original = Original(picture, file.sha256, file.fingerprint, perceptual_hash)
            merged = isolated(merged_sidecar, existing, exported, original)
        if exists and merged == existing:
            return False
        save(path, BytesIO(merged), Path(file.path))
        return True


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

"""What lies beside an original on disk, which may be more than the library knows."""

from collections import defaultdict
from pathlib import Path

from annotator.imaging.formats import MEDIA_SUFFIXES
from annotator.metadata.sidecars import is_sidecar, match_sidecars, plain, stem
from annotator.models import File
from annotator.services.ingest.scanning import file_signature
from annotator.services.ingest.walking import list_folder


class Neighbours:
    def __init__(self, folder: str) -> None:
        self.listing = list_folder(folder)[0]
        self.folder, self.stats = Path(folder), self.listing.files
        others = [name for name in self.stats if not is_sidecar(name)]
        self._sidecars = match_sidecars(others, [name for name in self.stats if is_sidecar(name)])
        # The pictures that a sidecar of each name, less ".xmp", could be taken to describe.
        self._claimants: dict[str, set[str]] = defaultdict(set)
        for name in others:
            if Path(name).suffix.lower() in MEDIA_SUFFIXES:
                self._claimants[plain(name)].add(name)
                self._claimants[plain(stem(name))].add(name)

    def sidecars_of(self, file: File) -> list[str]:
        return self._sidecars.get(file.name, [])

    def has_changed(self, file: File) -> bool:
        """Whether it, or a sidecar, was saved after the library last read them."""
        signature = file_signature(self.stats, file.name, self.sidecars_of(file))
        return file.state != File.State.READY or signature != file.signature

    def rivals(self, file: File, family: list[File]) -> list[str]:
        """Pictures of other photos to which its photo.xmp would apply as well."""
        own = {other.name for other in family if other.folder_id == file.folder_id}
        return sorted(self._claimants.get(plain(stem(file.name)), set()) - own)

    def spelling(self, file: File, sidecar: str) -> str | None:
        """The name of that sidecar if the file has it, such as photo.XMP for photo.xmp."""
        names = self.sidecars_of(file)
        alike = (name for name in names if plain(name) == plain(sidecar))
        return sidecar if sidecar in names else next(alike, None)


def is_dng(file: File) -> bool:
    return file.is_raw and file.name.lower().endswith(".dng")


def wants_short_sidecar(file: File) -> bool:
    """Whether Lightroom keeps its metadata in photo.xmp."""
    return (file.is_raw and not is_dng(file)) or file.format == "heic"

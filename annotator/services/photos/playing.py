"""What plays of a video, Live Photo or motion photo, and its conversion for browsers."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from annotator.errors import Refused
from annotator.imaging.boxes import boxes
from annotator.imaging.errors import Unreadable
from annotator.imaging.sandbox import isolated
from annotator.imaging.video.clips import Clip
from annotator.imaging.video_renditions import converted_segment
from annotator.models import File, Photo
from annotator.services.photos import video_cache
from annotator.services.photos.pictures import Offline


@dataclass(frozen=True)
class Playable:
    photo: Photo
    file: File
    clip: Clip

    @property
    def original_type(self) -> str:
        """Empty if no browser would show the file as the library does."""
        return self.clip.media_type if self.photo.turn == 1 else ""

    def segment(self, number: int) -> bytes:
        """Converted on first use. Raises Offline."""
        name = video_cache.name_of(self.photo, self.file, number)
        if kept := video_cache.read(name):
            return kept
        try:
            made = isolated(converted_segment, self._path(), self.clip, number, self.photo.turn)
        except OSError as error:
            raise Offline(f"The original of {self.photo.name} is offline.") from error
        except Unreadable as error:
            raise Offline(f"{self.photo.name}: {error}") from error
        video_cache.write(name, made)
        return made

    def converted(self) -> Iterator[bytes]:
        """All of it as one MP4 without metadata. Raises Offline before the first byte is asked."""
        first = self.segment(0)

        def pieces() -> Iterator[bytes]:
            yield first
            for number in range(1, self.clip.segment_count):
                yield _without_header(self.segment(number))

        return pieces()

    def _path(self) -> Path:
        if self.file.folder_id:
            return Path(self.file.path)
        return video_cache.upload_on_disk(self.file)


def _without_header(segment: bytes) -> bytes:
    return segment[next(end for kind, _, end in boxes(segment) if kind == b"moov") :]


def playable(photo: Photo) -> Playable | None:
    """None for a plain photo, and while the file is offline."""
    if photo.is_video or photo.has_motion:
        for file in photo.files.select_related("folder").order_by("id"):
            if (clip := file.metadata.get("clip")) and file.is_as_read():
                return Playable(photo, file, Clip(**clip))
    return None


def playable_now(photo: Photo) -> Playable:
    if found := playable(photo):
        return found
    if photo.is_video or photo.has_motion:
        raise Offline(f"The original of {photo.name} is offline.")
    raise Refused(f"{photo.name} is not a video.")

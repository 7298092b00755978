"""Whether two files show the same picture, though one of them may have been edited."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from annotator import storage
from annotator.models import File, Photo
from annotator.services.photos.pictures import rendition_name

# Of 64 bits of the perceptual hash; unrelated pictures differ in about half.
EDIT_DISTANCE = 14
# A camera may finish a RAW and its JPEG this many seconds apart.
SAME_SHOT_SECONDS = 2
# Converting a video may change its length by this much.
SAME_LENGTH_SECONDS = 0.25


@dataclass(frozen=True)
class Look:
    fingerprint: str
    perceptual_hash: int
    # The capture time, if one is known.
    seconds: int | None
    damaged: bool = False
    duration: float | None = None

    @classmethod
    def of_file(cls, file: File) -> "Look":
        """By the time inside the picture: a sidecar's may be another picture's."""
        said = file.metadata
        seconds = said.get("shot", None if said["taken_is_guess"] else said["taken_seconds"])
        bits, duration = said["perceptual_hash"], said.get("duration")
        return cls(file.fingerprint, bits, seconds, said["damaged"], duration)

    @classmethod
    def of_photo(cls, photo: Photo) -> "Look":
        seconds = None if photo.taken_is_guess else photo.taken_seconds
        return cls(photo.fingerprint, photo.perceptual_hash, seconds, photo.damaged, photo.duration)

    def is_same_shot(self, other: "Look") -> bool | None:
        """None if either has no capture time."""
        if self.seconds is None or other.seconds is None:
            return None
        return abs(self.seconds - other.seconds) <= SAME_SHOT_SECONDS

    def is_as_long(self, other: "Look") -> bool:
        """A video is not its first frame, nor another video that starts alike."""
        if self.duration is None or other.duration is None:
            return self.duration == other.duration
        return self.damaged or abs(self.duration - other.duration) <= SAME_LENGTH_SECONDS

    def distance(self, other: "Look") -> int:
        return ((self.perceptual_hash ^ other.perceptual_hash) % (1 << 64)).bit_count()

    def has_near_hash(self, other: "Look") -> bool:
        # Every picture of one colour has the hash 0.
        return bool(self.perceptual_hash) and self.distance(other) <= EDIT_DISTANCE


def shows_same(library_id: int, one: Look, other: Look) -> bool:
    """By their thumbnails, or by their hashes if one of those is lost."""
    if one.fingerprint == other.fingerprint:
        return True
    if not one.is_as_long(other):
        return False
    with suppress(OSError):
        return _thumbnails_agree(library_id, *(replace(it, seconds=None) for it in (one, other)))
    return one.has_near_hash(other)


@lru_cache(maxsize=1024)
def _thumbnails_agree(library_id: int, one: Look, other: Look) -> bool:
    """Remembered, so that it can be worked out before the library is locked."""
    from annotator.imaging.retouching import is_edit, is_start

    first, second = (
        storage.read(rendition_name("thumbnails", library_id, look.fingerprint))
        for look in (one, other)
    )
    return (
        (one.damaged and is_start(first, second))
        or (other.damaged and is_start(second, first))
        or is_edit(first, second)
    )

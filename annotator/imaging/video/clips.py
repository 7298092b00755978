"""What is known of a file's moving pictures. Light: whoever imports this loads no decoder."""

import math
from dataclasses import dataclass

# A conversion is made in segments of a whole number of AAC frames, so that their sound joins up.
SAMPLE_RATE, AAC_FRAME = 48_000, 1024
SEGMENT_SAMPLES = 96 * AAC_FRAME


@dataclass(frozen=True)
class Clip:
    duration: float  # in seconds
    has_sound: bool = False
    is_hdr: bool = False
    # What to ask a browser whether it plays the file as it is. Empty if none does.
    media_type: str = ""
    # Where it starts in the file: a motion photo's follows the picture.
    offset: int = 0

    segment_seconds = SEGMENT_SAMPLES / SAMPLE_RATE

    @property
    def segment_count(self) -> int:
        """A scrap at the end goes with the segment before it."""
        return max(1, math.ceil(self.duration / self.segment_seconds - 0.1))

    @property
    def converted_type(self) -> str:
        return f'video/mp4; codecs="avc1.640028{",mp4a.40.2" if self.has_sound else ""}"'

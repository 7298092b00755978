"""Finds the video that Android phones put after the picture of a motion photo."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from annotator.imaging.errors import Unreadable
from annotator.imaging.video.clips import Clip

# Makers differ in how they point at the video, but not in how it starts.
FILE_TYPE = re.compile(rb"ftyp(mp4[12]|iso[m2-6]|qt  )")
MOST_TRIED = 4


def motion_in(path: Path, picture: bytes) -> Clip | None:
    """`picture` is the file's content."""
    for box in islice(FILE_TYPE.finditer(picture, 8), MOST_TRIED):
        from annotator.imaging.video.describing import clip_of
        from annotator.imaging.video.reading import open_video

        offset = box.start() - 4
        with suppress(Unreadable), open_video(path, offset) as video:
            return clip_of(video, offset)
    return None

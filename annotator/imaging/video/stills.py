"""Single frames of a video: the one that stands for it, and those that it is searched by."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import av
from PIL import Image, ImageStat

from annotator.imaging.errors import Unreadable
from annotator.imaging.frames import Frame
from annotator.imaging.geometry import Fit
from annotator.imaging.video.developing import Developer
from annotator.imaging.video.reading import NO_PICTURES, Timed, Video, open_video

# One frame is taken from each stretch of a video.
STRETCH_SECONDS, FEWEST_STRETCHES, MOST_STRETCHES = 5, 3, 60
SHORTEST_STRETCH = 0.5
# What may be decoded to reach stretches that have no keyframe: six seconds of 1080p.
SPARE_PIXELS = 180 * 1920 * 1080
# In grey levels. A frame with less contrast is part of a fade, or a covered lens.
LEAST_CONTRAST = 4
# The shares of its length at which a video is looked at for a frame to stand for it.
POSTER_PLACES = (0.1, 0.3, 0.5)


def sampled(video: Video) -> Iterator[Timed]:
    """A frame of each stretch, in order: a keyframe where there is one, as that needs no other."""
    count = max(math.ceil(video.duration / STRETCH_SECONDS), FEWEST_STRETCHES)
    count = max(1, min(count, MOST_STRETCHES, int(video.duration / SHORTEST_STRETCH)))
    length = video.duration / count
    spare = SPARE_PIXELS / math.prod(video.size) / video.rate
    # For each keyframe, the moments to take on the way from it.
    runs: dict[float, list[float]] = {}
    for middle in ((number + 0.5) * length for number in range(count)):
        # Shifted a little, so that a cut on the edge of two stretches goes with the later.
        start, end = middle - 0.6 * length, middle + 0.4 * length
        keyframe = video.keyframe_before(middle)
        if keyframe is not None and keyframe < start:
            keyframe = video.keyframe_before(end)
        if keyframe is None:
            continue
        run = runs.setdefault(keyframe, [keyframe])
        if keyframe < start and middle - run[-1] <= spare:
            spare -= middle - run[-1]
            run.append(middle)
    for moments in runs.values():
        yield from _reached(video, moments)


def _reached(video: Video, moments: list[float]) -> Iterator[Timed]:
    frames = video.frames_from(moments[0] + 1e-3)
    for moment in moments:
        if found := next((one for one in frames if one.moment >= moment - 1e-3), None):
            yield Timed(max(found.moment, 0), found.frame)


def framing(video: Video, fit: Fit) -> Callable[[av.VideoFrame], Frame]:
    """One for many frames, as its filters keep their memory until the garbage collector comes."""
    develop = Developer(fit(video.size), "rgb24")
    return lambda frame: Frame(
        Image.fromarray(develop(frame).to_ndarray()), video.size, video.format, video.orientation
    )


def has_detail(image: Image.Image) -> bool:
    return ImageStat.Stat(image.convert("L")).stddev[0] >= LEAST_CONTRAST


def poster(video: Video, fit: Fit) -> Frame:
    """The first frame, unless it is blank and a later one is not."""
    chosen, sketch = video.first, framing(video, lambda _: (32, 32))
    for place in POSTER_PLACES:
        if has_detail(sketch(chosen).image):
            break
        chosen = next((frame for _, frame in _reached(video, [place * video.duration])), chosen)
    return framing(video, fit)(chosen)


def still(path: Path, fit: Fit, moment: float | None = None) -> Frame:
    """The frame at this moment, or else the poster."""
    with open_video(path) as video:
        if moment is None:
            return poster(video, fit)
        for _, frame in _reached(video, [moment]):
            return framing(video, fit)(frame)
        raise Unreadable(NO_PICTURES)

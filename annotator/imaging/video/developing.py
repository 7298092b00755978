"""From decoded frames to ones that any screen shows: progressive, of a given size, and not HDR."""

from collections.abc import Sequence
from fractions import Fraction
from tempfile import NamedTemporaryFile
from typing import cast

import av
from av.filter import Graph

from annotator.imaging.geometry import Size
from annotator.imaging.video import tone_mapping

Filter = tuple[str, str]
# For each pixel format that is made, its range and colours.
TARGETS = {"rgb24": "out_range=pc", "yuv420p": "out_range=tv:out_color_matrix=bt709"}
# By the orientations of EXIF.
TURNS: dict[int, list[Filter]] = {
    1: [],
    2: [("hflip", "")],
    3: [("hflip", ""), ("vflip", "")],
    4: [("vflip", "")],
    5: [("transpose", "cclock_flip")],
    6: [("transpose", "clock")],
    7: [("transpose", "clock_flip")],
    8: [("transpose", "cclock")],
}
UNSPECIFIED, HD_LINES = 2, 720


def is_hdr(frame: av.VideoFrame) -> bool:
    return frame.color_trc in (tone_mapping.PQ, tone_mapping.HLG)


class Developer:
    """`size` is before the turns, which are orientations of EXIF."""

    def __init__(self, size: Size, format: str, turns: Sequence[int] = ()) -> None:
        self.size, self.format, self.turns = size, format, turns
        self._graphs: dict[object, Graph] = {}

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        # A recording of a screen or a call may change these at any frame.
        key = (frame.width, frame.height, frame.format.name, frame.interlaced_frame)
        if key not in self._graphs:
            self._graphs = {key: self._graph(frame)}
        self._graphs[key].push(frame)
        return cast(av.VideoFrame, self._graphs[key].pull())

    def _graph(self, frame: av.VideoFrame) -> Graph:
        # One field alone shows no combs, and unlike a deinterlacer needs no other frame.
        filters = [("field", "top")] if frame.interlaced_frame else []
        scale = "{}:{}:flags=bilinear".format(*self.size)
        if frame.colorspace == UNSPECIFIED and min(frame.width, frame.height) >= HD_LINES:
            scale += "" if frame.format.name.startswith("yuvj") else ":in_color_matrix=bt709"
        with NamedTemporaryFile(suffix=".cube") as table:
            if is_hdr(frame):
                table.write(tone_mapping.cube(frame.color_trc))
                table.flush()
                filters += [("scale", scale), ("format", "gbrp10le"), ("lut3d", table.name)]
                scale = "iw:ih:flags=bilinear"
            filters += [("scale", f"{scale}:{TARGETS[self.format]}"), ("format", self.format)]
            filters += [step for turn in self.turns for step in TURNS[turn]]
            graph = Graph()
            source = graph.add_buffer(
                width=frame.width, height=frame.height, format=frame.format, time_base=Fraction(1)
            )
            steps = (graph.add(name, given or None) for name, given in filters)
            graph.link_nodes(source, *steps, graph.add("buffersink")).configure()
        return graph

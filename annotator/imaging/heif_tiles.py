"""Decodes a HEIC's tiles with FFmpeg and reduces each at once, in half of libheif's time."""

import math

import av
from av.video.reformatter import ColorRange, Interpolation, VideoReformatter
from PIL import Image

from annotator.imaging.geometry import Size
from annotator.imaging.heif_items import Grid

MOST_REDUCED = 32
# Reduced this much, the edges of HEVC's blocks do not show.
UNFILTERED_FROM = 4
# Its quicker conversions make green two levels too dark.
FILTER = Interpolation.AREA | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


def decode_tiles(grid: Grid, wanted: Size) -> Image.Image:
    """At least as large as `wanted`, and not turned."""
    # A factor of the tiles' sides leaves no seams.
    factor, most = 1, math.gcd(MOST_REDUCED, *grid.tile_size)
    while factor < most and grid.size[0] >= 2 * factor * wanted[0]:
        factor *= 2
    width, height = (side // factor for side in grid.tile_size)
    decoder, reformatter = av.CodecContext.create("hevc", "r"), VideoReformatter()
    decoder.extradata, decoder.thread_count = grid.configuration, 1
    decoder.options = {"skip_loop_filter": "all" if factor >= UNFILTERED_FROM else "none"}
    image = Image.new("RGB", (max(grid.size[0] // factor, 1), max(grid.size[1] // factor, 1)))
    for number, coded in enumerate(grid.tiles):
        [tile] = [*decoder.decode(av.Packet(coded)), *decoder.decode(None)]
        decoder.flush_buffers()
        if grid.colours:
            tile.colorspace, is_full = grid.colours
            tile.color_range = ColorRange.JPEG if is_full else ColorRange.MPEG
        small = reformatter.reformat(tile, width, height, "rgb0", interpolation=FILTER, threads=1)
        plane = small.planes[0]
        part = Image.frombytes("RGB", (width, height), bytes(plane), "raw", "RGBX", plane.line_size)
        row, column = divmod(number, grid.columns)
        image.paste(part, (column * width, row * height))
    return image

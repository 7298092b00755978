"""HEIC. EXIF's turn counts only if the container has none."""

from dataclasses import replace
from io import BytesIO

from PIL.ImageFile import ImageFile
from pillow_heif import options
from pillow_heif.as_plugin import HeifImageFile

from annotator.imaging.boxes import boxes
from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import check_pixels
from annotator.imaging.frames import Frame, exif_hints
from annotator.imaging.geometry import Fit, scaled
from annotator.imaging.heif_items import Grid, grid_in
from annotator.imaging.profiles import coded_profile
from annotator.imaging.turns import combined

options.DEPTH_IMAGES = options.AUX_IMAGES = False

# Phones embed a 320 x 240 copy, which spares decoding the picture for a thumbnail.
SMALLEST_STAND_IN = 0.74


def heif_frame(data: bytes, fit: Fit) -> Frame:
    # The embedded copy would hide that the picture itself is not all there.
    if any(kind == b"mdat" and end > len(data) for kind, _, end in boxes(data)):
        raise Unreadable("The HEIC file is cut short.")
    image: ImageFile = HeifImageFile(BytesIO(data))  # type: ignore[no-untyped-call]
    size = image.size
    check_pixels(*size)
    wanted = fit(size)
    has_stand_in = wanted != size and image.draft(None, scaled(wanted, SMALLEST_STAND_IN))
    profile = exif_hints(image)[1]
    if not profile and (codes := image.info.get("nclx_profile")):
        profile = coded_profile(codes["color_primaries"], codes["transfer_characteristics"])
    orientation = image.info.get("original_orientation", 1)
    if orientation not in range(1, 9) or _has_own_turn(data):
        orientation = 1
    frames = getattr(image, "n_frames", 1)
    frame = Frame(image, size, "heic", orientation=orientation, profile=profile, frames=frames)
    if not has_stand_in and image.mode == "RGB" and (grid := grid_in(data)):
        return _from_tiles(frame, grid, fit)
    image.load()
    return frame


def _from_tiles(frame: Frame, grid: Grid, fit: Fit) -> Frame:
    from annotator.imaging.heif_tiles import decode_tiles

    return replace(
        frame,
        image=decode_tiles(grid, fit(grid.size)),
        size=grid.size,
        orientation=combined(grid.orientation, frame.orientation),
        coded=[memoryview(part) for part in (grid.configuration, *grid.tiles)],
    )


def _has_own_turn(data: bytes) -> bool:
    heads = (data[start:end] for kind, start, end in boxes(data) if kind == b"meta")
    # Each of these properties is a box of nine bytes.
    return any(b"\0\0\0\x09" + name in head for head in heads for name in (b"irot", b"imir"))

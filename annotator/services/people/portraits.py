"""A face, cut out of its photo for the pages."""

from contextlib import suppress
from functools import partial
from io import BytesIO

from PIL import Image

from annotator.imaging.renditions import THUMBNAIL_EDGE, turned_jpeg
from annotator.imaging.video_renditions import frame_at
from annotator.models import Face
from annotator.services.people.detecting import FRAME_EDGE
from annotator.services.photos import pictures

SIDE, MARGIN = 192, 1.6
# A face with fewer pixels than this in the thumbnail is cut from the preview.
ENOUGH_PIXELS = 64


def portrait(face: Face) -> bytes:
    """A square JPEG. Raises Offline."""
    photo = face.photo
    span = max((face.right - face.left) * photo.width, (face.bottom - face.top) * photo.height)
    data = pictures.thumbnail_bytes(photo)
    if face.moment is not None:
        frame = pictures.rendered(
            photo, partial(frame_at, moment=face.moment, long_edge=FRAME_EDGE)
        )
        data = turned_jpeg(frame, photo.turn)
    elif span * THUMBNAIL_EDGE / min(photo.width, photo.height) < ENOUGH_PIXELS:
        with suppress(pictures.Offline):
            data = pictures.preview_bytes(photo)
    image, out = Image.open(BytesIO(data), formats=["JPEG"]), BytesIO()
    side = min(MARGIN * span * image.width / photo.width, *image.size)
    left = min(max((face.left + face.right) * image.width / 2 - side / 2, 0), image.width - side)
    top = min(max((face.top + face.bottom) * image.height / 2 - side / 2, 0), image.height - side)
    square = image.resize((SIDE, SIDE), box=(left, top, left + side, top + side))
    square.convert("RGB").save(out, "JPEG", quality=85)
    return out.getvalue()

import numpy as np
from PIL import Image, ImageDraw

from annotator.imaging.renditions import open_thumbnail
from annotator.services.photos.pictures import thumbnail_bytes
from annotator.services.tagger.outlines import SIZE, outlines
from annotator.vision.describing import regions


def filled(path):
    """The path's inside, by the even-odd rule."""
    inside = np.zeros((SIZE, SIZE), bool)
    for ring in path.replace("M", "").split("Z")[:-1]:
        canvas = Image.new("1", (SIZE, SIZE))
        points = [tuple(map(int, point.split(","))) for point in ring.split()]
        ImageDraw.Draw(canvas).polygon(points, fill=1)
        inside ^= np.asarray(canvas)
    return inside


def test_each_outline_covers_its_blob(photos):
    photo = photos["su0.jpg"]
    labels = regions(open_thumbnail(thumbnail_bytes(photo)))
    labels = np.asarray(Image.fromarray(labels.astype(np.int32)).resize((SIZE, SIZE), 0))
    for row, path in enumerate(outlines(photo, "blobs")[:5]):
        drawn, blob = filled(path), labels == row
        assert (drawn & blob).sum() / (drawn | blob).sum() > 0.8

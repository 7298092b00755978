import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.keywords.explanations import explain
from annotator.services.photos.regions import (
    GRID,
    best_region,
    by_patch,
    regions_of,
    sliding_windows,
)
from annotator.services.tagger import reviewing, training
from tests.pictures import picture, put
from tests.working import drain, import_folder


def middle(region):
    points = [point.split(",") for point in region.outline.strip("MZ").split()]
    return np.array(points, float).mean(axis=0) / 1000


def region_for(library, photo, name):
    (region, *_) = regions_of(
        library, explain(library, photo, vocabulary_of(library).named(name)[0])
    )
    return region


def added(library, folder, image):
    data = io.BytesIO()
    image.save(data, "JPEG")
    put(folder / "made.jpg", data.getvalue())
    return import_folder(library, folder)["made.jpg"]


@pytest.mark.parametrize("seed", range(5))
def test_the_region_lies_on_the_patch_that_raises_the_windows(seed):
    row, column = np.random.default_rng(seed).integers(3, GRID - 3, 2)
    windows = sliding_windows(3, 1)
    region = best_region(by_patch(windows, windows[:, row, column].astype(np.float32)))
    assert middle(region) == pytest.approx((np.array([column, row]) + 0.5) / GRID, abs=0.02)
    assert region.area < 0.1 < region.probability


def test_without_the_encoder_it_is_the_part_that_looks_like_the_examples(library, photos, tmp_path):
    image = Image.new("RGB", (256, 128))
    for left, scene in ((0, "sunset"), (128, "sea")):
        image.paste(Image.open(io.BytesIO(picture(scene, 9, (128, 128)))), (left, 0))
    photo = added(library, tmp_path / "more", image)
    training.request(library, "patsi")
    drain(library)
    sunset, sea = (middle(region_for(library, photo, name))[0] for name in ("sunset", "sea"))
    assert sunset < 0.5 < sea


def test_with_the_encoder_a_name_alone_points_at_its_thing(with_encoder, library, owner, tmp_path):
    image = Image.new("RGB", (224, 224), "white")
    ImageDraw.Draw(image).circle((50, 55), 35, fill="red")
    ImageDraw.Draw(image).regular_polygon((170, 170, 45), 3, fill="blue")
    photo = added(library, tmp_path, image)
    for name in ("red circle", "blue triangle"):
        reviewing.start(library, owner, name)
    assert max(middle(region_for(library, photo, "red circle"))) < 0.5
    assert min(middle(region_for(library, photo, "blue triangle"))) > 0.5

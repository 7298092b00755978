import io

import numpy as np
import pytest
from PIL import Image, ImageFilter

from annotator.progress import no_progress
from annotator.queries.people.face_models import finder
from annotator.vision.faces import files, preparing
from tests.pictures import picture
from tests.portraits import HEAD, portraits, scene


def opened(data):
    return Image.open(io.BytesIO(data)).convert("RGB")


def test_a_back_row_is_found_but_seeds_no_group(with_faces):
    crowd, places = Image.new("RGB", (2048, 1365), "grey"), range(10)
    for place in places:
        crowd.paste(
            Image.open(portraits()[place][0]).crop(HEAD).resize((42, 48)), (200 * place, 600)
        )
    found = finder().find(crowd)
    assert {round(face.box[0] * 2048 / 200) for face in found} == set(places)
    assert not any(face.clear for face in found)


def test_one_person_is_nearer_than_two_and_blur_is_noticed(with_faces):
    image = opened(scene((0, 0), (0, 1), (1, 0)))
    first, second, other = sorted(finder().find(image), key=lambda face: face.box)
    assert first.embedding @ second.embedding > 0.45 > 0.3 > first.embedding @ other.embedding
    assert first.clear and np.linalg.norm(first.embedding) == pytest.approx(1)
    assert not any(face.clear for face in finder().find(image.filter(ImageFilter.GaussianBlur(5))))


@pytest.mark.parametrize("size", [(1, 1), (3, 2000), (640, 480)])
def test_a_picture_without_faces_has_none(with_faces, size):
    assert finder().find(opened(picture()).resize(size)) == []


def test_a_folder_without_the_models_or_with_broken_ones_is_named(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "folder", lambda: tmp_path / "prepared")
    with pytest.raises(preparing.FacesUnavailable, match="has no face_detection_yunet"):
        preparing.prepare(tmp_path, no_progress)
    for _, stem in preparing.PUBLISHED.values():
        (tmp_path / f"{stem}.onnx").write_text("<html>Not found</html>")
    with pytest.raises(preparing.FacesUnavailable, match="face_detection_yunet"):
        preparing.prepare(tmp_path, no_progress)
    assert not files.is_ready()

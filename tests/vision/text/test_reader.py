import socket

import numpy as np
import pytest
from PIL import Image

from annotator.vision.encoder.running import Encoder
from annotator.vision.text.likelihood import direction
from annotator.vision.text.lines import Line, text_of
from annotator.vision.text.reader import Reader
from tests.lettering import sentences, sign, written
from tests.vision.text.direction import computed


@pytest.fixture(scope="module")
def reader():
    return Reader()


def line(text, confidence=0.99, left=0, top=0):
    return Line(text, confidence, np.array([[0, 0], [90, 0], [90, 20], [0, 20]]) + (left, top))  # noqa: RUF005


@pytest.mark.parametrize("degrees", [0, 8, 90, 180, 270])
def test_an_item_and_its_price_share_a_row_however_the_slip_is_turned(reader, degrees):
    slip = written((480, 200), [("Green tea", "3.50"), ("Walnut cake", "14.25")], 30)
    turned = slip.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert reader.read(turned) == "Green tea 3.50\nWalnut cake 14.25"


def test_small_type_in_a_large_picture_is_read_across_the_bands(reader):
    lines = sentences(0, 16, 2)
    assert reader.read(written((1900, 500), lines, 15), expected=True).splitlines() == lines


@pytest.mark.parametrize("size", [(1, 1), (2048, 3), (3, 2048), (300, 200)])
def test_noise_of_any_shape_has_no_text(reader, size):
    noise = np.random.default_rng(0).integers(256, size=(*size, 3), dtype=np.uint8)
    assert reader.read(Image.fromarray(noise)) == ""


def test_a_glance_tells_a_sign_from_a_wall(reader):
    assert reader.sees_lines(sign("BAKERY"))
    assert not reader.sees_lines(sign())


def test_nothing_is_downloaded(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", None)
    assert Reader().read(sign("BAKERY")) == "BAKERY"


@pytest.mark.parametrize(
    "stray", [line("A"), line("11"), line("IIIIII"), line("山"), line("- -"), line("Zyoz", 0.76)]
)
def test_what_textures_are_read_as_is_no_text(stray):
    assert text_of([stray, line("Burtvelarar", 0.5, top=50)]) == ""


def test_short_lines_count_beside_real_writing():
    lines = [line("7", left=200, top=3), line("Platform"), line("o", 0.4, top=40)]
    assert text_of(lines) == "Platform 7"
    assert text_of([line("ASDA", 0.85)]) == "ASDA"
    assert text_of([line("出口")]) == "出口"


def test_the_shipped_direction_is_that_of_the_prompts(prepared_encoder):
    fresh = computed(Encoder())
    assert fresh @ direction() / np.linalg.norm(fresh) / np.linalg.norm(direction()) > 0.98

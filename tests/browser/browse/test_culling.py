"""A shoot with a burst in it is culled, compared and edited, by key and by touch."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.browse.test_impatience import Library, button, press, shows
from tests.browser.browse.test_viewing import PHONE
from tests.browser.conftest import slow_down
from tests.bursts import burst_frame
from tests.pictures import put


@pytest.fixture(scope="module")
def address(site, tmp_path_factory):
    """Newest first: four photos, a burst of three, and two more. Tests use photos of their own."""
    folder = tmp_path_factory.mktemp("culling")
    for place, minute in enumerate([9, 8, 7, 6, 5, 5, 5, 4, 3]):
        put(folder / f"{place}.jpg", burst_frame(place, 9 - place, minute, size=(2100, 700)))
    return site.new_library(folder)


@pytest.fixture
def library(page, address):
    return Library(page, address)


def test_keys_ahead_of_a_slow_link_mark_the_right_photos(page, library, check_accessibility):
    page.goto(f"{library.address}?only=unflagged")
    tiles = page.locator(".tile")
    expect(tiles).to_have_count(7)
    held = []
    page.route("**/selection/", lambda route: held.append(route), times=1)
    press(page, "ArrowRight", "p", "4", "6", "ArrowRight", "x", "7", "7")
    expect(tiles.nth(0).get_by_label("picked, label Red, rated 4")).to_be_visible()
    expect(tiles.nth(1).get_by_label("rejected", exact=True)).to_be_visible()
    assert library.values("picked", 0) == [False]
    slow_down(page)
    held[0].continue_()
    # Opening a stack reads the list again, and the first two leave it.
    press(page, *["ArrowRight"] * 3, "b", "ArrowRight", "5", "b", "Enter")
    shows(page, library, 5)
    assert library.values("rating", 0, 1, 2, 4, 5, 6) == [4, -1, None, None, 5, None]
    assert library.values("label", 0, 1) == ["Red", None]

    button(page, "Advance after marking").click()
    press(page, "ArrowLeft", "ArrowLeft", "ArrowLeft", "1", "2")
    expect(page.get_by_text("Rated 1 photo with 2 stars")).to_be_visible()
    shows(page, library, 4)
    assert library.values("rating", 2, 3, 4) == [1, 2, None]
    press(page, "?")
    check_accessibility(page)
    press(page, "Escape", "Escape")

    page.get_by_label("Select all 3 photos").click()
    press(page, "Delete")
    button(page, "Move 3 photos to the trash").click()
    expect(page.locator("#count")).to_have_text("4 photos")
    press(page, "Control+z")
    expect(page.locator("#selected-count")).to_have_text("3 selected")


def test_a_selection_is_edited_and_compared(site, open_page, library, check_accessibility):
    page = open_page(site.url, site.administrator, **PHONE)
    page.goto(library.viewer(7))
    press(page, "i")
    page.get_by_label("Creator").fill("Ada")
    page.get_by_label("Add a keyword").fill("heron")
    press(page, "Enter", "Escape", "Control+c")
    expect(page.locator("#given")).to_contain_text("heron")

    page.goto(library.address)
    button(page, "Select").tap()
    for place in (3, 7, 8):
        page.get_by_alt_text(f"{place}.jpg").tap(force=True)
    button(page, "Edit details").tap()
    expect(page.get_by_label("Creator", exact=True)).to_have_attribute("placeholder", "Mixed")
    page.get_by_label("Copyright").fill("CC0")
    check_accessibility(page)
    button(page, "Save").tap()
    button(page, "Keywords").tap()
    expect(page.locator("#shared-keywords")).to_contain_text("1 of 3")
    assert library.values("creator", 7, 8) == ["Ada", None]
    assert library.values("copyright", 2, 3, 8) == [None, "CC0", "CC0"]
    press(page, "Escape", "Control+v")
    expect(page.get_by_text("Tagged 2 photos with heron")).to_be_visible()

    button(page, "Compare").tap()
    button(page, "100%").tap()
    expect(page.locator(".magnification")).to_have_text(["100%"] * 3)
    box = page.locator(".canvas").nth(1).bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 100, box["y"] + 50)
    page.mouse.up()
    for picture in page.locator(".picture").all():
        expect(picture).to_have_attribute("style", re.compile(r"translate\(-100px"))
    page.locator("#marks").get_by_label("Green label").tap()
    check_accessibility(page)
    press(page, "d")
    expect(page).to_have_url(re.compile(f"photos={library.ids[8]}%2C{library.ids[3]}$"))
    page.get_by_label("Back to the list").tap()
    expect(page.locator("#selected-count")).to_have_text("3 selected")
    assert library.values("label", 3, 7, 8) == [None, "Green", None]

"""The slideshow, on this day, and arranging an album."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.clips import write_video
from tests.pictures import picture, put

SHARE = """
from annotator.models import Library
from annotator.services.accounts import sharing
from annotator.services.photos import albums
library = Library.objects.get(pk={})
album = albums.create(library, "Trip")
albums.add(album, None, library.photos.values_list("id", flat=True))
print(album.pk, sharing.share(album).secret, *sharing.listing(album.links.get()).ids())
"""
COUNT_LOCKS = """
window.locks = 0;
navigator.wakeLock.request = async () => (window.locks++, { release: () => window.locks-- });
"""


@pytest.fixture(scope="module")
def trip(site, tmp_path_factory):
    """The addresses of a library, its album and a link, and the ids: a video among photos."""
    folder = tmp_path_factory.mktemp("trip")
    for day in (1, 2, 4):
        put(folder / f"IMG_2020030{day}_120000.jpg", picture("sea", day))
    clip = write_video(tmp_path_factory.mktemp("clip") / "made.mov", [1, 2], 2)
    put(folder / "VID_20200303_120000.mov", clip.read_bytes())
    library = site.new_library(folder)
    album, secret, *ids = site.python(SHARE.format(library.split("/")[2])).split()
    return library, f"{library}albums/{album}/", f"/s/{secret}/", ids


def shows(page, photo_id):
    expect(page.locator(".slides > :last-child")).to_have_attribute("data-photo", photo_id)


def test_a_slideshow_steps_pauses_and_ends_at_its_photo(page, trip, check_accessibility):
    library, _, _, ids = trip
    page.add_init_script(COUNT_LOCKS)
    page.clock.install()
    page.goto(f"{library}photos/{ids[0]}/?order=oldest")
    page.keyboard.press("s")
    shows(page, ids[0])
    page.wait_for_function("() => locks === 1")
    page.keyboard.press(" ")
    page.wait_for_function("() => locks === 0")
    page.clock.run_for(60_000)
    check_accessibility(page)
    shows(page, ids[0])
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    page.wait_for_selector(".slides > :first-child video", state="attached")
    shows(page, ids[1])
    page.get_by_role("button", name="End the slideshow").click()
    expect(page).to_have_url(re.compile(rf"/photos/{ids[1]}/\?order=oldest"))


def test_a_shared_slideshow_plays_through_a_video_and_starts_again(site, open_page, trip):
    _, _, link, ids = trip
    page = open_page(site.url)
    page.goto(link)
    page.evaluate("addEventListener('ended', () => (window.played = true), { capture: true })")
    page.get_by_role("button", name="Slideshow").dblclick()
    page.get_by_label("Time for each photo").select_option("3")
    shows(page, ids[2])
    shows(page, ids[3])
    assert page.evaluate("window.played")
    shows(page, ids[0])
    page.keyboard.press("Escape")
    expect(page.locator(".slideshow")).to_have_count(0)


def test_on_this_day_goes_by_the_browsers_calendar(site, open_page, trip):
    library, _, _, ids = trip
    page = open_page(site.url, site.administrator, timezone_id="Pacific/Auckland")
    page.clock.set_fixed_time(datetime(2026, 3, 1, 20, tzinfo=UTC))
    page.goto(library)
    page.get_by_role("link", name="On this day").click()
    expect(page).to_have_url(re.compile("day=2026-03-02"))
    expect(page.locator(".tile")).to_have_attribute("data-id", ids[1])


def test_an_album_is_arranged_by_dragging_and_from_the_menu(page, trip):
    _, album, _, (a, b, c, d) = trip

    def tile(pk):
        return page.locator(f'.tile[data-id="{pk}"]')

    def is_ordered(*ids):
        listed = "[...document.querySelectorAll('.tile')].map((tile) => tile.dataset.id).join()"
        page.wait_for_function(f"() => {listed} === '{','.join(ids)}'")

    page.goto(album)
    page.get_by_role("button", name="By hand").click()
    expect(page.get_by_text("Drag photos into place")).to_be_visible()
    tile(d).drag_to(tile(a), target_position={"x": 20, "y": 80})
    is_ordered(d, a, b, c)

    page.set_viewport_size({"width": 320, "height": 400})
    assert page.get_by_label("Album options").bounding_box()["x"] > 240
    page.get_by_role("button", name="Select", exact=True).click()
    tile(c).click()
    words, icons = (page.locator(one).bounding_box() for one in (".selected", "#selection-actions"))
    assert words["x"] + words["width"] <= icons["x"] and icons["x"] + icons["width"] <= 320
    page.get_by_label("More actions").click()
    menu = page.locator("#selection .menu-items").bounding_box()
    assert menu["x"] >= 0 and menu["x"] + menu["width"] <= 320 and menu["y"] + menu["height"] <= 400
    page.get_by_role("button", name="Move before").click()
    tile(a).click(position={"x": 50, "y": 5})
    is_ordered(d, c, a, b)
    for _ in range(3):
        page.keyboard.press("Control+z")
    is_ordered(a, b, c, d)
    expect(page.get_by_role("button", name="Oldest")).to_have_attribute("aria-pressed", "true")

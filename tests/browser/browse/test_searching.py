import re

import pytest
from playwright.sync_api import expect

from tests.pictures import picture, put, xmp

PHOTOS = (
    ("Alps tour/a.jpg", "2019-07-05", ("48,51.4N", "2,21.1E"), "Zoë Brandt", "kite"),
    ("Alps tour/b.jpg", "2019-11-05", ("41,53.6N", "12,29.0E"), "Zoë Brandt", "kite"),
    ("Home/c.jpg", "2021-07-05", ("48,51.4N", "2,21.1E"), "Zoë Brandt"),
)


@pytest.fixture(scope="module")
def travels(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("travels")
    for seed, (path, day, (north, east), *keywords) in enumerate(PHOTOS):
        where = {"exif_GPSLatitude": north, "exif_GPSLongitude": east}
        packet = xmp(
            keywords, exif_DateTimeOriginal=f"{day}T12:00:00", xmp_Rating=seed + 3, **where
        )
        put(folder / path, picture(seed=seed, xmp=packet))
    return site.new_library(folder)


def finds(page, query, count):
    expect(page.locator("#search")).to_have_value(query)
    expect(page.locator(".tile")).to_have_count(count)


def test_chips_are_removed_and_changed(page, travels, check_accessibility):
    page.goto(f"{travels}search/?q=Zoe in Paris in summer 2019")
    chips = page.get_by_role("list", name="How the search was read").locator("summary")
    expect(chips).to_have_text(["Zoe", "Paris", "summer 2019"])
    finds(page, "Zoe in Paris in summer 2019", 1)

    chips.last.click()
    check_accessibility(page)
    page.get_by_label("Change summer 2019").fill("July 2020")
    page.get_by_role("button", name="Change").click()
    finds(page, "Zoe in Paris July 2020", 0)
    expect(page.get_by_text("“July 2020” removed the 2 photos")).to_be_visible()
    page.get_by_role("link", name="Search without it").click()
    finds(page, "Zoe in Paris", 2)

    chips.first.click()
    page.get_by_role("link", name="Only the keyword Zoë Brandt").click()
    finds(page, 'Paris keyword:"Zoë Brandt"', 2)
    page.get_by_role("link", name="Remove Paris").click()
    finds(page, 'keyword:"Zoë Brandt"', 3)

    page.goto(f"{travels}search/?q=Brnadt")
    page.get_by_role("link", name="Brandt", exact=True).click()
    finds(page, "Brandt", 3)


def test_tab_accepts_and_the_box_keeps_the_focus(page, travels):
    page.goto(travels)
    box = page.locator("#search")
    box.press_sequentially('"zoe b')
    expect(page.get_by_role("option", name="Zoë Brandt")).to_be_visible()
    box.press("Tab")
    expect(box).to_have_value('"Zoë Brandt"')
    expect(box).to_be_focused()

    page.keyboard.type(" pla")
    page.keyboard.press("Tab")
    expect(page.get_by_role("option", name=re.compile("^Italy"))).to_be_visible()
    # Without waiting for the list, as a quick typist does.
    page.keyboard.type("ita")
    page.keyboard.press("Tab")
    expect(box).to_have_value('"Zoë Brandt" place:Italy')

    page.keyboard.press("Home")
    page.keyboard.type(" ")
    page.keyboard.press("Home")
    page.keyboard.type("alps")
    page.keyboard.press("Tab")
    expect(box).to_have_value('folder:"Alps tour" "Zoë Brandt" place:Italy')
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("/search/"))
    expect(page.locator(".tile")).to_have_count(1)


def test_the_panel_filters_without_typing_a_filter(page, travels, check_accessibility):
    page.goto(travels)
    page.get_by_role("link", name="Search with filters").click()
    page.get_by_label("Place").fill("France")
    page.get_by_role("button", name="Show photos").click()
    finds(page, "place:France", 2)

    page.get_by_role("button", name="Filters").click()
    expect(page.get_by_role("combobox", name="Place")).to_have_value("France")
    check_accessibility(page)
    page.get_by_label("Taken from").fill("2020-01-01")
    page.get_by_label("Rating", exact=True).select_option("4+")
    page.get_by_label("Kind").select_option(label="Landscape format")
    page.get_by_role("button", name="Show photos").click()
    finds(page, "date:2020-01-01.. place:France rating:4+ is:landscape", 1)

    page.get_by_role("button", name="Filters").click()
    page.get_by_role("link", name="Clear filters").click()
    expect(page.get_by_role("combobox", name="Place")).to_have_value("")

import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.installation import eventually
from tests.pictures import picture, put, xmp


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def more(page, name):
    page.get_by_label("More actions").click()
    button(page, name).click()


def test_select_tag_untag_rate_and_undo(page, scenes, check_accessibility):
    page.goto(scenes)
    tiles, count = page.locator(".tile"), page.locator("#selected-count")
    tiles.nth(1).get_by_role("checkbox").click()
    tiles.nth(4).click(modifiers=["Shift"])
    tiles.nth(2).click()
    expect(count).to_have_text("3 selected")
    check_accessibility(page)
    button(page, "Keywords").click()
    check_accessibility(page)
    page.keyboard.type("holiday, Places|Rome\n")
    expect(page.get_by_text("Tagged 3 photos")).to_be_visible()

    page.goto(f"{scenes}search/?q=keyword:Places")
    expect(tiles).to_have_count(3)
    tiles.first.get_by_role("link").focus()
    page.keyboard.press("Space")
    page.keyboard.press("Shift+ArrowRight")
    expect(count).to_have_text("2 selected")
    button(page, "Keywords").click()
    button(page, "Take Places|Rome off all").click()
    expect(tiles).to_have_count(1)
    button(page, "Close").click()
    expect(count).to_be_hidden()
    button(page, "Undo").click()
    expect(tiles).to_have_count(3)
    expect(count).to_have_text("2 selected")

    page.keyboard.press("Control+a")
    expect(count).to_have_text("3 selected")
    button(page, "4 stars").click()
    expect(page.get_by_label("rated 4")).to_have_count(3)
    page.get_by_role("link", name="Ratings").click()
    page.get_by_role("link", name="4 ★").click()
    expect(tiles).to_have_count(3)
    page.locator(".grid h2 button").first.click()
    more(page, "Teach a keyword")
    expect(page).to_have_url(re.compile(r"teach/\?photo=\d+&photo=\d+&photo=\d+$"))


def test_folder_to_album_to_zip(page, scenes, check_accessibility):
    page.goto(f"{scenes}folders/")
    page.get_by_role("link", name="set1").click()
    expect(page.locator(".tile")).to_have_count(8)
    page.keyboard.press("Control+a")
    button(page, "Add to album").click()
    page.keyboard.type("Woods\n")
    expect(page.get_by_text("Added 8 photos to Woods")).to_be_visible()
    page.get_by_role("link", name="Albums").click()
    check_accessibility(page)
    page.get_by_role("link", name="Woods").click()
    page.get_by_role("checkbox", name="Select fo0.jpg").click()
    more(page, "Remove from this album")
    expect(page.locator("#count")).to_have_text("7 photos")
    page.keyboard.press("Control+a")
    with page.expect_download() as download:
        more(page, "Download as a zip")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert {name: archive.read(name) for name in archive.namelist()}["fo7.jpg"] == picture(
            "forest", 7
        )
        assert len(archive.namelist()) == 7


def test_search_completes_narrows_sorts_and_saves(page, scenes, check_accessibility):
    page.goto(scenes)
    page.keyboard.press("/")
    page.keyboard.type("sea OR sun")
    expect(page.get_by_role("option", name="sunset")).to_contain_text(re.compile(r"sunset\d+"))
    check_accessibility(page)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("sea OR sunset")
    page.get_by_label("Narrow by keyword").get_by_role("link", name="sea").click()
    expect(page.get_by_role("heading", name="Tagged 6")).to_be_visible()
    page.get_by_role("link", name="See weaker matches").click()
    expect(page.get_by_text("Weaker matches are included")).to_be_visible()
    page.get_by_role("link", name="Oldest").click()
    expect(page.get_by_label("Jump to a month")).to_be_visible()
    button(page, "Search help").click()
    expect(page.get_by_role("dialog")).to_contain_text("rating:4+")
    page.keyboard.press("Escape")
    button(page, "Save this search").click()
    page.get_by_label("Name", exact=True).fill("Blue")
    button(page, "Save").click()
    page.get_by_role("link", name="Albums").click()
    expect(page.get_by_role("link", name="Blue")).to_contain_text(re.compile(r"\d+ photos"))

    for query, answer in (("(sea", "A bracket is not closed"), ("date:1901", "Nothing found")):
        page.locator("#search").fill(query)
        page.keyboard.press("Enter")
        expect(page.get_by_text(answer)).to_be_visible()


@pytest.fixture
def with_copies(site, tmp_path):
    put(tmp_path / "in/best.jpg", picture("sea", 1, (480, 320)))
    put(tmp_path / "in/worse.jpg", picture("sea", 1, (480, 320), quality=40, xmp=xmp(["waves"])))
    for name in ("one.jpg", "two.jpg"):
        put(tmp_path / "in" / name, picture("forest"))
    return site.new_library(tmp_path / "in")


def test_duplicates_and_the_trash(page, with_copies, tmp_path, check_accessibility):
    keep = button(page, "Keep only best.jpg")
    eventually(lambda: page.goto(f"{with_copies}duplicates/") and keep.count())
    check_accessibility(page)
    keep.click()
    expect(page.get_by_role("heading", name="No near-copies")).to_be_visible()
    button(page, "Undo").click()
    keep.click()
    expect(page.get_by_role("heading", name="No near-copies")).to_be_visible()
    page.get_by_role("link", name="Identical files").click()
    expect(page.locator(".identical li")).to_have_count(2)

    page.goto(f"{with_copies}search/?q=keyword:waves is:given")
    page.get_by_role("checkbox", name="Select best.jpg").click()
    button(page, "Move to trash").click()
    expect(page.get_by_role("heading", name="Nothing found")).to_be_visible()
    page.get_by_role("link", name="Trash").click()
    page.get_by_role("checkbox", name="Select best.jpg").click()
    button(page, "Restore").click()
    expect(page.locator(".tile")).to_have_count(1)
    expect(page.locator("#empty-trash")).to_have_attribute("data-confirm", re.compile("1 photo "))
    button(page, "Empty the trash").click()
    expect(page.get_by_role("dialog")).to_contain_text("Remove 1 photo for good?")
    page.get_by_role("dialog").get_by_role("button", name="Empty the trash").click()
    expect(page.get_by_role("heading", name="The trash is empty")).to_be_visible()
    assert len(list((tmp_path / "in").iterdir())) == 4

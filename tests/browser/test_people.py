import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import Site, slow_down
from tests.installation import eventually
from tests.pictures import picture, put
from tests.portraits import family


@pytest.fixture(scope="module")
def site(chromium_path, prepared_faces, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with Site(folder, TAGKIN_DAILY_BACKUPS="0", TAGKIN_FACES="") as running:
        running.serve()
        running.administrator = running.sign_in("admin", superuser=True)
        yield running


def found(page, library, query):
    page.goto(f"{library}search/?q={query}")
    expect(page.locator(".tile, .empty:visible").first).to_be_visible()
    return set(page.locator(".tile img").evaluate_all("(all) => all.map((one) => one.alt)"))


def open_photo(page, library, name):
    page.goto(f"{library}search/?q=name:{name}")
    page.locator(".tile").first.click()
    page.wait_for_url(re.compile("/photos/"))
    expect(page.locator(".outlines")).to_be_attached()


def test_name_a_group_correct_a_mistake_and_search_for_two(
    page, site, tmp_path, check_accessibility
):
    put(tmp_path / "sea.jpg", picture(size=(600, 400)))
    library = site.new_library(family(tmp_path))
    page.goto(f"{library}people/")
    unnamed = page.get_by_role("list", name="Without a name").get_by_role("listitem")
    expect(unnamed).to_have_count(3)
    check_accessibility(page)
    for name, left in (("Ada", 2), ("Ben", 1)):
        unnamed.first.get_by_label("Name").fill(name)
        page.keyboard.press("Enter")
        expect(unnamed).to_have_count(left)
    assert found(page, library, "Ada Ben") == {"ab.jpg"}

    # The last group is given a wrong name, and then put right on the person's page.
    page.goto(f"{library}people/")
    unnamed.first.get_by_role("link").click()
    page.get_by_label("Face 1").check()
    page.get_by_label("Name", exact=True).fill("Ada")
    check_accessibility(page)
    page.get_by_role("button", name="Name 1").dblclick()
    expect(page.locator(".toast")).to_contain_text("Named 1 face as Ada")
    eventually(lambda: len(found(page, library, "Ada")) == 9)
    [wrong] = {name for name in found(page, library, "Ada is:given") if name.startswith("c")}

    open_photo(page, library, wrong)
    slow_down(page)
    page.keyboard.press("o")
    page.locator(".face-mark button").click()
    check_accessibility(page)
    page.get_by_placeholder("Someone else").fill("Cy")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("#people li")).to_have_text(["Cy"])
    slow_down(page, 0)
    eventually(lambda: len(found(page, library, "Cy")) == 4)
    assert len(found(page, library, "Ada")) == 5

    open_photo(page, library, "sea.jpg")
    page.get_by_label("Add a face").click()
    box = page.locator(".outlines").bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + 320)
    page.mouse.up()
    page.keyboard.type("Ben")
    page.keyboard.press("Enter")
    expect(page.locator("#people li")).to_have_text(["Ben"])
    mark = page.locator(".face-mark").bounding_box()
    assert (mark["x"] - box["x"], mark["height"]) == pytest.approx((200, 120), abs=2)
    page.keyboard.press("Control+z")
    expect(page.locator("#people li")).to_have_count(0)

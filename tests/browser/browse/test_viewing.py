import re

import pytest
from playwright.sync_api import expect

from tests.pictures import picture

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def open_first(page, url):
    """Returns the names of the list's photos."""
    page.goto(url)
    expect(page.locator(".tile").first).to_be_visible()
    names = page.locator(".tile img").evaluate_all("(images) => images.map((image) => image.alt)")
    page.locator(".tile").first.click()
    page.wait_for_url(re.compile("/photos/"))
    return names


def shows(page, name):
    expect(page.locator("#photo")).to_have_attribute("alt", name)


def test_step_zoom_edit_and_close(page, scenes, check_accessibility):
    previews = set()
    page.on("request", lambda request: "/preview" in request.url and previews.add(request.url))
    names = open_first(page, f"{scenes}search/?q=forest is:given")
    expect(page.locator(".nearest img")).to_have_count(6)
    assert len(previews) == 2
    check_accessibility(page)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    shows(page, names[2])
    page.get_by_label("Previous photo").click()
    shows(page, names[1])
    page.locator("#canvas").dblclick()
    expect(page.locator(".picture")).to_have_css("transform", re.compile(r"matrix\(2.5"))

    page.keyboard.press("f")
    page.keyboard.press("3")
    expect(page.get_by_label("3 stars")).to_have_attribute("aria-pressed", "true")
    page.get_by_label("Add a keyword").fill("moss")
    page.keyboard.press("Enter")
    page.get_by_label("Remove moss").click()
    expect(page.locator("#given li")).to_have_text(["forest"])
    page.get_by_label("Title").fill("In the woods")
    page.get_by_label("Caption").fill("Early, and cold")
    # Stepping on saves the caption to the photo it was typed for.
    page.get_by_label("Next photo").click()
    shows(page, names[2])
    expect(page.get_by_text("Set the caption")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    shows(page, "Early, and cold")
    page.reload()
    expect(page.get_by_label("Title")).to_have_value("In the woods")
    with page.expect_download() as download:
        page.get_by_label("Download").click()
    assert download.value.suggested_filename == names[1]

    page.keyboard.press("Delete")
    shows(page, names[2])
    page.keyboard.press("Control+z")
    expect(page.get_by_text("Undone")).to_be_visible()
    shows(page, "Early, and cold")
    page.keyboard.press("Escape")
    expect(page.locator(".tile")).to_have_count(6)
    page.get_by_role("link", name="Favourites").click()
    expect(page.locator(".tile img")).to_have_attribute("alt", names[1])


def test_similar_to_a_picture_a_part_of_it_and_filtered(page, scenes, check_accessibility):
    page.goto(f"{scenes}similar/")
    check_accessibility(page)
    file = {
        "name": "mine.jpg",
        "mimeType": "image/jpeg",
        "buffer": picture("sunset", 40, (480, 320)),
    }
    page.get_by_label("Choose a picture").set_input_files(file)
    found = page.get_by_role("region", name="Similar look").get_by_role("img")
    expect(found.first).to_have_attribute("alt", re.compile("su"))
    page.wait_for_load_state()
    check_accessibility(page)
    box = page.locator("#example").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 4)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 50, box["y"] + box["height"] + 50)
    page.mouse.up()
    page.wait_for_url(re.compile(r"box=0.500%2C0.250%2C1.000%2C1.000"))
    expect(page.locator("#rectangle")).to_be_visible()
    page.get_by_label("Only among").fill("sea is:given")
    page.keyboard.press("Enter")
    expect(found).to_have_count(6)
    page.get_by_role("link", name="See more").click()
    expect(page.locator(".tile")).to_have_count(6)


def test_a_viewer_on_a_phone_swipes_and_sees_no_controls(site, scenes, open_page):
    cookie = site.sign_in("looker", {int(scenes.split("/")[2]): 1})
    page = open_page(site.url, cookie, **PHONE)
    names = open_first(page, f"{scenes}search/?q=sea is:given")
    devtools = page.context.new_cdp_session(page)

    def touch(*moments):
        for place, xs in enumerate(moments):
            points = [{"x": x, "y": 300, "id": finger} for finger, x in enumerate(xs)]
            kind = "touchMove" if place else "touchStart"
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    touch([300], [200], [100])
    shows(page, names[1])
    touch([180, 220], [140, 260], [100, 300])
    expect(page.locator("#canvas")).to_have_class(re.compile("zoomed"))
    page.get_by_role("button", name="Details").click()
    expect(page.locator("#given")).to_have_text("sea")
    expect(page.locator("[data-do], [data-saves]")).to_have_count(0)
    page.get_by_label("Back to the list").click()
    page.get_by_role("button", name="Menu").click()
    expect(page.get_by_role("link", name="Albums")).to_be_visible()
    expect(page.get_by_role("link", name="Trash")).to_have_count(0)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_fit_a_phone(scheme, site, scenes, open_page, check_accessibility):
    page = open_page(site.url, site.administrator, color_scheme=scheme, **PHONE)
    open_first(page, scenes)
    page.get_by_role("button", name="Details").click()
    check_accessibility(page)
    similar = page.get_by_label("Find similar photos").get_attribute("href").removeprefix(scenes)
    pages = {
        "light": [similar, "folders/", "search/", "trash/"],
        "dark": ["search/?q=sea", "upload/", "ratings/", "duplicates/"],
    }
    for path in pages[scheme]:
        page.goto(scenes + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
        check_accessibility(page)

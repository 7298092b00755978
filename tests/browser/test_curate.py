"""Keywords, review, explanations, retraining, jobs, folders and export, as people use them."""

import re

import pytest
from playwright.sync_api import expect

from tests.pictures import fill, put


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("main").get_by_role("link", name=name)


def open_keyword(page, library, name):
    page.goto(f"{library}keywords/?filter={name}")
    page.locator(".cover").first.click()
    expect(page.locator("h1")).to_have_text(name)


def tiles(page, start=""):
    return page.locator(f".questions > li:has(img[alt^='{start}'])" if start else ".questions > li")


def retrain(page, library, method, **settings):
    page.goto(f"{library}models/")
    option = page.locator(f".option:has([name=method][value={method}])")
    option.get_by_role("radio").check()
    if settings and not option.locator("details[open]").count():
        option.get_by_text("Settings").click()
    for label, value in settings.items():
        option.get_by_label(label).fill(value)
    for box in page.get_by_label("only if it scores no worse").all():
        box.uncheck()
    button(page, "Retrain").click()


def train(site, library):
    code = f"""
from annotator.models import Library
from django.core.management import call_command
call_command("train", "--library", Library.objects.get(pk={library.split("/")[2]}).name)
"""
    site.python(code)
    return library


@pytest.fixture(scope="module")
def trained(site, scenes):
    """`scenes`, with a version of multiPATSI active."""
    return train(site, scenes)


def test_keywords_are_filtered_arranged_and_restored(page, trained, check_accessibility):
    page.goto(f"{trained}keywords/")
    check_accessibility(page)
    page.get_by_label("Filter keywords").fill("sun")
    expect(page.locator(".cover")).to_have_count(1)
    page.locator(".cover").click()
    expect(page.get_by_text("Learned well")).to_be_visible()

    def arrange(item, label, name):
        page.get_by_label("Change this keyword").click()
        page.get_by_role("button", name=item).click()
        page.get_by_label(label).fill(name)
        page.keyboard.press("Enter")

    arrange("Rename…", "New name", "dusk")
    expect(page.locator("h1")).to_have_text("dusk")
    arrange("Nest under…", "Under which keyword", "Sky")
    expect(page.locator(".crumbs")).to_contain_text("Sky")
    page.get_by_label("New synonym").fill("sunset")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Remove sunset")).to_be_visible()
    check_accessibility(page)
    arrange("Merge into…", "Into which keyword", "forest")
    expect(page.locator("h1")).to_have_text("forest")
    button(page, "Undo").click()
    expect(page.locator("h1")).to_have_text("dusk")

    page.get_by_label("Change this keyword").click()
    button(page, "Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator(".cover")).to_have_count(3)
    button(page, "Undo").click()
    expect(page.locator(".cover")).to_have_count(4)
    link(page, "Tree").click()
    expect(page.locator(".tree li:has(i)")).to_contain_text("dusk also sunset")


def test_a_keyword_is_taught_and_reviewed_by_click_and_key(page, trained, check_accessibility):
    open_keyword(page, trained, "forest")
    example = re.search(r"(\d+)/?\?", page.locator(".sample a").first.get_attribute("href"))[1]
    page.goto(f"{trained}keywords/teach/?photo={example}")
    check_accessibility(page)
    page.get_by_label("Keyword", exact=True).fill("walks")
    button(page, "Find photos").click()
    expect(tiles(page)).to_have_count(23)
    expect(tiles(page).first.locator("img")).to_have_attribute("alt", re.compile("^fo"))

    for key in ("y", "y", "ArrowLeft", "z"):
        page.keyboard.press(key)
    expect(page.locator("#closer img")).to_be_visible()
    page.keyboard.press("Escape")
    tiles(page, "se").first.locator(".picture").dblclick()
    expect(button(page, "Save 3")).to_be_visible()
    check_accessibility(page)
    page.keyboard.press("Enter")
    expect(page.locator("#tally")).to_contain_text("3 right · 1 wrong")

    page.reload()
    expect(tiles(page)).to_have_count(20)
    for tile in tiles(page, "fo").all():
        tile.get_by_label("Right").click()
    page.keyboard.press("r")
    expect(page.locator("#tally")).to_contain_text("8 right · 16 wrong")
    expect(page.get_by_text("Nothing left to ask")).to_be_visible()
    button(page, "Undo").click()
    expect(tiles(page)).to_have_count(20)
    expect(button(page, "Save 5")).to_be_visible()


def test_retrain_compare_explain_and_roll_back(page, trained, check_accessibility):
    open_keyword(page, trained, "sea")
    link(page, "Why?").first.click()
    why = page.url
    expect(page.locator(".why-voters img").first).to_have_attribute("alt", re.compile("^se"))
    check_accessibility(page)

    page.expected_statuses.add(400)
    retrain(page, trained, "dimatex", Intervals="99")
    expect(page.get_by_role("alert")).to_contain_text("from 2 to 8")
    retrain(page, trained, "dimatex", Intervals="2")
    expect(page.get_by_role("heading", name=re.compile(r"Active: .*DIMATEX"))).to_be_visible()
    check_accessibility(page)
    link(page, "DIMATEX").click()
    expect(page.locator(".chart").first.locator("circle").first).to_be_visible()
    page.get_by_label("Filter keywords").fill("sea")
    expect(page.locator("#scores tbody tr")).to_have_count(1)
    check_accessibility(page)
    link(page, "Codebook").click()
    expect(page.locator(".blobs img + img").first).not_to_have_js_property("naturalWidth", 0)
    check_accessibility(page)
    link(page, re.compile(r"\d+ blobs")).first.click()
    expect(page.locator("h1")).to_contain_text("Cluster")

    page.goto(why)
    expect(page.locator("path.region").first).to_be_visible()
    page.get_by_label("Show on the photo").uncheck()
    expect(page.locator("path.region").first).to_be_hidden()
    button(page, "Right").click()
    expect(page.locator(".why-summary")).to_contain_text("A person confirmed")

    page.goto(f"{trained}models/")
    button(page, "Roll back").first.click()
    expect(page.get_by_role("heading", name=re.compile(r"Active: .*multiPATSI"))).to_be_visible()


def test_a_folder_is_added_watched_under_jobs_and_exported(
    page, site, tmp_path, check_accessibility
):
    library, folder = site.new_library(), fill(tmp_path / "photos", each=2, tagged=1)
    put(folder / "set2" / "broken.jpg", b"\xff\xd8\xff\xe0 no more")
    page.goto(f"{library}jobs/")
    button(page, "Pause").click()
    page.goto(f"{library}settings/")
    page.get_by_label("Suggest starter keywords").uncheck()
    button(page, "Save").click()
    expect(page.get_by_label("Suggest starter keywords")).not_to_be_checked()

    link(page, "Server folders").click()
    link(page, "Add a folder").click()
    page.get_by_label("Path of the folder").fill(str(tmp_path))
    page.keyboard.press("Enter")
    page.locator(".tree").get_by_role("link", name="photos").click()
    link(page, "Choose this folder").click()
    expect(page.locator("#estimate strong").first).to_have_text("7")
    page.get_by_label("Subfolders to leave out").fill("set0")
    expect(page.locator("#estimate strong").first).to_have_text("5")
    check_accessibility(page)
    button(page, "Add this folder").click()
    expect(page.get_by_text("Waiting to scan")).to_be_visible()
    check_accessibility(page)

    page.goto(f"{library}jobs/")
    button(page, "Cancel").click()
    button(page, "Retry").click()
    button(page, "Resume").click()
    expect(page.locator("#problems")).to_contain_text("broken.jpg")
    expect(page.locator("h1")).to_contain_text("Up to date")
    check_accessibility(page)

    page.goto(f"{library}export/")
    page.get_by_label("Which photos").fill("sea is:given")
    with page.expect_download() as download:
        button(page, "CSV for spreadsheets").click()
    assert len(download.value.path().read_text().splitlines()) == 2
    check_accessibility(page)
    button(page, "Export").click()
    expect(page.get_by_text("1 written")).to_be_visible()
    assert [path.name[:3] for path in folder.rglob("*.xmp")] == ["se0"]

    page.goto(f"{library}settings/")
    link(page, "Server folders").click()
    button(page, "Remove").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.get_by_text("No folder is kept in sync")).to_be_visible()


def test_the_database_admin_works_under_the_content_policy(page, trained, check_accessibility):
    page.goto("/admin/")
    page.locator("#content").get_by_role("link", name="Blobs").click()
    # Not on a row's page, where axe itself breaks the policy by inlining an imported style sheet.
    check_accessibility(page)
    page.locator("#result_list tbody a").first.click()
    expect(page.locator(".array tr")).to_have_count(11)


def test_on_a_dark_phone_nothing_is_wider_than_the_screen(
    site, open_page, trained, check_accessibility
):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "color_scheme": "dark"}
    page = open_page(site.url, site.administrator, **phone)
    open_keyword(page, trained, "forest")
    paths = ("keywords/", "models/", "models/1/", "jobs/", "server-folders/", "export/")
    for address in (page.url, *(trained + path for path in paths), f"{page.url}review/"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, address
    tiles(page).first.locator(".picture").tap()
    expect(button(page, "Save 1")).to_be_visible()
    check_accessibility(page)

import re

from playwright.sync_api import expect

from tests.browser.conftest import slow_down
from tests.pictures import picture, put


def test_date_turn_and_hide(page, site, tmp_path, check_accessibility):
    for seed in range(3):
        put(tmp_path / f"scan{seed}.jpg", picture(seed=seed, size=(600, 400)))
    page.goto(site.new_library(tmp_path))
    headings = page.locator(".grid h2")
    expect(headings).to_have_text([re.compile("^No date")])
    slow_down(page)

    headings.get_by_role("button").click()
    expect(page.locator("#selected-count")).to_contain_text("3")
    page.get_by_label("More actions").click()
    page.get_by_role("button", name="Change the date").click()
    page.get_by_label("Date", exact=True).fill("3/5/1962")
    page.expected_statuses.add(400)
    page.keyboard.press("Enter")
    expect(page.locator("#date-dialog [role=alert]")).to_contain_text("either way round")
    check_accessibility(page)
    page.get_by_label("Date", exact=True).fill("ca. 1950")
    page.keyboard.press("Enter")
    expect(headings).to_have_text(["About 1950"])

    page.keyboard.press("Escape")
    page.locator(".tile").first.click()
    expect(page.locator("#facts")).to_contain_text("About 1950")
    page.keyboard.press("r")
    expect(page.locator("#photo")).to_have_js_property("naturalWidth", 400)
    page.keyboard.press("r")
    page.keyboard.press("r")
    expect(page.locator("#photo")).to_have_attribute("src", re.compile("-8$"))
    page.get_by_label("More actions").click()
    page.get_by_role("button", name="Hide", exact=True).click()
    expect(page.locator(".toast")).to_contain_text("Hid 1 photo")
    page.keyboard.press("Escape")
    expect(page.locator(".tile")).to_have_count(2)
    page.get_by_role("link", name="Hidden").click()
    expect(page.locator(".tile")).to_have_count(1)

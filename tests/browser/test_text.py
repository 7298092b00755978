import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import Site
from tests.lettering import sign
from tests.pictures import picture, put, xmp


@pytest.fixture(scope="module")
def site(chromium_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with Site(folder, TAGKIN_DAILY_BACKUPS="0", TAGKIN_TEXT="on") as running:
        running.serve()
        running.administrator = running.sign_in("admin", superuser=True)
        yield running


def test_find_a_sign_and_copy_its_text(page, site, tmp_path, check_accessibility):
    put(tmp_path / "cake.jpg", picture(xmp=xmp(["bakery"])))
    sign("Zanzibar Bakery", "<b>Open</b>").save(tmp_path / "shop.png")
    library = site.new_library(tmp_path)
    page.context.grant_permissions(["clipboard-read"])
    page.goto(f"{library}search/?q=bakery")
    expect(page.locator(".tile")).to_have_count(2)
    expect(page.get_by_role("heading", name="Written in the photo")).to_be_visible()
    page.locator(".tile").first.click()
    page.wait_for_url(re.compile("/photos/"))
    expect(page.locator("#photo-text")).to_have_count(0)

    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Copy text").dblclick()
    expect(page.locator(".toast").last).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "Zanzibar Bakery\n<b>Open</b>"
    check_accessibility(page)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#photo-text")).to_have_count(0)

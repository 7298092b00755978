"""Review with the image-text model, which the other browser tests go without."""

from playwright.sync_api import expect

from tests.browser.conftest import Site
from tests.pictures import fill


def test_answers_turn_a_meaningless_name_into_right_suggestions(
    prepared_encoder, open_page, tmp_path
):
    with Site(tmp_path / "site", TAGKIN_ENCODER="") as site:
        site.serve()
        library = site.new_library(fill(tmp_path / "photos", each=16, tagged=0))
        page = open_page(site.url, site.sign_in("admin", superuser=True))
        page.goto(f"{library}keywords/teach/")
        page.get_by_label("Keyword", exact=True).fill("xqzvk")
        page.get_by_role("button", name="Find photos").click()
        expect(page.locator("#tally")).to_contain_text("0 right · 0 wrong · 0 suggested")

        forests = page.locator(".questions > li:has(img[alt^='fo'])")
        right = forests.count()
        assert 0 < right < 16
        for tile in forests.all():
            tile.get_by_label("Right").click()
        page.keyboard.press("r")
        expect(page.locator("#tally")).to_contain_text(f"{right} right · {24 - right} wrong")

        page.get_by_role("link", name="Likeliest").click()
        page.wait_for_url("**likeliest*")
        names = [picture.get_attribute("alt") for picture in page.locator(".questions img").all()]
        assert all(name.startswith("fo") for name in names[: 16 - right])
        expect(page.locator("#tally")).not_to_contain_text("· 0 suggested")

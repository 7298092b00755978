"""Review with the image-text model, which the other browser tests go without."""

from playwright.sync_api import expect

from annotator.tables import read_table
from tests.browser.conftest import Site
from tests.datasets import dataset
from tests.pictures import put


def tigers_among_others(folder):
    rows = read_table(dataset("corel5k") / "labels.tsv").rows
    tigers = [row for row in rows if "tiger" in row.keywords][::5][:16]
    others = [row for row in rows if "cat" not in row.keywords][::100][:48]
    for number, row in enumerate(others + tigers):
        put(
            folder / f"{number % 4}" / f"{'yes' if row in tigers else 'no'}{number}.jpg",
            row.path.read_bytes(),
        )
    return folder


def test_answers_turn_a_meaningless_name_into_right_suggestions(
    prepared_encoder, open_page, tmp_path
):
    with Site(tmp_path / "site", TAGKIN_ENCODER="") as site:
        site.serve()
        library = site.new_library(tigers_among_others(tmp_path / "photos"))
        page = open_page(site.url, site.sign_in("admin", superuser=True))
        page.goto(f"{library}keywords/teach/")
        page.get_by_label("Keyword", exact=True).fill("xqzvk")
        page.get_by_role("button", name="Find photos").click()
        expect(page.locator("#tally")).to_contain_text("0 right · 0 wrong · 0 suggested")

        tigers = page.locator(".questions > li:has(img[alt^='yes'])")
        right = tigers.count()
        assert 0 < right < 16
        for tile in tigers.all():
            tile.get_by_label("Right").click()
        page.keyboard.press("r")
        expect(page.locator("#tally")).to_contain_text(f"{right} right · {24 - right} wrong")

        names = [picture.get_attribute("alt") for picture in page.locator(".questions img").all()]
        assert all(name.startswith("yes") for name in names[: (16 - right) // 2 + 1])
        expect(page.locator("#tally")).not_to_contain_text("· 0 suggested")
        # Before its server stops, or the pictures that are still loading would fail.
        page.close()

import zipfile

from playwright.sync_api import expect


def test_a_viewer_exports_a_selection_for_an_agency(site, scenes, open_page):
    page = open_page(site.url, site.sign_in("buyer", {int(scenes.split("/")[2]): 1}))
    page.goto(f"{scenes}search/?q=keyword:sea+is:given")
    page.get_by_role("button", name="Select", exact=True).click()
    page.get_by_role("button", name="Select all").click()
    expect(page.locator("#selected-count")).to_contain_text("6")
    page.get_by_role("button", name="Export", exact=True).click()
    expect(page.locator("#count")).to_contain_text("Selected photos 6 photos")
    page.get_by_label("With a CSV for").select_option("Adobe Stock")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as a zip").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        rows = archive.read("AdobeStock.csv").decode().splitlines()[1:]
        assert [row.split(",")[0] for row in rows] == archive.namelist()[:6]

from playwright.sync_api import expect

from tests.browser.conftest import slow_down
from tests.catalogues import Lightroom
from tests.pictures import picture, put


def test_a_moved_catalogue_with_double_clicks_and_a_second_tab(site, page, open_page, tmp_path):
    made = Lightroom(tmp_path / "Mine.lrcat", "D:/Photos")
    put(tmp_path / "moved/a.jpg", picture())
    made.photo("a.jpg", ["Fox"])
    made.database.close()
    library = site.new_library()
    slow_down(page)
    page.goto(f"{library}import/")
    page.locator("#path").fill(str(made.path))
    page.get_by_role("button", name="Preview", exact=True).dblclick()
    page.get_by_label("Where it is on the server now").fill(str(tmp_path / "moved"))
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 of 1 found")).to_be_visible()

    pause = (
        "from annotator.models import Library; Library.objects.filter(pk={}).update(paused=True)"
    )
    site.python(pause.format(library.split("/")[2]))
    page.get_by_role("button", name="Import", exact=True).dblclick()
    expect(page.get_by_text("The library is paused. This goes on")).to_be_visible()
    other = open_page(site.url, site.administrator)
    other.goto(page.url)
    page.expected_statuses.add(404)
    other.get_by_role("button", name="Stop importing").click()
    expect(page.get_by_role("button", name="Upload and preview")).to_be_visible()
    expect(page.get_by_text("Recent imports")).to_have_count(0)

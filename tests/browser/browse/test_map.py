import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import Site
from tests.pictures import picture, put, xmp

PARIS, ROME = ("48,51.4N", "2,21.1E"), ("41,53.6N", "12,29.0E")
POSITIONS = {"France/a": PARIS, "France/b": PARIS, "France/c": ("48,48.3N", "2,7.2E")}
POSITIONS |= {"Italy/d": ROME, "Italy/e": None}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("travels")
    for seed, (name, position) in enumerate(POSITIONS.items()):
        where = dict(zip(("exif_GPSLatitude", "exif_GPSLongitude"), position or (), strict=False))
        put(folder / f"{name}.jpg", picture(seed=seed, xmp=xmp(**where)))
    return folder


@pytest.fixture(scope="module")
def travels(site, folder):
    return site.new_library(folder)


def marker(page, label):
    return page.get_by_role("link", name=re.compile(f"^{label}"))


def test_markers_open_and_back_returns_to_the_view(page, travels, check_accessibility):
    page.goto(f"{travels}map/")
    expect(marker(page, "1 photo in Rome")).to_be_visible()
    expect(page.locator(".town", has_text="Milan")).to_be_attached()
    check_accessibility(page)
    marker(page, "3 photos around").press("Enter")
    expect(page.locator("#in-view")).to_have_text("Show 3 photos in view")
    marker(page, "2 photos around Paris").click()
    expect(page.locator(".tile")).to_have_count(2)
    page.go_back()
    marker(page, "1 photo in Versailles").click()
    expect(page.locator("#facts")).to_contain_text("c.jpg")


@pytest.mark.parametrize("by_touch", [False, True])
def test_an_area_of_a_folder_is_dragged_and_searched(site, open_page, travels, by_touch):
    page = open_page(site.url, site.administrator, has_touch=by_touch)
    page.goto(f"{travels}folders/")
    page.get_by_role("link", name="France").click()
    page.get_by_role("link", name="Show on the map").click()
    box = marker(page, "2 photos").bounding_box()
    page.get_by_role("button", name="Search an area").click()
    start, end = ({"x": box["x"] + shift, "y": box["y"] + shift} for shift in (5, 50))
    if by_touch:
        devtools = page.context.new_cdp_session(page)
        for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    else:
        page.mouse.move(**start)
        page.mouse.down()
        page.mouse.move(**end)
        page.mouse.up()
    expect(page.locator("#search")).to_have_value(re.compile(r"^folder:France area:48\."))
    expect(page.locator(".tile")).to_have_count(2)


def test_a_place_is_set_by_name_corrected_by_a_click_and_undone(
    page, site, folder, check_accessibility
):
    page.goto(f"{site.new_library(folder)}map/")
    page.get_by_role("link", name="1 photo not on the map").click()
    page.locator(".tile").click()
    facts, opener = page.locator("#facts"), page.get_by_role("button", name="Set the place")
    opener.click()
    page.keyboard.type("Ghen")
    page.get_by_role("option", name="Ghent, Flanders").click()
    expect(page.get_by_label("Position", exact=True)).to_have_value("51.05, 3.71667")
    check_accessibility(page)
    page.get_by_role("button", name="Set", exact=True).click()
    expect(facts).to_contain_text("Ghent, Flanders, Belgium")

    opener.click()
    expect(page.locator(".pin")).to_be_visible()
    page.locator(".map").click(position={"x": 70, "y": 30})
    page.get_by_role("button", name="Set", exact=True).click()
    expect(facts).to_contain_text(re.compile(r"Flanders, Belgium\s+51\.2\d+, 3\.2"))
    page.get_by_role("button", name="Undo").last.click()
    expect(facts).to_contain_text("Ghent")


def test_tiles_come_from_the_server_that_is_named(chromium, folder, tmp_path):
    asked = []

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers["Referer"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(picture())

    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as tiles:
        threading.Thread(target=tiles.serve_forever, daemon=True).start()
        pattern = f"http://127.0.0.1:{tiles.server_port}/{{z}}/{{x}}/{{y}}.jpg"
        settings = {"TAGKIN_MAP_TILES": pattern, "TAGKIN_MAP_CREDIT": "<b>Ours</b>"}
        with Site(tmp_path, **settings) as site, chromium.new_context() as context:
            site.serve()
            context.add_cookies([site.sign_in("admin", superuser=True)])
            page = context.new_page()
            page.goto(f"{site.url}{site.new_library(folder)}map/#5/45/7")
            expect(page.locator(".leaflet-tile-loaded").first).to_be_visible()
            expect(page.locator(".map")).to_contain_text("<b>Ours</b>")
            page.wait_for_load_state("networkidle")
            assert ("/5/16/11.jpg", f"{site.url}/") in asked
        tiles.shutdown()

"""People who click twice, type ahead of a slow link, leave halfway, and work at the same time."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import slow_down
from tests.pictures import fill


class Library:
    """What the server holds, by the API. `ids` and `names` are in the order of the timeline."""

    def __init__(self, page, address):
        self.request, self.address = page.request, address
        self.api = f"/api/v1/libraries/{address.split('/')[2]}/"
        photos = self.get("photos/")["results"]
        self.ids, self.names = [one["id"] for one in photos], [one["name"] for one in photos]

    def get(self, path):
        return self.request.get(self.api + path).json()

    def values(self, name, *places):
        return [self.get(f"photos/{self.ids[place]}/")[name] for place in places]

    def viewer(self, place):
        return f"{self.address}photos/{self.ids[place]}/"


@pytest.fixture(scope="module")
def address(site, tmp_path_factory):
    """Tests keep apart by using photos of their own."""
    return site.new_library(fill(tmp_path_factory.mktemp("impatience"), each=10, tagged=2))


@pytest.fixture
def library(page, address):
    return Library(page, address)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def shows(page, library, place):
    expect(page.locator("#stage")).to_have_attribute("data-photo", str(library.ids[place]))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def click_twice(page, control, between):
    """A double click whose first half has had its effect by the time of the second."""
    control.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        between()


def test_a_double_click_trashes_one_photo_and_undoes_once(page, library):
    page.goto(library.viewer(0))
    click_twice(page, button(page, "Move to trash"), lambda: shows(page, library, 1))
    button(page, "Undo").dblclick()
    expect(page.get_by_text("Undone: Moved 1 photo")).to_be_visible()
    shows(page, library, 0)
    assert library.values("trashed", 0, 1) == [False, False]

    slow_down(page)
    press(page, "Delete", "Delete")
    shows(page, library, 1)
    press(page, "Control+z")
    shows(page, library, 0)
    assert library.values("trashed", 0, 1) == [False, False]


def test_keys_typed_ahead_reach_the_photos_they_were_meant_for_and_are_undone_in_turn(
    page, library
):
    page.goto(library.viewer(2))
    slow_down(page)
    press(page, "ArrowRight", "5", "ArrowRight", "ArrowRight", "t", *"fig5", "Enter")
    expect(page.locator("#given")).to_contain_text("fig5")
    shows(page, library, 5)
    press(page, "Escape", "ArrowRight", "Delete")
    shows(page, library, 7)
    assert library.values("rating", 2, 3, 4, 5) == [None, 5, None, None]
    assert library.values("trashed", 5, 6, 7) == [False, True, False]

    page.reload()
    press(page, *["Control+z"] * 4)
    expect(page.get_by_text("Nothing more to undo")).to_be_visible()
    shows(page, library, 3)
    assert library.values("rating", 3) == [None] and library.values("trashed", 6) == [False]


def test_keys_pressed_before_the_viewer_has_loaded_count(page, library):
    held = []
    page.route("**/viewer.js", lambda route: held.append(route))
    page.goto(library.viewer(8), wait_until="commit")
    expect(page.locator("#photo")).to_be_visible()
    for key in ("ArrowRight", "4"):
        page.keyboard.down(key)
        page.keyboard.up(key)
    held[0].continue_()
    expect(page.get_by_text("Rated 1 photo")).to_be_visible()
    assert library.values("rating", 8, 9) == [None, 4]


def test_an_action_whose_answer_is_lost_is_done_once(page, library):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.expected_statuses.add("ERR_FAILED")
    page.goto(library.viewer(10))
    page.route("**/selection/", lose_the_answer, times=1)
    press(page, "f")
    expect(page.get_by_text("Added 1 photo to the favourites")).to_be_visible()
    expect(button(page, "Undo")).to_be_visible()


def test_an_action_waits_for_the_selection_that_was_asked_for(page, library):
    page.goto(f"{library.address}search/?q=keyword:forest is:given")
    page.locator(".tile").first.get_by_role("checkbox").click()
    slow_down(page)
    press(page, "Control+a", "Delete", "Control+z")
    expect(page.get_by_text("Undone: Moved 2 photos")).to_be_visible()


def test_a_caption_being_typed_outlasts_reload_back_and_a_lost_connection(page, library):
    caption = page.get_by_label("Caption")
    page.goto(library.address)
    page.goto(library.viewer(11))
    caption.fill("Half a")
    page.reload()
    expect(caption).to_have_value("Half a")
    expect(page.get_by_text("Set the caption")).to_be_visible()
    assert library.values("caption", 11) == ["Half a"]
    caption.fill("Half a thought")
    page.go_back()
    expect(page.get_by_text("Set the caption")).to_be_visible()
    assert library.values("caption", 11) == ["Half a thought"]

    page.expected_statuses.add("ERR_FAILED")
    page.goto(library.viewer(11))
    page.route("**/selection/", lambda route: route.abort())
    caption.fill("Typed in a tunnel")
    button(page, "Details").focus()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    page.reload()
    page.unroute("**/selection/")
    expect(caption).to_have_value("Typed in a tunnel")
    button(page, "Save").click()
    expect(page.get_by_text("Not saved yet")).to_be_hidden()
    assert library.values("caption", 11) == ["Typed in a tunnel"]


def test_the_second_to_save_a_caption_sees_both_and_chooses(
    site, page, open_page, library, check_accessibility
):
    other = open_page(site.url, site.sign_in("bea", {int(library.address.split("/")[2]): 2}))
    other.expected_statuses.add(409)
    for one, text in ((page, "At dawn"), (other, "With Ada")):
        one.goto(library.viewer(12))
        one.get_by_label("Caption").fill(text)
    press(page, "Escape")
    expect(page.get_by_text("Set the caption")).to_be_visible()
    slow_down(other)
    other.get_by_label("Next photo").click()
    other.get_by_role("link", name="Back to your caption").click()
    expect(other.get_by_role("alert")).to_contain_text("At dawn")
    expect(other.get_by_label("Caption")).to_have_value("With Ada")
    check_accessibility(other)
    other.get_by_label("Caption").fill("With Ada, at dawn")
    assert library.values("caption", 12) == ["At dawn"]
    button(other, "Save mine").click()
    expect(other.get_by_text("Set the caption")).to_be_visible()

    page.expected_statuses.add(400)
    press(page, "Control+z")
    expect(page.get_by_text("nothing to undo")).to_be_visible()
    assert library.values("caption", 12) == ["With Ada, at dawn"]

    other.goto(f"{library.address}history/")
    check_accessibility(other)
    latest = other.locator(".history li").first
    expect(latest).to_contain_text("bea")
    latest.get_by_role("button", name="Undo").dblclick()
    expect(latest).to_contain_text("Undone")
    assert library.values("caption", 12) == ["At dawn"]


def test_review_keeps_marks_and_undo_brings_the_batch_back(page, library):
    def batch():
        return page.locator(".questions > li").evaluate_all(
            "(tiles) => tiles.map((tile) => [tile.querySelector('img').alt, tile.dataset.answer])"
        )

    page.goto(f"{library.address}keywords/teach/?photo={library.ids[13]}")
    page.get_by_label("Keyword", exact=True).fill("strolls")
    button(page, "Find photos").dblclick()
    expect(page.get_by_text("strolls confirmed for 1 photo")).to_be_visible()
    press(page, "y", "n")
    marks = [tile for tile in batch() if tile[1]]
    page.reload()
    expect(button(page, "Save 2")).to_be_visible()
    assert sorted(tile for tile in batch() if tile[1]) == sorted(marks)

    before = batch()
    for _ in range(2):
        # A batch that has only just come ignores the keys that settle it.
        page.wait_for_timeout(450)
        press(page, "r")
        expect(page.locator("#tally")).to_contain_text(f"2 right · {len(before) - 1} wrong")
        press(page, "Control+z")
        expect(page.locator("#tally")).to_contain_text("1 right · 0 wrong")
        assert batch() == before
    page.expected_statuses.add(404)
    press(page, "Control+z")
    expect(page).to_have_url(re.compile(f"{library.address}$"))
    expect(page.get_by_text("Undone: strolls confirmed")).to_be_visible()


def test_a_new_token_is_made_once(page):
    slow_down(page)
    page.goto("/account/")
    form = page.locator("form[action$='tokens/']")
    form.get_by_role("textbox").fill("Impatient")
    form.get_by_role("button").evaluate(
        "(one) => { one.click(); setTimeout(() => one.click(), 90) }"
    )
    expect(page.get_by_role("button", name="Copy")).to_be_visible()
    secret = re.search(r"tagkin_[\w-]{43}", page.content())[0]
    page.reload()
    assert secret in page.content()
    expect(page.locator("form[data-confirm*=Impatient]")).to_have_count(1)


def test_a_taken_album_name_is_refused_where_it_was_typed(page, library):
    page.expected_statuses.add(400)
    page.goto(library.viewer(14))
    for outcome in ("Added 1 photo to Twice", 'There is an album "Twice" already.'):
        button(page, "Add to album").click()
        page.keyboard.type("Twice\n")
        expect(page.get_by_text(outcome)).to_be_visible()
    expect(page.get_by_label("New album")).to_have_value("Twice")


def test_failed_uploads_are_dismissed(page, library):
    page.goto(f"{library.address}upload/")
    files = [
        {"name": name, "mimeType": "image/jpeg", "buffer": b"\xff\xd8\xff\xe0" + name.encode()}
        for name in ("a.jpg", "b.jpg")
    ]
    page.get_by_label("Choose photos").set_input_files(files)
    expect(page.locator(".failures li")).to_have_count(2)
    button(page, "Dismiss a.jpg").click()
    expect(page.locator(".failures li")).to_have_count(1)
    page.reload()
    expect(page.locator(".failures li")).to_have_text([re.compile("b.jpg")])
    button(page, "Dismiss all").click()
    expect(page.get_by_text("Earlier uploads")).to_be_hidden()


def test_an_offline_photo_is_marked_in_the_grid(site, page, library):
    site.python(f"""
from annotator.models import Photo
from annotator.services.editing import editing
with editing(Photo.objects.get(pk={library.ids[1]}).library) as edit:
    edit.touch([{library.ids[1]}], offline=True)
""")
    page.goto(library.address)
    marked = page.locator(".tile").filter(has=page.get_by_label("offline"))
    expect(marked).to_have_attribute("data-id", str(library.ids[1]))

import pytest
from playwright.sync_api import expect

from tests.pictures import picture, put

COUNT = 100_000
# Copies of the one real photo's row: 20 a day from the first of January 2000, some upright.
MULTIPLY = """
from django.db import connection
from annotator.models import Library, Photo
from annotator.services.editing import editing
with editing(Library.objects.get(pk={library})) as edit, connection.cursor() as cursor:
    columns = {{one.column: one.column for one in Photo._meta.fields if not one.primary_key}}
    columns.update(
        slot="n", revision=str(edit.revision), name="'photo ' || n", analysed="NULL",
        taken_seconds="946684800 + n * 4320", width="CASE WHEN n % 7 < 2 THEN 43 ELSE 96 END",
    )
    cursor.execute(
        "WITH RECURSIVE numbers(n) AS "
        "(SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {last}) "
        f"INSERT INTO annotator_photo ({{', '.join(columns)}}) "
        f"SELECT {{', '.join(columns.values())}} "
        "FROM numbers, annotator_photo WHERE library_id = {library}"
    )
    edit.library.slots_used = edit.library.slots_compared = {last} + 1
"""
ON_SCREEN = """() => Object.fromEntries([...document.querySelectorAll(".tile")]
    .map((tile) => [tile.querySelector("img").alt, tile.getBoundingClientRect()])
    .filter(([, box]) => box.bottom > 64 && box.top < innerHeight)
    .map(([name, box]) => [name, Math.round(box.top)]))"""


@pytest.fixture(scope="module")
def large(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("one")
    put(folder / "real.jpg", picture())
    library = site.new_library(folder)
    site.python(MULTIPLY.format(library=library.split("/")[2], last=COUNT - 1))
    return library


def settled(page):
    """The top of each photo on screen, by name, once nothing near is left to load."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    expect(page.locator(".waiting")).to_have_count(0)
    return page.evaluate(ON_SCREEN)


def test_scrolling_is_endless_and_the_document_stays_small(page, large):
    page.goto(large)
    expect(page.locator("#count")).to_have_text("100,000 photos")
    seen = set()
    for _ in range(12):
        seen |= set(settled(page))
        assert page.locator(".tile").count() < 120
        page.evaluate("scrollBy(0, 800)")
    numbers = sorted(int(name.split()[1]) for name in seen - {"real.jpg"})
    assert len(numbers) > 200 and numbers == list(range(numbers[0], COUNT))
    rows = page.evaluate("""() => Object.values(Object.groupBy(document.querySelectorAll(".tile"),
        (tile) => tile.offsetTop)).map((row) => row.at(-1).offsetLeft + row.at(-1).offsetWidth)""")
    assert set(rows) == {page.evaluate("document.getElementById('grid').clientWidth")}
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(page.get_by_alt_text("photo 1", exact=True)).to_be_in_viewport()


def test_jump_to_a_month_scroll_back_and_return(page, large):
    page.goto(large)
    page.get_by_label("Jump to a month").select_option(label="March 2005")
    expect(page.get_by_role("heading", name="31 Mar 2005")).to_be_in_viewport()
    # Stretches that arrive above the screen must not move what is on it.
    for _ in range(10):
        before = settled(page)
        page.evaluate("scrollBy(0, -600)")
        after = settled(page)
        moves = {after[name] - before[name] for name in before.keys() & after.keys()}
        assert moves and moves <= {599, 600, 601}
    name = list(after)[len(after) // 2]
    page.get_by_alt_text(name, exact=True).click()
    expect(page).to_have_title(f"{name} · Tagkin")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_title(f"photo {int(name.split()[1]) - 1} · Tagkin")
    page.go_back()
    expect(page.get_by_alt_text(name, exact=True)).to_be_in_viewport()
    assert settled(page) == pytest.approx(after, abs=1)


def test_the_track_and_the_address_lead_to_a_month(page, large, check_accessibility):
    page.goto(f"{large}#2002-07")
    track = page.get_by_role("slider", name="Month")
    expect(track).to_have_attribute("aria-valuetext", "July 2002")
    track.press("ArrowDown")
    expect(page.get_by_role("heading", name="30 Jun 2002")).to_be_in_viewport()
    track.click()
    expect(page.locator(".grid h2", has_text="2006").first).to_be_attached()
    check_accessibility(page)


def test_a_range_across_what_was_never_loaded(page, large):
    page.goto(large)
    page.get_by_role("checkbox", name="Select photo 99999").click()
    page.evaluate("location.hash = '2000-01'")
    page.get_by_alt_text("photo 619", exact=True).click(modifiers=["Shift"])
    expect(page.locator("#selected-count")).to_have_text("99,381 selected")


def test_the_keyboard_gets_through_the_grid_and_past_it(page, large):
    page.goto(large)
    page.get_by_role("button", name="Select", exact=True).focus()
    for key in ["Tab", *["ArrowDown"] * 12, "Space"]:
        page.keyboard.press(key)
    expect(page.get_by_role("checkbox", checked=True)).to_be_in_viewport()
    assert page.evaluate("scrollY") > 1000
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Clear the selection")).to_be_focused()

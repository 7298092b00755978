"""Keywording a shoot, by someone who reloads, goes back, clicks twice and changes their mind."""

from playwright.sync_api import expect

from tests.pictures import fill

THUMBNAILS = "**/thumbnail*"
# All in one go, so that they come before the answer to the first, however fast the server is.
PRESS = """(events) => events.forEach((event) =>
  document.body.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, ...event })))"""


def test_a_shoot_is_keyworded(page, site, tmp_path, check_accessibility):
    folder = fill(tmp_path / "photos", each=6, tagged=2)
    page.goto(f"{site.new_library(folder)}folders/")
    page.get_by_role("link", name="Keyword this shoot").click()
    tally, name = page.locator("#tally"), page.locator("h1 .whole-name")
    expect(tally).to_contain_text("6 of 18")
    check_accessibility(page)
    first = name.inner_text()
    ticked = page.get_by_role("checkbox", checked=True)
    save = page.locator("#save")

    expect(save).to_be_enabled()
    for key in ("r", "ArrowRight", "ArrowRight", "ArrowRight", "c"):
        page.keyboard.press(key)
    page.reload()
    expect(ticked).to_have_count(3)
    page.get_by_role("button", name="Confirm 3").dblclick()
    expect(tally).to_contain_text("9 of 18")

    page.go_back()
    expect(page.locator("[data-answered]:has(:checked)")).to_have_count(3)
    expect(name).to_have_text(first)
    expect(save).to_be_enabled()
    page.get_by_role("checkbox").nth(3).click()
    page.keyboard.press("Enter")
    expect(tally).to_contain_text("10 of 18")
    page.get_by_role("button", name="Undo").click()
    expect(tally).to_contain_text("9 of 18")
    expect(name).to_have_text(first)
    page.keyboard.press("Control+z")
    expect(tally).to_contain_text("6 of 18")
    expect(page.locator("[data-answered]")).to_have_count(0)
    expect(ticked).to_have_count(4)

    page.get_by_role("link", name="What is left").click()
    expect(page.locator("h1")).to_contain_text("12 photos")
    check_accessibility(page)
    page.locator("[data-guess]").last.click()
    expect(page.locator("#step .chip.given")).to_have_count(1)
    page.get_by_role("checkbox").nth(0).click()
    page.get_by_role("checkbox").nth(2).click(modifiers=["Shift"])
    expect(save).to_be_enabled()
    page.keyboard.type("Walks|dusk")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Tagged 3 photos with Walks|dusk")).to_be_visible()
    expect(tally).to_contain_text("10 of 18")
    page.keyboard.press("Control+z")
    expect(tally).to_contain_text("7 of 18")


def test_keys_between_two_pages_answer_neither(page, site, tmp_path):
    library = site.new_library(fill(tmp_path / "photos", each=5, tagged=2))
    pictures = []
    page.route(THUMBNAILS, lambda route: pictures.append(route))
    page.goto(f"{library}shoot/", wait_until="domcontentloaded")
    tally, save = page.locator("#tally"), page.locator("#save")
    name, ticked = page.locator("h1 .whole-name"), page.locator("#step :checked")
    first, offered = name.inner_text(), ticked.count()

    # Typed ahead, onto a page whose photos have not come.
    for key in ("r", "s", "Enter"):
        page.keyboard.press(key)
    expect(save).to_be_disabled()
    page.unroute(THUMBNAILS)
    expect(save).to_be_enabled()
    expect(ticked).to_have_count(offered)
    expect(name).to_have_text(first)
    page.keyboard.press("Enter")
    expect(tally).to_contain_text(f"{6 + offered} of 15")

    # Undo takes back the answer that is on its way, and not the one before.
    expect(save).to_be_enabled()
    second, likely = name.inner_text(), ticked.count()
    page.evaluate(PRESS, [{"key": "Enter"}, {"key": "r"}, {"key": "z", "ctrlKey": True}])
    expect(page.locator(".toast")).to_contain_text(f"Undone: {second}")
    expect(name).to_have_text(second)
    expect(ticked).to_have_count(likely)
    expect(tally).to_contain_text(f"{6 + offered} of 15")

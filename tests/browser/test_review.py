"""Review that is limited to some photos goes from keyword to keyword."""

from playwright.sync_api import expect

from tests.browser.test_curate import button, tiles, train
from tests.pictures import fill

# The second half of a double press, which arrives with the next page.
PRESS_ON_ARRIVAL = """
addEventListener("DOMContentLoaded", () => {
  if (document.querySelector("h1").textContent.includes("forest")) return;
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "r", bubbles: true }));
  window.hasAnswered = Boolean(document.querySelector(".htmx-request"));
});
"""


def test_going_on_answers_nothing_unseen_and_undo_leads_back(site, page, tmp_path):
    library = train(site, site.new_library(fill(tmp_path)))
    page.add_init_script(PRESS_ON_ARRIVAL)
    page.goto(f"{library}review/?q=is:untagged")
    first = page.url
    expect(page.locator("h1")).to_contain_text("forest")
    for tile in tiles(page, "fo").all():
        tile.get_by_label("Right").click()
    page.keyboard.press("r")
    expect(page.locator("h1")).not_to_contain_text("forest")
    page.wait_for_load_state()
    assert page.evaluate("window.hasAnswered") is False

    page.keyboard.press("Control+z")
    expect(page.get_by_text("Undone: forest confirmed for 2 photos")).to_be_visible()
    expect(button(page, "Save 2")).to_be_visible()
    assert page.url == first

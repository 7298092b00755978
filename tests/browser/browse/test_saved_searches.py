from playwright.sync_api import expect


def save(page, scenes, query, replace=False):
    page.goto(f"{scenes}search/?q={query}")
    page.get_by_role("button", name="Save this search").click()
    page.get_by_role("dialog").get_by_label("Name", exact=True).fill("Outdoors")
    page.get_by_label("Replace a saved search of that name").set_checked(replace)
    page.get_by_role("button", name="Save", exact=True).click()


def test_saving_replacing_and_editing(page, scenes, check_accessibility):
    save(page, scenes, "sea")
    expect(page.get_by_text("Saved Outdoors")).to_be_visible()
    save(page, scenes, "forest")
    expect(page.get_by_text("already, for sea")).to_be_visible()
    save(page, scenes, "forest", replace=True)
    expect(page.get_by_text("Saved Outdoors")).to_be_visible()

    page.goto(f"{scenes}albums/")
    page.get_by_role("button", name="Edit Outdoors").click()
    expect(page.get_by_label("Search for")).to_have_value("forest")
    check_accessibility(page)
    page.get_by_label("Search for").fill("sunset")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".saved-search a")).to_have_attribute("href", f"{scenes}search/?q=sunset")

import re

from playwright.sync_api import expect

from tests.installation import eventually
from tests.pictures import SCENES, picture, put


def files(scene, seeds):
    return [
        {"name": f"{scene}{seed}.jpg", "mimeType": "image/jpeg", "buffer": picture(scene, seed)}
        for seed in seeds
    ]


def test_upload_tag_retrain_search_and_find_similar(site, page, open_page, check_accessibility):
    library = site.new_library()
    watcher = open_page(site.url, site.administrator)
    watcher.goto(library)
    page.goto(library)
    expect(page.get_by_role("heading", name="No photos yet")).to_be_visible()
    check_accessibility(page)
    page.get_by_role("link", name="Upload photos").click()
    page.wait_for_url("**/upload/")
    for keywords, batch in [
        ("sunset", files("sunset", range(6))),
        ("forest", files("forest", range(6))),
        ("", files("sea", range(6))),
        ("", [file for scene in SCENES for file in files(scene, [9])]),
    ]:
        page.get_by_label("Keywords for these photos").fill(keywords)
        page.get_by_label("Choose photos").set_input_files(batch)
    expect(page.get_by_role("status").filter(has_text="21 photos added")).to_be_visible()
    check_accessibility(page)
    expect(watcher.locator(".tile")).to_have_count(21)
    expect(watcher.get_by_role("heading", name="No photos yet")).to_be_hidden()
    watcher.close()

    page.goto(f"{library}search/?q=name:sea -name:sea9")
    page.get_by_role("button", name="Select", exact=True).click()
    page.get_by_role("button", name="Select all").click()
    page.get_by_role("button", name="Keywords", exact=True).click()
    page.keyboard.type("water\n")
    expect(page.get_by_text("Tagged 6 photos with water")).to_be_visible()

    page.get_by_role("link", name="Retraining").click()
    page.locator("#retrain").get_by_role("button", name="Retrain").click()
    eventually_suggested(page, f"{library}search/?q=water")
    expect(page.get_by_role("heading", name="Tagged 6")).to_be_visible()
    suggested = page.get_by_role("link", name=re.compile("sea9.jpg .*suggested"))
    suggested.click()

    page.get_by_role("link", name="Why water?").click()
    expect(page.get_by_role("dialog").locator("img").first).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Reject water").click()
    expect(page.locator(".rejected")).to_contain_text("water")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Confirm water", exact=True).click()
    expect(page.locator("#given")).to_contain_text("water")

    page.get_by_role("link", name="Find similar photos").click()
    nearest = page.get_by_role("region", name="Similar look").get_by_role("img").first
    expect(nearest).to_have_attribute("alt", re.compile("sea"))


def eventually_suggested(page, url):
    def shows():
        page.goto(url)
        return page.get_by_role("heading", name="Suggested").count()

    eventually(shows)


def test_failures_name_the_file_and_the_cause(site, page, tmp_path):
    page.expected_statuses.add(400)
    page.goto(f"{site.new_library()}upload/")
    put(tmp_path / "trip/day one/good.jpg", picture())
    put(tmp_path / "trip/empty.jpg", b"")
    put(tmp_path / "trip/notes.txt", b"Buy film")
    put(tmp_path / "trip/broken.jpg", b"\xff\xd8\xff\xe0 and nothing more")
    put(tmp_path / "trip/.DS_Store", b"hidden")
    devtools = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": [str(tmp_path / "trip")], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send(
            "Input.dispatchDragEvent", {"type": step, "x": 600, "y": 350, "data": dragged}
        )
    expect(page.locator("#headline")).to_have_text("1 photo added")
    failures = sorted(page.locator("#failures li").all_inner_texts())
    assert [line.split(": ")[0] for line in failures] == ["broken.jpg", "empty.jpg", "notes.txt"]
    assert "empty" in failures[1].split(": ")[1] and "not a picture" in failures[2]

    page.get_by_label("Choose a folder").set_input_files(tmp_path / "trip/day one")
    expect(page.locator("#tally")).to_have_text("1 already in the library · 3 failed")
    page.get_by_label("Background work").click()
    expect(page.get_by_text("The image-text model is switched off")).to_be_visible()

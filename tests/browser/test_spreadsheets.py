from playwright.sync_api import expect

from tests.pictures import picture, put

TABLE = """Bild;Signatur;Titel;Datum;Fotograf;Notiz;Sterne
mill.jpg;MS 12/3-a;Mühle;3/5/1962;Emil Roth;Vom Wehr aus;4
barn.jpg;MS 12/4;Scheune;ca. 1950;Emil Roth;;sieben
gone.jpg;MS 12/5;Brücke;;;;
"""


def test_a_table_is_uploaded_questioned_corrected_and_found(site, page, tmp_path):
    for seed, name in enumerate(["mill.jpg", "barn.jpg"]):
        put(tmp_path / "scans" / name, picture(seed=seed))
    library = site.new_library(tmp_path / "scans")
    page.goto(f"{library}import/")
    page.locator("#file").set_input_files(put(tmp_path / "Bestand.csv", TABLE.encode("cp1252")))
    page.get_by_role("button", name="Upload and preview").click()
    page.get_by_label("Character set").select_option(label="Western European: Mühle")
    page.get_by_role("button", name="Preview again").click()
    page.get_by_label("Day and month").select_option("day")
    page.get_by_label("Notiz").select_option("caption")
    page.get_by_role("button", name="Preview again").click()
    page.get_by_text("A rating is 0 to 5 stars").click()
    expect(page.get_by_text("Row 3, Sterne: sieben")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("link", name="See the photos")).to_be_visible()

    page.goto(f"{library}search/?q=MS+12/3-a")
    page.locator("main a[href*='/photos/']").first.click()
    expect(page.get_by_text("3 May 1962").first).to_be_visible()
    expect(page.locator("[data-saves=caption]")).to_have_value("Vom Wehr aus")
    expect(page.locator("[data-saves=identifier]")).to_have_value("MS 12/3-a")

from playwright.sync_api import expect

from tests.pictures import picture, put, xmp


def test_the_site_can_be_installed_and_caches_nothing(site, chromium, chromium_path, tmp_path):
    # With a profile, as nothing can be installed from a private window.
    launch = chromium.browser_type.launch_persistent_context
    with launch(tmp_path, executable_path=chromium_path, chromium_sandbox=False) as context:
        page = context.new_page()
        devtools = context.new_cdp_session(page)
        page.goto(f"{site.url}/healthz")
        assert devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        page.goto(site.url)
        assert devtools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []
        assert page.evaluate("navigator.serviceWorker.getRegistrations()") == []


def test_a_folder_is_uploaded_with_its_sidecars(site, page, tmp_path, check_accessibility):
    for year, scene in (("2019", "sea"), ("2020", "forest")):
        put(tmp_path / year / "a.jpg", picture(scene))
        put(tmp_path / year / "a.xmp", xmp([f"trip{year}"]))
    put(tmp_path / "lonely.xmp", xmp(["boat"]))
    library = site.new_library()
    page.goto(f"{library}upload/")
    page.locator("[webkitdirectory]").set_input_files(tmp_path)
    expect(page.locator("#headline")).to_have_text("2 photos added")
    expect(page.locator("#tally")).to_have_text(
        "2 sidecars paired · 1 sidecar waiting for a picture"
    )
    page.reload()
    page.get_by_text("Back up from your phone").click()
    assert page.get_by_label("WebDAV address").input_value().startswith(f"{site.url}/dav/")
    check_accessibility(page)
    page.get_by_role("button", name="Discard").click()
    expect(page.get_by_text("Discarded 1 sidecar")).to_be_visible()

"""From the link that the first start prints, to a friend looking at a shared album."""

from playwright.sync_api import expect

from tests.pictures import fill

PASSWORD = "heron over the weir"
ALBUM = """
from annotator.models import Library
from annotator.services.photos import albums
library = Library.objects.get()
albums.add(albums.create(library, "Coast"), None, library.photos.values_list("id", flat=True))
"""


def register(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create account").dblclick(delay=60)
    expect(page.get_by_label(f"Account of {name}")).to_be_visible()


def test_setup_invitation_and_shared_album(installation, open_page, check_accessibility, tmp_path):
    installation.run("import", fill(tmp_path / "photos", each=1))
    installation.python(ALBUM)
    installation.serve("--workers", 0)
    owner, friend = open_page(installation.url), open_page(installation.url)
    register(owner, installation.setup_url, "ada")

    owner.get_by_role("link", name="Members").click()
    owner.get_by_role("button", name="Make link").click()
    check_accessibility(owner)
    register(friend, owner.get_by_label("Invitation link").input_value(), "ben")
    expect(friend.get_by_role("link", name="Members")).to_have_count(0)
    # The page may ask for its status just after the session has ended.
    friend.expected_statuses.add(401)
    friend.get_by_label("Account of ben").click()
    friend.get_by_role("button", name="Sign out").click()
    expect(friend.get_by_role("heading", name="Sign in")).to_be_visible()
    check_accessibility(friend)

    owner.goto("/l/1/albums/1/share/")
    owner.get_by_role("button", name="Make link").click()
    link = owner.get_by_label("Link to the album").input_value()
    check_accessibility(owner)
    friend.goto(link)
    expect(friend.locator(".justified img")).to_have_count(3)
    check_accessibility(friend)
    friend.locator(".justified a").first.click()
    friend.wait_for_load_state()
    check_accessibility(friend)
    friend.keyboard.press("ArrowRight")
    expect(friend.get_by_label("Previous photo")).to_be_visible()
    expect(friend.locator(".shared-stage img")).to_have_js_property("naturalWidth", 96)

    owner.get_by_role("button", name="Revoke").click()
    owner.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(owner.get_by_text("Revoked the link")).to_be_visible()
    friend.expected_statuses.add(404)
    friend.goto(link)
    expect(friend.get_by_text("has been revoked")).to_be_visible()


def test_the_api_reference_makes_calls_under_the_policy(page):
    page.goto("/api/v1/docs/")
    page.get_by_text("Make a library", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.locator("textarea").fill('{"name": "From the reference"}')
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table .response .response-col_status")).to_have_text("201")


def test_double_clicks_reloads_and_arrow_keys_over_a_slow_link(
    installation, open_page, check_accessibility
):
    def slow_page():
        page = open_page(installation.url)
        conditions = {"latency": 250, "downloadThroughput": -1, "uploadThroughput": -1}
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", {"offline": False, **conditions})
        return page

    def click_twice(page, name):
        page.get_by_role("button", name=name, exact=True).dblclick(delay=60)

    installation.serve("--workers", 0)
    owner, friend = slow_page(), slow_page()
    register(owner, installation.setup_url, "ada")
    owner.goto("/account/")
    owner.get_by_label("What the new token is for").fill("Script")
    click_twice(owner, "Make token")
    secret = owner.get_by_label("The new token", exact=True).input_value()
    owner.reload()
    expect(owner.get_by_label("The new token", exact=True)).to_have_value(secret)
    expect(owner.get_by_role("button", name="Revoke Script")).to_have_count(1)
    check_accessibility(owner)

    owner.goto("/l/1/members/")
    click_twice(owner, "Make link")
    link = owner.get_by_label("Invitation link").input_value()
    owner.reload()
    expect(owner.get_by_role("button", name="Withdraw")).to_have_count(1)
    register(friend, link, "ben")

    owner.goto("/l/1/members/")
    role = owner.get_by_label("Role of ben", exact=True)
    role.press("ArrowDown")
    expect(role).to_have_value("2")
    owner.wait_for_load_state("networkidle")
    owner.goto("/l/1/members/")
    expect(role).to_have_value("1")
    role.press("ArrowDown")
    click_twice(owner, "Change the role of ben")
    expect(owner.get_by_text("ben is now editor").first).to_be_visible()

    friend.goto("/account/")
    friend.get_by_role("button", name="Delete my account…").click()
    friend.get_by_label("Your password").fill(PASSWORD)
    check_accessibility(friend)
    click_twice(friend, "Delete my account")
    expect(friend.get_by_text("Your account is deleted.")).to_be_visible()
    owner.goto("/l/1/delete/")
    owner.get_by_label("Type the library's name").fill("Photos")
    check_accessibility(owner)
    click_twice(owner, "Delete for good")
    expect(owner.get_by_role("heading", name="No library yet")).to_be_visible()

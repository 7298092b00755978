"""One real server with workers for all browser tests, and Chromium pages that are watched."""

import os
import shutil
import uuid

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.installation import Installation
from tests.pictures import fill

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
PATIENCE_MS = 30_000
# Added to every request of every page.
LATENCY_MS = int(os.environ.get("BROWSER_LATENCY_MS") or 0)
SLOW_LINK_MS = 250
expect.set_options(timeout=PATIENCE_MS)

# A click waits for what can take it, so this holds clicks back until a page's modules have run.
NO_EARLY_CLICKS = """
const sheet = new CSSStyleSheet();
sheet.replaceSync("* { pointer-events: none !important }");
document.adoptedStyleSheets = [sheet];
addEventListener("DOMContentLoaded", () => (document.adoptedStyleSheets = []));
"""
SIGN_IN = """
from django.contrib.auth.models import User
from django.test import Client
user, _ = User.objects.get_or_create(
    username={name!r}, defaults=dict(is_superuser={superuser}, is_staff={superuser})
)
for library_id, role in {roles}.items():
    user.memberships.update_or_create(library_id=library_id, defaults=dict(role=role))
client = Client()
client.force_login(user)
from django.conf import settings
print(settings.SESSION_COOKIE_NAME, client.cookies[settings.SESSION_COOKIE_NAME].value)
"""


class Site(Installation):
    def sign_in(self, name, roles=None, superuser=False):
        """The session cookie of a user, made if new, with roles by library id."""
        code = SIGN_IN.format(name=name, roles=roles or {}, superuser=superuser)
        cookie, value = self.python(code).split()
        return {"name": cookie, "value": value, "url": self.url}

    def new_library(self, folder=None):
        """The address of a new library, such as /l/2/, once the folder's photos are searchable."""
        name = f"Library {uuid.uuid4().hex[:6]}"
        code = f"""
from annotator.services.accounts import libraries
from django.core.management import call_command
library = libraries.create({name!r})
if {bool(folder)}:
    call_command("import", {str(folder)!r}, "--library", library.name)
print(library.pk)
"""
        return f"/l/{self.python(code).split()[-1]}/"


def slow_down(page, latency=SLOW_LINK_MS):
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    devtools.send("Network.emulateNetworkConditions", {"latency": latency, **unlimited})


def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def chromium_path():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    return path or pytest.skip("Chromium is not on the PATH")


@pytest.fixture(scope="session")
def site(chromium_path, tmp_path_factory):
    """Tests keep apart by making libraries of their own."""
    with Site(tmp_path_factory.mktemp("site"), TAGKIN_DAILY_BACKUPS="0") as running:
        running.serve()
        running.administrator = running.sign_in("admin", superuser=True)
        yield running


@pytest.fixture(scope="module")
def scenes(site, tmp_path_factory):
    """The address of a library of `tests.pictures.fill`, which a module's tests share."""
    return site.new_library(fill(tmp_path_factory.mktemp("scenes")))


# Not for the session: while Playwright's event loop runs, Django refuses to use the database.
@pytest.fixture(scope="module")
def chromium(chromium_path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium_path, chromium_sandbox=False, env=os.environ
        )
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """Opens pages that fail the test on a console error or a request to another host.

    Chromium logs every 4xx answer as an error: add those you expect to `page.expected_statuses`,
    and likewise a failure such as "ERR_FAILED".
    """
    contexts, faults = [], []

    def open_page(url, cookie=None, **options):
        options = {"viewport": {"width": 1440, "height": 900}, **options}
        context = chromium.new_context(base_url=url, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(NO_EARLY_CLICKS)
        context.add_cookies([cookie] if cookie else [])
        page = context.new_page()
        if LATENCY_MS:
            slow_down(page, LATENCY_MS)
        page.expected_statuses = set()
        press = page.keyboard.press

        def press_once_scripts_have_run(key, **options):
            # A new page shows its title and content before its modules listen for keys.
            page.wait_for_load_state("domcontentloaded")
            press(key, **options)

        page.keyboard.press = press_once_scripts_have_run
        assert page.keyboard.press is press_once_scripts_have_run

        def on_console(message):
            expected = any(
                f"status of {code}" in message.text or f"net::{code}" in message.text
                for code in page.expected_statuses
            )
            if message.type == "error" and not expected:
                faults.append(f"{message.text} ({message.location['url']})")

        def on_request(request):
            if not request.url.startswith((f"{url}/", f"blob:{url}/", "data:")):
                faults.append(f"a request to {request.url}")

        page.on("console", on_console)
        page.on("pageerror", lambda error: faults.append(error.stack))
        context.on("request", on_request)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(site, open_page):
    """Signed in as the server's administrator. Addresses are relative to the site."""
    return open_page(site.url, site.administrator)


@pytest.fixture(scope="session")
def check_accessibility():
    """Fails on any serious or critical finding of axe-core on the page as it is now."""
    axe = Axe()

    def check(page):
        findings = [
            (finding["id"], [node["html"][:200] for node in finding["nodes"][:3]])
            for finding in axe.run(page).response["violations"]
            if finding["impact"] in ("serious", "critical")
        ]
        assert not findings, page.url

    return check

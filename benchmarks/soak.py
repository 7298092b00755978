"""Twenty people use a real server during an import. Counts errors and anything that is lost."""

import hashlib
import json
import random
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import Any

import requests

from benchmarks.figures import Figure, percentile
from tests.installation import Installation, eventually
from tests.pictures import SCENES, fill, picture, put

PEOPLE = 20
THINKING_SECONDS = (0.5, 4)
# New files keep arriving in the watched folder, so that the import never runs dry.
BACKLOG = 300
QUERIES = (*SCENES, "sea OR forest", "is:untagged", "waves at dusk", "a green wood", "se1")
PAGES, API = "/l/1/", "/api/v1/libraries/1/"
ACCOUNTS = f"""
from django.contrib.auth.models import User
from django.test import Client
from annotator.services.accounts import libraries
from annotator.services.accounts import tokens
for number in range({PEOPLE + 1}):
    user, client = User.objects.create_user(f"person{{number}}"), Client()
    user.memberships.create(library=libraries.first_library(), role=2)
    client.force_login(user)
    print(client.cookies["sessionid"].value, tokens.create(user, "soak")[1])
"""


class Person:
    """Signed in to the pages, with a token for the API; each action uses one or the other."""

    def __init__(self, url: str, number: int, credentials: str) -> None:
        self.url, self.random = url, random.Random(number)
        self.seeds = count(1_000_000 * (number + 1))
        session, self.token = credentials.split()
        self.http, csrf = requests.Session(), f"{number:032}"
        self.http.trust_env = False
        self.http.cookies.update({"sessionid": session, "csrftoken": csrf})
        self.http.headers.update({"X-CSRFToken": csrf})
        self.milliseconds: list[float] = []
        self.errors: list[str] = []
        self.tags: set[tuple[int, str]] = set()
        # The hashes of the accepted uploads.
        self.uploads: set[bytes] = set()

    def ask(self, path: str, method: str = "GET", **options: Any) -> requests.Response:
        headers = {"Authorization": f"Bearer {self.token}"} if path.startswith(API) else {}
        if method == "POST":
            headers["HX-Request"] = "true"
        start = time.perf_counter()
        response = self.http.request(
            method, self.url + path, headers=headers, timeout=120, allow_redirects=False, **options
        )
        self.milliseconds.append(1000 * (time.perf_counter() - start))
        if response.status_code >= 300:
            raise requests.HTTPError(f"{response.status_code} for {method} {path}")
        return response

    def some_photos(self, query: str = "") -> list[int]:
        found = self.ask(f"{API}photos/", params={"q": query, "limit": 40}).json()["results"]
        return [photo["id"] for photo in self.random.sample(found, min(len(found), 6))]

    def browse(self) -> None:
        self.ask(PAGES + self.random.choice(["", "", "keywords/", "folders/", "albums/"]))
        self.ask(f"{PAGES}status/")
        photos = self.some_photos()
        for pk in photos:
            self.ask(f"{PAGES}photos/{pk}/thumbnail")
        for part in ("", "preview"):
            self.ask(f"{PAGES}photos/{photos[0]}/{part}")

    def search(self) -> None:
        query = self.random.choice(QUERIES)
        self.ask(f"{PAGES}complete/", params={"q": query[:2]})
        self.ask(f"{PAGES}search/", params={"q": query})
        for pk in self.some_photos(query)[:1]:
            self.ask(f"{PAGES}photos/{pk}/similar/")

    def tag(self) -> None:
        photos, keyword = self.some_photos(), f"word {self.random.randrange(30)}"
        if self.random.random() < 0.5:
            self.ask(f"{API}batch/tag/", "POST", json={"ids": photos, "keywords": [keyword]})
        else:
            form = {"do": "tag", "value": keyword, "photos": ",".join(map(str, photos))}
            self.ask(f"{PAGES}selection/", "POST", data=form)
        self.tags |= {(pk, keyword) for pk in photos}

    def upload(self) -> None:
        seed = next(self.seeds)
        data = picture(self.random.choice(list(SCENES)), seed, (480, 320))
        path = self.random.choice([f"{API}photos/", f"{PAGES}upload/"])
        self.ask(path, "POST", files={"file": (f"{seed}.jpg", data)}, data={"keywords": "uploaded"})
        self.uploads.add(hashlib.sha256(data).digest())

    def keep_going(self, deadline: float) -> None:
        actions = [self.browse, self.search, self.tag, self.upload]
        while time.monotonic() < deadline:
            time.sleep(self.random.uniform(*THINKING_SECONDS))
            try:
                self.random.choices(actions, [8, 7, 4, 1])[0]()
            except requests.RequestException as error:
                self.errors.append(str(error))


def run(quick: bool) -> list[Figure]:
    seconds = 30 if quick else 600
    with (
        tempfile.TemporaryDirectory(prefix="tagkin-soak-") as folder,
        Installation(Path(folder) / "site", TAGKIN_WORKERS="2", TAGKIN_STORAGE="") as site,
    ):
        photos = fill(Path(folder) / "photos", each=10, tagged=8)
        site.run("import", photos, timeout=3600)
        credentials = site.python(ACCOUNTS).splitlines()
        server = site.serve()
        watcher, *people = (Person(site.url, *each) for each in enumerate(credentials))

        def progress() -> Any:
            return watcher.ask(f"{API}progress/").json()

        arrivals, importing = _arrivals(photos), []
        added, deadline = next(arrivals), time.monotonic() + seconds
        with ThreadPoolExecutor(PEOPLE) as pool:
            running = [pool.submit(person.keep_going, deadline) for person in people]
            while time.monotonic() < deadline:
                time.sleep(3)
                now = progress()
                left = now["files_to_read"] + now["photos_to_analyse"]
                importing.append(left > 0)
                if left < BACKLOG and _imported(watcher) > added:
                    added = next(arrivals)
        for person in running:
            person.result()
        expected = len(list(photos.rglob("*.jpg")))
        eventually(lambda: _imported(watcher) >= expected and not progress()["busy"], 1800)
        lost, doubled = _audit(watcher, people, expected)
        lost += site.run("verify", check=False, timeout=3600).returncode != 0
        tracebacks = server.log.read_text().count("Traceback")

    errors = [error for person in people for error in person.errors]
    for error in errors[:20]:
        print(error)
    times = [taken for person in people for taken in person.milliseconds]
    return [
        Figure(f"requests by {PEOPLE} people in {seconds} s", len(times), ""),
        Figure(
            "share of that time with an import under way",
            100 * sum(importing) / len(importing),
            "%",
        ),
        Figure("photos imported", expected, ""),
        Figure("uploads accepted", sum(len(person.uploads) for person in people), ""),
        Figure("keywords given", len(set().union(*(person.tags for person in people))), ""),
        Figure("failed requests", len(errors), "", target="0"),
        Figure("tracebacks in the log", tracebacks, "", target="0"),
        Figure("uploads, keywords or photos lost", lost, "", target="0"),
        Figure("photos doubled", doubled, "", target="0"),
        *(
            Figure(f"request time, p{share}", percentile(times, share), "ms")
            for share in (50, 95, 99)
        ),
    ]


def _arrivals(folder: Path) -> Iterator[int]:
    """Each step adds a subfolder, and gives the number of files that there were before it."""
    for batch in count(1):
        before = len(list(folder.rglob("*.jpg")))
        for seed in range(batch * BACKLOG, (batch + 1) * BACKLOG):
            scene = list(SCENES)[seed % len(SCENES)]
            put(folder / f"batch{batch}" / f"{seed}.jpg", picture(scene, seed, (240, 160)))
        yield before


def _imported(watcher: Person) -> int:
    return int(
        watcher.ask(f"{API}photos/", params={"q": "folder:photos", "limit": 1}).json()["count"]
    )


def _audit(watcher: Person, people: list[Person], expected: int) -> tuple[int, int]:
    records = [json.loads(line) for line in watcher.ask(f"{API}export/json/").text.splitlines()]
    said = {(record["id"], keyword) for record in records for keyword in record["keywords"]}
    kept = {
        hashlib.sha256(watcher.ask(f"{API}photos/{pk}/original/").content).digest()
        for pk, keyword in said
        if keyword == "uploaded"
    }
    uploads = {digest for person in people for digest in person.uploads}
    lost = len(uploads - kept) + sum(len(person.tags - said) for person in people)
    return lost, max(len(records) - expected - len(uploads), 0)

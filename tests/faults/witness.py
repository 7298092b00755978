"""Uses a running site as a person would, remembers what it accepted, and holds it to that."""

import errno
import hashlib
import itertools
import json
import os
import signal
import sqlite3
from contextlib import closing, contextmanager, suppress

import psutil
import psycopg
import requests

from tests.installation import eventually
from tests.pictures import picture

MAKE_TOKEN = """
from django.contrib.auth.models import User
from annotator.management.base import migrate
from annotator.services.accounts import libraries
from annotator.services.accounts import tokens
migrate()
libraries.first_library()
print(tokens.create(User.objects.create_superuser("witness"), "test")[1])
"""


SIGN_IN = """
from django.contrib.auth.models import User
from django.test import Client
client = Client()
client.force_login(User.objects.get(username="witness"))
print(client.cookies["sessionid"].value)
"""


class Witness:
    def __init__(self, site):
        self.site, self.token = site, site.python(MAKE_TOKEN)
        self.numbers = itertools.count(1000)
        # The bytes and keyword of each accepted upload, and each accepted (photo id, keyword).
        self.uploads, self.tags = [], set()
        # Uploads that got no clear answer may have been kept or not.
        self.attempted = set()

    def call(self, method, path, site=None, headers=(), **options):
        with requests.Session() as session:
            session.trust_env = False
            url = f"{(site or self.site).url}/api/v1/libraries/1/{path}"
            headers = {"Authorization": f"Bearer {self.token}", **dict(headers)}
            return session.request(method, url, headers=headers, timeout=150, **options)

    def browser(self):
        """A session that is signed in to the pages."""
        session = requests.Session()
        session.trust_env = False
        session.cookies["sessionid"] = self.site.python(SIGN_IN)
        return session

    def get(self, path, site=None, **query):
        response = self.call("GET", path, site, params=query)
        assert response.ok, response.text
        return response.json()

    def upload(self, site=None, size=(96, 64)):
        """Returns the status."""
        number = next(self.numbers)
        data, keyword = picture("sea", number, size), f"upload {number}"
        self.attempted.add(f"up{number}.jpg")
        files = {"file": (f"up{number}.jpg", data)}
        response = self.call("POST", "photos/", site, files=files, data={"keywords": keyword})
        if response.ok:
            self.uploads.append((data, keyword))
        return response.status_code

    def tag(self, site=None):
        """Gives some photos a new keyword. Returns the status."""
        found = eventually(lambda: self.get("photos/", site, limit=5)["results"])
        ids, keyword = [photo["id"] for photo in found], f"tag {next(self.numbers)}"
        response = self.call("POST", "batch/tag/", site, json={"ids": ids, "keywords": [keyword]})
        if response.ok:
            self.tags |= {(pk, keyword) for pk in ids}
        return response.status_code

    def contribute(self, site=None):
        assert (self.upload(site), self.tag(site)) == (202, 200)

    def train(self, **arguments):
        response = self.call("POST", "versions/", json=arguments)
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def sql(self, statement):
        if url := self.site.env.get("DATABASE_URL"):
            database = psycopg.connect(url, autocommit=True)
        else:
            database = sqlite3.connect(self.site.home / "tagkin.sqlite3", 60, isolation_level=None)
        with closing(database):
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def worker_holding(self, table):
        """Waits until a live worker has claimed a row of this table, and returns its pid."""
        claims = f"SELECT worker_id FROM annotator_{table}"
        held = f"SELECT pid FROM annotator_worker WHERE id IN ({claims})"
        return eventually(lambda: next((pid for (pid,) in self.sql(held) if is_alive(pid)), None))

    def settle(self):
        eventually(lambda: not self.get("progress/")["busy"], 180)

    def finish_import(self):
        """While people tag, the first training would wait for them to stop."""
        self.settle()
        self.train()
        self.settle()

    def records(self, site):
        lines = self.call("GET", "export/json/", site).text.splitlines()
        return {record["id"]: record for record in map(json.loads, lines)}

    def check(self, folder_photos, sites=()):
        """Nothing lost, nothing doubled, nothing failed, and nothing left running."""
        self.settle()
        for site in sites or [self.site]:
            records = self.records(site)
            said = {(pk, word) for pk, record in records.items() for word in record["keywords"]}
            assert self.tags <= said
            assert all(len(record["files"]) == 1 for record in records.values())
            paths = [record["path"] for record in records.values()]
            assert len(set(paths)) == len(paths)
            assert len([path for path in paths if "/uploads/" not in path]) == folder_photos
            assert len(paths) - folder_photos <= len(self.attempted)
            for data, keyword in self.uploads:
                (pk,) = [pk for pk, word in said if word == keyword]
                original = self.call("GET", f"photos/{pk}/original/", site).content
                assert hashlib.sha256(original).digest() == hashlib.sha256(data).digest()
            untagged = [record for record in records.values() if not record["keywords"]]
            assert sum(bool(record["predicted"]) for record in untagged) > len(untagged) / 2
        assert not self.get("problems/files/")["results"]
        assert not self.get("problems/photos/")["results"]
        assert not [job for job in self.get("jobs/")["results"] if job["status"] == "failed"]
        self.site.run("verify")

    @contextmanager
    def training_held(self):
        """Stops trainings halfway, at a thumbnail that is a pipe. Yields a way to wait for it."""
        said = "SELECT photo_id FROM annotator_statement WHERE origin = 1"
        (pk, fingerprint), *_ = self.sql(
            f"SELECT id, fingerprint FROM annotator_photo WHERE id IN ({said})"
        )
        (path,) = (self.site.home / "storage").rglob(f"{fingerprint}.jpg")
        self.sql(f"DELETE FROM annotator_features WHERE photo_id = {pk} AND kind <> 'blobs'")
        kept, pipes = path.rename(path.with_suffix(".kept")), []
        os.mkfifo(path)

        def is_reached():
            try:
                pipes.append(os.open(path, os.O_WRONLY | os.O_NONBLOCK))
            except OSError as error:
                assert error.errno == errno.ENXIO
                return False
            return True

        try:
            yield lambda: eventually(is_reached) and self.worker_holding("job WHERE kind = 'train'")
        finally:
            kept.replace(path)
            with suppress(BrokenPipeError, IndexError):
                os.write(pipes[-1], path.read_bytes())
            for pipe in pipes:
                os.close(pipe)


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def kill(*pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    eventually(lambda: not any(map(is_alive, pids)))


def family(process):
    return [process.pid, *(child.pid for child in psutil.Process(process.pid).children(True))]


def logs(*sites):
    return "".join(process.log.read_text() for site in sites for process in site.processes)

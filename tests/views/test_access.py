"""Nothing leaks: every address is tried with every method by every kind of visitor."""

import re
import uuid
from dataclasses import dataclass
from unittest import mock

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from annotator.models import Job, Role
from annotator.services.accounts import tokens
from annotator.services.photos import query_pictures
from tests.furnishing import furnish, rolled_back
from tests.pictures import picture
from tests.views.access_table import (
    ACCOUNT,
    ADMINISTRATOR,
    AUTHOR,
    EDITOR,
    METHODS,
    NEEDS,
    PUBLIC,
    VIEWER,
)

# In the name of every photo, folder, keyword, album and so on of the library under test.
MARK = b"hushed"
CSRF_TOKEN = re.compile(rb'(?<=")[A-Za-z0-9]{64}(?=")')


def addresses(patterns=None, above=(), namespace=""):
    """The name and the parameters of each address in the URLconf."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        parameters = (*above, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            inner = f"{pattern.namespace}:" if pattern.namespace else namespace
            yield from addresses(pattern.url_patterns, parameters, inner)
        else:
            yield f"{namespace}{pattern.name or pattern.pattern}", parameters


def table_row(name):
    """All of Django's admin has one rule, which new tables come under by themselves."""
    return NEEDS.get(name.partition(":")[0])


def test_the_table_covers_every_address_and_no_other():
    names = [name for name, _ in addresses()]
    assert len(names) == len(set(names))
    assert {name.partition(":")[0] for name in names} == set(NEEDS)


@dataclass
class Answer:
    status: int
    body: bytes
    # Sent to sign in, or told that it is forbidden, absent or the wrong method.
    denied: bool
    writes: list


class Visitor:
    def __init__(self, user):
        self.client, self.token = Client(raise_request_exception=False), {}
        if user:
            self.client.force_login(user)
            self.token = {"Authorization": f"Bearer {tokens.create(user, 'walk')[1]}"}
            tokens.use(self.token["Authorization"].split()[1])
        self.cookies = self.client.cookies.output(attrs=[], header="", sep=";")

    def ask(self, method, url, data=None):
        self.client.cookies.clear()
        self.client.cookies.load(self.cookies)
        writes, is_api = [], url.startswith("/api/")

        def watch(execute, sql, *rest):
            if sql.startswith(("INSERT", "UPDATE", "DELETE")):
                writes.append(sql)
            return execute(sql, *rest)

        # As a script, a refused write is an error instead of a redirect with a message.
        headers = (
            self.token if is_api else {"X-Requested-With": "fetch"} if method == "POST" else {}
        )
        is_json = is_api and method not in ("GET", "HEAD") and "file" not in (data or {})
        options = {"content_type": "application/json"} if is_json else {}
        with connection.execute_wrapper(watch):
            send = getattr(self.client, method.lower())
            response = send(url, data or {}, headers=headers, **options)
            body = response.getvalue()
        location = response.get("Location", "")
        to_sign_in = "next=" in location and re.match("/accounts/sign-in/|/admin/login/", location)
        denied = response.status_code in (401, 403, 404, 405) or bool(to_sign_in)
        return Answer(response.status_code, body, denied, writes)


@pytest.fixture
def ours(library, tmp_path, django_user_model):
    """Furnished by someone who is none of the visitors."""
    author = django_user_model.objects.create_user("hushed-author")
    library.memberships.create(user=author, role=Role.ADMINISTRATOR)
    held = query_pictures.hold(author, SimpleUploadedFile("held.jpg", picture()))
    ids = furnish(library, author, tmp_path, MARK.decode())
    return {**ids, "token": held, "object_id": ids["photo_id"], "app_label": "annotator"}


@pytest.fixture
def theirs(ours, outsider, tmp_path):
    """The same pictures in the outsider's own library, under other names."""
    return furnish(outsider.memberships.get().library, outsider, tmp_path, "theirs")


def url_of(name, parameters, ids):
    secret = ids["invitation_secret" if name == "join" else "link_secret"]
    return reverse(name, kwargs={one: {**ids, "secret": secret}[one] for one in parameters})


def test_every_address_admits_whom_the_table_says(ours, theirs, outsider, viewer, editor, owner):
    visitors = {
        "anonymous": (Visitor(None), PUBLIC),
        "outsider": (Visitor(outsider), ACCOUNT),
        "viewer": (Visitor(viewer), VIEWER),
        "editor": (Visitor(editor), EDITOR),
        "administrator": (Visitor(owner), ADMINISTRATOR),
    }
    wrong = []
    for name, parameters in addresses():
        url, needs = url_of(name, parameters, ours), table_row(name)
        assert needs is not None, f"{name} is not in tests/views/access_table.py"
        for method in METHODS:
            for who, (visitor, level) in visitors.items():
                if level >= needs.get(method, AUTHOR):
                    with rolled_back():
                        answer = visitor.ask(method, url)
                    right = not answer.denied and answer.status < 500
                else:
                    answer = visitor.ask(method, url)
                    right = answer.denied and not answer.writes and MARK not in answer.body
                    if needs.get(method) == AUTHOR and answer.status == 400:
                        right = MARK not in answer.body
                    # An outsider cannot tell that the library exists.
                    if who == "outsider" and "library_id" in parameters and method in needs:
                        right = right and answer.status == 404
                if not right:
                    wrong.append(f"{method} {url} ({name}) as {who}: {answer.status}")
    assert not wrong, "\n".join(wrong)


def test_no_number_in_an_address_is_too_large(ours, owner):
    visitor, faults = Visitor(owner), []
    for name, parameters in addresses():
        for parameter in set(parameters) - {"secret", "token", "app_label"}:
            url = url_of(name, parameters, {**ours, parameter: 10**30})
            for method in table_row(name).keys() - {"HEAD"}:
                if visitor.ask(method, url).status >= 500:
                    faults.append(f"{method} {url}")
    assert not faults, "\n".join(faults)


def rows():
    return {
        model: list(model.objects.order_by("pk").values_list())
        for model in apps.get_app_config("annotator").get_models()
    }


def test_our_ids_are_useless_under_the_outsiders_own_library(ours, theirs, outsider):
    """Each id in an address is ours in turn, with the others theirs."""
    visitor, before, tried = Visitor(outsider), None, 0
    body = {"name": "x", "action": "delete"}
    for name, parameters in addresses():
        foreign = [one for one in parameters if one.endswith("_id") and one != "library_id"]
        for parameter in foreign if "library_id" in parameters else ():
            url = url_of(name, parameters, {**theirs, parameter: ours[parameter]})
            for method in table_row(name):
                before = before or rows()
                answer = visitor.ask(method, url, None if "/api/" in url else body)
                assert answer.status in (400, 403, 404), (method, url)
                assert MARK not in answer.body and (not answer.writes or rows() == before), url
                tried += 1
    assert tried > 80


def test_our_ids_are_useless_in_the_outsiders_queries_and_forms(ours, theirs, outsider, library):
    visitor, photo, keyword = Visitor(outsider), ours["photo_id"], ours["keyword_id"]
    page, api = f"/l/{theirs['library_id']}/", f"/api/v1/libraries/{theirs['library_id']}/"
    own_photo, own_keyword = theirs["photo_id"], theirs["keyword_id"]
    own_album, own_version = f"albums/{theirs['album_id']}/", f"versions/{theirs['version_id']}/"
    requests = [
        ("GET", f"{page}grid/", {"album": ours["album_id"]}),
        ("GET", f"{page}grid/", {"folder": ours["folder"]}),
        ("GET", f"{page}grid/", {"like": photo}),
        ("GET", f"{page}grid/", {"picture": ours["token"]}),
        ("GET", f"{page}photos/{own_photo}/original", {"file": ours["file_id"]}),
        ("GET", f"{page}upload/outcomes/", {"file": ours["file_id"]}),
        ("GET", f"{page}keywords/teach/", {"photo": photo}),
        ("POST", f"{page}keywords/teach/", {"name": "x", "photo": photo}),
        ("POST", f"{page}selection/", {"photos": f"1-{10**9}", "do": "trash"}),
        ("POST", f"{page}selection/", {"photos": own_photo, "do": "confirm", "value": keyword}),
        ("POST", f"{page}selection/zip/", {"photos": f"1-{10**9}"}),
        ("POST", f"{page}selection/keywords/", {"photos": photo}),
        ("POST", f"{page}duplicates/settle/", {"photos": photo, "keep": photo}),
        ("GET", f"{api}photos/", {"album": ours["album_id"]}),
        ("GET", f"{api}photos/", {"folder": ours["folder"]}),
        ("GET", f"{api}photos/{own_photo}/original/", {"file": ours["file_id"]}),
        ("GET", f"{api}{own_version}keywords/", {"against": ours["version_id"]}),
        *(("POST", f"{api}batch/{verb}/", {"ids": [photo]}) for verb in ("trash", "zip")),
        ("POST", f"{api}batch/tag/", {"ids": [photo, own_photo], "keywords": ["x"]}),
        ("POST", f"{api}batch/edit/", {"ids": [photo], "rating": 1}),
        ("POST", f"{api}batch/untag/", {"ids": [photo], "keyword_id": keyword}),
        ("POST", f"{api}keywords/{own_keyword}/merge/", {"into_id": keyword}),
        ("POST", f"{api}keywords/{own_keyword}/review/", {"confirmed": [photo]}),
        ("POST", f"{api}{own_album}add/", {"ids": [photo]}),
        ("GET", f"/s/{theirs['link_secret']}/{photo}/preview", {}),
    ]

    def our_rows():
        related = ("statements", "album_entries")
        return list(library.photos.order_by("id", *related).values_list("revision", *related))

    before = our_rows()
    for method, url, data in requests:
        answer = visitor.ask(method, url, data)
        assert answer.status < 500 and MARK not in answer.body, url
        assert f"/photos/{photo}/".encode() not in answer.body, url
    assert answer.status == 404 and our_rows() == before


def test_what_a_library_tells_does_not_depend_on_any_other(library, owner, outsider, tmp_path):
    """Counts, completions, similar photos, explanations, duplicates, jobs: every read there is."""
    ids = furnish(library, owner, tmp_path, "ours")
    ids["token"] = query_pictures.hold(owner, SimpleUploadedFile("held.jpg", picture()))
    visitor = Visitor(owner)
    urls = [
        url_of(name, parameters, ids) + query
        for name, parameters in addresses()
        if "library_id" in parameters and table_row(name).get("GET", AUTHOR) <= ADMINISTRATOR
        for query in ("", "?q=s")
    ]

    def told():
        library.incarnation = uuid.uuid4()
        library.save(update_fields=["incarnation"])
        bodies = {url: CSRF_TOKEN.sub(b"", visitor.ask("GET", url).body) for url in urls}
        incarnation = str(library.incarnation).encode()
        return {url: body.replace(incarnation, b"") for url, body in bodies.items()}

    with mock.patch("django.utils.timezone.now", return_value=timezone.now()):
        alone = told()
        another = outsider.memberships.get().library
        furnish(another, outsider, tmp_path, MARK.decode())
        Job.objects.create(library=another, kind=Job.Kind.SCAN, message="hushed")
        Job.objects.create(library=None, kind=Job.Kind.BACKUP, message="hushed")
        beside_another = told()
    for url in urls:
        assert alone[url].splitlines() == beside_another[url].splitlines(), url
    assert sum(b"ours-" in body for body in alone.values()) > 30

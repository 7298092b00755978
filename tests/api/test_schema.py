"""The schema is valid, and Schemathesis finds no request that breaks it or the server."""

import os

import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from annotator.api.imports import MOVES
from annotator.services.accounts import tokens
from tests.furnishing import furnish, rolled_back
from tests.pictures import picture

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "8"))
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
SERVER_PATH = "A folder on the server."


def test_the_schema_is_valid_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")


@pytest.fixture
def application():
    """As with Django's test client, a request must not close the test's connection."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def path_fields(operation):
    body = operation.definition.raw.get("requestBody", {}).get("content", {})
    names = [content["schema"]["$ref"].rpartition("/")[2] for content in body.values()]
    return [
        field
        for name in names
        for field, about in operation.schema.raw_schema["components"]["schemas"][name][
            "properties"
        ].items()
        if about.get("description") in (SERVER_PATH, MOVES)
    ]


def confine(case, fields, folders):
    """No generated value is ever sent as a server path: it only picks one of `folders`."""
    body = case.body if isinstance(case.body, dict) else {}
    case.body = {
        name: str(folders[len(repr(value)) % len(folders)]) if name in fields else value
        for name, value in body.items()
    }
    if "moves" in case.body:
        case.body["moves"] = {"D:/Photos": case.body["moves"]}
    case.media_type = "application/json"


def make_real(case, ids):
    """Random ids and bytes would rarely get past the first check."""
    case.path_parameters = {name: ids[name] for name in case.path_parameters or {}}
    real = {
        "ids": [ids["photo_id"]],
        "photo_id": ids["photo_id"],
        "beside_id": ids["photo_id"],
        "keyword_id": ids["keyword_id"],
        "into_id": ids["keyword_id"],
        "album": ids["album_id"],
        "folder": ids["folder"],
        "against": ids["version_id"],
        "group": ids["number"],
        "into": ids["number"],
        "date": "1974",
        "shift": "+1 hour",
        "zone": "Z",
    }
    if "/faces/" in case.path:
        real |= {"ids": [ids["face_id"]], "box": "0.1,0.1,0.5,0.5"}
    if case.media_type == "multipart/form-data":
        real["file"] = picture("forest", 77)
    for part in (case.body, case.query):
        if isinstance(part, dict):
            if (
                "/faces/" in case.path
                and ("ids" in part) == ("group" in part)
                and case.method == "POST"
            ):
                part.pop("group", None)
                part |= {"ids": None} if "photos" not in case.path else {}
            if "/batch/" in case.path and "query" not in part:
                part["ids"] = None
            part.update({name: real[name] for name in real.keys() & part.keys()})


def test_no_request_causes_a_server_error(application, library, owner, tmp_path):
    owner.is_superuser = True
    owner.save()
    ids = furnish(library, owner, tmp_path, "ours")
    folders = [tmp_path / name for name in ("ours-folder", "absent", "ours-folder/set0", "é *")]
    headers = {"Authorization": f"Bearer {tokens.create(owner, 'fuzzing')[1]}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application)
    operations = [result.ok() for result in schema.get_all_operations()]
    assert sum(bool(path_fields(one)) for one in operations) == 6
    succeeded = set()

    for operation in operations:
        fields = path_fields(operation)
        has_input = operation.body or len(operation.query)
        modes = list(GenerationMode) if has_input else [GenerationMode.POSITIVE]

        @seed(7)
        @settings(
            max_examples=EXAMPLES if has_input else 2,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(st.data(), st.sampled_from(modes), st.integers(0, 9))
        def fuzz(operation, fields, data, mode, chance):
            case = data.draw(operation.as_strategy(generation_mode=mode))
            if chance < 9:
                make_real(case, ids)
            if fields:
                confine(case, fields, folders)
            with rolled_back():
                response = case.call(headers=headers)
            case.validate_response(response, checks=CHECKS)
            if response.status_code < 300:
                succeeded.add(operation.label)

        fuzz(operation, fields)

    # Deleting an account or a library takes a password or a name, which no random input has.
    assert len(succeeded) > 0.8 * (len(operations) - 3)

"""Too much is refused before any item of it is looked at."""

import re

import pytest
from rest_framework import serializers as s

from annotator.api.sizes import check_sizes


@pytest.mark.parametrize(
    ("line", "given", "message"),
    [
        ("POST batch/tag/", {"ids": [0] * 1_900_000, "keywords": ["a"]}, "ids: .* 10000 elements"),
        ("POST batch/tag/", {"ids": [1], "keywords": [""] * 900_000}, "keywords: .* elements"),
        ("POST batch/tag/", {"ids": [1], "keywords": ["a" * 200_000]}, "keywords: .* characters"),
        ("POST batch/zip/", {"ids": ["9" * 200_000]}, "ids: .* characters"),
        ("POST versions/", {"options": dict.fromkeys(range(20_000))}, "options: .* elements"),
        ("POST versions/", {"options": {"kinds": [0] * 20_000}}, "options: .* elements"),
    ],
    ids=range(6),
)
def test_sizes_come_before_items(api, monkeypatch, line, given, message):
    monkeypatch.setattr(s.Field, "run_validation", lambda *_: pytest.fail("an item was looked at"))
    assert re.match(message, api(line, 400, **given)["error"]["message"])


def test_many_bad_items_get_a_short_answer(api):
    error = api("POST batch/answer/", 400, ids=[0] * 10_000, verdict="x" * 90_000)["error"]
    assert set(error["fields"]) >= {"ids", "verdict"} and len(str(error)) < 2000


def test_lists_within_lists_are_checked_too():
    class Stop(s.Serializer):
        names = s.ListField(max_length=2)

    class Trip(s.Serializer):
        stops = Stop(many=True)

    check_sizes(Trip(), {"stops": [{"names": [1, 2]}]})
    with pytest.raises(s.ValidationError, match="no more than 2 elements"):
        check_sizes(Trip(), {"stops": [{"names": [1, 2, 3]}]})

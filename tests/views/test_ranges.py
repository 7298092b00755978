from pathlib import Path

import pytest
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.views.ranges import wanted_bytes
from tests.pictures import put


@pytest.fixture
def original(client, owner, library, photos):
    """Its path, and a function that fetches it."""
    photo = photos["se0.jpg"]
    client.force_login(owner)
    address = reverse("api_get_original", args=[library.pk, photo.pk])
    return Path(photo.files.get().path), lambda **headers: client.get(address, headers=headers)


def test_parts_of_an_original(original):
    file, fetch = original
    content = file.read_bytes()
    for header, part in [
        ("10-19", content[10:20]),
        ("-7", content[-7:]),
        ("5-9999999", content[5:]),
    ]:
        response = fetch(Range=f"bytes={header}")
        assert (response.status_code, response.getvalue()) == (206, part)
        assert int(response["Content-Length"]) == len(part)
        assert response["Content-Type"] == "image/jpeg"
    assert response["Content-Range"] == f"bytes 5-{len(content) - 1}/{len(content)}"
    beyond = fetch(Range=f"bytes={len(content)}-")
    assert (beyond.status_code, beyond["Content-Range"]) == (416, f"bytes */{len(content)}")


def test_a_download_is_resumed_only_on_the_same_file(original):
    file, fetch = original
    first = fetch()
    assert first.getvalue() and first["Accept-Ranges"] == "bytes"
    resume = {"Range": "bytes=100-", "If-Range": first["ETag"]}
    assert fetch(**resume).getvalue() == file.read_bytes()[100:]
    put(file, file.read_bytes()[::-1])
    again = fetch(**resume)
    assert (again.status_code, again.getvalue()) == (200, file.read_bytes())


@pytest.mark.parametrize(
    "header", ["bytes=-", "bytes=5-2", "bytes=0-1,4-5", "lines=1-2", f"bytes={'9' * 5000}-"]
)
def test_other_ranges_get_the_whole_file(header):
    assert wanted_bytes(header, 100) is None


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.integers(0, 20), st.integers(0, 30), st.integers(0, 30))
def test_ranges_are_slices(size, first, more):
    whole = range(size)
    assert wanted_bytes(f"bytes={first}-{first + more}", size) == whole[first : first + more + 1]
    assert wanted_bytes(f"bytes={first}-", size) == whole[first:]
    assert wanted_bytes(f"bytes=-{more + 1}", size) == whole[-more - 1 :]

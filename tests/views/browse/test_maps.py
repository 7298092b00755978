import pytest
from django.core.exceptions import ImproperlyConfigured

from annotation_site import web_settings
from annotator.services.photos import albums, photo_edits, placing


@pytest.fixture
def placed(library, owner, photos):
    ids = [photos[name].pk for name in ("su0.jpg", "su1.jpg", "fo0.jpg")]
    placing.set_place(library, owner, ids, "Ghent")
    return ids


def test_the_map_of_an_album_searches_that_album(client, library, owner, placed):
    album = albums.create(library, "Best of 2019")
    albums.add(album, owner, placed[:2])
    client.force_login(owner)
    asked = {"album": album.pk, "q": "-name:su1 area:1,2,3,4"}
    context = client.get(f"/l/{library.pk}/map/", asked).context
    start = context["start"]
    assert (start["query"], start["chosen"]) == ('-name:su1 album:"Best of 2019"', (1, 2, 3, 4))
    assert context["results"].count == 1


def test_a_viewer_finds_no_hidden_photo_on_the_map(client, library, owner, viewer, placed):
    photo_edits.set_details(library, owner, placed[1:], hidden=True)
    client.force_login(viewer)
    for query, expected in (("", [(1, placed[0])]), ("is:hidden", [])):
        view = {"q": query, "area": "50,3,52,4", "zoom": 8}
        found = client.get(f"/l/{library.pk}/map/markers/", view).json()["clusters"]
        assert [(one["count"], one["cover_id"]) for one in found] == expected


def test_a_bad_query_gets_the_hint_of_the_search_page(client, library, owner):
    client.force_login(owner)
    response = client.get(f"/l/{library.pk}/map/", {"q": "area:Rome"}, follow=True)
    assert response.status_code == 200 and b"south,west,north,east" in response.content
    assert "img-src 'self' data: blob:;" in response["Content-Security-Policy"]


@pytest.mark.parametrize(
    "pattern",
    ["tiles/{z}/{x}/{y}", "http://127.0.0.1/{z}/{x}", "http://{s}.localhost/{z}/{x}/{y}.png"],
)
def test_a_bad_tile_address_is_refused(monkeypatch, pattern):
    monkeypatch.setenv("TAGKIN_MAP_TILES", pattern)
    with pytest.raises(ImproperlyConfigured, match="TAGKIN_MAP_TILES"):
        web_settings._tile_server()

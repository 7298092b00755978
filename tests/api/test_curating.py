from urllib.parse import urlsplit

from django.test import Client

from tests.furnishing import furnish
from tests.pictures import fill
from tests.working import drain


def paths(api):
    return sorted(keyword["path"] for keyword in api("GET keywords/")["results"])


def test_keywords_are_arranged(api, photos):
    ids = {keyword["name"]: keyword["id"] for keyword in api("GET keywords/")["results"]}
    sea = f"keywords/{ids['sea']}/"
    api(f"PATCH {sea}", name="ocean")
    api(f"POST {sea}nest/", under="Nature")
    api(f"POST {sea}synonyms/", name="brine")
    assert len(api.names(q="brine")) == 2
    api(f"DELETE {sea}synonyms/{api(f'GET {sea}')['synonyms'][0]['id']}/")
    api(f"POST keywords/{ids['forest']}/merge/", into_id=ids["sea"])
    api(f"DELETE keywords/{ids['sunset']}/")
    assert api("POST keywords/", 201, name="Nature|moss")["given"] == 0
    assert paths(api) == ["Nature", "Nature|moss", "Nature|ocean"]
    assert (api(f"GET {sea}")["given"], api.names(q="brine")) == (4, [])
    assert [one["name"] for one in api("GET keywords/related/")["results"]] == ["ocean"]


def test_a_keyword_is_taught_and_reviewed(api, photos):
    keyword = api("POST keywords/teach/", name="woods", examples=[photos["fo2.jpg"].pk])
    address = f"keywords/{keyword['id']}/"
    yes, no = (one["photo_id"] for one in api(f"GET {address}review/", limit=2)["questions"])
    api(f"POST {address}review/", confirmed=[yes], rejected=[no])
    standing = api(f"GET {address}standing/")
    assert (standing["given"], standing["rejected"]) == (2, 1)


def test_albums_links_and_saved_searches(api, photos):
    album = api("POST albums/", name="Trip")["id"]
    api(f"POST albums/{album}/add/", query="keyword:sea")
    api(f"POST albums/{album}/remove/", ids=[photos["se0.jpg"].pk])
    api(f"PATCH albums/{album}/", name="Coast")
    assert api.names(album=album) == ["se1.jpg"] and api(f"GET albums/{album}/")["count"] == 1

    api(f"POST albums/{album}/links/", 400, expires="2001-01-01T00:00:00Z")
    link = api(f"POST albums/{album}/links/")
    assert not link["show_location"] and "Coast" in Client().get(urlsplit(link["url"]).path).text
    api(f"DELETE albums/{album}/links/{link['id']}/")
    assert api(f"GET albums/{album}/links/")["results"] == []

    saved = [api("POST searches/", name=name, query="sea") for name in "abc"]
    first = api("GET searches/", limit=2)
    api(f"DELETE searches/{saved[0]['id']}/")
    rest = api("GET searches/", cursor=first["next"])
    assert first["results"] + rest["results"] == saved and rest["next"] is None


def test_members_and_settings(api, owner, viewer):
    assert api(f"PUT members/{viewer.pk}/", role="editor")["role"] == "editor"
    api(f"DELETE members/{viewer.pk}/")
    api(f"DELETE members/{owner.pk}/", 400)
    assert [member["username"] for member in api("GET members/")["results"]] == ["owner"]
    invitation = api("POST invitations/", role="viewer")
    assert "url" not in api("GET invitations/")["results"][0]
    assert Client().get(urlsplit(invitation["url"]).path).status_code == 200
    api("PATCH ", name="Family", paused=True)
    (listed,) = api("GET /api/v1/libraries/")["results"]
    assert (listed["name"], listed["role"]) == ("Family", "administrator")
    assert api("GET progress/")["paused"]


def test_a_session_needs_the_csrf_token(owner, library):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)
    address = f"/api/v1/libraries/{library.pk}/albums/"
    assert client.get(address).status_code == 200
    assert client.post(address, {"name": "x"}, "application/json").status_code == 403


def test_server_folders(api, owner, library, tmp_path):
    folder = str(fill(tmp_path / "photos", each=1))
    owner.is_superuser = True
    owner.save()
    assert api("POST sources/estimate/", path=folder)["pictures"] == 3
    source = api("POST sources/", path=folder, excludes=["set0"])["id"]
    drain(library)
    assert sorted(api.names()) == ["fo0.jpg", "se0.jpg"]
    api(f"PUT sources/{source}/", excludes=[])
    job = api(f"POST sources/{source}/scan/")["id"]
    assert api(f"POST jobs/{job}/cancel/")["status"] == "cancelled"
    assert api(f"POST jobs/{job}/retry/")["status"] == "waiting"
    drain(library)
    api(f"DELETE sources/{source}/")
    assert api("GET sources/")["results"] == [] and len(api.names()) == 3


def test_versions_explanations_and_the_codebook(api, owner, library, tmp_path):
    ids = furnish(library, owner, tmp_path, "ours")
    dimatex = f"versions/{ids['version_id']}/"
    assert "no option" in api("POST versions/", 400, options={"x": 1})["error"]["message"]
    api("POST versions/", method="patsi")
    drain(library)
    newest = api("GET versions/")["results"][0]
    assert newest["active"] and newest["method"] == "patsi"
    photo = api("GET photos/", q="ours-se4")["results"][0]
    why = f"GET photos/{photo['id']}/explanations/{photo['suggestions'][0]['id']}/"
    assert api(why)["voters"]
    # Four examples are too few for a score.
    scored = api(f"GET {dimatex}keywords/", against=newest["id"])["results"][0]
    assert (scored["examples"], scored["score"], scored["other"]) == (4, None, None)
    assert (newest["scores"]["map"], newest["scores"]["measured_keywords"]) == (None, 0)

    api(f"POST {dimatex}activate/")
    drain(library)
    assert api(why)["regions"][0]["outline"].startswith("M")
    first = api(f"GET {dimatex}codebook/", limit=1)
    second = api(f"GET {dimatex}codebook/", limit=1, cursor=first["next"])
    assert (
        first["results"] + second["results"] == api(f"GET {dimatex}codebook/", limit=2)["results"]
    )


def test_duplicates(api, owner, library, tmp_path):
    furnish(library, owner, tmp_path, "ours")
    (group,) = api("GET duplicates/")["results"]
    assert [photo["name"] for photo in group["photos"]] == ["ours-su4.jpg", "ours-copy.jpg"]
    ids = [photo["id"] for photo in group["photos"]]
    api("POST duplicates/settle/", ids=ids, keep=ids[0])
    assert api.names(q="is:trashed") == ["ours-copy.jpg"]
    (twice,) = api("GET duplicates/identical/")["results"]
    assert len(twice["files"]) == 2


def test_the_methods_are_listed_with_their_options(api):
    methods = {one["name"]: one["options"] for one in api("GET /api/v1/methods/")["results"]}
    assert methods["patsi"] and "combined" in methods


def test_a_merged_keyword_is_read_as_the_one_it_became_but_not_deleted_as_it(api, photos):
    ids = {one["name"]: one["id"] for one in api("GET keywords/")["results"]}
    api(f"POST keywords/{ids['sea']}/merge/", into_id=ids["forest"])
    assert api(f"GET keywords/{ids['sea']}/")["name"] == "forest"
    assert "merged into" in api(f"DELETE keywords/{ids['sea']}/", 400)["error"]["message"]

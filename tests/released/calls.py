"""Fills a library, and lists what is in it, through the documented API alone.

It runs inside `manage.py shell` of any release, so it imports nothing of Tagkin.
"""

import hashlib
import json
from pathlib import Path
from urllib.parse import urlsplit

from django.test import Client

PASSWORD = "kept through every release"


class Api:
    def __init__(self, token):
        self.client = Client(HTTP_HOST="localhost", HTTP_AUTHORIZATION=f"Bearer {token}")

    def __call__(self, line, **given):
        method, path = line.split()
        is_json = method != "GET" and "file" not in given
        response = getattr(self.client, method.lower())(
            f"/api/v1/libraries/1/{path}",
            given,
            **({"content_type": "application/json"} if is_json else {}),
        )
        assert response.status_code < 300, (line, response.content)
        return response.json() if "json" in response.get("Content-Type", "") else response

    def listed(self, path, **given):
        return self(f"GET {path}", limit=500, **given)["results"]

    def ids(self):
        return {photo["name"]: photo["id"] for photo in self.listed("photos/")}


def upload(token, *paths):
    for path in paths:
        with Path(path).open("rb") as file:
            Api(token)("POST photos/", file=file, keywords="Trips|Łódź")


def curate(token):
    """What the trained version has not seen, so that it makes a lesson."""
    api = Api(token)
    ids = api.ids()
    edit = {
        "title": "Dusk",
        "caption": 'She said "likeness": twice',
        "rating": 4,
        "favourite": True,
    }
    api(f"PATCH photos/{ids['su0.jpg']}/", **edit)
    api("POST batch/trash/", ids=[ids["fo4.jpg"]])
    taught = api("POST keywords/teach/", name="evening", examples=[ids["su1.jpg"], ids["su2.jpg"]])
    answers = {"confirmed": [ids["su3.jpg"]], "rejected": [ids["se0.jpg"], ids["fo0.jpg"]]}
    api(f"POST keywords/{taught['id']}/review/", **answers)
    api(f"POST keywords/{taught['id']}/synonyms/", name="Abend")
    own = {keyword["path"]: keyword["id"] for keyword in api.listed("keywords/")}
    api(f"PATCH keywords/{own['forest']}/", name="woods")
    api("POST batch/untag/", ids=[ids["se1.jpg"]], keyword_id=own["sea"])
    album = api("POST albums/", name="Summer")
    api(f"POST albums/{album['id']}/add/", ids=[ids["su0.jpg"], ids["upload0.jpg"]])
    api(f"POST albums/{album['id']}/links/")
    api("POST searches/", name="Best", query="rating:>=4")
    print(api("POST batch/tag/", ids=[ids["se4.jpg"]], keywords=["to undo"])["id"])


def inventory(token):
    api, visitor = Api(token), Client(HTTP_HOST="localhost")
    photos = api.listed("photos/") + api.listed("photos/", q="is:trashed")
    [album] = api.listed("albums/")
    [link] = api.listed(f"albums/{album['id']}/links/")
    keywords = {one["path"]: one["id"] for one in api.listed("keywords/") if not one["starter"]}
    entered = {
        "photos": {photo["name"]: _entered(api, photo) for photo in photos},
        "synonyms": {
            path: [one["name"] for one in api(f"GET keywords/{pk}/")["synonyms"]]
            for path, pk in keywords.items()
        },
        "album": [
            album["name"],
            sorted(p["name"] for p in api.listed("photos/", album=album["id"])),
        ],
        "link": [urlsplit(link["url"]).path, visitor.get(urlsplit(link["url"]).path).status_code],
        "searches": [[one["name"], one["query"]] for one in api.listed("searches/")],
        "signs in": visitor.post(
            "/accounts/sign-in/", {"username": "owner", "password": PASSWORD}
        ).status_code,
    }
    computed = {
        "versions": [
            [one["number"], one["method"], one["active"]] for one in api.listed("versions/")
        ],
        "lesson": api(f"GET keywords/{keywords['evening']}/standing/")["answers"],
        "suggestions": {
            photo["name"]: {
                one["path"]: one["confidence"]
                for one in photo["suggestions"]
                if one["path"] in keywords
            }
            for photo in photos
        },
    }
    print(json.dumps({"entered": entered, "computed": computed}))


def _entered(api, photo):
    fields = (
        "id",
        "title",
        "caption",
        "rating",
        "favourite",
        "trashed",
        "taken",
        "width",
        "camera",
    )
    original = api(f"GET photos/{photo['id']}/original/").getvalue()
    return {
        **{name: photo[name] for name in fields},
        "statements": sorted(
            [one["path"], one["verdict"], one["origin"]]
            for one in photo["keywords"] + photo["rejected"]
        ),
        "original": hashlib.sha256(original).hexdigest(),
    }


def annotate(token, path):
    """It takes the stored version and lesson to answer this."""
    with Path(path).open("rb") as file:
        found = Api(token)("POST annotate/", file=file)["results"]
    print(json.dumps({one["path"]: one["confidence"] for one in found}))


def undo(token, change_id):
    Api(token)(f"POST changes/{change_id}/undo/")

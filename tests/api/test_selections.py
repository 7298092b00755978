import pytest

from annotator.queries import selections
from annotator.services.tagger import training
from tests.working import drain


@pytest.mark.parametrize("sample", [2, 2000])
def test_shared_values_and_keywords(sample, api, photos, monkeypatch):
    monkeypatch.setattr(selections, "SAMPLE", sample)
    ids = sorted(photo.pk for name, photo in photos.items() if not name.startswith("se"))
    api("POST batch/edit/", ids=ids, creator="Ada", label="Red")
    api("POST batch/edit/", ids=ids[-1:], title="Last", rating=2)
    api("POST batch/edit/", ids=[photos["se1.jpg"].pk], caption="Not selected")
    api("POST batch/tag/", ids=ids, keywords=["Trips|2022"])
    shared = api("POST batch/shared/", ids=[*ids, 10**9])
    assert shared["count"] == 8 and set(shared["mixed"]) - {"taken"} == {"title", "rating"}
    assert {"creator": "Ada", "label": "Red", "caption": None}.items() <= shared["values"].items()
    counts = [(one["path"], one["count"]) for one in shared["keywords"]]
    assert counts == [("Trips|2022", 8), ("forest", 2), ("sunset", 2)]
    assert api("POST batch/shared/", query="date:1901")["count"] == 0


def test_only_keywords_that_people_gave_are_copied(api, library, photos):
    training.request(library)
    drain(library)
    source, target = photos["se3.jpg"].pk, photos["fo0.jpg"].pk
    assert api(f"GET photos/{source}/")["suggestions"]
    api("POST batch/copy-keywords/", 400, photo_id=source, ids=[target])
    api("POST batch/tag/", ids=[source], keywords=["Places|Rome"])
    forest = library.keywords.get(name="forest").pk
    api("POST batch/answer/", ids=[source], keyword_id=forest, verdict="rejected")

    def keywords():
        return [one["path"] for one in api(f"GET photos/{target}/")["keywords"]]

    change = api("POST batch/copy-keywords/", photo_id=source, ids=[source, target])
    assert change["summary"] == "Tagged 1 photo with Rome"
    assert keywords() == ["forest", "Places|Rome"]
    api(f"POST changes/{change['id']}/undo/")
    assert keywords() == ["forest"]
    api("POST batch/copy-keywords/", 404, photo_id=10**9, ids=[target])


def test_flags_by_query(api, photos):
    api("POST batch/flag/", query="keyword:sea is:given", flag="rejected")
    assert sorted(api.names(q="is:rejected")) == ["se0.jpg", "se1.jpg"]
    api("POST batch/flag/", query="", flag="none")
    assert api.names(q="is:rejected") == []

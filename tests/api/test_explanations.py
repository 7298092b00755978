from tests.datasets import dataset
from tests.pictures import put
from tests.services.tagger.test_context import DAY, EXAMPLES, WEDDING, fill
from tests.working import import_folder


def test_a_suggestion_by_date_is_explained_with_examples_and_a_region(api, library, tmp_path):
    photos = import_folder(library, fill(tmp_path, keywords=[WEDDING]))
    keyword = library.keywords.get(name=WEDDING).pk
    why = api(f"GET photos/{photos[DAY[4]].pk}/explanations/{keyword}/")
    assert (why["basis"], [one["kind"] for one in why["evidence"]]) == ("context", ["time"])
    assert {one["photo_id"] for one in why["examples"]} == {photos[name].pk for name in EXAMPLES}
    assert why["regions"][0]["outline"].startswith("M")


def test_every_starter_suggestion_has_its_name_and_a_region(with_encoder, api, library, tmp_path):
    put(tmp_path / "dog.jpg", (dataset("cc0") / "dog.jpg").read_bytes())
    import_folder(library, tmp_path)
    listed = api("GET photos/")["results"]
    suggested = [(photo["id"], one["id"]) for photo in listed for one in photo["suggestions"]]
    assert suggested
    for photo, keyword in suggested:
        why = api(f"GET photos/{photo}/explanations/{keyword}/")
        assert why["evidence"][0]["kind"] == "name"
        assert 0 < why["regions"][0]["area"] < 1

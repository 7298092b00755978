from annotator.models import Statement


def test_a_shoot_is_keyworded_step_by_step(api, photos):
    names = {photo.pk: name for name, photo in photos.items()}
    step = api("GET shoot/")
    while step["kind"] == "keyword":
        keyword, shown = step["keyword"], [photo["photo_id"] for photo in step["photos"]]
        ticked = [pk for pk in shown if names[pk][:2] == keyword["path"][:2] != "se"]
        answer = {"keyword": keyword["id"], "shown": shown, "ticked": ticked}
        at = api("POST shoot/", at=step["at"], since=step["revision"], **answer)["at"]
        step = api("GET shoot/", at=at)
    assert (step["kind"], step["left"], step["next_part"]) == ("left", 2, None)
    assert step["photos"][0]["guesses"][0]["path"] == "sea"
    left = [photo["photo_id"] for photo in step["photos"]]
    change = api("POST shoot/", at=at, names=["lake"], shown=left, ticked=left)["change"]
    assert change["summary"] == "Tagged 2 photos with lake"
    assert Statement.objects.filter(origin=Statement.Origin.PERSON).count() == 6

    api("POST shoot/", 400, names=["lake"], keyword=keyword["id"])
    api("POST shoot/", 400, ticked=left)
    api("GET shoot/", 400, at="nonsense")


def test_review_is_limited_as_a_shoot_is(api, library, photos):
    sea, chosen = library.keywords.get(name="sea").pk, photos["fo2.jpg"].pk
    review = api(f"GET keywords/{sea}/review/", photos=str(chosen))
    assert [question["photo_id"] for question in review["questions"]] == [chosen]
    assert review["given"] == 0

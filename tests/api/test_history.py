def test_the_history_is_listed_and_undo_spares_later_edits(api, photos):
    ids = [photos[name].pk for name in ("su0.jpg", "su1.jpg")]
    first = api("POST batch/edit/", ids=ids, rating=3)
    assert api("POST batch/edit/", ids=ids, rating=3)["id"] is None
    second = api(f"PATCH photos/{ids[0]}/", rating=5)
    assert api(f"POST changes/{first['id']}/undo/")["left"] == 1
    assert [api(f"GET photos/{pk}/")["rating"] for pk in ids] == [5, None]
    listed = api("GET changes/")["results"]
    assert [(one["id"], one["undoable"], one["undone"]) for one in listed] == [
        (second["id"], True, False),
        (first["id"], False, True),
    ]
    assert listed[0]["sample"] == ids[:1] and listed[0]["user"]


def test_an_edit_can_name_the_value_that_it_replaces(api, photos):
    address = f"photos/{photos['su0.jpg'].pk}/"
    api(f"PATCH {address}", caption="First", expected={"caption": None})
    api(f"PATCH {address}", 400, caption="Second", expected={"caption": None})
    api(f"PATCH {address}", 400, caption="Second", expected={"captoin": None})
    assert api(f"GET {address}")["caption"] == "First"


def test_emptying_spares_what_was_trashed_after_a_revision(api, photos):
    api("POST batch/trash/", ids=[photos["su0.jpg"].pk])
    seen = api("GET trash/")
    api("POST batch/trash/", ids=[photos["su1.jpg"].pk])
    api(f"DELETE trash/?revison={seen['revision']}", 400)
    assert api(f"DELETE trash/?revision={seen['revision']}")["count"] == seen["count"] == 1
    assert api("DELETE trash/", revision=seen["revision"])["count"] == 0
    assert api("DELETE trash/")["count"] == 1

def test_an_album_is_sorted_arranged_and_given_a_cover(api, photos):
    album = api("POST albums/", name="Trip")
    at = f"albums/{album['id']}/"
    api(f"POST {at}add/", query="name:su")

    def listed(**more):
        return [one["id"] for one in api("GET photos/", album=album["id"], **more)["results"]]

    newest = listed()
    assert (album["order"], listed(order="album")) == ("oldest", newest[::-1])
    api(f"PUT {at}order/", order="newest")
    a, b, *rest = listed(order="album")
    moved = api(f"POST {at}move/", ids=[a], side="after", beside_id=b)
    api(f"PUT {at}cover/", photo_id=b)
    assert (listed(order="album"), listed()) == ([b, a, *rest], newest)
    assert api(f"GET {at}").items() >= {"order": "manual", "cover_id": b}.items()
    api(f"POST changes/{moved['id']}/undo/")
    assert api(f"GET {at}").items() >= {"order": "newest", "cover_id": b}.items()
    api(f"PUT {at}cover/", 400, photo_id=photos["se0.jpg"].pk)
    api(f"PUT {at}cover/", photo_id=None)
    assert api(f"GET {at}")["cover_id"] is None

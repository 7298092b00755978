def test_photos_are_placed_mapped_and_found_by_area(api, photos):
    ids = [photos[name].pk for name in ("su0.jpg", "su1.jpg", "fo0.jpg")]
    (town,) = api("GET /api/v1/towns/", q="Ghent, Belg")["results"]
    api("POST batch/place/", ids=ids[:2], name=town["name"])
    change = api("POST batch/place/", ids=ids[2:], latitude=-33.9, longitude=151.2)

    ghent, sydney = api("GET map/")["results"]
    assert (ghent["count"], sydney["count"], sydney["cover_id"]) == (2, 1, ids[2])
    area = "area:" + ",".join(map(str, ghent["area"]))
    assert sorted(api.names(q=area)) == ["su0.jpg", "su1.jpg"]
    assert api.names(q=f"-{area} -is:unplaced") == ["fo0.jpg"]
    assert api("GET map/", area="-40,150,0,-170", zoom=3)["results"] == [sydney]
    assert api("GET map/", q="name:fo0")["results"] == [sydney]
    assert api("POST searches/", name="Ghent", query=area)["query"] == area

    api("POST batch/edit/", ids=ids[:1], hidden=True)
    api(f"POST changes/{change['id']}/undo/")
    assert [one["count"] for one in api("GET map/")["results"]] == [1]
    api("POST batch/place/", query=area, remove=True)
    assert api("GET map/")["results"] == []


def test_half_a_place_is_refused(api):
    for given in ({}, {"latitude": 3}, {"name": "Rome", "remove": True}):
        api("POST batch/place/", 400, ids=[1], **given)
    api("GET map/", 400, area="1,2,3")
    api("GET photos/", 400, q="area:Rome")

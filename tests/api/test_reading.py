def test_the_reading_comes_with_the_results(api, photos):
    found = api("GET photos/", q="sea or forest -sunset")
    assert found["count"] == 4 and found["correction"] is None
    assert [(part["kind"], part["label"], part["without"]) for part in found["reading"]] == [
        ("either", "sea or forest", "-sunset"),
        ("without", "without sunset", "sea or forest"),
    ]


def test_an_empty_result_has_a_cause_or_a_correction(api, photos):
    assert "“1990” removed the 2 photos" in api("GET photos/", q="sea in 1990")["notes"][-1]
    assert api("GET photos/", q="forrest")["correction"] == "forest"

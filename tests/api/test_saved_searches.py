def test_a_search_is_replaced_only_on_request_and_can_be_edited(api, photos):
    saved = api("POST searches/", name="Water", query="sea")
    api("POST searches/", 400, name="Water", query="forest")
    assert api("POST searches/", name="Water", query="forest", replace=True)["id"] == saved["id"]
    edited = api(f"PATCH searches/{saved['id']}/", name="Woods")
    assert (edited["name"], edited["query"]) == ("Woods", "forest")
    api(f"PATCH searches/{saved['id']}/", 400, query="")


def test_a_search_follows_a_rename_and_the_former_name_can_be_removed(api, library, photos):
    api("POST searches/", name="Water", query="keyword:sea")
    path = f"keywords/{library.keywords.get(name='sea').pk}/"
    api(f"PATCH {path}", name="ocean")
    assert api("GET searches/")["results"][0]["query"] == "keyword:ocean"
    (former,) = api(f"GET {path}")["former_names"]
    assert former["name"] == "sea"
    api(f"DELETE {path}synonyms/{former['id']}/")
    assert api(f"GET {path}")["former_names"] == []

import html
import random
import re

import pytest


def tiles(response):
    return response.context["outline"]["stretches"][0]["tiles"]


def test_given_matches_come_first_and_are_told_apart(as_owner, train):
    train("patsi")
    found = tiles(as_owner.get("search", q="sea"))
    assert [tile["match"] for tile in found[:3]] == ["given", "given", "suggested"]
    assert {tile["name"] for tile in found[:2]} == {"se0.jpg", "se1.jpg"}
    by_date = as_owner.get("search", q="sea", order="oldest")
    assert by_date.context["outline"]["byDate"]
    assert {tile["id"] for tile in tiles(by_date)} == {tile["id"] for tile in found}


def test_a_malformed_query_gets_a_hint_and_is_kept(as_owner, photos):
    text = as_owner.text("search", q="(sea")
    assert "A bracket is not closed" in text and 'value="(sea"' in text


def test_nothing_found_says_why_descriptions_were_not_searched(as_owner, photos):
    text = as_owner.text("search", q="a red bicycle")
    assert "data-without-photos>" in text and "Descriptions cannot be searched" in text


@pytest.mark.parametrize(
    "form, typed, value",
    [
        ("query", "new y", '"New York"'),
        ("query", "sea -new y", 'sea -"New York"'),
        ("query", '(sea OR "Ne', '(sea OR "New York"'),
        ("query", "keyword:yo", 'keyword:"New York"'),
        ("list", "sea, yor", "sea, Places|New York"),
        ("", "new", "Places|New York"),
    ],
)
def test_completion(form, typed, value, as_owner, photos):
    as_owner.post("change_photos", do="tag", value="Places|New York", photos=photos["su0.jpg"].pk)
    options = as_owner.get("complete", q=typed, **{"as": form}).json()["options"]
    assert options == [
        {"label": "Places › New York", "value": value, "count": 1, "kind": "keyword"}
    ]


def test_a_related_keyword_narrows_the_whole_query(as_owner, photos):
    as_owner.post("change_photos", do="tag", value="calm", photos=photos["fo0.jpg"].pk)
    text = as_owner.text("related", q="sea OR forest")
    link = re.search(r'href="([^"]*calm)"', text)[1]
    assert [tile["name"] for tile in tiles(as_owner.client.get(html.unescape(link)))] == ["fo0.jpg"]


def test_a_keyword_with_a_comma_survives_completion(as_owner, library, photos):
    typed, photo = 'one; "Washington, D.C." , 5" disk,, ', photos["su0.jpg"].pk
    as_owner.post("change_photos", do="tag", value=typed, photos=photo)
    [option] = as_owner.get("complete", q="one, wash", **{"as": "list"}).json()["options"]
    as_owner.post("change_photos", do="tag", value=option["value"], photos=photo)
    names = set(library.keywords.filter(statements__photo=photo).values_list("name", flat=True))
    assert names == {"sunset", "one", "Washington, D.C.", '5" disk'}


PIECES = (
    *("sea", "forest", "photos", "or", "and", "in", "without", "may", "2019", "summer", "'s"),
    *("is:", "date:", "folder:", "place:", "album:", "shows:", "x:y", "OR", "before", "0", "²"),
    *'-"()|/,.\0\u0301东',
)


def test_any_query_gets_a_page_and_its_links_lead_to_pages(as_owner, photos):
    chance = random.Random(0)
    for _ in range(80):
        pieces = chance.choices(PIECES, k=chance.randint(1, 5))
        query = "".join(piece + chance.choice(["", " ", " "]) for piece in pieces)
        as_owner.get("complete", q=query, **{"as": "query"})
        page = as_owner.get("search", q=query)
        assert page.status_code == 200, query
        for chip in page.context["advice"].chips if "advice" in page.context else ():
            assert as_owner.get("search", q=chip.without).status_code == 200, query

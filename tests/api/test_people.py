import io

from django.urls import reverse
from PIL import Image

from annotator.services.accounts import sharing
from annotator.services.people import naming
from annotator.services.photos import albums


def test_name_correct_and_switch_off(people, api):
    groups = api("GET faces/groups/")["results"]
    assert [group["size"] for group in groups] == [5, 5, 4]
    number = people.faces("c0")[0]["group"]
    assert len(api(f"GET faces/groups/{number}/")["results"]) == 4
    api("POST faces/split/", ids=people.ids("c3"))
    api("POST faces/merge/", ids=people.ids("c3"), into=number)
    api("POST faces/name/", group=number, name="Cy")
    api("POST faces/name/", 400, group=number, name="Someone else")
    [person] = api("GET people/")["results"]
    assert (person["path"], person["photos"]) == ("Cy", 4)
    api("POST faces/deny/", ids=people.ids("c3"), keyword_id=person["keyword_id"])
    assert len(api(f"GET people/{person['keyword_id']}/faces/")["results"]) == 3
    api("POST faces/ignore/", group=groups[0]["number"])
    assert len(api("GET faces/groups/", ignored=True)["results"]) == 1

    portrait = Image.open(io.BytesIO(api(f"GET faces/{person['cover_id']}/portrait/")))
    assert portrait.width == portrait.height
    alike = api(f"GET faces/{people.ids('a0')[0]}/similar/")["results"]
    assert {photo["name"][:-4] for photo in alike} == {"a0", "a1", "a2", "a3", "ab"}

    assert api("PUT faces/", on=False)["notice"] == "Faces are switched off for this library."
    assert people.faces("a0") == [] and people.who("c0") == [("Cy", True)]


def test_review_and_why_go_by_the_face(people, api, library, owner):
    naming.name(library, owner, people.ids("b0"), "Ben")
    people.settle()
    ben, together = people.keyword("Ben"), people.photos["ab.jpg"].pk
    questions = api(f"GET keywords/{ben}/review/")["questions"]
    his = {*people.ids("b1", "b2", "b3"), people.faces("ab")[1]["id"]}
    assert {question["face_id"] for question in questions} == his
    assert api(f"GET keywords/{ben}/standing/")["level"] == "face"

    why = api(f"GET photos/{together}/explanations/{ben}/")
    assert why["basis"] == "face" and why["shown"]
    assert [example["face_id"] for example in why["examples"]] == people.ids("b0")
    assert int(why["regions"][0]["outline"][1:].split()[0]) > 500

    api(f"POST keywords/{ben}/review/", confirmed=[together])
    people.settle()
    assert people.who("ab") == [(None, False), ("Ben", True)]


def test_a_shared_link_tells_nothing_of_people(people, library, owner, client):
    naming.name(library, owner, people.ids("a0"), "Adalind")
    people.settle()
    album, photo = albums.create(library, "Trip"), people.photos["a0.jpg"]
    albums.add(album, owner, [photo.pk])
    secret = sharing.share(album).secret
    for name, arguments in (("shared", [secret]), ("shared_photo", [secret, photo.pk])):
        page = client.get(reverse(name, args=arguments))
        assert page.status_code == 200
        assert b"Adalind" not in page.content and b"data-box" not in page.content

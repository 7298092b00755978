from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from tests.api.conftest import Api

LIST = "[WHAT]\n\tMöwe\n\t\t{gull}\n\tsunsets\n"


def upload(data=None):
    return SimpleUploadedFile("list.txt", data or LIST.encode("utf-16"))


def test_the_page_previews_applies_and_shows_what_is_not_listed(client, library, owner, photos):
    client.force_login(owner)
    page = f"/l/{library.pk}/keywords/list/"
    assert (
        "<strong>3</strong>new keywords" in client.post(f"{page}upload/", {"file": upload()}).text
    )
    assert not library.keywords.filter(name="Möwe").exists()
    refused = client.post(f"{page}upload/", {"file": upload(LIST.encode("cp1252")), "apply": 1})
    assert "list.txt" in refused.text
    given = {"file": upload(LIST.encode("cp1252")), "encoding": "cp1252", "apply": 1}
    assert "has been imported" in client.post(f"{page}upload/", given).text
    client.post(f"{page}hold/", {"held": 1})
    assert client.get(f"{page}download/").text == LIST
    assert "Merge into sunsets" in client.get(page).text
    keywords = client.get(f"/l/{library.pk}/keywords/").text
    assert "3 keywords are not on the list" in keywords
    assert "Möwe" not in keywords
    assert "Möwe" in client.get(f"/l/{library.pk}/keywords/?filter=GULL").text

    sunset, sunsets = (library.keywords.get(name=name).pk for name in ("sunset", "sunsets"))
    client.post(f"{page}change/", {"keyword": sunset, "into": sunsets})
    client.post(f"{page}change/", {"all": 1})
    client.post(f"/l/{library.pk}/keywords/{sunsets}/arrange/", {"action": "do not export"})
    marked = LIST.replace("sunsets", "[sunsets]")
    assert client.get(f"{page}download/").text == f"forest\nsea\n{marked}"


def test_the_api(library, owner):
    api = Api(owner, library)
    assert api("POST vocabulary/", file=upload(), preview=True)["change"] is None
    report = api("POST vocabulary/", file=upload())
    assert [report[name] for name in ("new", "known", "new_synonyms", "marks")] == [3, 0, 1, 1]
    other = api("POST keywords/", name="other")
    assert api("PUT vocabulary/held/", held=True) == {"held": True}
    assert [one["path"] for one in api("GET vocabulary/unlisted/")["results"]] == ["other"]
    assert "Möwe" in str(api("POST keywords/", 400, name="Mowee"))
    api("POST vocabulary/add/", name="other")
    api(f"PUT keywords/{other['id']}/exported/", exported=False)
    assert api("GET vocabulary/").decode() == f"[other]\n{LIST}"
    assert len(api("GET keywords/")["results"]) == 4


def test_the_command(library, tmp_path, capfd):
    (tmp_path / "list.txt").write_text(LIST)
    call_command("vocabulary", "import", str(tmp_path / "list.txt"), "--preview")
    assert not library.keywords.exists()
    call_command("vocabulary", "import", str(tmp_path / "list.txt"))
    call_command("vocabulary", "export")
    printed = capfd.readouterr()
    assert (printed.out, printed.err.count("3 new")) == (LIST, 2)

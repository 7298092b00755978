import pytest

from annotator.models import Role, SentFile
from annotator.services import purging
from annotator.services.accounts import libraries, tokens
from tests.pictures import picture

METHODS = ("OPTIONS", "PROPFIND", "PROPPATCH", "GET", "HEAD", "PUT", "MKCOL", "MOVE", "DELETE")


def statuses(phone):
    return {phone.ask(method, "/a.jpg").status_code for method in METHODS}


def test_only_the_users_own_live_token_is_a_password(connect, client, editor, owner):
    editor.set_password("a long password")
    editor.save()
    client.force_login(editor)
    response = client.generic("PROPFIND", "/dav/")
    assert response.status_code == 401 and response["WWW-Authenticate"].startswith("Basic")
    assert connect(editor, secret="a long password").ask("PROPFIND").status_code == 401
    assert connect(owner, name="editor").ask("PROPFIND").status_code == 401
    phone = connect(editor, name="Editor")
    assert phone.listing() == {}
    tokens.revoke(phone.token)
    assert phone.ask("PROPFIND").status_code == 401


@pytest.mark.parametrize("header", ["Basic", "Basic é", "Basic AAA6YQ==", "Basic /zph", "Digest a"])
def test_malformed_credentials(client, library, header):
    assert client.get("/dav/", headers={"Authorization": header}).status_code == 401


def test_wrong_passwords_pause_webdav_but_not_the_pages(connect, client, phone, editor):
    editor.set_password("a long password")
    editor.save()
    stale = connect(editor, secret="revoked")
    assert [stale.ask("PROPFIND").status_code for _ in range(6)] == [401] * 5 + [429]
    assert phone.ask("PROPFIND").status_code == 429
    form = {"username": "editor", "password": "a long password"}
    assert client.post("/accounts/sign-in/", form).status_code == 302


def test_a_pause_of_the_pages_holds_here(client, phone):
    for _ in range(5):
        client.post("/accounts/sign-in/", {"username": "editor", "password": "wrong"})
    assert phone.ask("PROPFIND").status_code == 429


def test_roles_and_other_peoples_files(connect, phone, library, owner, viewer, outsider):
    phone.put("/a.jpg", picture())
    own_address = f"/dav/@{library.pk}"
    assert statuses(connect(viewer)) == statuses(connect(viewer, own_address)) == {403}
    assert statuses(connect(outsider, own_address)) == {404}
    for other in (connect(owner), connect(outsider)):
        assert other.listing() == {} and other.ask("GET", "/a.jpg").status_code == 404
    theirs = f"/dav/@{outsider.memberships.get().library_id}/a.jpg"
    assert phone.ask("MOVE", "/a.jpg", Destination=theirs).status_code == 403
    library.memberships.filter(user=phone.token.user).update(role=Role.VIEWER)
    assert statuses(phone) == {403} and SentFile.objects.count() == 1


def test_the_plain_address_never_turns_into_another_library(connect, phone, library, editor):
    phone.put("/a.jpg", picture())
    second = libraries.create("Second", editor)
    assert list(phone.listing()) == list(connect(editor).listing()) == ["/a.jpg"]
    assert connect(editor, f"/dav/@{second.pk}").listing() == {}
    libraries.delete(library, library.name)
    purging.purge()
    assert statuses(phone) == {403}


def test_someone_with_several_libraries_is_told_their_addresses(phone, editor, client):
    second = libraries.create("Second", editor)
    response = phone.ask("PROPFIND")
    assert response.status_code == 403
    assert f"/dav/@{second.pk}/ for Second" in response.text
    client.force_login(editor)
    assert f"/dav/@{second.pk}/" in client.get(f"/l/{second.pk}/upload/").text

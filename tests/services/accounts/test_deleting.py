import pytest
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from annotator.models import Invitation, Library, Role, ShareLink, Statement
from annotator.services import stored_files
from annotator.services.accounts import libraries, sharing, tokens, users
from annotator.services.backup import saving, tables
from annotator.services.backup.restoring import restore
from annotator.services.keywords import tagging
from annotator.services.photos import albums
from tests.furnishing import furnish
from tests.working import drain

PASSWORD = "heron over the weir"


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def call(user, line, **given):
    method, path = line.split()
    headers = {"Authorization": f"Bearer {tokens.create(user, 'test')[1]}"}
    return getattr(Client(), method.lower())(
        f"/api/v1/{path}", given, content_type="application/json", headers=headers
    )


def holdings(library_id):
    names = [*tables.ENTERED, *tables.COMPUTED, *tables.LEFT_OUT]
    rows = {name: count for name in names if (count := tables.rows_of(name, library_id).count())}
    folders = stored_files.folders_of(library_id)
    return rows, [name for folder in folders for name in stored_files.names_under(folder)]


@pytest.fixture
def root(db):
    return User.objects.create_superuser("root", password=PASSWORD)


@pytest.mark.django_db(transaction=True)
def test_a_library_goes_whole_and_takes_nothing_else(
    library, owner, outsider, tmp_path, monkeypatch
):
    monkeypatch.setattr(tables, "PART_ROWS", 7)
    ids, other = furnish(library, owner, tmp_path, "one"), Library.objects.get(name="Another")
    furnish(other, outsider, tmp_path, "two")
    kept, originals = (
        holdings(other.pk),
        {path: path.read_bytes() for path in tmp_path.rglob("*.jpg")},
    )
    client, page = signed_in(owner), f"/l/{library.pk}/delete/"
    assert "1 uploaded original will be deleted" in client.get(page).text
    client.post(page, {"name": "Another"})
    assert "Nothing was deleted" in client.get(page).text

    assert "Deleted the library Photos" in client.post(page, {"name": "Photos "}, follow=True).text
    for address in (page, f"/s/{ids['link_secret']}/", f"/join/{ids['invitation_secret']}/"):
        assert client.get(address).status_code == 404
    assert libraries.create("Photos").pk != library.pk
    saving.back_up(tmp_path / "meanwhile.tar", None, False)
    drain(other)
    assert (holdings(library.pk), holdings(other.pk)) == (({}, []), kept)
    assert originals == {path: path.read_bytes() for path in tmp_path.rglob("*.jpg")}
    assert default_storage.exists(other.files.get(folder=None).stored_as)
    _, restored = restore(tmp_path / "meanwhile.tar", overwrite=True)
    assert [one.name for one in restored] == ["Another", "Photos"]


def test_deleting_a_library_waits_for_none_of_its_photos(library, owner, editor, photos):
    path = f"DELETE libraries/{library.pk}/"
    assert call(editor, path, name="Photos").status_code == 403
    assert call(owner, path).status_code == call(owner, path, name="x").status_code == 400
    with CaptureQueriesContext(connection) as queries:
        assert call(owner, path, name="Photos").status_code == 204
    assert not [query for query in queries if '"annotator_photo"' in query["sql"]]
    assert call(owner, path, name="Photos").status_code == 404


def test_an_account_goes_with_its_ways_in_and_leaves_its_work(library, editor, photos):
    users.set_password(editor, PASSWORD)
    tagging.tag(library, editor, [photos["su0.jpg"].pk], ["mine"])
    sharing.share(albums.create(library, "Best"), made_by=editor)
    client, other_device = signed_in(editor), signed_in(editor)
    client.post("/account/delete/", {"password": "wrong"})
    assert "not your password" in client.get("/account/").text
    assert "is deleted" in client.post("/account/delete/", {"password": PASSWORD}, follow=True).text
    assert not (User.objects.filter(username="editor") or ShareLink.objects.all())
    assert other_device.get("/account/").status_code == 302
    assert Statement.objects.get(keyword__name="mine").user is None


def test_a_token_cannot_guess_the_password(editor):
    users.set_password(editor, PASSWORD)
    tries = [call(editor, "DELETE account/", password=it) for it in (*"abcde", PASSWORD)]
    assert [one.status_code for one in tries] == [400] * 4 + [429] * 2
    users.set_password(editor, PASSWORD)
    assert call(editor, "DELETE account/", password=PASSWORD).status_code == 204


def test_the_last_administrator_stays(library, owner, outsider, root):
    users.set_password(owner, PASSWORD)
    Library.objects.get(name="Another").memberships.create(user=owner, role=Role.VIEWER)
    assert "Photos needs an admin" in call(owner, "DELETE account/", password=PASSWORD).text
    assert owner.memberships.count() == 2
    assert "only administrator" in call(root, "DELETE account/", password=PASSWORD).text
    assert "takes your password" in call(root, f"DELETE accounts/{root.pk}/", name="root").text


def test_the_server_administrator_deletes_others_by_name(library, owner, editor, root):
    users.invite(library, Role.ADMINISTRATOR)
    client, page = signed_in(root), f"/accounts/{owner.pk}/delete/"
    assert "Editor of Photos" in client.get("/accounts/").text
    assert signed_in(editor).post(page, {"name": "owner"}).status_code == 403
    client.post(page, {"name": "editor"})
    assert User.objects.count() == 3
    client.post(page, {"name": "Owner"})
    assert call(root, f"DELETE accounts/{editor.pk}/", name="editor").status_code == 204
    assert (User.objects.get(), Invitation.objects.count()) == (root, 0)

import io
import re

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from annotator.models import ApiToken, Library, Role
from annotator.services.accounts import sharing, tokens, users
from annotator.services.photos import albums

OLD, NEW = "heron over the weir", "otter under the bridge"


def whoami(secret):
    return Client().get("/api/v1/account/", headers={"Authorization": f"Bearer {secret}"})


def test_changing_the_password_signs_out_other_devices(client, owner):
    users.set_password(owner, OLD)
    other = Client()
    for device in (client, other):
        device.force_login(owner)
    form = {"old_password": "wrong", "new_password1": NEW, "new_password2": NEW}
    assert b"incorrectly" in client.post("/account/", form).content
    client.post("/account/", {**form, "old_password": OLD})
    owner.refresh_from_db()
    assert owner.check_password(NEW)
    assert [device.get("/account/").status_code for device in (client, other)] == [200, 302]


def test_a_token_is_shown_once_and_can_be_revoked_by_its_owner_alone(client, owner, outsider):
    client.force_login(owner)
    made = client.post("/account/tokens/", {"name": "Backup script"})
    secret = re.search(r"tagkin_[\w-]+", made.text)[0]
    assert "no-store" in made["Cache-Control"]
    assert secret not in client.get("/account/").text + str(list(ApiToken.objects.values()))
    assert whoami(secret).json()["username"] == "owner"

    revoke = f"/account/tokens/{ApiToken.objects.get(last_used__isnull=False).pk}/revoke/"
    stranger = Client()
    stranger.force_login(outsider)
    assert stranger.post(revoke).status_code == 404
    client.post(revoke)
    assert whoami(secret).status_code == 401


def test_the_token_command_gives_a_token_that_ends_with_the_account(owner):
    out = io.StringIO()
    call_command("token", "Owner", stdout=out)
    assert whoami(out.getvalue().strip()).status_code == 200
    owner.is_active = False
    owner.save()
    assert whoami(out.getvalue().strip()).status_code == 401
    with pytest.raises(CommandError, match="There are: owner"):
        call_command("token", "nobody")


def test_resetting_a_password_lifts_the_lock(client, owner, monkeypatch):
    form = {"username": "owner", "password": NEW}
    assert [client.post("/accounts/sign-in/", form) for _ in range(5)][-1].status_code == 429
    monkeypatch.setattr("sys.stdin", io.StringIO(f"123\n{NEW}\r\n"))
    with pytest.raises(CommandError, match="too short"):
        call_command("reset_password", "owner")
    call_command("reset_password", "owner", stderr=io.StringIO())
    assert client.post("/accounts/sign-in/", form).status_code == 302


def test_libraries_are_listed_for_members_and_made_by_the_server_administrator(
    client, owner, outsider
):
    client.force_login(owner)
    assert "Another" not in client.get("/libraries/").text
    assert client.post("/libraries/", {"name": "Mine"}).status_code == 403
    owner.is_superuser = True
    owner.save()
    client.post("/libraries/", {"name": "<b>Mine"})
    assert Library.objects.get(name="<b>Mine").memberships.get().user == owner
    assert "&lt;b&gt;Mine" in client.get("/libraries/").text
    client.post("/libraries/", {"name": "Another"})
    assert "That name is taken" in client.get("/libraries/").text


def test_members_are_invited_changed_and_removed(client, library, owner, viewer, settings):
    settings.TAGKIN_URL = "http://photos.example.org"
    client.force_login(owner)
    page = f"/l/{library.pk}/members/"
    made = client.post(page, {"role": Role.EDITOR, "note": "For Ada"}).text
    secret = re.search(r"http://photos.example.org/join/([\w-]+)/", made)[1]
    assert users.find_invitation(secret).role == Role.EDITOR
    assert secret not in client.get(page).text
    client.post(f"/l/{library.pk}/invitations/{library.invitations.get().pk}/withdraw/")
    assert users.find_invitation(secret) is None

    client.post(f"{page}{viewer.pk}/", {"role": Role.EDITOR})
    assert library.memberships.get(user=viewer).role == Role.EDITOR
    client.post(f"{page}{viewer.pk}/", {"remove": ""})
    client.post(f"{page}{owner.pk}/", {"remove": ""})
    assert "needs an administrator" in client.get(page).text
    assert library.memberships.get().user == owner
    client.force_login(type(owner).objects.create_superuser("root"))
    client.post(f"{page}{owner.pk}/", {"remove": ""})
    assert not library.memberships.exists()


def test_a_removed_administrator_cannot_return_by_a_kept_link(client, library, owner, editor):
    library.memberships.update(role=Role.ADMINISTRATOR)
    _, kept = users.invite(library, Role.ADMINISTRATOR)
    client.force_login(owner)
    client.post(f"/l/{library.pk}/members/{editor.pk}/", {"remove": ""})
    client.force_login(editor)
    assert client.post(kept).status_code == 404


@pytest.mark.parametrize(
    ("chosen", "status"), [([], 401), (["keep", "revoke"], 401), (["keep"], 200)]
)
def test_a_new_password_revokes_tokens_unless_told_not_to(client, owner, chosen, status):
    users.set_password(owner, OLD)
    _, secret = tokens.create(owner, "script")
    client.force_login(owner)
    assert 'value="revoke" checked' in client.get("/account/").text
    form = {"old_password": OLD, "new_password1": NEW, "new_password2": NEW, "tokens": chosen}
    assert ("Revoked 1 API token" in client.post("/account/", form, follow=True).text) == (
        status == 401
    )
    assert whoami(secret).status_code == status


@pytest.mark.parametrize(("options", "status"), [([], 401), (["--keep-tokens"], 200)])
def test_so_does_a_reset(owner, monkeypatch, options, status):
    _, secret = tokens.create(owner, "script")
    monkeypatch.setattr("sys.stdin", io.StringIO(NEW))
    call_command("reset_password", "owner", *options, stderr=io.StringIO())
    assert whoami(secret).status_code == status


@pytest.mark.parametrize(
    ("change", "statuses"),
    [
        ({"remove": ""}, [404, 404, 200]),
        ({"role": Role.VIEWER}, [404, 404, 200]),
        ({"role": Role.ADMINISTRATOR}, [200, 200, 200]),
    ],
)
def test_links_end_with_their_makers_right_to_share(
    client, library, owner, editor, change, statuses
):
    album = albums.create(library, "Coast")
    client.force_login(editor)
    client.post(f"/l/{library.pk}/albums/{album.pk}/share/")
    links = [album.links.get(), sharing.share(album), sharing.share(album, made_by=owner)]
    client.force_login(owner)
    listed = client.get(f"/l/{library.pk}/shared/").text
    assert all(text in listed for text in ("Coast", "Made by editor on", "Made on"))
    assert "2 shared links will be revoked" in client.get(f"/l/{library.pk}/members/").text
    client.post(f"/l/{library.pk}/members/{editor.pk}/", change)
    assert [client.get(f"/s/{link.secret}/").status_code for link in links] == statuses

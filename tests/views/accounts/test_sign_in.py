import threading
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.utils import timezone

from annotator.errors import Refused
from annotator.models import Invitation, Role
from annotator.services.accounts import users

PASSWORD = "heron over the weir"
SIGN_IN = "/accounts/sign-in/"
pytestmark = pytest.mark.usefixtures("db", "own_storage")


def register(client, path, name="ada", password=PASSWORD):
    return client.post(path, {"username": name, "password1": password, "password2": password})


def sign_in(name, password, address="10.0.0.1", **extra):
    form = {"username": name, "password": password}
    return Client().post(SIGN_IN, form, REMOTE_ADDR=address, **extra)


@pytest.fixture
def ada():
    return User.objects.create_user("ada", password=PASSWORD)


def test_the_setup_link_makes_one_administrator_and_signs_them_in(client):
    assert b"one-time link" in client.get("/", follow=True).content
    earlier, path = users.setup_path(), users.setup_path()
    assert path.split("/")[2] not in str(list(Invitation.objects.values()))
    assert client.get(path).status_code == 200

    assert register(client, path).status_code == 302

    user = User.objects.get()
    assert user.is_superuser and user.memberships.get().role == Role.ADMINISTRATOR
    assert client.get("/account/").status_code == 200
    assert users.setup_path() is None
    assert [register(Client(), one, "eve").status_code for one in (earlier, path)] == [404, 404]


def test_a_weak_password_or_a_taken_name_leaves_the_link_unused(client, library):
    _, path = users.invite(library, Role.VIEWER)
    assert b"too common" in register(client, path, password="password").content
    assert b"That name is taken" in register(client, path, "OWNER").content
    assert register(client, path).status_code == 302
    user = User.objects.get(username="ada")
    assert not user.is_superuser and not user.is_staff
    assert list(user.memberships.values_list("library", "role")) == [(library.pk, Role.VIEWER)]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("kind", ["one setup link", "several setup links", "invitation"])
def test_a_link_is_used_once_under_a_race(kind, library):
    target = library if kind == "invitation" else None
    made = [users.invite(target, Role.EDITOR)[0] for _ in range(6)]
    invitations = made if kind == "several setup links" else [made[0]] * 6
    start, refusals = threading.Barrier(6), []

    def accept(invitation, name):
        start.wait()
        try:
            users.accept(invitation, User(username=name))
        except Refused as error:
            refusals.append(error)
        finally:
            connection.close()

    threads = [
        threading.Thread(target=accept, args=(one, f"racer{n}"))
        for n, one in enumerate(invitations)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (User.objects.filter(username__startswith="racer").count(), len(refusals)) == (1, 5)


def test_an_existing_account_joins_and_is_never_lowered(client, library, outsider):
    client.force_login(outsider)
    client.post(users.invite(library, Role.EDITOR)[1])
    client.post(users.invite(library, Role.VIEWER)[1])
    assert library.memberships.get(user=outsider).role == Role.EDITOR
    assert library.invitations.get().role == Role.VIEWER
    client.post(users.invite(library, Role.ADMINISTRATOR)[1])
    assert library.memberships.get(user=outsider).role == Role.ADMINISTRATOR


def test_an_expired_invitation_says_so(client, library):
    _, path = users.invite(library, Role.VIEWER)
    Invitation.objects.update(expires=timezone.now())
    response = register(client, path)
    assert response.status_code == 404 and b"expired" in response.content


def test_signing_in_ignores_case_and_stays_on_this_site(client, ada):
    form = {"username": "Ada ", "password": PASSWORD, "next": "//elsewhere.invalid/"}
    assert client.post(SIGN_IN, form).url == "/"
    assert client.get("/accounts/sign-out/").status_code == 405
    assert client.get("/account/").status_code == 200
    client.post("/accounts/sign-out/")
    assert client.get("/account/").url == f"{SIGN_IN}?next=/account/"


def test_guessing_is_paused_without_keeping_the_owner_out(ada):
    guesses = [sign_in(name, "a guess") for name in ("ada", "ADA", "Ada", "aDa", "adA")]
    assert [one.status_code for one in guesses] == [200] * 4 + [429]
    assert "a guess" not in str(list(AccessAttempt.objects.values()))
    assert sign_in("ada", PASSWORD, "10.0.0.2").status_code == 302

    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=9))
    locked_at = AccessAttempt.objects.get().attempt_time
    assert sign_in("ada", PASSWORD).status_code == 429
    assert AccessAttempt.objects.get().attempt_time == locked_at
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=11))
    assert sign_in("ada", PASSWORD).status_code == 302


@pytest.mark.parametrize("behind_proxy", [True, False])
def test_a_forged_forwarding_header_does_not_escape_the_limit(ada, settings, behind_proxy):
    settings.TAGKIN_BEHIND_PROXY = behind_proxy
    for n in range(5):
        last = sign_in("ada", "no", HTTP_X_FORWARDED_FOR=f"192.0.2.{n}, 2001:db8::{n + 1}")
    assert last.status_code == 429
    other = sign_in("ada", PASSWORD, HTTP_X_FORWARDED_FOR="192.0.2.200")
    assert other.status_code == (302 if behind_proxy else 429)


@pytest.mark.parametrize("name", ["", "a\0b", "x" * 500, "İ" * 150, "<b>"])
def test_odd_names_are_simply_refused(ada, name):
    assert sign_in(name, "no").status_code == 200

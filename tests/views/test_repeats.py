import re
import threading
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotator.models import Role
from annotator.models.changes import Receipt
from annotator.services import receipts
from annotator.services.accounts import tokens, users
from annotator.views.repeats import FORM

PASSWORD = "a long and odd phrase"


class Browser(Client):
    def __init__(self, user=None):
        super().__init__(enforce_csrf_checks=True)
        if user:
            self.force_login(user)

    def form(self, page, action=None, **fields):
        """Draws the page, and returns what sends its form."""
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.get(page).text)[1]
        body = urlencode({"csrfmiddlewaretoken": token, **fields})
        return lambda sender=self: sender.post(action or page, body, FORM)

    def twin(self):
        """The browser as it is if the next answer never reaches it."""
        twin = Browser()
        twin.cookies.load({name: cookie.value for name, cookie in self.cookies.items()})
        return twin


def token_form(browser):
    return browser.form(reverse("account"), reverse("new_token"), name="Script")


def test_reloading_shows_the_same_token_and_a_new_page_makes_another(owner):
    browser = Browser(owner)
    send = token_form(browser)
    first, again = send(), send()
    secret = re.search(r"tagkin_[\w-]{43}", first.text)[0]
    assert again.text == first.text and "no-store" in again["Cache-Control"]
    assert owner.api_tokens.count() == 1 and tokens.use(secret)
    assert secret.encode() not in bytes(Receipt.objects.get().answer)
    assert secret not in token_form(browser)().text and owner.api_tokens.count() == 2


def test_whoever_reloads_after_the_user_has_left_sees_no_token(owner, editor):
    browser = Browser(owner)
    send = token_form(browser)
    secret = re.search(r"tagkin_[\w-]{43}", send().text)[0]
    browser.logout()
    assert secret not in send().text
    assert secret not in send(Browser(editor)).text


def test_reloading_makes_no_second_invitation(library, owner):
    send = Browser(owner).form(reverse("members", args=[library.pk]), role=Role.VIEWER.value)
    assert "/join/" in send().text and "/join/" in send().text
    assert library.invitations.count() == 1


@pytest.mark.parametrize("first_answer_arrives", [True, False])
def test_joining_twice_signs_the_new_account_in(library, first_answer_arrives):
    browser = Browser()
    fields = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
    send = browser.form(users.invite(library, Role.VIEWER)[1], **fields)
    second = browser if first_answer_arrives else browser.twin()
    timeline = reverse("timeline", args=[library.pk])
    assert send()["Location"] == send(second)["Location"] == timeline
    assert second.get(timeline).status_code == 200
    assert User.objects.filter(username="ada").count() == 1


def test_an_api_call_with_a_key_is_done_once_for_each_caller(library, owner, editor):
    secrets = {user: tokens.create(user, "Script")[1] for user in (owner, editor)}
    album = library.albums.create(name="Trip")

    def share(user, key):
        headers = {"Authorization": f"Bearer {secrets[user]}", "Idempotency-Key": key}
        url = f"/api/v1/libraries/{library.pk}/albums/{album.pk}/links/"
        return Client().post(url, {}, "application/json", headers=headers).json()["id"]

    assert share(owner, "1") == share(owner, "1")
    assert len({share(owner, "1"), share(owner, "2"), share(editor, "1")}) == album.links.count()
    assert album.links.count() == 3


def test_a_failure_may_be_tried_again(library, owner):
    send = Browser(owner).form(reverse("account"), reverse("delete_token", args=[1 << 40]))
    assert send().status_code == 404 and not Receipt.objects.exists()


def test_a_request_whose_server_died_is_not_done_again(owner):
    send = token_form(Browser(owner))
    send()
    Receipt.objects.update(answer=None, created=timezone.now() - timedelta(minutes=5))
    answer = send()
    assert answer.status_code == 409 and "may have been done" in answer.text
    assert owner.api_tokens.count() == 1


def test_receipts_expire(db):
    receipts.claim(b"old")
    Receipt.objects.update(created=timezone.now() - receipts.LIFE)
    receipts.claim(b"new")
    assert Receipt.objects.count() == 1


def test_of_requests_at_once_one_acts_and_the_others_get_its_answer(transactional_db):
    together, answers = threading.Barrier(4), []

    def request():
        together.wait()
        answers.append(receipts.claim(b"secret") or receipts.keep(b"secret", b"done"))
        connection.close()

    threads = [threading.Thread(target=request) for _ in range(together.parties)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(answers, key=bool) == [None, b"done", b"done", b"done"]

import pytest
from django.contrib.messages import get_messages
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotator.services.tagger import training
from tests.working import drain


class Visitor:
    """Asks for a library's pages by name."""

    def __init__(self, user, library):
        self.client, self.library = Client(), library
        self.client.force_login(user)

    def url(self, name, *parts):
        return reverse(name, args=[self.library.pk, *parts])

    def get(self, name, *parts, headers=None, **fields):
        return self.client.get(self.url(name, *parts), fields, headers=headers)

    def text(self, name, *parts, **fields):
        response = self.get(name, *parts, **fields)
        assert response.status_code == 200
        return " ".join(response.text.split())

    def post(self, page, *parts, headers=None, **fields):
        response = self.client.post(self.url(page, *parts), fields, headers=headers)
        self.library.refresh_from_db()
        return response

    def told(self, page, *parts, **fields):
        """The toast that a form leads to."""
        return list(get_messages(self.post(page, *parts, **fields).wsgi_request))[-1]

    def queries(self, name, *parts, **fields):
        self.text(name, *parts, **fields)
        with CaptureQueriesContext(connection) as captured:
            self.text(name, *parts, **fields)
        return len(captured)


@pytest.fixture
def visit(library):
    return lambda user: Visitor(user, library)


@pytest.fixture
def as_owner(visit, owner):
    return visit(owner)


@pytest.fixture
def as_root(visit, django_user_model):
    return visit(django_user_model.objects.create_superuser("root"))


@pytest.fixture
def sea(library, photos):
    return library.keywords.get(name="sea").pk


@pytest.fixture
def train(library, photos):
    def train(method, **options):
        training.request(library, method, options)
        drain(library)
        return library.versions.first()

    return train

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotator.admin import site as admin_site
from annotator.models import Photo
from annotator.services.tagger import training
from tests.pictures import fill
from tests.working import drain, import_folder


@pytest.fixture
def tables(library, photos):
    """Each model, with the address of its list."""
    training.request(library, "dimatex")
    drain(library)
    reverse("admin:index")
    return {
        model: reverse(f"admin:annotator_{model._meta.model_name}_changelist")
        for model in admin_site.site._registry
    }


def test_every_table_and_row_opens_and_its_links_lead_somewhere(admin_client, library, tables):
    assert len(tables) == 11
    assert reverse("models", args=[library.pk]) in admin_client.get("/admin/").text
    for model, address in tables.items():
        listing = admin_client.get(address)
        assert listing.context["cl"].result_count > 0
        row = admin_client.get(f"{address}{model.objects.first().pk}/change/")
        assert row.status_code == 200
        assert not re.search(r"<style|<script>|\sstyle=", listing.text + row.text)
        for link in set(re.findall(r'href="(/l/[^"]*|/admin/[^"]*\?[^"]*)"', row.text)):
            assert admin_client.get(link).status_code == 200, link


def test_nothing_can_be_changed(admin_client, photos, tables):
    address = f"{tables[Photo]}{photos['se0.jpg'].pk}"
    assert admin_client.post(f"{address}/change/", {"name": "x"}).status_code == 403
    assert admin_client.post(f"{address}/delete/", {"post": "yes"}).status_code == 404
    assert admin_client.post(f"{tables[Photo]}add/").status_code == 404


def test_only_the_servers_administrator_gets_in(client, owner, tables):
    owner.is_staff = True
    owner.save()
    client.force_login(owner)
    assert {client.get(url).status_code for url in ("/admin/", *tables.values())} == {403}


def test_its_own_sign_in_takes_no_password(client, admin_user):
    response = client.post("/admin/login/", {"username": "admin", "password": "password"})
    assert response.url.startswith(reverse("sign_in"))
    assert "_auth_user_id" not in client.session
    assert client.get("/admin/", follow=True).resolver_match.url_name == "sign_in"


def test_lists_take_a_fixed_number_of_queries_and_never_count_it_all(
    admin_client, library, tables, tmp_path, monkeypatch
):
    def queries(address):
        with CaptureQueriesContext(connection) as captured:
            admin_client.get(address)
        return [query["sql"] for query in captured]

    few = [len(queries(address)) for address in tables.values()]
    import_folder(library, fill(tmp_path / "photos", each=7, tagged=5))
    training.request(library, "dimatex")
    drain(library)
    many = [queries(address) for address in tables.values()]
    assert list(map(len, many)) == few
    assert all("LIMIT" in sql for asked in many for sql in asked if "COUNT(" in sql)
    monkeypatch.setattr(admin_site, "MOST_ROWS", 5)
    assert "Only the first rows" in admin_client.get(tables[Photo]).text

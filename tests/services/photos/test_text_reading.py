import csv
import io
import json
import shutil

import pytest
from django.urls import reverse
from django.utils import timezone

from annotator.models import PendingWork, PhotoText, Worker
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.photo_text import reader
from annotator.queries.search.scrolling import Scrollable
from annotator.queries.search.search import search
from annotator.queries.work.backlog import backlog_of
from annotator.services.accounts import sharing
from annotator.services.export import exporting
from annotator.services.keywords import tagging
from annotator.services.photos import albums, pictures, trash
from annotator.services.work.jobs import retry_failures
from tests.datasets import dataset
from tests.lettering import sign
from tests.pictures import picture, put
from tests.working import drain, import_folder


@pytest.fixture
def folder(tmp_path, settings):
    settings.TAGKIN_TEXT = "on"
    put(tmp_path / "sea.jpg", picture())
    sign("Zanzibar Bakery", "Dog biscuits").save(tmp_path / "shop.png")
    return tmp_path


def found(library, query):
    return [hit.photo.name for hit in search(library, query).page().hits]


def test_text_is_found_by_plain_words_and_by_its_filter(library, folder):
    import_folder(library, folder)
    for query in ("zanzibar", "Zanzibar bakery", '"bakery dog"', "text:BISCUITS", "is:text"):
        assert found(library, query) == ["shop.png"], query
    for query in ("caption:zanzibar", "title:zanzibar", "file:zanzibar", "text:zanzi"):
        assert found(library, query) == [], query
    assert found(library, "-zanzibar") == ["sea.jpg"]


def test_a_written_word_ranks_below_the_keyword_and_is_not_left_out_with_it(library, owner, folder):
    photos = import_folder(library, folder)
    tagging.tag(library, owner, [photos["sea.jpg"].pk], ["dog"])
    results = search(library, "dog")
    hits = results.page().hits
    assert [(hit.photo.name, hit.match) for hit in hits] == [
        ("sea.jpg", "given"),
        ("shop.png", "text"),
    ]
    assert hits[1].score < 0.02
    assert Scrollable.through(results).match_counts()["written"] == 1
    assert found(library, "-dog") == ["shop.png"]
    assert found(library, "keyword:dog") == found(library, "dog is:given") == ["sea.jpg"]


def test_it_is_exported_and_never_a_formula(library, folder):
    sign("=SUM(A1:B2)").save(folder / "cell.png")
    import_folder(library, folder)
    lines = b"".join(exporting.json_lines(exporting.matching(library))).splitlines()
    texts = {json.loads(line)["text"] for line in lines}
    assert texts == {None, "Zanzibar Bakery\nDog biscuits", "=SUM(A1:B2)"}
    table = b"".join(exporting.csv_lines(exporting.matching(library))).decode("utf-8-sig")
    cells = {row["text"] for row in csv.DictReader(io.StringIO(table))}
    assert cells == {"", "Zanzibar Bakery\nDog biscuits", "'=SUM(A1:B2)"}


def test_members_see_it_and_shared_links_do_not(library, owner, viewer, folder, client):
    photo = import_folder(library, folder)["shop.png"]
    album = albums.create(library, "Trip")
    albums.add(album, owner, [photo.pk])
    link = sharing.share(album)
    for address in (f"/s/{link.secret}/", f"/s/{link.secret}/{photo.pk}/"):
        response = client.get(address)
        assert response.status_code == 200
        assert "Zanzibar" not in response.text
    client.force_login(viewer)
    record = client.get(f"/api/v1/libraries/{library.pk}/photos/{photo.pk}/").json()
    assert record["text"] == "Zanzibar Bakery\nDog biscuits"


def test_photos_wait_while_it_is_switched_off(library, owner, folder, settings, client):
    settings.TAGKIN_TEXT = "off"
    import_folder(library, folder)
    assert (found(library, "is:text"), backlog_of(library).busy) == ([], False)
    settings.TAGKIN_TEXT = "on"
    assert backlog_of(library).texts_to_read == 2
    client.force_login(owner)
    assert "Read text in photos" in client.get(reverse("jobs", args=[library.pk])).text
    drain(library)
    assert found(library, "zanzibar") == ["shop.png"]


def test_text_waits_for_the_analysis_that_another_worker_has(library, folder, settings):
    settings.TAGKIN_TEXT = "off"
    shop = import_folder(library, folder)["shop.png"]
    other = Worker.objects.create(host="other", pid=0, seen=timezone.now())
    library.pending.create(photo=shop, kind=PendingWork.Kind.FEATURES, worker=other)
    settings.TAGKIN_TEXT = "on"
    drain(library)
    assert backlog_of(library).texts_to_read == 1
    other.delete()
    drain(library)
    assert found(library, "zanzibar") == ["shop.png"]


def test_an_offline_photo_fails_alone_and_can_be_retried(library, folder, settings):
    settings.TAGKIN_TEXT = "off"
    import_folder(library, folder)
    (folder / "shop.png").rename(folder / "away")
    settings.TAGKIN_TEXT = "on"
    drain(library)
    [work] = library.pending.filter(kind=PendingWork.Kind.TEXT)
    assert work.problem == "Its text could not be read. The original of shop.png is offline."
    (folder / "away").rename(folder / "shop.png")
    retry_failures(library)
    drain(library)
    assert found(library, "zanzibar") == ["shop.png"]


def test_new_text_leaves_that_of_other_photos_and_emptying_erases_it(library, owner, folder):
    shop = import_folder(library, folder)["shop.png"]
    assert found(library, "is:text") == ["shop.png"]
    sign("Harbour").save(folder / "road.png")
    import_folder(library, folder)
    assert found(library, "text:zanzibar") + found(library, "harbour") == ["shop.png", "road.png"]
    trash.discard(library, owner, [shop.pk])
    trash.empty(library)
    drain(library)
    assert list(PhotoText.objects.values_list("text", flat=True)) == ["Harbour"]
    catalogue = catalogue_of(library)
    assert not catalogue.photo_texts.containing("zanzibar", catalogue.size).any()


def test_an_edited_picture_is_read_again(library, folder):
    import_folder(library, folder)
    assert found(library, "zanzibar") == ["shop.png"]
    sign("Zanzibar Bakery", "Cat biscuits").save(folder / "shop.png")
    import_folder(library, folder)
    assert (found(library, "text:dog"), found(library, "text:cat")) == ([], ["shop.png"])


def test_the_embedding_spares_a_landscape_the_reader(with_encoder, library, tmp_path, settings):
    settings.TAGKIN_TEXT = "on"
    reader.cache_clear()
    shutil.copy(dataset("corel5k") / "images" / "1000.jpeg", tmp_path)
    import_folder(library, tmp_path)
    assert (backlog_of(library).texts_to_read, reader.cache_info().currsize) == (0, 0)
    sign("Zanzibar Bakery").save(tmp_path / "shop.png")
    import_folder(library, tmp_path)
    assert found(library, "text:zanzibar") == ["shop.png"]


def test_a_picture_is_decoded_once_for_its_faces_and_its_text(
    with_faces, library, folder, monkeypatch
):
    decoded, rendered = [], pictures.rendered
    monkeypatch.setattr(
        pictures, "rendered", lambda photo, how: decoded.append(photo.name) or rendered(photo, how)
    )
    import_folder(library, folder)
    assert found(library, "zanzibar") == ["shop.png"]
    assert sorted(decoded) == ["sea.jpg", "shop.png"]

import shutil

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.templatetags.tagkin import preview_url, thumbnail_url
from tests.pictures import picture, put
from tests.working import import_folder


def test_arrows_stay_within_the_list(as_owner, photos):
    ids = as_owner.get("grid_ids", q="sea OR forest").json()["ids"]
    for place, photo in enumerate(ids):
        context = as_owner.get("photo", photo, q="sea OR forest").context
        found = [one and one.pk for one in (context["previous"], context["next"])]
        assert found == [None, *ids, None][place : place + 3 : 2]
    assert context["list_url"] == as_owner.url("search") + "?q=sea+OR+forest"


def test_pictures_are_for_members_and_their_own_browsers(visit, viewer, outsider, photos):
    photo = photos["se0.jpg"]
    for page in ("photo", "thumbnail", "preview", "original", "nearest", "similar"):
        response = visit(viewer).get(page, photo.pk)
        assert response.status_code == 200 and response["Cache-Control"] == "private, no-cache"
        assert response["X-Content-Type-Options"] == "nosniff"
        assert visit(outsider).get(page, photo.pk).status_code == 404
    client = visit(viewer).client
    with CaptureQueriesContext(connection) as captured:
        response = client.get(thumbnail_url(photo))
    assert len(captured) <= 3
    assert response["Cache-Control"] == "private, max-age=31536000, immutable"
    assert response["Content-Type"] == "image/jpeg"


def test_an_original_comes_as_it_is_under_a_safe_name(as_owner, library, tmp_path):
    data = picture(format="PNG")
    put(tmp_path / 'in/a"\nb.jpg', data)
    [photo] = import_folder(library, tmp_path / "in").values()
    response = as_owner.get("original", photo.pk)
    assert response.getvalue() == data and response["Content-Type"] == "image/png"
    assert response["Content-Disposition"] == 'attachment; filename="a_ b.jpg"'


def test_an_offline_photo_shows_its_thumbnail(as_owner, library, photos, tmp_path):
    photo = photos["se0.jpg"]
    shutil.rmtree(tmp_path / "photos/set2")
    import_folder(library, tmp_path / "photos")
    preview = as_owner.client.get(preview_url(photo))
    assert preview.content == as_owner.get("thumbnail", photo.pk).content
    assert "no-cache" in preview["Cache-Control"]
    text = as_owner.text("photo", photo.pk)
    assert "The original is offline" in text and "Guessed" in text
    assert "is offline" in as_owner.get("original", photo.pk).text
    assert as_owner.get("similar", photo.pk, box="0,0,1,0.5").context["sides"][1]["hits"]


def by_look(response):
    return [hit.photo.name for hit in response.context["sides"][1]["hits"]]


def test_similar_photos_with_a_filter(as_owner, photos):
    response = as_owner.get("similar", photos["se0.jpg"].pk)
    assert by_look(response)[0].startswith("se") and "se0.jpg" not in by_look(response)
    assert "image-text model" in str(response.context["sides"][0]["problem"])
    filtered = as_owner.get("similar", photos["se0.jpg"].pk, q="forest")
    assert sorted(by_look(filtered)) == ["fo0.jpg", "fo1.jpg"]


def test_similar_by_meaning(with_encoder, as_owner, library, tmp_path):
    for scene, seed in (("sea", 0), ("sea", 1), ("sunset", 0)):
        put(tmp_path / f"in/{scene}{seed}.jpg", picture(scene, seed))
    photos = import_folder(library, tmp_path / "in")
    hits = as_owner.get("similar", photos["sea0.jpg"].pk).context["sides"][0]["hits"]
    assert [hit.photo.name for hit in hits] == ["sea1.jpg", "sunset0.jpg"]


def test_a_picture_to_search_by_is_private_and_not_added(as_owner, visit, viewer, library, photos):
    upload = SimpleUploadedFile("mine.jpg", picture("forest", 3))
    url = as_owner.post("similar_to_picture", picture=upload).url
    assert by_look(as_owner.client.get(url))[0] == "fo3.jpg"
    assert library.files.count() == len(photos)
    assert "no longer kept" in visit(viewer).client.get(url).text
    assert visit(viewer).get("query_picture", url.split("=")[1]).status_code == 404
    wrong = SimpleUploadedFile("notes.txt", b"hello")
    assert as_owner.told("similar_to_picture", picture=wrong).message.startswith("notes.txt: ")

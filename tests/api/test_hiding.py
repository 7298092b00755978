import io
import json
import zipfile

from django.urls import reverse

from annotator.services.accounts import sharing
from annotator.services.people import naming
from annotator.services.photos import albums
from tests.api.conftest import Api
from tests.pictures import picture, put
from tests.working import import_folder


def exported(api):
    return [json.loads(line) for line in api("GET export/json/").splitlines()]


def test_a_hidden_photo_is_gone_for_viewers_and_kept_for_editors(
    api, library, photos, owner, viewer, client
):
    photo, total = next(iter(photos.values())), len(photos)
    album = albums.create(library, "Trip")
    albums.add(album, owner, [photo.pk])
    secret = sharing.share(album).secret
    naming.draw(library, owner, photo, (0.1, 0.1, 0.5, 0.5), "Ada")
    face_id = photo.faces.get().pk
    change = api("POST batch/edit/", ids=[photo.pk], hidden=True)

    assert len(api.names()) == total - 1 and api.names(q="Ada") == []
    assert api.names(q="is:hidden") == api.names(q="Ada is:hidden") == [photo.name]
    assert [one["id"] for one in exported(api) if one["hidden"]] == [photo.pk]
    assert api(f"GET photos/{photo.pk}/")["hidden"]

    theirs = Api(viewer, library)
    assert theirs.names(q="is:hidden") == [] and len(exported(theirs)) == total - 1
    assert theirs("GET people/")["results"] == []
    for path in ("", "thumbnail/", "preview/", "original/", "similar/"):
        theirs(f"GET photos/{photo.pk}/{path}", 404)
    theirs(f"GET faces/{face_id}/portrait/", 404)
    theirs(f"GET faces/{face_id}/similar/", 404)
    assert not zipfile.ZipFile(io.BytesIO(theirs("POST batch/zip/", ids=[photo.pk]))).namelist()
    assert client.get(reverse("shared_photo", args=[secret, photo.pk])).status_code == 404

    pages = [reverse(name, args=[library.pk, photo.pk]) for name in ("photo", "thumbnail")]
    for user, status in ((viewer, 404), (owner, 200)):
        client.force_login(user)
        assert [client.get(page).status_code for page in pages] == [status] * 2
        sent = client.post(reverse("download_photos", args=[library.pk]), {"photos": photo.pk})
        assert sent.streaming == (user == owner)
        sent.getvalue()

    api(f"POST changes/{change['id']}/undo/")
    assert len(theirs.names()) == total


def test_dates_and_turns_in_batches(api, photos):
    pk = next(iter(photos.values())).pk
    api("POST batch/date/", ids=[pk], date="about 1950")
    api("POST batch/date/", ids=[pk], shift="+2 years")
    api("POST batch/date/", 400, ids=[pk], date="1950", zone="Z")
    api("POST batch/turn/", ids=[pk], way="half")
    photo = api(f"GET photos/{pk}/")
    assert [photo[name] for name in ("taken", "precision", "turn")] == ["1952", "about", 3]


def test_a_correction_does_not_name_the_folder_of_a_hidden_photo(api, library, tmp_path):
    put(tmp_path / "photos" / "Harbour" / "a.jpg", picture(seed=1))
    put(tmp_path / "photos" / "Surprise" / "b.jpg", picture(seed=2))
    photos = import_folder(library, tmp_path / "photos")
    assert api("GET photos/", q="Surprsie")["correction"] == "Surprise"
    api("POST batch/edit/", ids=[photos["b.jpg"].pk], hidden=True)
    assert not api("GET photos/", q="Surprsie")["correction"]

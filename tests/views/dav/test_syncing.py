import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import File, Photo, SentFile, Sidecar, UploadName
from annotator.queries.search.search import search
from annotator.services import purging, stored_files
from annotator.services.accounts import libraries, users
from annotator.services.backup import saving
from annotator.services.backup.restoring import restore
from annotator.services.ingest import uploads
from annotator.services.photos import failed_uploads, trash
from tests.clips import write_video
from tests.pictures import picture, put, xmp
from tests.working import drain, import_folder

SEA, FOREST = picture("sea"), picture("forest")


def names(library):
    drain(library)
    return sorted(library.photos.filter(state=Photo.State.LIVE).values_list("name", flat=True))


def test_a_client_sees_and_gets_back_all_that_it_sent(phone, library):
    sent = {
        "/DCIM/a b?;#%41é.jpg": SEA,
        "/DCIM/twice.jpg": SEA,
        "/DCIM/twice.xmp": xmp(["boat"]),
        "/DCIM/broken.xmp": b"<x:xmpmeta",
        "/DCIM/.trashed-1-b.jpg": FOREST,
        "/DCIM/.nomedia": b"",
        "/notes.pdf": b"%PDF-1.7",
    }
    assert phone.ask("MKCOL", "/DCIM").status_code == 201
    for path, data in sent.items():
        phone.put(path, data, X_OC_Mtime="1000000000")
    assert names(library) == ["a b?;#%41é.jpg"] and search(library, "boat").count == 1
    assert phone.listing() == {"/DCIM/": None, **{path: str(len(sent[path])) for path in sent}}
    assert phone.listing("getlastmodified")["/notes.pdf"] == "Sun, 09 Sep 2001 01:46:40 GMT"
    assert {path: phone.get(path) for path in sent} == sent
    assert phone.ask("GET", "/notes.pdf", Range="bytes=1-3").getvalue() == b"PDF"
    problems = {file.name: file.problem for file in failed_uploads.listed(library)}
    assert "not a picture" in problems["notes.pdf"] and "damaged" in problems["broken.xmp"]
    assert library.files.get(photo__isnull=False).modified == 1e9


def test_deleting_and_overwriting_lose_nothing(phone, library):
    phone.ask("MKCOL", "/a")
    phone.ask("MKCOL", "/A")
    for path, data in (("/a/1.jpg", SEA), ("/a/1.jpg", FOREST), ("/A/1.jpg", FOREST)):
        phone.put(path, data)
    assert phone.get("/a/1.jpg") == FOREST
    assert phone.ask("PUT", "/a/1.jpg", SEA, If_None_Match="*").status_code == 412
    assert phone.ask("DELETE", "/a").status_code == 204
    assert phone.ask("DELETE", "/").status_code == 403
    assert list(phone.listing()) == ["/A/", "/A/1.jpg"]
    assert names(library) == ["1.jpg", "1.jpg"]


def test_a_sync_brings_back_nothing_that_was_trashed_or_emptied(phone, library, owner):
    phone.put("/a.jpg", SEA)
    phone.put("/a.xmp", xmp(["private"]))
    drain(library)
    trash.discard(library, owner, [library.photos.get().pk])
    phone.put("/b.jpg", SEA)
    assert names(library) == []
    before = phone.listing()
    trash.empty(library)
    purging.purge()
    assert phone.listing() == before
    assert not Sidecar.objects.exists() and not UploadName.objects.exists()
    assert phone.ask("HEAD", "/a.jpg")["Content-Length"] == str(len(SEA))
    assert phone.ask("GET", "/a.jpg").status_code == 410
    phone.put("/c.jpg", SEA)
    assert phone.move("/c.jpg", "/d.jpg") == 201
    assert names(library) == [] and not [*stored_files.names_under("uploads")]
    uploads.receive(library, owner, SimpleUploadedFile("by hand.jpg", SEA))
    assert names(library) == ["by hand.jpg"]


@pytest.mark.parametrize("is_emptied", [False, True])
def test_a_first_sync_leaves_a_folders_photo_deleted(phone, library, owner, tmp_path, is_emptied):
    put(tmp_path / "photos" / "a.jpg", SEA)
    trash.discard(library, owner, [import_folder(library, tmp_path / "photos")["a.jpg"].pk])
    if is_emptied:
        trash.empty(library)
    phone.put("/a.jpg", SEA)
    assert names(library) == [] and list(phone.listing()) == ["/a.jpg"]


@pytest.mark.parametrize("draft", ["{}.tacitpart", ".{}.x7Gq", "{}.5f3a.partial", "{}-0815"])
def test_files_sent_under_a_temporary_name(phone, library, draft):
    for name, data in (("why?.jpg", SEA), ("why?.xmp", xmp(["boat"]))):
        phone.put(f"/{draft.format(name)}", data)
        drain(library)
        assert phone.move(f"/{draft.format(name)}", f"/{name}") == 201
    assert names(library) == ["why?.jpg"] and search(library, "boat").count == 1
    assert list(phone.listing()) == ["/why?.jpg", "/why?.xmp"]
    assert library.files.count() == 1 and phone.get("/why?.xmp") == xmp(["boat"])


def test_moving_and_copying_folders(phone, library):
    phone.ask("MKCOL", "/.incoming")
    phone.ask("MKCOL", "/.incoming/é")
    phone.put("/.incoming/é/a.jpg", SEA)
    assert names(library) == []
    assert phone.move("/.incoming", "/old") == 201
    assert phone.move("/old", "/new") == 201
    phone.put("/new/é/a.xmp", xmp(["boat"]))
    assert phone.move("/new/é", "/copy", "COPY") == 201
    assert phone.move("/copy", "/new", Overwrite="F") == 412
    assert phone.move("/new/é", "/new") == phone.move("/new", "/new/é/x") == 403
    assert sorted(phone.listing()) == [
        *("/copy/", "/copy/a.jpg", "/copy/a.xmp"),
        *("/new/", "/new/é/", "/new/é/a.jpg", "/new/é/a.xmp"),
    ]
    assert names(library) == ["a.jpg"] and search(library, "boat").count == 1


def test_a_time_set_afterwards(phone, library):
    phone.put("/a.jpg", SEA)
    body = """<propertyupdate xmlns="DAV:"><set><prop>
        <getlastmodified>Sun, 09 Sep 2001 01:46:40 GMT</getlastmodified></prop></set>
        </propertyupdate>"""
    assert b"200 OK" in phone.ask("PROPPATCH", "/a.jpg", body).content
    assert phone.listing("getlastmodified") == {"/a.jpg": "Sun, 09 Sep 2001 01:46:40 GMT"}
    assert library.files.get().modified == 1e9


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("PUT", "/absent/a.jpg", {}, 409),
        ("PUT", "/../a.jpg", {}, 400),
        ("PUT", "/a\0.jpg", {}, 400),
        ("PUT", "/" + "a" * 300, {}, 400),
        ("PUT", "/", {}, 405),
        ("PUT", "/a.jpg", {"Content_Range": "bytes 0-9/20"}, 400),
        ("PUT", "/a.jpg", {"Content_Length": str(10**9 + 1)}, 413),
        ("PUT", "/a.mov", {"Content_Length": str(10**12)}, 413),
        ("PROPFIND", "/", {}, 400),
        ("PROPFIND", "/", {"Content_Length": "100000"}, 413),
        ("POST", "/", {}, 405),
        ("MOVE", "/a.jpg", {"Destination": "/api/"}, 400),
    ],
)
def test_bad_requests_change_nothing(phone, method, path, headers, status):
    assert phone.ask(method, path, SEA, **headers).status_code == status
    assert not SentFile.objects.exists() and not File.objects.exists()


def test_a_file_whose_copy_was_lost_is_asked_for_again(phone, library):
    phone.put("/a.jpg", SEA)
    drain(library)
    library.files.update(missing=True)
    assert phone.listing() == {}
    phone.put("/a.jpg", SEA)
    assert list(phone.listing()) == ["/a.jpg"]


def test_the_list_goes_with_the_account_and_all_with_the_library(phone, library, editor, owner):
    phone.put("/a.jpg", SEA)
    phone.put("/a.xmp", xmp(["boat"]))
    users.delete_other(editor, "editor", owner)
    assert not SentFile.objects.exists()
    assert names(library) == ["a.jpg"] and search(library, "boat").count == 1
    libraries.delete(library, library.name)
    purging.purge()
    assert not Sidecar.objects.exists() and not [*stored_files.names_under("uploads")]


def test_a_listing_takes_as_many_queries_however_long(phone, django_assert_max_num_queries):
    for number in range(30):
        phone.put(f"/{number}.txt", b"")
    with django_assert_max_num_queries(15):
        assert len(phone.listing()) == 30


def test_a_video_with_its_sidecar(phone, library, tmp_path):
    write_video(tmp_path / "a.mp4")
    phone.put("/a.mp4.xmp", xmp(["boat"]))
    phone.put("/a.mp4", (tmp_path / "a.mp4").read_bytes())
    assert names(library) == ["a.mp4"] and library.photos.get().is_video
    assert search(library, "boat").count == 1


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("whole_server", [True, False])
def test_all_of_it_is_in_a_backup(phone, library, tmp_path, whole_server):
    sent = {"/a.jpg": SEA, "/a.xmp": xmp(["boat"]), "/b.xmp": xmp(["tree"]), "/c.txt": b"notes"}
    for path, data in sent.items():
        phone.put(path, data)
    drain(library)
    saving.back_up(tmp_path / "backup.tar", None if whole_server else library, overwrite=False)
    for path in sent:
        phone.ask("DELETE", path)
    Sidecar.objects.all().delete()
    (library,) = restore(tmp_path / "backup.tar", overwrite=True)[1]
    assert {path: phone.get(path) for path in phone.listing()} == sent
    phone.put("/b.jpg", FOREST)
    assert names(library) == ["a.jpg", "b.jpg"] and search(library, "tree").count == 1

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.services.imports import runs
from tests.catalogues import Lightroom
from tests.pictures import picture, put
from tests.working import drain


def catalogue(tmp_path):
    made = Lightroom(tmp_path / "Mine.lrcat", "D:/<b>Photos")
    made.photo("a.jpg", rating=4)
    made.database.close()
    return SimpleUploadedFile(made.path.name, made.path.read_bytes())


def test_a_catalogue_from_a_laptop_is_previewed_placed_and_imported(as_root, library, tmp_path):
    folder = put(tmp_path / "nas" / "a.jpg", picture()).parent
    as_root.post("imports", file=catalogue(tmp_path))
    run = library.imports.get()
    assert "Waiting for a worker" in as_root.text("import", run.pk)
    assert as_root.post("import", run.pk, action="import").status_code == 400
    drain(library)
    page = as_root.text("import", run.pk)
    assert ("0 of 1 found" in page, "<b>Photos" in page) == (True, False)

    placed = {"action": "import", "was": "D:/<b>Photos", "now": f"{folder}/"}
    mistyped = as_root.post("import", run.pk, **placed | {"now": f"{folder}x"})
    assert ("no such folder" in mistyped.text, f"{folder}x" in mistyped.text) == (True, True)
    as_root.post("import", run.pk, **placed)
    drain(library)
    assert "1 of 1 found" in as_root.text("import", run.pk)
    assert not library.photos.exists(), "a changed choice is previewed first"

    for _ in range(2):
        assert as_root.post("import", run.pk, **placed | {"now": folder}).status_code == 302
    drain(library)
    assert "What was applied" in as_root.text("import", run.pk)
    assert library.photos.get().rating == 4
    assert library.jobs.filter(kind="import").count() == 1


def test_discarding_deletes_the_upload(
    as_root, library, tmp_path, django_capture_on_commit_callbacks
):
    as_root.post("imports", file=catalogue(tmp_path))
    run = library.imports.get()
    assert default_storage.exists(run.stored_as)
    with django_capture_on_commit_callbacks(execute=True):
        as_root.post("import", run.pk, action="discard")
    assert not (default_storage.exists(run.stored_as) or library.imports.exists())


def test_an_outdated_page_does_not_discard_what_was_imported(as_root, library, tmp_path):
    as_root.post("imports", file=catalogue(tmp_path))
    drain(library)
    run = runs.confirm(library.imports.get())
    as_root.post("import", run.pk, action="discard")
    drain(library)
    as_root.post("import", run.pk, action="stop")
    page = as_root.text("import", run.pk)
    assert ("too late to discard" in page, "too late to stop" in page) == (True, True)
    assert library.imports.get().status == "done"


def test_a_failed_import_says_why_and_can_be_tried_again(as_root, library, tmp_path):
    whole = catalogue(tmp_path).read()
    run = runs.request(library, str(put(tmp_path / "Mine.lrcat", whole[:5000])))
    drain(library)
    assert "Mine.lrcat: It is damaged" in as_root.text("import", run.pk)
    put(tmp_path / "Mine.lrcat", whole)
    as_root.post("import", run.pk, action="retry")
    drain(library)
    assert library.imports.get().status == "done"


def test_only_the_servers_administrator_names_its_folders(as_owner, as_root, library, tmp_path):
    assert as_owner.post("imports", file=catalogue(tmp_path)).status_code == 403
    assert as_owner.post("imports", path=tmp_path / "absent.csv").status_code == 403
    as_owner.post("imports", file=SimpleUploadedFile("t.csv", b"path,title\na.jpg,A"))
    own = library.imports.get().pk
    assert as_owner.post("import", own, was="x", now=tmp_path).status_code == 403
    as_root.post("imports", path=f'"{tmp_path}/Mine.lrcat"')
    assert as_owner.get("import", library.imports.first().pk).status_code == 404

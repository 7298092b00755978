import io

import pytest
from django.core.management import CommandError, call_command

from annotator.models import Job, Library
from annotator.services.accounts import libraries
from annotator.services.backup import saving
from annotator.services.backup.restoring import restore
from annotator.services.imports import runs
from annotator.services.work import jobs
from tests.working import drain


def test_a_preview_by_command_changes_nothing(desk, library):
    desk.add("a.jpg", "owl")
    desk.made.set("AgLibraryRootFolder", desk.made.root, relativePathFromCatalog=None)

    def preview(*more):
        call_command(
            "import", str(desk.made.path), "--preview", *more, stderr=(out := io.StringIO())
        )
        return out.getvalue()

    assert "--map D:/Photos=FOLDER" in preview()
    assert "1 of 1 found" in preview("--map", f"D:\\Photos={desk.folder}", "--library", "New")
    with pytest.raises(CommandError, match="no such folder"):
        preview("--map", f"D:\\Photos={desk.folder}x")
    assert Library.objects.get().revision == library.revision
    assert not (library.imports.exists() or library.folders.exists())


def test_asking_twice_queues_one_import_and_a_cancelled_one_applies_nothing(desk, library):
    desk.add("a.jpg")
    run = runs.request(library, str(desk.made.path))
    assert runs.request(library, str(desk.made.path)) == run
    jobs.cancel(library.jobs.get(kind=Job.Kind.IMPORT))
    drain(library)
    assert (library.imports.get().status, library.files.count()) == ("cancelled", 0)


@pytest.mark.django_db(transaction=True)
def test_a_restored_library_knows_what_its_catalogue_last_said(desk, library, tmp_path):
    image = desk.add("a.jpg", "owl", "barn", rating=2)
    desk.made.collection("Best", [image])
    desk.bring()
    saving.back_up(tmp_path / "one.tar", library, False)
    libraries.rename(library, "Kept")
    _, (desk.library,) = restore(tmp_path / "one.tar", None)

    desk.made.untag(image, "barn")
    desk.made.set("Adobe_images", image, rating=5)
    assert desk.bring().changes == {"ratings": 1, "keywords removed": 1}
    assert (desk.keywords("a.jpg"), desk.albums()) == ({"owl"}, {"Best": {"a.jpg"}})
    assert library.photos.get().rating == 2

import errno
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotator.models import File, Job, Library, Photo, Worker
from annotator.queries.work.backlog import live_workers
from annotator.queries.work.pulse import QUIET, pulse
from annotator.services.accounts import libraries
from annotator.services.editing import editing
from annotator.services.export import exporting
from annotator.services.ingest import reading, sources, uploads
from annotator.services.work import jobs
from annotator.services.work.presence import Presence
from annotator.tasks import working
from tests.installation import eventually
from tests.pictures import picture

pytestmark = pytest.mark.django_db(transaction=True)
LONG_AGO = timezone.now() - timedelta(days=1)


@pytest.fixture
def shifts():
    shifts = working.Shifts()
    yield shifts
    shifts._presence.leave()


def upload(library, owner):
    return uploads.receive(library, owner, SimpleUploadedFile("a.jpg", picture())).file


def test_an_upload_does_not_wait_for_a_job_that_reports_nothing(
    library, owner, shifts, monkeypatch
):
    def silent_job(job, progress):
        upload(library, owner)
        eventually(Photo.objects.exclude(analysed=None).exists)
        return "The upload was analysed first."

    monkeypatch.setattr(exporting, "run_job", silent_job)
    long = jobs.request(library, Job.Kind.EXPORT)
    shifts.work()
    long.refresh_from_db()
    assert long.message == "The upload was analysed first."


def test_work_goes_on_by_itself_after_a_passing_fault(library, owner, shifts, monkeypatch):
    def full_disk(*arguments):
        monkeypatch.setattr(reading, "read_files", read_files)
        raise OSError(errno.ENOSPC, "No space left on device")

    read_files = reading.read_files
    monkeypatch.setattr(reading, "read_files", full_disk)
    monkeypatch.setattr(working, "PAUSE_AFTER_FAULT", 0)
    upload(library, owner)
    shifts.work()
    assert library.photos.get().analysed and not Worker.objects.get().busy


def test_a_fault_in_the_code_is_not_shown_as_python_has_it(library, owner, shifts, monkeypatch):
    monkeypatch.setattr(reading, "read_files", lambda *_: None + 1)
    upload(library, owner)
    shifts.work()
    problem = library.files.get(state=File.State.FAILED).problem
    assert "log" in problem and "TypeError" not in problem and "NoneType" not in problem


def test_an_idle_worker_is_alive_for_as_long_as_it_holds_its_lock():
    presence = Presence()
    worker = presence.worker()
    Worker.objects.update(seen=LONG_AGO)
    eventually(lambda: live_workers().exists())
    # One that hangs in the middle of its work must not keep its claims.
    Worker.objects.update(busy=True)
    assert not live_workers().exists()
    presence.leave()
    Worker.objects.create(pk=worker.pk, host="elsewhere", pid=1, seen=LONG_AGO)
    eventually(lambda: not live_workers().exists())


def test_one_query_notices_whatever_brings_work(library, owner, tmp_path):
    for number in range(5):
        libraries.create(f"Library {number}", owner)
    source = sources.add(library, str(tmp_path))
    worker = Worker.objects.create(host="test", pid=0, seen=timezone.now())
    with CaptureQueriesContext(connection) as queries:
        seen = [pulse(worker)]
    assert len(queries) == 1 and pulse(worker) == seen[0] and not seen[0].is_restless

    def is_noticed():
        seen.append(pulse(worker))
        return seen[-1] != seen[-2]

    with editing(library) as edit:
        edit.library.last_tagged = timezone.now()
    assert is_noticed()
    Library.objects.update(last_tagged=timezone.now() - QUIET)
    assert is_noticed()
    job = jobs.request(library, Job.Kind.TRAIN)
    assert is_noticed()
    jobs.cancel(job)
    assert is_noticed()
    Job.objects.update(ended=LONG_AGO)
    assert is_noticed()
    dead = Worker.objects.create(host="elsewhere", pid=1, seen=LONG_AGO)
    assert pulse(worker).is_restless and pulse(dead) is None
    dead.delete()
    library.sources.filter(pk=source.pk).update(next_scan=timezone.now())
    assert pulse(worker).is_restless

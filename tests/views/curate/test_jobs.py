from django.utils import timezone

from annotator.models import File, Job, PendingWork
from annotator.services.work import jobs
from tests.pictures import put
from tests.working import import_folder

Kind, State = Job.Kind, Job.State


def test_only_administrators_see_and_steer(visit, owner, editor, outsider, library):
    job = jobs.request(library, Kind.RETAG)
    for user, status in ((editor, 403), (outsider, 404)):
        assert visit(user).get("jobs").status_code == status
        assert visit(user).post("steer_job", job.pk, action="cancel").status_code == status
        assert visit(user).post("steer_queue", action="pause").status_code == status
    assert "No worker is running" in visit(owner).text("jobs")


def test_cancel_retry_pause_and_resume(as_owner, library):
    job = jobs.request(library, Kind.RETAG)
    for action, state, again in (
        ("cancel", State.CANCELLED, "ended already"),
        ("retry", State.OPEN, "Only a job that failed"),
    ):
        as_owner.post("steer_job", job.pk, action=action)
        assert library.jobs.get().state == state
        assert again in str(as_owner.told("steer_job", job.pk, action=action))
    as_owner.post("steer_queue", action="pause")
    assert library.paused
    assert "Resume" in as_owner.text("jobs", live=1)
    as_owner.post("steer_queue", action="resume")
    assert not library.paused


def test_failed_and_skipped_files_come_with_their_causes(as_owner, library, photos, tmp_path):
    put(tmp_path / "photos" / "broken.jpg", b"\xff\xd8\xff\xe0 no more")
    put(tmp_path / "photos" / "lonely.xmp", b"<x/>")
    import_folder(library, tmp_path / "photos")
    work = PendingWork.objects.filter(photo__name="se3.jpg", kind=PendingWork.Kind.EMBEDDING)
    work.update(failed=True, problem="Out of memory")
    failed = library.files.get(state=File.State.FAILED)
    assert all(part in as_owner.text("jobs") for part in ("broken.jpg", failed.problem[:12]))
    assert "belongs to no picture" in as_owner.text("jobs", problems="skipped")
    assert "Out of memory" in as_owner.text("jobs", problems="unanalysed")
    assert "2 again" in str(as_owner.told("steer_queue", action="retry"))
    assert library.files.get(pk=failed.pk).state == File.State.PENDING


def test_the_servers_jobs_are_its_administrators(as_owner, as_root, library, outsider):
    backup = jobs.request(None, Kind.BACKUP)
    download = jobs.request(None, Kind.ENCODER)
    foreign = jobs.request(outsider.memberships.get().library, Kind.RETAG)
    export = Job.objects.create(library=library, kind=Kind.EXPORT, state=State.FAILED)
    assert list(as_owner.get("jobs").context["open_jobs"]) == [download]
    assert list(as_root.get("jobs").context["open_jobs"]) == [backup, download]
    tries = [(backup, "cancel"), (foreign, "cancel"), (download, "cancel"), (export, "retry")]
    statuses = [
        as_owner.post("steer_job", job.pk, action=action).status_code for job, action in tries
    ]
    assert statuses == [404, 404, 403, 403]
    as_root.post("steer_job", backup.pk, action="cancel")
    assert Job.objects.get(pk=backup.pk).state == State.CANCELLED


def test_routine_jobs_do_not_bury_a_failure(as_owner, library):
    jobs.record_failure(library, Kind.RETAG, OSError("No space left"))
    for _ in range(10):
        Job.objects.create(library=library, kind=Kind.SCAN, state=State.DONE, ended=timezone.now())
    assert "No space left" in as_owner.text("jobs")


def test_a_failed_download_says_why(as_owner, settings, monkeypatch):
    settings.TAGKIN_ENCODER = ""
    monkeypatch.setattr("annotator.queries.tagger.encoder.is_ready", lambda: False)
    Job.objects.create(kind=Kind.ENCODER, state=State.FAILED, message="The disk is full.")
    assert "could not be prepared: The disk is full." in as_owner.text("jobs")


def test_the_queries_do_not_grow_with_the_lists(as_owner, library, photos):
    def add(count):
        for state in (State.OPEN, State.FAILED) * count:
            Job.objects.create(library=library, kind=Kind.TRAIN, state=state)
        library.files.filter(pk__in=library.files.values("pk")[:count]).update(
            state=File.State.FAILED
        )

    add(1)
    few = as_owner.queries("jobs")
    add(10)
    assert as_owner.queries("jobs") == few

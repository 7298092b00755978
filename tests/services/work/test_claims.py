import errno
import os
from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.models import File, Job, Worker
from annotator.services.work import claims, jobs


def attempt(job, handler):
    worker = Worker.objects.create(host=claims.host_name(), pid=os.getpid(), seen=timezone.now())
    (claimed,) = claims.claim(Job.objects.filter(pk=job.pk), worker, 1)
    jobs.run(claimed, handler)


def full_disk(job, progress):
    raise OSError(errno.ENOSPC, "No space left on device")


def die(job, progress):
    raise SystemExit


def test_only_crashes_use_up_a_jobs_attempts(library):
    job = jobs.request(library, Job.Kind.TRAIN)
    for _ in range(2 * jobs.MAX_ATTEMPTS):
        with pytest.raises(OSError):
            attempt(job, full_disk)
        claims.sign_off([os.getpid()])
    for _ in range(jobs.MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            attempt(job, die)
        Worker.objects.all().delete()
    attempt(job, die)
    job.refresh_from_db()
    assert (job.status, "died each time" in job.message) == ("failed", True)


def test_a_backup_that_does_not_fit_makes_way_for_other_work(db):
    job = jobs.request(None, Job.Kind.BACKUP)
    attempt(job, full_disk)
    job.refresh_from_db()
    assert (job.status, "No space left" in job.message) == ("failed", True)


def test_after_an_outage_workers_get_time_to_report(db, monkeypatch):
    now = claims.time.time()
    monkeypatch.setattr(claims, "_watch", claims._Watch())

    def sweep_after(seconds):
        with monkeypatch.context() as patch:
            patch.setattr(claims.time, "time", lambda: now + seconds)
            claims.free_dead_workers()
        return Worker.objects.count()

    sweep_after(0)
    Worker.objects.create(host="elsewhere", pid=1, seen=timezone.now() - timedelta(minutes=5))
    assert [sweep_after(seconds) for seconds in (300, 304, 310)] == [1, 1, 0]


def test_the_last_rows_are_shared_out(library):
    File.objects.bulk_create(File(library=library, name=str(number)) for number in range(70))
    worker = Worker.objects.create(host="test", pid=0, seen=timezone.now())
    taken = [len(claims.claim(File.objects.order_by("id"), worker, 24)) for _ in range(6)]
    assert taken == [24, 23, 11, 6, 6, 0]

from django.utils import timezone

from annotator.imaging import versions
from annotator.models import Features, File, PendingWork, Worker
from annotator.queries.work import pending
from annotator.services.editing import editing
from annotator.services.photos import pictures
from annotator.services.work import scheduling
from annotator.services.work.pending import queue
from annotator.templatetags.tagkin import thumbnail_url
from tests.working import drain

Kind = PendingWork.Kind


def revisions(kind):
    return set(Features.objects.filter(kind=kind).values_list("revision", flat=True))


def test_work_that_is_switched_off_waits_and_then_follows_alone(
    prepared_encoder, settings, library, photos
):
    analysis = library.pending.filter(kind__in=pending.ANALYSIS)
    assert set(analysis.values_list("kind", flat=True)) == {Kind.EMBEDDING}
    assert not pending.waiting(library).exists() and not revisions("embedding")
    before = revisions("look")
    settings.TAGKIN_ENCODER = ""
    drain(library)
    assert not analysis.exists() and revisions("look") == before
    assert Features.objects.filter(kind="embedding").count() == len(photos)


def test_queueing_again_takes_work_from_its_worker_and_clears_a_failure(library, photos):
    worker = Worker.objects.create(host="test", pid=0, seen=timezone.now())
    photo = photos["se0.jpg"]
    embedding = photo.pending.filter(kind=Kind.EMBEDDING)
    embedding.update(worker=worker, failed=True, problem="Out of memory")
    assert pending.failed_photos(library).get().problem == "Out of memory"
    with editing(library) as edit:
        queue(edit, Kind.EMBEDDING, [photo.pk])
    assert embedding.get().worker is None and not pending.failed(library).exists()


def test_a_release_that_reads_more_looks_at_skipped_files_once(library, photos, monkeypatch):
    file = photos["se0.jpg"].files.get()
    skipped = File.objects.filter(pk=file.pk)
    scheduling.catch_up(library)
    skipped.update(state=File.State.SKIPPED, problem="Videos are not supported.")
    scheduling.catch_up(library)
    assert skipped.get().state == File.State.SKIPPED
    monkeypatch.setattr(versions, "READER_VERSION", versions.READER_VERSION + 1)
    scheduling.catch_up(library)
    drain(library)
    assert (skipped.get().state, skipped.get().problem) == (File.State.READY, "")
    skipped.update(state=File.State.SKIPPED)
    scheduling.catch_up(library)
    assert skipped.get().state == File.State.SKIPPED


def test_new_thumbnails_bring_new_features_and_addresses(library, photos, monkeypatch, tmp_path):
    online, offline = photos["se0.jpg"], photos["fo0.jpg"]
    address, kept, before = (
        thumbnail_url(online),
        pictures.thumbnail_bytes(offline),
        revisions("look"),
    )
    (tmp_path / "photos" / "set1" / "fo0.jpg").unlink()
    monkeypatch.setattr(versions, "THUMBNAIL_VERSION", versions.THUMBNAIL_VERSION + 1)
    scheduling.catch_up(library)
    drain(library)
    assert thumbnail_url(online) != address and revisions("look").isdisjoint(before)
    assert pictures.thumbnail_bytes(offline) == kept and not pending.failed(library).exists()

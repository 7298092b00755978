import os
from pathlib import Path

from django.core.files.storage import default_storage

from annotator.models import Features, Prediction
from annotator.progress import no_progress
from annotator.services.backup import verifying
from annotator.services.export import exporting
from annotator.services.photos.pictures import rendition_name
from annotator.services.tagger import indexing
from tests.pictures import fill
from tests.working import drain, import_folder


def derived(library):
    library.refresh_from_db()
    return list(verifying.derived_faults(library, False, no_progress))


def originals(library, quick=False):
    return [fault.message for fault in verifying.original_faults(library, quick, no_progress)]


def stored(name):
    return Path(default_storage.path(name))


def test_originals_that_are_gone_changed_or_rotten_are_told_apart(library, photos):
    assert originals(library) == originals(library, quick=True) == []
    gone, changed, rotten = (Path(file.path) for file in library.files.order_by("id")[:3])
    gone.unlink()
    changed.write_bytes(changed.read_bytes() + b"saved")
    times = (rotten.stat().st_mtime_ns,) * 2
    rotten.write_bytes(rotten.read_bytes()[:-9] + b"123456789")
    os.utime(rotten, ns=times)
    found = dict(message.split(": ", 1) for message in originals(library))
    assert len(found) == 3
    assert "missing" in found[str(gone)]
    assert "has changed" in found[str(changed)]
    assert "damaged" in found[str(rotten)]
    assert len(originals(library, quick=True)) == 2


def lose_thumbnail(library):
    stored(rendition_name("thumbnails", library.pk, library.photos.last().fingerprint)).unlink()


def cut_thumbnail(library):
    path = stored(rendition_name("thumbnails", library.pk, library.photos.last().fingerprint))
    path.write_bytes(path.read_bytes()[:700])


def swap_vector(library):
    first, second = Features.objects.filter(kind="look")[:2]
    Features.objects.filter(pk=first.pk).update(data=second.data)


DAMAGE = [
    ("thumbnail is missing or damaged", lose_thumbnail),
    ("thumbnail is missing or damaged", cut_thumbnail),
    ("lack features: 1", lambda _: Features.objects.filter(kind="blobs", slot=3).delete()),
    (
        '"blobs" features: 1',
        lambda _: Features.objects.filter(kind="blobs", slot=3).update(data=b"x"),
    ),
    ("of the model is missing", lambda one: stored(one.active_version.stored_as).write_bytes(b"x")),
    ("rows of predictions", lambda _: Prediction.objects.update(shown=b"x")),
    ("index is missing", lambda one: stored(one.snapshots.get().stored_as).unlink()),
    ("index differs", swap_vector),
]


def test_each_kind_of_derived_damage_is_found_and_mended(library, tmp_path):
    import_folder(library, fill(tmp_path / "photos", 5, 4), schedule=True)
    indexing.build(library, "look")

    def predicted():
        return [set(one.record()["predicted"]) for one in exporting.matching(library)]

    expected = predicted()
    assert any(expected)
    for message, damage in DAMAGE:
        assert (derived(library), predicted()) == ([], expected)
        damage(library)
        (fault,) = derived(library)
        assert message in fault.message
        fault.rebuild()
        drain(library, schedule=True)
    assert derived(library) == []
    assert library.snapshots.exists()

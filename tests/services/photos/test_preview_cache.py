import random
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.storage import default_storage

from annotator import buckets, storage
from annotator.models import Job
from annotator.services.photos import pictures, preview_cache
from annotator.services.photos.eviction import least_recently_used
from annotator.storage import Stored
from tests.faults.test_several_machines import make_bucket
from tests.servers import Bucket
from tests.working import drain, import_folder


@pytest.fixture
def viewed(photos, settings, monkeypatch):
    """All twelve, in the order in which they were viewed. There is room for about five."""
    monkeypatch.setattr(preview_cache, "_written", 0)
    sizes = []
    for photo in photos.values():
        sizes.append(len(pictures.preview_bytes(photo)))
        # The clock of a file system ticks every few milliseconds.
        time.sleep(0.01)
    assert not Job.objects.exists()
    settings.TAGKIN_PREVIEW_CACHE_MB = (sum(sizes[-5:]) + 1) / preview_cache.TRIMMED_SHARE / 1e6
    return list(photos.values())


def kept_after_trimming(library, photos):
    preview_cache.request_trimming()
    drain(library)
    assert not Job.objects.exclude(state=Job.State.DONE)
    names = [pictures.rendition_name("previews", library.pk, one.fingerprint) for one in photos]
    return [number for number, name in enumerate(names) if default_storage.exists(name)]


def test_those_viewed_longest_ago_go_and_are_made_again(library, viewed, django_assert_num_queries):
    with django_assert_num_queries(0):
        pictures.preview_bytes(viewed[0])
    # A worker that looks for faces is no viewer.
    pictures.preview_bytes(viewed[1], keep=False)
    kept = kept_after_trimming(library, viewed)
    assert kept[0] == 0 and kept[1] >= 7 and kept[-3:] == [9, 10, 11]
    assert len(list(default_storage.inventory("thumbnails"))) == 12
    assert pictures.preview_bytes(viewed[1])


def test_viewing_alone_keeps_the_cache_within_its_room(library, viewed):
    kept_after_trimming(library, viewed)
    for photo in viewed:
        pictures.preview_bytes(photo)
        drain(library)
        used = sum(file.size for file in default_storage.inventory("previews"))
        assert 0 < used <= preview_cache.room()


def test_a_preview_that_cannot_be_made_again_stays(library, viewed, tmp_path):
    Path(viewed[0].files.get().path).unlink()
    import_folder(library, tmp_path / "photos")
    # No scan has seen this one go.
    Path(viewed[2].files.get().path).unlink()
    assert kept_after_trimming(library, viewed) == [0, 2, 7, 8, 9, 10, 11]


def test_previews_made_on_import_stay(library, viewed, settings):
    preview_cache.request_trimming()
    settings.TAGKIN_PREVIEWS = "on-import"
    assert kept_after_trimming(library, viewed) == list(range(12))


def test_requests_at_once_for_one_preview_decode_it_once(photos, monkeypatch):
    made = []
    monkeypatch.setattr(pictures, "rendered", lambda *_: made.append(time.sleep(0.1)) or b"jpeg")
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(pictures.preview_bytes, [photos["su0.jpg"]] * 4)) == {b"jpeg"}
    assert len(made) == 1


def test_the_choice_is_that_of_sorting_in_any_order_of_listing():
    chance = random.Random(0)
    for _ in range(200):
        files = [Stored(used, chance.randrange(1, 50), str(used)) for used in range(20)]
        room = chance.randrange(-10, 600)
        evicted = {one.name for one in files if sum(it.size for it in files[one.used :]) > room}
        assert set(least_recently_used(chance.sample(files, 20), room)) == evicted


@pytest.mark.servers
def test_a_bucket_notes_use_and_is_trimmed(library, settings, monkeypatch):
    with Bucket() as bucket:
        for name, value in bucket.variables.items():
            monkeypatch.setenv(name, value)
        make_bucket(bucket.variables)
        address = bucket.variables["TAGKIN_S3_ENDPOINT"]
        options = {"bucket_name": "photos", "location": "tagkin", "endpoint_url": address}
        default = {"BACKEND": "annotator.buckets.BucketStorage", "OPTIONS": options}
        settings.STORAGES = {**settings.STORAGES, "default": default}
        names = [pictures.rendition_name("previews", library.pk, it * 64) for it in "abc"]
        for name in names:
            storage.write(name, name.encode())
        # Its times are in whole seconds.
        time.sleep(1.1)
        preview_cache.read(names[2])
        monkeypatch.setattr(buckets, "USE_NOTED_EVERY", timedelta(0))
        preview_cache.read(names[0])
        settings.TAGKIN_PREVIEW_CACHE_MB = 1.5 * len(names[0]) / 1e6
        kept_after_trimming(library, [])
        assert [file.name for file in default_storage.inventory("previews")] == names[:1]
        assert storage.read(names[0]) == names[0].encode()

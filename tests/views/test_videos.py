from io import BytesIO
from zipfile import ZipFile

import av
import pytest
from django.urls import reverse

from annotator.services.accounts import sharing, tokens
from annotator.services.photos import albums, trash
from tests.clips import write_video
from tests.pictures import put
from tests.working import drain, import_folder

SECRETS = {"location": "+35.6895+139.6917/", "title": "Hideaway"}


@pytest.fixture
def video(library, tmp_path):
    made = write_video(tmp_path / "made.mov", [1, 2, 3], 2, sound="aac", tags=SECRETS)
    put(tmp_path / "photos" / "Hideaway.mov", made.read_bytes())
    return import_folder(library, tmp_path / "photos")["Hideaway.mov"]


@pytest.fixture
def cache(settings, tmp_path):
    settings.TAGKIN_HOME = tmp_path
    return tmp_path / "cache" / "videos"


def segment_url(video, number):
    return reverse("video_segment", args=[video.library_id, video.pk, number])


def test_a_link_without_location_serves_no_byte_of_it(client, owner, video):
    album = albums.create(video.library, "Shared")
    albums.add(album, owner, [video.pk])
    link = sharing.share(album, made_by=owner)
    at = [link.secret, video.pk]
    page = client.get(reverse("shared_photo", args=at)).content
    assert b"data-segments" in page and b"data-original" not in page
    download = client.get(reverse("shared_download", args=at))
    whole = download.getvalue()
    assert f"video-{video.pk}.mp4" in download["Content-Disposition"]
    everything = ZipFile(BytesIO(client.get(reverse("shared_zip", args=at[:1])).getvalue()))
    assert everything.read(f"video-{video.pk}.mp4") == whole
    assert b"data-original" not in client.get(reverse("shared_slide", args=at[:1])).content
    assert len(list(av.open(BytesIO(whole)).decode(video=0))) >= 60
    for served in (whole, client.get(reverse("shared_segment", args=[*at, 1])).content):
        assert b"moof" in served
        assert not any(secret in served for secret in (b"35.6895", b"loci", b"xyz", b"Hideaway"))


def test_the_api_gives_the_conversion(client, viewer, video):
    token = {"Authorization": f"Bearer {tokens.create(viewer, 'test')[1]}"}
    url = reverse("api_get_video", args=[video.library_id, video.pk])
    made = av.open(BytesIO(client.get(url, headers=token).getvalue()))
    assert [stream.codec_context.name for stream in made.streams] == ["h264", "aac"]


def test_the_cache_is_bounded_and_emptied_with_the_trash(client, owner, video, cache, settings):
    client.force_login(owner)
    sizes = [len(client.get(segment_url(video, number)).content) for number in (0, 1, 0)]
    settings.TAGKIN_VIDEO_CACHE_MB = (2.5 * max(sizes)) / 10**6
    assert client.get(segment_url(video, 2)).status_code == 200
    assert sorted(path.name[-1] for path in cache.iterdir()) == ["0", "2"]
    assert client.get(segment_url(video, 3)).status_code == 416
    trash.discard(video.library, owner, [video.pk])
    trash.empty(video.library)
    drain(video.library)
    assert not list(cache.iterdir())


def test_an_offline_video_shows_its_picture(client, owner, video, tmp_path):
    client.force_login(owner)
    (tmp_path / "photos" / "Hideaway.mov").unlink()
    page = client.get(reverse("photo", args=[video.library_id, video.pk]))
    assert page.status_code == 200 and b"<video" not in page.content
    assert 400 <= client.get(segment_url(video, 0)).status_code < 500

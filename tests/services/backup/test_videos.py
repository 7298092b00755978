import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Photo, Scene
from annotator.services.backup import saving
from annotator.services.backup.restoring import restore
from annotator.services.ingest import uploads
from annotator.services.photos.playing import playable
from tests.clips import write_video
from tests.working import drain


@pytest.mark.django_db(transaction=True)
def test_an_uploaded_video_comes_back_with_its_scenes(library, owner, tmp_path):
    data = write_video(tmp_path / "clip.mp4", [1, 2]).read_bytes()
    uploads.receive(library, owner, SimpleUploadedFile("clip.mp4", data))
    drain(library)
    library.photos.get().scenes.create(moment=1.5, embedding=bytes(range(256)) * 6)
    saving.back_up(tmp_path / "backup.tar", None, overwrite=False)
    Scene.objects.all().delete()
    restore(tmp_path / "backup.tar", overwrite=True)
    video = Photo.objects.get()
    assert (video.kind, video.duration) == ("video", 2)
    assert bytes(video.scenes.get(moment=1.5).embedding) == bytes(range(256)) * 6
    assert b"moof" in playable(video).segment(0)

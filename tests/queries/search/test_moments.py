import json

import pytest
from django.core.management import call_command
from django.urls import reverse
from PIL import Image
from skimage import data

from annotator.queries.photos import details_of
from annotator.queries.search import similar
from annotator.queries.search.search import search
from tests.clips import write_video
from tests.imaging.pictures import save
from tests.pictures import fill, put
from tests.working import import_folder

SHOTS = {"coffee": (0, 10), "cat": (10, 15), "rocket": (15, 25)}


@pytest.fixture
def video(with_encoder, library, tmp_path):
    coffee, cat, rocket = (Image.fromarray(getattr(data, name)()) for name in SHOTS)
    made = write_video(
        tmp_path / "made.mp4", [coffee, coffee, cat, rocket, rocket], 5, size=(360, 240)
    )
    folder = fill(tmp_path / "photos", each=2, tagged=0)
    put(folder / "holiday.mp4", made.read_bytes())
    put(folder / "pet.jpg", save(cat.crop((40, 0, 400, 300))))
    return import_folder(library, folder)["holiday.mp4"]


def test_a_video_is_tagged_and_found_by_each_scene_and_opens_there(
    video, library, capsys, client, owner
):
    def moment(results):
        [found] = [hit.moment for hit in results.page().hits if hit.photo == video]
        assert results.moment_in(video) == found
        return found

    library.refresh_from_db()
    assert video.scenes.count() == 3
    predicted = details_of(library, [video])[0].record()["predicted"]
    assert {"cat", "coffee"} <= {path.split("|")[-1].lower() for path in predicted}
    for query, shot in (
        ("a cup of coffee", "coffee"),
        ("keyword:cat", "cat"),
        ("a rocket on its launch pad", "rocket"),
    ):
        assert SHOTS[shot][0] <= moment(search(library, query)) < SHOTS[shot][1]
    assert moment(search(library, "is:video")) == moment(search(library, "name:holiday")) == 0
    alike = similar.like_photo(library, library.photos.get(name="pet.jpg"), similar.By.MEANING)
    assert alike.page().hits[0].photo == video and 10 <= moment(alike) < 15

    client.force_login(owner)
    page = client.get(reverse("photo", args=[library.pk, video.pk]), {"q": "cat"}).content.decode()
    assert f'data-moment="{moment(search(library, "cat"))}"' in page

    call_command("search", "cat", "--json")
    lines = {line["id"]: line for line in map(json.loads, capsys.readouterr().out.splitlines())}
    assert 10 <= lines.pop(video.pk)["moment"] < 15
    assert lines and not any("moment" in line for line in lines.values())

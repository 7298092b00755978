from io import BytesIO

import numpy as np
from PIL import Image

from annotator.queries.search.search import search
from annotator.services.people import naming, portraits
from tests.clips import write_video
from tests.pictures import put
from tests.portraits import scene
from tests.working import drain, import_folder


def test_each_person_in_a_video_is_found_once_and_it_opens_at_them(
    with_faces, library, owner, tmp_path
):
    shots = [Image.open(BytesIO(scene(who))) for who in ((0, 0), (0, 1), (1, 0), (0, 2))]
    made = write_video(tmp_path / "made.mp4", shots, 5, size=(200, 220))
    put(tmp_path / "photos" / "party.mp4", made.read_bytes())
    put(tmp_path / "photos" / "b.jpg", scene((1, 0)))
    photos = import_folder(library, tmp_path / "photos")
    video = photos["party.mp4"]
    assert video.faces.count() == 2
    guest, still = video.faces.get(moment__gte=10, moment__lt=15), photos["b.jpg"].faces.get()
    cut, wanted = (np.asarray(Image.open(BytesIO(portraits.portrait(it)))) for it in (guest, still))
    assert np.abs(cut - wanted.astype(int)).mean() < 15

    naming.name(library, owner, [guest.pk], "Mira")
    drain(library)
    results = search(library, "Mira")
    assert results.moment_in(video) == guest.moment

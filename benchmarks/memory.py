"""The memory (PSS) of all Tagkin's processes, with faces and text: at work, and then at rest."""

import time

from annotator.memory import REST_SECONDS
from benchmarks.browsing import FIRST_SEARCH
from benchmarks.calling import API, PAGES, Caller
from benchmarks.figures import CannotRun, Figure, seconds
from benchmarks.libraries import SQLITE, Memory, copy_of, made_installation, memory_mb
from benchmarks.originals import camera_files, phone_files

ARE_READY = "from annotator.services.work import model_jobs; print(not model_jobs.missing())"
# They have no files in which to look for faces or text.
SKIP_MADE_PHOTOS = "from annotator.models import PendingWork; PendingWork.objects.all().delete()"


def run(quick: bool) -> list[Figure]:
    count = 10_000 if quick else 100_000
    folder, upload = phone_files(40 if quick else 240), next(camera_files(440).iterdir())
    with copy_of(made_installation(count, SQLITE)) as tagkin:
        tagkin.env |= {"TAGKIN_WORKERS": "2", "TAGKIN_FACES": "", "TAGKIN_TEXT": "on"}
        if tagkin.python(ARE_READY) != "True":
            raise CannotRun("the models are not prepared; run tagkin prepare-model")
        site = Caller(tagkin)
        tagkin.python(SKIP_MADE_PHOTOS)
        site.serve()
        site.wait_until_idle()
        with Memory() as memory:
            site.get(f"{API}photos/", q=FIRST_SEARCH)
            for by in ("meaning", "look"):
                site.get(f"{API}photos/1/similar/", by=by)
            site.post(f"{API}sources/", path=str(folder))
            while site.get(f"{API}progress/")["busy"]:
                site.get(f"{PAGES}search/", q=FIRST_SEARCH)
                time.sleep(5)
        time.sleep(REST_SECONDS + 30)
        rested = memory_mb()
        uploaded = seconds(lambda: site.upload_until_searchable(upload))
        site.wait_until_idle()
        searched = seconds(lambda: site.get(f"{API}photos/", q="children in the snow"))
    return [
        Figure(f"peak while importing into {count:,}", memory.peak_mb, "MB", None, "1,800 MB"),
        Figure(f"{REST_SECONDS + 30} s after the work", rested, "MB", None, "600 MB"),
        Figure("then an upload, until searchable", uploaded, "s", None, "2 s"),
        Figure("then the first description", searched, "s"),
    ]

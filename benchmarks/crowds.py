"""Grouping and naming among 300,000 made faces, in a library of 100,000 photos.

Half the faces are of 400 people, a few of whom are in thousands of photos. The rest are strangers.
"""

import subprocess
import sys
import time
from collections.abc import Iterator

import django
import numpy as np

import annotation_site  # noqa: F401
from annotator.vision.faces.files import DIMENSIONS
from benchmarks.calling import API, PAGES, Caller
from benchmarks.figures import Figure, latencies, percentile, seconds
from benchmarks.libraries import SQLITE, Memory, copy_of, made_installation
from tests.installation import eventually
from tests.portraits import scene

PEOPLE, FACES_A_PHOTO = 400, 3
GROUP = (
    "from annotator.models import Library; from annotator.services.people.recognising import "
    "recognise; recognise(Library.objects.get())"
)


def run(quick: bool) -> list[Figure]:
    photos = 10_000 if quick else 100_000
    with copy_of(made_installation(photos, SQLITE)) as tagkin:
        tagkin.env["TAGKIN_FACES"] = ""
        tagkin.run("search", "")
        subprocess.run([sys.executable, "-m", "benchmarks.crowds"], env=tagkin.env, check=True)
        with Memory() as memory:
            took = seconds(lambda: tagkin.run("shell", "-c", GROUP, timeout=3600))
        where = f"{FACES_A_PHOTO * photos:,} faces"
        return [
            Figure(f"grouping {where} from nothing", took, "s", None, "300 s"),
            Figure("its peak memory", memory.peak_mb, "MB", None, "2,000 MB"),
            *in_use(Caller(tagkin)),
        ]


def in_use(site: Caller) -> Iterator[Figure]:
    site.serve()
    site.wait_until_idle()
    groups = site.get(f"{API}faces/groups/", limit=120)["results"]

    def name(group: dict[str, int]) -> None:
        site.post(f"{API}faces/name/", group=group["number"], name=f"Person {group['number']}")

    slowest = max(latencies(name, groups[:100]))
    yield Figure(
        f"naming a group of up to {groups[0]['size']:,}, worst of 100", slowest, "ms", None, "1 s"
    )
    site.wait_until_idle()
    people = site.get(f"{API}people/")["results"]
    pages = {
        "People page": lambda n: site.get(f"{PAGES}people/"),
        "a person's page": lambda n: site.get(f"{PAGES}people/{people[n]['keyword_id']}/"),
        "a group's page": lambda n: site.get(f"{PAGES}people/groups/{groups[100 + n]['number']}/"),
        "search from a face": lambda n: site.get(f"{PAGES}faces/{people[n]['cover_id']}/similar/"),
        "offered names": lambda n: site.get(f"{PAGES}people/offers/"),
    }
    for page, request in pages.items():
        request(0)
        yield Figure(
            f"{page}, p95", percentile(latencies(request, range(20)), 95), "ms", None, "100 ms"
        )

    def arrive(number: int) -> tuple[float, dict[str, object]]:
        upload = f"{API}uploads/{site.upload(f'{number}.jpg', scene((0, number)))['id']}/"
        eventually(lambda: site.get(upload)["state"] == "ready")
        analysed, photo = time.perf_counter(), f"{API}photos/{site.get(upload)['photo_id']}/"
        wanted = "person" if number else "group"
        eventually(lambda: any(face[wanted] is not None for face in site.get(photo)["faces"]))
        return time.perf_counter() - analysed, site.get(photo)["faces"][0]

    site.post(f"{API}faces/name/", ids=[arrive(0)[1]["id"]], name="Newcomer")
    site.wait_until_idle()
    slowest = max(arrive(number)[0] for number in range(1, 6))
    yield Figure("from a new photo's analysis to its people, worst of 5", slowest, "s", None, "5 s")


def made_faces(count: int) -> np.ndarray:
    """As SFace's are: faces of one person at a cosine near 0.65, of strangers near 0.08."""
    random = np.random.default_rng(0)

    def draw(rows: int) -> np.ndarray:
        vectors = random.standard_normal((rows, DIMENSIONS), np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    shares = 1 / np.arange(5, PEOPLE + 5)
    known = random.choice(PEOPLE, count, p=shares / shares.sum())
    who = np.where(random.random(count) < 0.5, known, PEOPLE + np.arange(count))
    faces = 0.08**0.5 * draw(1) + 0.57**0.5 * draw(PEOPLE + count)[who] + 0.35**0.5 * draw(count)
    return (faces / np.linalg.norm(faces, axis=1, keepdims=True)).astype("<f2")


def fill() -> None:
    from annotator.models import Face, Library
    from annotator.services.editing import editing
    from benchmarks.filling import insert

    library = Library.objects.get()
    rows = [
        (n // FACES_A_PHOTO + 1, n // FACES_A_PHOTO, vector.tobytes(), n % 5 > 0)
        for n, vector in enumerate(made_faces(FACES_A_PHOTO * library.slots_used))
    ]
    box = {"left": 0.4, "top": 0.4, "right": 0.5, "bottom": 0.5}
    with editing(library, wake=False) as edit:
        library.pending.all().delete()
        names = ("photo", "slot", "embedding", "clear")
        insert(Face, names, rows, library=library, revision=edit.revision, **box)


if __name__ == "__main__":
    django.setup()
    fill()

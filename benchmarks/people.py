"""How well people are recognised, through `import`, the API and `export`.

Settings were chosen on the people with even numbers. Those with odd numbers only report.
"""

import csv
import io
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageEnhance

from annotator.imaging.rectangles import overlaps
from benchmarks.calling import API, Caller
from benchmarks.figures import Figure
from benchmarks.samples import labels
from tests.installation import Installation
from tests.pictures import put

HALVES = {"tuning half": 0, "reported half": 1}
Photo = dict[str, Any]


def run(quick: bool) -> list[Figure]:
    table = labels("faces")
    with table.open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))[:: 4 if quick else 1]
    truth = {str((table.parent / row["path"]).resolve()): row["keywords"] for row in rows}
    with imported(*truth) as site:
        figures = [*grouping(site, truth), *from_one_name(site, truth)]
    return [*figures, *from_keywords(truth), *small_faces(list(truth)), *not_people(list(truth))]


@contextmanager
def imported(*arguments: object) -> Iterator[Caller]:
    variables = {
        "TAGKIN_WORKERS": "",
        "TAGKIN_FACES": "",
        "TAGKIN_ENCODER": "off",
        "TAGKIN_TEXT": "off",
    }
    with tempfile.TemporaryDirectory() as scratch, Installation(scratch, **variables) as tagkin:
        tagkin.run("import", *arguments, timeout=3600)
        tagkin.python(
            "from django.contrib.auth.models import User; "
            "User.objects.create_superuser('benchmark')"
        )
        site = Caller(tagkin)
        site.serve()
        yield site


def central(photo: Photo) -> dict[str, Any]:
    def off_centre(face: dict[str, Any]) -> float:
        return float(np.abs(np.reshape(face["box"], (2, 2)).mean(axis=0) - 0.5).sum())

    return min(photo["faces"], key=off_centre, default={"group": None, "id": None})


def by_person(photos: list[Photo], truth: dict[str, str]) -> dict[str, list[Photo]]:
    found = defaultdict(list)
    for photo in sorted(photos, key=lambda photo: photo["path"]):
        if truth[photo["path"]]:
            found[truth[photo["path"]]].append(photo)
    return found


def half_of(person: str) -> int:
    return int(person.split()[1]) % 2 if person else -1


def grouping(site: Caller, truth: dict[str, str]) -> Iterator[Figure]:
    """A pair counts for a half if either face is of one of its people. Strangers are present."""
    photos = site.tagkin.json("export")
    people = np.array([truth[photo["path"]] for photo in photos])
    groups = np.array([central(photo)["group"] for photo in photos], float)
    same, joined = np.equal.outer(people, people) & (people != ""), np.equal.outer(groups, groups)
    for name, half in HALVES.items():
        inside = np.array([half_of(person) == half for person in people])
        pairs = np.triu(np.logical_or.outer(inside, inside), 1)
        right = (same & joined & pairs).sum()
        yield Figure(f"groups, precision, {name}", right / (joined & pairs).sum(), "", None, "0.99")
        yield Figure(f"groups, recall, {name}", right / (same & pairs).sum(), "", None, "0.96")


def from_one_name(site: Caller, truth: dict[str, str]) -> Iterator[Figure]:
    people = by_person(site.tagkin.json("export"), truth)
    for person, photos in people.items():
        site.post(f"{API}faces/name/", ids=[central(photos[0])["id"]], name=person)
    site.wait_until_idle()
    suggested = [
        (person, truth[photo["path"]] == person)
        for photo in site.tagkin.json("export")
        for person in photo["predicted"]
    ]
    for name, half in HALVES.items():
        right = [is_right for person, is_right in suggested if half_of(person) == half]
        wanted = sum(len(photos) - 1 for one, photos in people.items() if half_of(one) == half)
        yield Figure(f"one named face, precision, {name}", np.mean(right), "", None, "0.99")
        yield Figure(f"one named face, recall, {name}", sum(right) / wanted, "", None, "0.96")


def from_keywords(truth: dict[str, str]) -> Iterator[Figure]:
    paths = defaultdict(list)
    for path, person in sorted(truth.items()):
        paths[person].append(path)
    del paths[""]
    with tempfile.NamedTemporaryFile("w", suffix=".tsv") as table:
        lines = (f"{path}\t{person}\n" for person, some in paths.items() for path in some[:3])
        table.writelines(["path\tkeywords\n", *lines])
        table.flush()
        with imported(*truth, "--keywords", table.name) as site:
            owners = {central(one)["id"]: truth[one["path"]] for one in site.tagkin.json("export")}
            offers = site.get(f"{API}people/offers/")["results"]
    right = {
        o["name"]
        for o in offers
        if {owners.get(pk) for pk in o["group"]["face_ids"]} == {o["name"]}
    }
    for name, half in HALVES.items():
        share = np.mean([person in right for person in paths if half_of(person) == half])
        yield Figure(f"offered with the right face, {name}", share, "", None, "0.9")
    yield Figure("offered with a wrong face", len(offers) - len(right), "people")


def _saved(image: Image.Image, path: Path) -> None:
    out = io.BytesIO()
    image.save(out, "JPEG", quality=88)
    put(path, out.getvalue())


def small_faces(portraits: list[str]) -> Iterator[Figure]:
    """Portraits pasted into camera photos, scaled so that each face is 2% of the width."""
    backgrounds = sorted((labels("faces").parents[1] / "camera").glob("*.jpg"))
    random, pasted = np.random.default_rng(0), {}
    with tempfile.TemporaryDirectory() as folder:
        for background in backgrounds:
            scene = Image.open(background).convert("RGB")
            # A portrait's face is 37% of its width.
            side, boxes = round(0.02 * scene.width / 0.37), []
            for place, path in enumerate(random.choice(portraits, 24, replace=False)):
                x, y = scene.width * (1 + place % 8) // 10, scene.height * (1 + place // 8) // 5
                scene.paste(Image.open(path).resize((side, side), Image.Resampling.LANCZOS), (x, y))
                corners = np.array([[x, y]]) + side * np.array([[0.33], [0.67]])
                boxes.append((corners / scene.size).ravel())
            pasted[background.name] = boxes
            _saved(scene, Path(folder) / background.name)
        with imported(folder) as site:
            photos = site.tagkin.json("export")
    found = [
        overlaps(box, [face["box"] for face in photo["faces"]]).max(initial=0) > 0.5
        for photo in photos
        for box in pasted[Path(photo["path"]).name]
    ]
    yield Figure(f"found of {len(found)} faces 2% of the width", np.mean(found), "", None, "0.9")


def not_people(portraits: list[str]) -> Iterator[Figure]:
    """Corel5k's statues and animals, and ten posters that each hang in six photos."""
    table, random = labels("corel5k"), np.random.default_rng(0)
    wanted = {
        "statue",
        "sculpture",
        "buddha",
        "sphinx",
        "bear",
        "cat",
        "fox",
        "tiger",
        "dog",
        "lion",
    }
    with table.open() as file:
        rows = [
            (row, set(row["keywords"].split(";"))) for row in csv.DictReader(file, delimiter="\t")
        ]
    others = [
        table.parent / row["path"]
        for row, words in rows
        if words & wanted and "people" not in words
    ]
    with imported(*others) as site:
        count = len(site.get(f"{API}faces/groups/")["results"])
    yield Figure(f"groups among {len(others)} photos of statues and animals", count, "groups")
    with tempfile.TemporaryDirectory() as folder:
        for number in range(60):
            side, turn, light = random.uniform((180, -8, 0.7), (300, 8, 1.2))
            poster = Image.open(portraits[number // 6]).resize(
                (round(side * random.uniform(0.85, 1)), round(side))
            )
            room = Image.open(others[number]).convert("RGB").resize((900, 600))
            room.paste(
                ImageEnhance.Brightness(poster.rotate(turn)).enhance(light), (40 + 5 * number, 90)
            )
            _saved(room, Path(folder) / f"{number}.jpg")
        with imported(folder) as site:
            count = len(site.get(f"{API}faces/groups/")["results"])
    yield Figure("groups from 10 posters", count, "groups")

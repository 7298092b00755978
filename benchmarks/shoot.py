"""The clicks and keys that keywording a shoot takes, over many drawn shoots.

The settings were chosen on every second butterfly species and Corel5k folder. These are the others.
The draws run in a process of their own, on a library with the cached features of its photos:

    python -m benchmarks.shoot DATA_SET DRAWS
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import django
import numpy as np

from annotator.arrays import Rows
from benchmarks.figures import Figure, percentile
from benchmarks.own_path import VARIABLES
from benchmarks.seeding import seed
from benchmarks.simulating import data_set
from tests.installation import Installation

MOST_ACTIONS, LEAST_RIGHT = 60, 0.98
SHOOT, NEW_SPECIES, EXAMPLES = 200, 3, 3
COREL_FOLDERS, COREL_TAGGED = 8, 120
TARGET = "butterflies, 12 species tagged"


@dataclass(frozen=True)
class Draw:
    case: str
    tagged: Rows
    shoot: Rows


def butterfly_draws(rows: Rows, count: int) -> Iterator[Draw]:
    species = data_set("butterflies").truth.argmax(axis=1)
    for case, known, absent, draws in (
        (TARGET, 12, 0, count),
        ("butterflies, 25 more tagged that the shoot lacks", 12, 25, count // 5),
        ("butterflies, none tagged", 0, 0, count // 5),
    ):
        for number in range(draws):
            random = np.random.default_rng(number)
            chosen = random.permutation(np.unique(species[rows]))
            photos = [random.permutation(rows[species[rows] == one]) for one in chosen]
            present = 12 + NEW_SPECIES
            taught = photos[:known] + photos[present : present + absent]
            tagged = np.concatenate([rows[:0], *(own[:EXAMPLES] for own in taught)])
            others = np.setdiff1d(np.concatenate(photos[:present]), tagged)
            yield Draw(case, tagged, random.permutation(others)[:SHOOT])


def corel_draws(rows: Rows, count: int) -> Iterator[Draw]:
    """A shoot is the untagged photos of one folder, each with up to five keywords."""
    folders = _corel_folders()[rows]
    tagged = np.random.default_rng(0).permutation(rows)[:COREL_TAGGED]
    for folder in np.unique(folders)[:count]:
        yield Draw("Corel5k's folders", tagged, np.setdiff1d(rows[folders == folder], tagged))


def _corel_folders() -> Rows:
    return np.array([int(Path(path).stem) // 1000 for path in data_set("corel5k").paths])


def held_out(name: str) -> Rows:
    truth = data_set(name).truth
    if name == "butterflies":
        return np.flatnonzero(truth.argmax(axis=1) % 2)
    folders = _corel_folders()
    chosen = np.unique(folders)[1::2][::3][:COREL_FOLDERS]
    return np.flatnonzero(np.isin(folders, chosen) & truth.any(axis=1))


def outcomes(name: str, count: int) -> Iterator[dict[str, Any]]:
    from django.contrib.auth.models import User
    from django.test import Client

    from annotator.models import Library, Statement
    from annotator.services.editing import editing
    from annotator.services.keywords import tagging
    from annotator.services.photos import albums
    from annotator.services.tagger import training
    from benchmarks import shoot_user
    from tests.working import drain

    data, rows = data_set(name), held_out(name)
    copies = Path(os.environ["TAGKIN_HOME"]).parent / name
    copies.mkdir(exist_ok=True)
    for row in rows:
        shutil.copy2(data.paths[row], copies)
    seed(Path(data.paths[0]).parent, copies)
    library, owner = Library.objects.get(), User.objects.get_or_create(is_superuser=True)[0]
    ids = dict(library.photos.values_list("name", "id"))
    names = [Path(path).name for path in data.paths]
    truth = {names[row]: set(np.array(data.words)[data.truth[row]].tolist()) for row in rows}
    client = Client(HTTP_HOST="localhost")
    client.force_login(owner)
    for draw in (butterfly_draws if name == "butterflies" else corel_draws)(rows, count):
        with editing(library) as edit:
            Statement.objects.all().delete()
            library.albums.all().delete()
            edit.touch(ids.values())
        # A file that repeats another is one photo with it.
        tagged = [names[row] for row in draw.tagged if names[row] in ids]
        shoot = [names[row] for row in draw.shoot if names[row] in ids]
        for photo in tagged:
            tagging.tag(library, owner, [ids[photo]], sorted(truth[photo]))
        # Species are told apart within the shoot. Other keywords start from the tagger's guesses.
        if name != "butterflies" and not library.active_version:
            training.request(library, "combined", {})
            drain(library)
        albums.create_with(library, owner, "Shoot", [ids[photo] for photo in shoot])
        user = shoot_user.User(client, truth)
        user.keyword(f"/l/{library.pk}/albums/{library.albums.get().pk}/")
        given: dict[str, set[str]] = {photo: set() for photo in shoot}
        said = Statement.objects.filter(verdict__in=Statement.POSITIVE, photo__name__in=shoot)
        for photo, keyword in said.values_list("photo__name", "keyword__name"):
            given[photo].add(keyword)
        yield {
            "case": draw.case,
            "actions": user.actions,
            "pages": user.pages,
            "right": np.mean([given[photo] == truth[photo] for photo in shoot]),
            "found": sum(len(given[photo] & truth[photo]) for photo in shoot),
            "true": sum(len(truth[photo]) for photo in shoot),
            "ticked": user.offered.total(),
            "ticked and right": user.offered[True],
        }


def figures_of(case: str, draws: list[dict[str, Any]]) -> Iterator[Figure]:
    def total(name: str) -> float:
        return float(sum(draw[name] for draw in draws))

    actions, is_target = [draw["actions"] for draw in draws], case == TARGET
    met = [draw["actions"] <= MOST_ACTIONS and draw["right"] >= LEAST_RIGHT for draw in draws]
    values = {
        "clicks and keys, median": (percentile(actions, 50), str(MOST_ACTIONS)),
        "clicks and keys, p10": (percentile(actions, 10), ""),
        "clicks and keys, p90": (percentile(actions, 90), ""),
        "clicks and keys, most": (max(actions), ""),
        "pages": (total("pages") / len(draws), ""),
        "photos wholly right, least": (min(draw["right"] for draw in draws), str(LEAST_RIGHT)),
        "true keywords given": (total("found") / total("true"), ""),
        "clicks and keys for each": (total("actions") / total("found"), ""),
        "ticked photos that were right": (total("ticked and right") / max(total("ticked"), 1), ""),
    } | ({"draws that meet both targets": (np.mean(met), "")} if is_target else {})
    for name, (value, target) in values.items():
        yield Figure(f"{case}, {len(draws)} draws: {name}", value, "", None, target * is_target)


def run(quick: bool) -> list[Figure]:
    cases: dict[str, list[dict[str, Any]]] = {}
    counts = {"butterflies": 2} if quick else {"butterflies": 50, "corel5k": COREL_FOLDERS}
    for name, count in counts.items():
        with tempfile.TemporaryDirectory() as folder, Installation(folder, **VARIABLES) as tagkin:
            tagkin.run("search", "")
            command = [sys.executable, "-m", "benchmarks.shoot", name, str(count)]
            done = subprocess.run(command, env=tagkin.env, check=True, stdout=subprocess.PIPE)
        for outcome in map(json.loads, done.stdout.splitlines()):
            cases.setdefault(outcome["case"], []).append(outcome)
    return [figure for case, draws in cases.items() for figure in figures_of(case, draws)]


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotation_site.settings")
    django.setup()
    for outcome in outcomes(sys.argv[1], int(sys.argv[2])):
        print(json.dumps(outcome), flush=True)

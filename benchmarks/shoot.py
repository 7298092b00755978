"""The clicks and keys that keywording a shoot takes, over many drawn shoots.

The draws run in a process of their own, on a library with the cached features of its photos:

    python -m benchmarks.shoot KIND DRAWS
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import django
import numpy as np

from benchmarks.figures import Figure, percentile
from benchmarks.own_path import VARIABLES
from benchmarks.seeding import seed
from benchmarks.shoot_draws import COREL_FOLDERS, KINDS, TARGET
from tests.installation import Installation

MOST_ACTIONS, LEAST_RIGHT = 60, 0.98


def outcomes(kind: str, count: int) -> Iterator[dict[str, Any]]:
    from django.contrib.auth.models import User
    from django.test import Client

    from annotator.models import Library, Statement
    from annotator.services.editing import editing
    from annotator.services.keywords import tagging
    from annotator.services.photos import albums
    from annotator.services.tagger import training
    from benchmarks import shoot_user
    from tests.working import drain

    data, draws = KINDS[kind](count)
    rows = np.flatnonzero(data.truth.any(axis=1))
    copies = Path(os.environ["TAGKIN_HOME"]).parent / "photos"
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
    for draw in draws:
        with editing(library) as edit:
            Statement.objects.all().delete()
            library.albums.all().delete()
            edit.touch(ids.values())
        # A file that repeats another is one photo with it.
        tagged = [names[row] for row in draw.tagged if names[row] in ids]
        shoot = [names[row] for row in draw.shoot if names[row] in ids]
        for photo in tagged:
            tagging.tag(library, owner, [ids[photo]], sorted(truth[photo]))
        # Subjects are told apart within the shoot. Other keywords start from the tagger's guesses.
        if kind == "folders" and not library.active_version:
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
    counts = {"butterflies": 50, "themes": 20, "folders": COREL_FOLDERS}
    for kind, count in ({"butterflies": 2} if quick else counts).items():
        with tempfile.TemporaryDirectory() as folder, Installation(folder, **VARIABLES) as tagkin:
            tagkin.run("search", "")
            command = [sys.executable, "-m", "benchmarks.shoot", kind, str(count)]
            done = subprocess.run(command, env=tagkin.env, check=True, stdout=subprocess.PIPE)
        for outcome in map(json.loads, done.stdout.splitlines()):
            cases.setdefault(outcome["case"], []).append(outcome)
    return [figure for case, draws in cases.items() for figure in figures_of(case, draws)]


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotation_site.settings")
    django.setup()
    for outcome in outcomes(sys.argv[1], int(sys.argv[2])):
        print(json.dumps(outcome), flush=True)

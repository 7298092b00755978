"""How much text is read and what that costs, through `import` and `export`.

Settings were chosen on the signs with even numbers, on Corel5k, and on made pictures with seeds
below 100. None of those is reported. Times are the processor's, for the worker's own steps.
"""

import csv
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from annotator.wording import tokens, unaccented
from benchmarks.figures import CannotRun, Figure
from benchmarks.samples import labels
from tests import lettering
from tests.installation import Installation

FIRST_SEED = 100
# Does the work that an import with TAGKIN_TEXT=off has left. It counts the decoder's process too.
READ = """
import psutil
from annotator.models import Library
from annotator.queries.photo_text import reader
from tests.lettering import sign
from tests.working import drain
from django.conf import settings

def seconds():
    me = psutil.Process()
    return sum(sum(one.cpu_times()[:4]) for one in (me, *me.children(recursive=True)))

library = Library.objects.get(name={name!r})
drain(library)
reader().read(sign("Loaded"))
settings.TAGKIN_TEXT, start = "on", seconds()
drain(library)
print(seconds() - start)
"""
# A tenth of a million photos have 100 words each.
SEARCH = """
import time
import numpy as np
from annotator.models import PhotoText
from annotator.queries.catalogue.photo_texts import Block, PhotoTexts

ranks = np.random.default_rng(0).zipf(1.2, (410, 100))
pages = [PhotoText.words_of(" ".join(map(str, page))) for page in ranks]
texts = PhotoTexts({
    block: Block.of({4096 * block + 9 * n: page for n, page in enumerate(pages)})
    for block in range(244)
})
start = time.process_time()
for phrase in ("1", "1 2 3", "500", "absent"):
    texts.containing(phrase, 1_000_000)
held = sum(array.nbytes for one in texts.blocks.values() for array in vars(one).values())
print((time.process_time() - start) / 4, held)
"""


def run(quick: bool) -> list[Figure]:
    data, step = labels("butterflies").parent.parent, 8 if quick else 1
    if not (data / "signs" / "words.tsv").is_file():
        raise CannotRun("the signs data set is not under TAGKIN_DATASETS")
    variables = {
        "TAGKIN_WORKERS": "",
        "TAGKIN_ENCODER": "",
        "TAGKIN_FACES": "off",
        "TAGKIN_TEXT": "off",
    }
    with tempfile.TemporaryDirectory() as scratch, Installation(scratch, **variables) as tagkin:
        tagkin.run("migrate")
        scenes = sorted((data / "cc0").rglob("*.jpg"))
        butterflies = sorted((data / "butterflies").rglob("*.jp*g"))[::16]
        figures = [
            *signs(tagkin, data / "signs", step),
            *made(tagkin, scenes[::step]),
            *without_text(tagkin, [*scenes, *butterflies][::step]),
        ]
        seconds, held = map(float, tagkin.python(SEARCH).split())
    return [
        *figures,
        Figure("a phrase among 10,000,000 words", 1000 * seconds, "ms"),
        Figure("memory for those words", held / 1e6, "MB"),
    ]


def read(tagkin: Installation, name: str, *paths: Path) -> tuple[dict[str, str], float]:
    """The text by file name, and the milliseconds that a photo took."""
    tagkin.python(f"from annotator.services.accounts.libraries import create; create({name!r})")
    tagkin.run("import", *paths, "--library", name, timeout=3600)
    code = READ.format(name=name)
    seconds = float(tagkin.run("shell", "--no-imports", "-c", code, timeout=3600).stdout)
    photos = tagkin.json("export", "--library", name)
    texts = {Path(photo["path"]).name: photo["text"] or "" for photo in photos}
    return texts, 1000 * seconds / len(photos)


def long_words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]{4,}", unaccented(text))


def signs(tagkin: Installation, folder: Path, step: int) -> Iterator[Figure]:
    with (folder / "words.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1::2][::step]
    texts, taken = read(tagkin, "signs", *(folder / row["path"] for row in rows))
    found = [
        word in long_words(texts[Path(row["path"]).name])
        for row in rows
        for word in long_words(row["words"])
    ]
    yield Figure(f"found of {len(found)} words on signs", np.mean(found), "", None, "0.88")
    yield Figure("a sign", taken, "ms")


def made(tagkin: Installation, scenes: list[Path]) -> Iterator[Figure]:
    seeds = range(FIRST_SEED, FIRST_SEED + 2)
    kinds = {
        "receipts": [lettering.receipt(seed, Image.open(scenes[0])) for seed in seeds],
        "phone screenshots": list(map(lettering.phone_screenshot, seeds)),
        "desktop screenshots": list(map(lettering.desktop_screenshot, seeds)),
        "pages": list(map(lettering.page, seeds)),
        "small signs in scenes": [
            lettering.shop_front(seed, Image.open(scene))
            for seed, scene in enumerate(scenes, FIRST_SEED)
        ],
    }
    (folder := tagkin.folder / "made").mkdir()
    for kind, pictures in kinds.items():
        for number, (image, _) in enumerate(pictures):
            image.save(folder / f"{kind} {number}.jpg", quality=90)
    texts, _ = read(tagkin, "made", folder)
    for kind, pictures in kinds.items():
        whole = [
            tokens(line) in tokens(texts[f"{kind} {number}.jpg"])
            for number, (_, lines) in enumerate(pictures)
            for line in lines
        ]
        yield Figure(f"read without a fault of {len(whole)} lines on {kind}", np.mean(whole), "")


def without_text(tagkin: Installation, paths: list[Path]) -> Iterator[Figure]:
    """They are enlarged, so that their thumbnails and previews have the size of a camera's."""
    (folder := tagkin.folder / "plain").mkdir()
    for number, path in enumerate(paths):
        Image.open(path).convert("RGB").resize((2048, 1536)).save(folder / f"{number}.jpg")
    texts, taken = read(tagkin, "plain", folder)
    yield Figure("a photo without text", taken, "ms", None, "25 ms")
    found = [text for text in texts.values() if text]
    yield Figure(f"of {len(texts)} such photos, given some: {found}", len(found), "")

"""Photos of people, from the faces data set. They are for measuring only."""

import csv
import io
from collections import defaultdict
from functools import cache

from PIL import Image

from tests.datasets import dataset
from tests.pictures import put

# The part of a portrait that holds its central face, and little else.
HEAD = (55, 45, 195, 205)


@cache
def portraits():
    """Paths by person, the person with most photos first."""
    found = defaultdict(list)
    with (dataset("faces") / "labels.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if row["keywords"]:
                found[row["keywords"]].append(dataset("faces") / row["path"])
    return sorted(found.values(), key=len, reverse=True)


def scene(*who, **options):
    """A JPEG of these (person, photo) pairs side by side."""
    image, out = Image.new("RGB", (200 * len(who), 220), "grey"), io.BytesIO()
    for place, (person, photo) in enumerate(who):
        image.paste(Image.open(portraits()[person][photo]).crop(HEAD), (200 * place + 30, 30))
    image.save(out, "JPEG", quality=92, **options)
    return out.getvalue()


def family(folder, people=3, each=4):
    """a0.jpg, a1.jpg, b0.jpg and so on, and ab.jpg with the first two together."""
    for person in range(people):
        for photo in range(each):
            put(folder / f"{'abcdef'[person]}{photo}.jpg", scene((person, photo)))
    put(folder / "ab.jpg", scene((0, each), (1, each)))
    return folder

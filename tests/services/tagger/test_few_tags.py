"""Libraries of real photos whose tags are few, lopsided or stray."""

import shutil

import pytest

from annotator.queries.photos import details_of
from annotator.services.keywords import tagging
from annotator.services.tagger import reviewing, training
from annotator.tables import read_table
from tests.datasets import dataset
from tests.working import drain, import_folder


def imported(library, folder, paths):
    """The photos, in the order of their paths."""
    for path in paths:
        shutil.copy2(path, folder)
    photos = import_folder(library, folder, schedule=True)
    return [photos[path.name] for path in paths]


def suggestions(library, photos):
    return [details.record()["predicted"] for details in details_of(library, photos)]


def retrain(library):
    training.request(library, only_if_better=True)
    drain(library)


@pytest.mark.parametrize("encoder", [True, False], ids=["with the encoder", "without"])
def test_the_keywords_of_two_stray_files_do_not_spread(request, library, tmp_path, encoder):
    if encoder:
        request.getfixturevalue("with_encoder")
    strays = [
        dataset("camera") / "Nokia Lumia 800.jpg",
        dataset("formats") / "pigallery2" / "png_with_faces_and_dates.png",
    ]
    photos = imported(library, tmp_path, [*sorted(dataset("cc0").glob("*.jpg"))[:18], *strays])
    learned = library.keywords.filter(pk__in=library.active_version.keyword_ids)
    words = {keyword.name for keyword in learned}
    assert {"lumia", "ireland", "2012"} <= {word.lower() for word in words}
    assert not [found for found in suggestions(library, photos[:18]) if words & found.keys()]


def test_one_example_finds_a_species_and_unknown_ones_get_no_name(
    with_encoder, library, owner, tmp_path
):
    rows = read_table(dataset("butterflies") / "labels.tsv").rows
    names = sorted({row.keywords[0] for row in rows})[1::2][:16]
    paths = [[row.path for row in rows if name in row.keywords][:8] for name in names]
    photos = imported(library, tmp_path, [path for own in paths for path in own])
    known = names[:10]
    for place, name in enumerate(known):
        tagging.tag(library, owner, [photos[8 * place].pk], [name])
    retrain(library)
    found = [one.keys() & known for one in suggestions(library, photos)]
    right = sum(names[place // 8] in one for place, one in enumerate(found))
    assert right >= 0.5 * 70
    assert right >= 0.8 * sum(map(len, found))
    assert sum(map(bool, found[80:])) <= 0.15 * 48


def test_a_retraining_keeps_what_was_taught(with_encoder, library, owner, tmp_path):
    rows = read_table(dataset("corel5k") / "labels.tsv").rows
    bears = [row.path for row in rows if "polar" in row.keywords][:40]
    others = [row.path for row in rows if "polar" not in row.keywords][::120]
    photos = imported(library, tmp_path, bears + others)
    tagging.tag(library, owner, [photo.pk for photo in photos[:40]], ["holiday"])
    retrain(library)
    keyword_id = reviewing.start(library, owner, "Knut", [photo.pk for photo in photos[:40:8]])

    def with_knut():
        return [place for place, one in enumerate(suggestions(library, photos)) if "Knut" in one]

    taught = with_knut()
    assert len(taught) >= 25 and sum(place >= 40 for place in taught) <= 1
    retrain(library)
    assert library.active_version.keyword_scores[str(keyword_id)]["learnable"]
    assert with_knut() == taught

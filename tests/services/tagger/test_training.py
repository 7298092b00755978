import io
from pathlib import Path

import numpy as np
import pytest
from django.core.files.storage import default_storage
from PIL import Image

from annotator.errors import Refused
from annotator.index import snapshots
from annotator.learning.methods import METHODS
from annotator.models import Features, Job, Statement
from annotator.progress import no_progress
from annotator.queries import per_library
from annotator.queries.search import similar
from annotator.queries.search.search import search
from annotator.services.ingest import analysis
from annotator.services.keywords import tagging
from annotator.services.tagger import due, examples, indexing, training
from annotator.services.work import jobs, scheduling
from tests.pictures import fill, picture, put, xmp
from tests.working import drain, import_folder


def suggested(library, keyword):
    return {hit.photo.name for hit in search(library, f"{keyword} is:predicted").page().hits}


def train(library, *arguments, **options):
    job = training.request(library, *arguments, **options)
    drain(library)
    job.refresh_from_db()
    return job


@pytest.fixture
def scenes(library, tmp_path):
    return import_folder(library, fill(tmp_path))


@pytest.mark.parametrize("method", [name for name in METHODS if name != "prior"])
def test_each_method_tags_the_untagged_and_leaves_statements_alone(library, scenes, method):
    said = list(Statement.objects.values())
    assert train(library, method).state == "done"
    assert suggested(library, "forest") >= {"fo6.jpg", "fo7.jpg"}
    assert list(Statement.objects.values()) == said


def test_the_first_import_of_tagged_photos_ends_with_a_model(library, tmp_path):
    import_folder(library, fill(tmp_path), schedule=True)
    assert library.active_version.method == training.WITHOUT_ENCODER
    put(tmp_path / "later.jpg", picture("sunset", 99))
    import_folder(library, tmp_path, schedule=True)
    assert "later.jpg" in suggested(library, "sunset")
    assert library.versions.count() == 1


def test_only_what_people_said_is_trained_on(library, owner, scenes):
    train(library, "patsi")
    sea = library.keywords.get(name="sea").pk
    tagging.answer(library, owner, sea, [scenes["se6.jpg"].pk], [scenes["fo6.jpg"].pk])
    made = examples.training_set(library, ["look"], no_progress)
    assert (len(made.slots), made.examples.tagged.sum()) == (24, 18)
    assert np.unique(made.examples.labels, return_counts=True)[1].tolist() == [1, 52, 19]


def test_the_old_version_serves_until_the_new_is_ready_and_can_come_back(library, scenes):
    train(library, "patsi")
    before, first = suggested(library, "sea"), library.active_version
    job = training.request(library, "prior")
    assert training.request(library, "prior") == job
    assert suggested(library, "sea") == before
    drain(library)
    assert suggested(library, "sea") != before
    training.activate(first)
    drain(library)
    assert (suggested(library, "sea"), library.method) == (before, "patsi")


def test_a_worse_model_is_not_activated_unasked(library, scenes):
    train(library, "patsi")
    assert "scored below" in train(library, "prior", only_if_better=True).message
    assert (library.active_version.method, library.method) == ("patsi", "patsi")


def test_a_cancelled_training_changes_nothing(library, scenes):
    jobs.cancel(training.request(library, "dimatex"))
    drain(library)
    assert not library.versions.exists()
    jobs.retry(Job.objects.get(kind="train"))
    drain(library)
    assert library.active_version.clusters.exists()


def test_a_training_that_fails_leaves_the_changes_unlearned(library, scenes, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(training.assessing, "assess", lambda *_: 1 / 0)
        assert train(library).state == "failed"
    assert library.unlearned == 18 and due.is_due(library)
    assert train(library).state == "done"
    assert library.unlearned == 0 and not due.is_due(library)


@pytest.mark.parametrize("damage", [b"rubbish", None], ids=["damaged", "lost"])
def test_an_unreadable_model_stops_no_import_and_is_replaced(library, scenes, tmp_path, damage):
    train(library)
    broken = library.active_version
    path = Path(default_storage.path(broken.stored_as))
    path.unlink()
    if damage:
        path.write_bytes(damage)
    per_library._libraries.clear()
    put(tmp_path / "later.jpg", picture("sunset", 99))
    import_folder(library, tmp_path, schedule=True)
    assert library.active_version != broken and not library.pending.filter(failed=True).exists()
    assert "later.jpg" in suggested(library, "sunset")
    with pytest.raises(Refused, match="damaged"):
        training.activate(broken)


def test_a_version_that_never_saw_the_untagged_photos_is_replaced(library, scenes):
    train(library)
    library.versions.update(scores={"map": 1.0})
    drain(library, schedule=True)
    assert (library.versions.count(), library.active_version.number) == (2, 2)


def test_says_how_many_keywords_did_not_fit(library, owner, scenes, monkeypatch):
    monkeypatch.setattr(examples, "MAX_WORDS", 3)
    tagging.tag(library, owner, [scenes["se7.jpg"].pk], ["one", "two"])
    assert "the 2 rarest" in train(library).message
    assert len(library.active_version.keyword_ids) == 3


def test_rare_keywords_keep_their_photos_when_some_are_left_out(
    library, owner, scenes, monkeypatch
):
    monkeypatch.setattr(examples, "MAX_PHOTOS", 4)
    tagging.tag(library, owner, [scenes["su0.jpg"].pk], ["rare"])
    monkeypatch.setattr(examples, "sample_slots", lambda *_: np.zeros(0, int))
    made = examples.training_set(library, ["look"], no_progress)
    assert len(made.slots) == 4 and made.examples.labels.any(axis=0).all()


def test_absence_counts_only_where_the_tagger_had_the_keyword(library, owner, editor, scenes):
    def tag(user, name, keyword):
        tagging.tag(library, user, [scenes[name].pk], [keyword])

    tag(owner, "se6.jpg", "boat")
    tag(owner, "se7.jpg", "gull")
    tag(owner, "su6.jpg", "boat")
    tag(editor, "su7.jpg", "boat")
    made = examples.training_set(library, ["look"], no_progress)
    known = made.slots[made.examples.known[:, made.examples.words.index("gull")]]
    assert set(known) == {scenes["se7.jpg"].slot, scenes["su6.jpg"].slot}


def test_says_what_is_needed(library, scenes):
    with pytest.raises(Refused, match="bogus"):
        training.request(library, "patsi", {"bogus": 1})
    Statement.objects.all().delete()
    with pytest.raises(Refused, match="no tagged photos"):
        training.request(library)


@pytest.mark.parametrize("method", ["patsi", "dimatex"])
def test_one_keyword_on_flat_grey_pictures(library, tmp_path, method):
    for shade in range(100, 104):
        out = io.BytesIO()
        options = {"xmp": xmp(["grey"])} if shade > 100 else {}
        Image.new("L", (40, 30), shade).save(out, "JPEG", **options)
        put(tmp_path / f"{shade}.jpg", out.getvalue())
    photos = import_folder(library, tmp_path)
    assert train(library, method).state == "done"
    assert similar.like_photo(library, photos["100.jpg"], similar.By.LOOK).count == 3


def test_similar_by_look_with_and_without_a_snapshot(library, scenes, tmp_path):
    def nearest(query=""):
        results = similar.like_photo(library, scenes["se0.jpg"], similar.By.LOOK, query, limit=5)
        return [hit.photo.name for hit in results.page().hits]

    exact = nearest()
    assert all(name.startswith("se") for name in exact) and "se0.jpg" not in exact
    assert indexing.build(library, "look") == 24
    assert nearest() == exact
    assert set(nearest("is:untagged")[:2]) == {"se6.jpg", "se7.jpg"}
    put(tmp_path / "twin.jpg", picture("sea", 0, quality=85))
    import_folder(library, tmp_path)
    assert nearest()[0] == "twin.jpg"


@pytest.mark.parametrize("older", ["container", "number"])
def test_an_index_in_an_older_format_is_built_again_unasked(library, scenes, monkeypatch, older):
    monkeypatch.setattr(indexing, "LEAST_PHOTOS", 0)
    monkeypatch.setattr(indexing, "LEAST_TAIL", 5)
    with monkeypatch.context() as earlier:
        earlier.setattr(snapshots, "FORMAT", 1)
        indexing.build(library, "look")
    names = [library.snapshots.get().stored_as]
    if older == "container":
        Path(default_storage.path(names[0])).write_bytes(b"not an archive" * 100)
    for _ in range(2):
        scheduling.catch_up(library)
        drain(library, schedule=True)
        names.append(library.snapshots.get().stored_as)
    assert names[0] != names[1] == names[2] and not default_storage.exists(names[0])


def test_features_of_an_older_release_are_made_again(library, scenes):
    Features.objects.filter(kind="look").update(version=0)
    analysis.queue_outdated(library)
    drain(library)
    assert similar.like_photo(library, scenes["se0.jpg"], similar.By.LOOK).count == 23

import re

import pytest

from annotator.learning import methods
from annotator.models import Job
from annotator.services.keywords import arranging, tagging
from tests.pictures import fill
from tests.working import drain, import_folder

PAPER = {"features": "lab", "projection": "none", "intervals": 2}


def test_only_administrators_retrain(visit, owner, editor, outsider, train):
    train("dimatex")
    for user, status in ((owner, 200), (editor, 403), (outsider, 404)):
        for page in (("models",), ("version", 1), ("codebook", 1)):
            assert visit(user).get(*page).status_code == status
    assert visit(editor).post("activate_version", 1).status_code == 403


def test_the_form_offers_every_option_of_every_method(as_owner):
    page = as_owner.text("models")
    assert "No model has been trained" in page
    for method in methods.METHODS:
        assert f'name="method" value="{method}"' in page
        assert all(f'name="{method}.{option.name}"' in page for option in methods.options(method))


def test_only_changed_settings_of_the_chosen_method_are_kept(as_owner, library, photos):
    method = "multipatsi-best"
    fields = {f"{method}.{option.name}": option.default for option in methods.options(method)}
    fields |= {
        f"{method}.k": "2",
        f"{method}.distances": ["", "rgb", "look"],
        "dimatex.split": "e2",
    }
    as_owner.post("models", method=method, **fields)
    assert "Waiting" in as_owner.text("models", live=1)
    drain(library)
    version = library.active_version
    assert (version.method, version.options) == (method, {"k": "2", "distances": ["rgb", "look"]})
    assert 'value="rgb" checked' in as_owner.text("models")
    assert "Distances: rgb, look" in as_owner.text("version", 1)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"method": "patsi", "patsi.k": "many"}, "whole number"),
        ({"method": "patsi", "patsi.p": "nan"}, "must be from"),
        ({"method": "combined", "combined.parts": ""}, "parts takes"),
        ({"method": "magic"}, "Choose a method"),
    ],
)
def test_a_bad_setting_is_named_and_nothing_is_queued(as_owner, library, photos, fields, cause):
    response = as_owner.post("models", **fields)
    assert (response.status_code, cause in response.text) == (400, True)
    assert not library.jobs.filter(kind=Job.Kind.TRAIN).exists()


def test_without_tags_it_says_what_is_needed(as_owner):
    assert "no tagged photos" in as_owner.post("models", method="patsi").text


def test_two_examples_a_keyword_give_no_figure_bar_or_chart(as_owner, train):
    train("prior")
    train("patsi")
    for page in (as_owner.text("models"), as_owner.text("version", 2)):
        assert "It has no scores yet" in page
        assert not re.search(r"\d\.\d%|<meter|<circle", page)


def test_versions_are_compared_and_rolled_back(as_owner, library, train, tmp_path):
    import_folder(library, fill(tmp_path / "more"))
    first, second = train("prior"), train("patsi")
    context = as_owner.get("version", 2).context
    assert context["other"] == first
    assert context["comparison"].means == pytest.approx(
        (second.scores["map"], first.scores["map"]), abs=1e-3
    )
    assert [len(chart.dots) for chart in context["charts"]] == [3, 3]
    assert all(dot.style == "up" and dot.x + dot.y < 100 for dot in context["charts"][0].dots)
    assert [
        row.word.name
        for row in as_owner.get("version", 2, filter="S", order="name").context["page"]
    ] == ["forest", "sea", "sunset"]
    assert "Roll back" in as_owner.text("models")
    as_owner.post("activate_version", 1)
    assert library.active_version == first
    assert library.stale_blocks.exists()
    assert as_owner.get("version", 2, against=7).status_code == 404


def test_the_codebook_shows_blobs_and_words(as_owner, library, owner, sea, train):
    cluster = train("dimatex", **PAPER).clusters.first()
    assert f"<code>{cluster.name}</code>" in as_owner.text("codebook", 1)
    assert "/blobs/" in as_owner.text("cluster", 1, cluster.code)
    assert "se0.jpg" in as_owner.text("codebook", 1, keyword="sea")
    assert "There is no keyword" in as_owner.text("codebook", 1, keyword="zebra")
    assert as_owner.get("cluster", 1, 10**6).status_code == 404
    arranging.delete(library, owner, sea)
    assert "keyword=sea" not in as_owner.text("codebook", 1)


def test_a_method_without_a_codebook_says_so(as_owner, train):
    train("patsi")
    assert "make a codebook" in as_owner.text("codebook", 1)


def test_the_queries_do_not_grow_with_versions_keywords_or_clusters(
    as_owner, library, owner, photos, train
):
    def counts():
        version = library.active_version
        pages = [("models",), ("version", version.number), ("codebook", version.number)]
        pages.append(("cluster", version.number, version.clusters.first().code))
        return [as_owner.queries(*page) for page in pages]

    train("prior")
    train("dimatex", dimensions=1, intervals=2)
    few = counts()
    for number, photo in enumerate(photos.values()):
        tagging.tag(library, owner, [photo.pk], [f"word {number}"])
    train("prior")
    train("dimatex")
    assert counts() == few

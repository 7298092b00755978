import json
import re
from argparse import ArgumentParser

import numpy as np
import pytest
from PIL import Image

from annotator.evaluation import command, features
from annotator.imaging.renditions import open_thumbnail, thumbnail_of
from annotator.tables import read_table
from annotator.vision.describing import describe
from annotator.vision.kinds import KINDS, Kind
from tests.datasets import dataset

COLOURS = {"red": (200, 40, 40), "<b>green": (40, 160, 60), "blue": (40, 60, 200)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("photos"), np.random.default_rng(0)
    lines = ["path,keywords"]
    for number, (word, colour) in enumerate(list(COLOURS.items()) * 10):
        pixels = random.normal(colour, 12, (6, 8, 3)).clip(0, 255).astype(np.uint8)
        Image.fromarray(pixels).resize((64, 48)).save(folder / f"{number}.png")
        lines.append(f"{number}.png,{word.upper() if number > 20 else word};photo")
    (folder / "all.csv").write_text("\n".join(lines))
    (folder / "broken.jpg").write_bytes(b"not a picture")
    return folder


@pytest.fixture
def evaluate(folder, capsys):
    def evaluate(*arguments, table=folder / "all.csv", rows=None):
        if rows:
            table = folder / "some.csv"
            table.write_text(rows)
        parser = ArgumentParser()
        command.add_arguments(parser)
        command.run(vars(parser.parse_args([str(table), *arguments])), folder / "cache", "off")
        return capsys.readouterr()

    return evaluate


def test_json_is_one_line_with_the_promised_keys(evaluate):
    output = evaluate("--method", "patsi", "--json", "--best", "2", "--p", "inf").out
    results = json.loads(output)
    assert output.count("\n") == 1
    assert (results["train"], results["test"], results["vocabulary"]) == (21, 9, 4)
    assert results["adaptive"] == {"precision": 1, "recall": 1, "f1": 1, "n_plus": 4}
    assert results["five"].keys() == results["adaptive"].keys()
    assert (results["map"], len(results["gain"]), results["best"]["2"]["n_plus"]) == (1, 10, 2)
    assert results["words"][0] | {"word": "photo", "train": 21, "test": 9} == results["words"][0]


def test_text_has_every_table(evaluate):
    output = evaluate("--method", "dimatex", "--split", "e2", "--features", "lab").out
    for part in ("Each word", "gain over the prior", "best 20 words", "split e2", "mAP"):
        assert part in output


def test_the_report_stands_alone_and_keeps_keywords_as_text(evaluate, tmp_path):
    evaluate("--method", "prior", "--report", str(tmp_path / "r.html"))
    page = (tmp_path / "r.html").read_text()
    assert page.count("<svg") == 7
    assert page.count("<img") == len(re.findall('src="data:image/jpeg', page)) == 9
    assert not re.search(r"https?:|<script|<link|<b>green", page, re.IGNORECASE)
    for part in ("&lt;b&gt;green", "FLABT E2", "possible clusters", "compressed tenfold"):
        assert part in page


def test_a_word_that_only_test_photos_have_counts_as_missed(evaluate):
    rows = "path,keywords,split,note\n0.png,a,train\n3.png,a,train\n6.png,a;new,test\n9.png,,test"
    output = evaluate("--method", "prior", "--json", rows=rows)
    assert json.loads(output.out)["adaptive"]["recall"] == 0.5
    assert "row 1: the unknown column 'note' is ignored" in output.err
    assert "no keywords: row 5" in output.err


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("0.png,a,train\ngone.png,a,test", r"row 3: the file is missing: .*gone\.png"),
        ("0.png,a,train\nbroken.jpg,a,test", r"row 3: broken\.jpg: \w+"),
        ("0.png,a,train\n1.png,a,val", "row 3: split must be train or test, not 'val'"),
        ("0.png,a,train\n0.png,a,test", "row 3: the photo is in test, and in train on row 2"),
        ("0.png,a,train\n1.png,a,train", "2 train and 0 test"),
    ],
)
def test_bad_rows_are_named(evaluate, rows, message):
    with pytest.raises(ValueError, match=message):
        evaluate("--method", "patsi", rows=f"path,keywords,split\n{rows}")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "TAGKIN_ENCODER is off"),
        ("--method patsi --split e2", "patsi has no option 'split'"),
        ("--method prior --report no/such/folder.html", "cannot be written"),
        ("--method prior --report all.csv", "must end in .html"),
        ("--method prior --best 0", "--best"),
    ],
)
def test_bad_arguments_are_named(evaluate, arguments, message):
    with pytest.raises(ValueError, match=message):
        evaluate(*arguments.split())


def test_features_are_the_librarys_and_are_cached_by_content_and_version(
    folder, tmp_path, monkeypatch
):
    computed, compute = [], features.compute
    monkeypatch.setattr(features, "compute", lambda *job: computed.append(job) or compute(*job))
    (tmp_path / "t.csv").write_text("path,keywords\na.png,sky")
    source = features.FeatureSource(tmp_path, "off", lambda *_: None)

    def jobs_after_reading(number):
        data = (folder / f"{number}.png").read_bytes()
        (tmp_path / "a.png").write_bytes(data)
        found = source.features(read_table(tmp_path / "t.csv").rows, ["look"])["look"]
        assert (found[0] == describe(open_thumbnail(thumbnail_of(data)), ["look"])["look"]).all()
        return len(computed)

    assert [jobs_after_reading(number) for number in (0, 0, 1)] == [1, 1, 2]
    monkeypatch.setitem(KINDS, "look", Kind(-1, KINDS["look"].dtype, KINDS["look"].shape))
    assert jobs_after_reading(0) == 3


def test_accuracy_floors_on_a_tenth_of_corel5ks_training_rows(evaluate, tmp_path):
    rows = [
        row for row in read_table(dataset("corel5k") / "labels.tsv").rows if row.split == "train"
    ]
    lines = [f"{row.path}\t{';'.join(row.keywords)}" for row in rows[:450]]
    (tmp_path / "t.tsv").write_text("\n".join(["path\tkeywords", *lines]))
    weighted, patsi, dimatex = (
        json.loads(evaluate("--method", method, "--json", table=tmp_path / "t.tsv").out)
        for method in ("multipatsi-weighted", "patsi", "dimatex")
    )
    assert weighted["map"] > patsi["map"] > 0.25
    assert dimatex["mean_gain"] > 40

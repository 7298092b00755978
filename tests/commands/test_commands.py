"""The commands as users type them, with real workers."""

import os
import re
import signal
import socket
import urllib.request
from pathlib import Path

import psutil
import pytest

from tests.installation import eventually, free_port
from tests.pictures import SCENES, picture, put, xmp


def names(rows):
    return [Path(row["path"]).name for row in rows]


def test_import_train_search_and_similar(installation, tmp_path):
    folder = tmp_path / "photos"
    table = ["Path;Keywords", 'photos/gone.jpg;"sea;lost"']
    for scene in SCENES:
        for seed in range(8):
            put(folder / f"{scene[:2]}{seed}.jpg", picture(scene, seed))
            table += [f"photos/{scene[:2]}{seed}.jpg;{scene}"] * (seed < 6)
    put(folder / "empty.jpg", b"")
    put(folder / "notes.txt", b"hello")
    put(tmp_path / "table.csv", "\r\n".join(table).encode("utf-8-sig"))

    done = installation.run("import", folder, "--keywords", tmp_path / "table.csv")
    assert done.stdout == ""
    assert "Added 24 photos to Photos; 1 failed, 1 skipped." in done.stderr
    assert f"Failed: {folder / 'empty.jpg'}: The file is empty" in done.stderr
    assert re.search(r"no such file.\s+Row 2: photos/gone.jpg", done.stderr)
    untagged = installation.json("search", "forest is:untagged")
    assert set(names(untagged)) == {"fo6.jpg", "fo7.jpg"}

    assert len(installation.json("search", "-forest")) == 16

    assert "Version 2" in installation.run("train", "--method", "dimatex").stderr
    found = installation.json("search", "sunset", "--limit", 7)
    assert [row["match"] for row in found] == ["given"] * 6 + ["suggested"]
    assert [row["score"] for row in found] == sorted((row["score"] for row in found), reverse=True)

    inside = installation.json("similar", folder / "se0.jpg", "--limit", 3)
    assert all(name.startswith("se") and name != "se0.jpg" for name in names(inside))
    outside = put(tmp_path / "copy.png", picture("sea", 0, format="PNG"))
    assert names(installation.json("similar", outside))[0] == "se0.jpg"

    installation.run("import", outside, "--library", "Other")
    assert names(installation.json("search", "", "--library", "Other")) == ["copy.png"]
    assert "Added 0 photos" in installation.run("import", folder).stderr


def test_bad_input_gets_a_message(installation, tmp_path):
    text = put(tmp_path / "a.txt", b"hello")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        cases = {
            ("import", tmp_path / "nowhere"): "nowhere: There is no such file or folder",
            ("import", put(tmp_path / "a.lrcat", b""), "--library", "New"): "not a Lightroom",
            ("train",): "no tagged photos",
            ("search", "(dog"): "bracket is not closed",
            ("search", "dog", "--library", "Nope"): 'no library "Nope". There are: Photos',
            ("similar", text): "a.txt: ",
            ("serve", "--port", taken.getsockname()[1]): "Cannot listen",
        }
        for arguments, message in cases.items():
            done = installation.run(*arguments, check=False)
            assert (done.returncode, done.stdout) == (1, "")
            assert message in done.stderr


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DATABASE_URL", "mysql://localhost/photos"),
        ("DATABASE_URL", f"postgres://tagkin:hunter2@127.0.0.1:{free_port()}/photos"),
        ("REDIS_URL", "localhost"),
        ("TAGKIN_WORKERS", "many"),
        ("TAGKIN_HOME", "/dev/null/tagkin"),
        ("TZ", "Europe/Warsw"),
    ],
    ids=["other database", "no server", "broker", "workers", "home", "zone"],
)
def test_a_bad_setting_is_named(installation, variable, value):
    installation.env[variable] = value
    done = installation.run("search", "dog", check=False)
    assert done.returncode == 1
    assert variable in done.stderr and "hunter2" not in done.stderr


def test_serve_watches_its_folder_and_stops_everything(installation, tmp_path):
    put(tmp_path / "photos" / "first.jpg", picture())
    server = installation.serve(tmp_path / "photos")
    with urllib.request.urlopen(installation.url) as response:
        assert "sign-in" in response.url
    eventually(lambda: installation.json("search", "first"))
    put(tmp_path / "photos" / "new" / "second.jpg", picture(seed=1))
    eventually(lambda: installation.json("search", "second"))
    loose = put(tmp_path / "third.jpg", picture(seed=2))
    assert "Added 1 photo " in installation.run("import", loose).stderr

    children = psutil.Process(server.pid).children(recursive=True)
    server.send_signal(signal.SIGINT)
    assert server.wait(20) == 0
    _, alive = psutil.wait_procs(children, 10)
    assert len(children) >= 3
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert "Traceback" not in server.log.read_text()


def test_a_failed_download_leaves_a_working_library_that_catches_up(
    installation, tmp_path, prepared_encoder
):
    put(tmp_path / "photos" / "a.jpg", picture())
    put(tmp_path / "photos" / "b.jpg", picture(seed=1))
    usual = dict(installation.env)
    installation.env |= {
        "TAGKIN_ENCODER": str(tmp_path / "no model"),
        "TAGKIN_MODEL_CACHE": str(tmp_path / "cache"),
    }
    assert "could not be prepared" in installation.run("import", tmp_path / "photos").stderr
    assert names(installation.json("similar", tmp_path / "photos" / "a.jpg")) == ["b.jpg"]

    installation.env = usual | {"TAGKIN_ENCODER": ""}
    installation.run("import", tmp_path / "photos")
    by_meaning = installation.json("similar", tmp_path / "photos" / "a.jpg", "--by", "meaning")
    assert names(by_meaning) == ["b.jpg"]


def test_a_table_in_a_code_page_changes_nothing_until_its_encoding_is_given(installation, tmp_path):
    installation.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    photo = put(tmp_path / "é.jpg", picture())
    table = put(tmp_path / "t.csv", "path;keywords\r\né.jpg;Łódź\r\n".encode("cp1250"))
    refused = installation.run("import", photo, "--keywords", table, check=False)
    assert refused.returncode == 1 and re.search("--encoding cp1250 .* é.jpg", refused.stderr)
    assert installation.json("export") == []
    installation.run("import", photo, "--keywords", table, "--encoding", "cp1250")
    dates = put(tmp_path / "dates", "File,Date\né,3/5/1962".encode())
    asked = installation.run("import", "--keywords", dates, check=False)
    assert asked.returncode == 1 and re.search(r"3/5/1962\s+--answer order=day", asked.stderr)
    installation.run("import", "--keywords", dates, "--answer", "order=day")
    assert installation.json("export")[0]["taken"] == "1962-05-03"
    assert installation.json("export")[0]["keywords"] == ["Łódź"]
    assert "--encoding cp1250" in installation.run("evaluate", table, check=False).stderr
    assert (
        "UTF-8"
        not in installation.run("evaluate", table, "--encoding", "cp1250", check=False).stderr
    )


def test_no_process_imports_from_the_current_folder(installation, tmp_path, monkeypatch):
    decoy = f"open({str(tmp_path / 'imported')!r}, 'a').write(__name__); raise SystemExit(1)"
    for package in ("annotator", "annotation_site", "exiv2", "rawpy", "stream_zip"):
        put(tmp_path / "here" / package / "__init__.py", decoy.encode())
    monkeypatch.chdir(tmp_path / "here")
    installation.serve(put(tmp_path / "photos" / "a.jpg", picture()).parent)
    with urllib.request.urlopen(installation.url, timeout=90) as response:
        assert response.status == 200
    eventually(lambda: (tmp_path / "imported").exists() or installation.json("export"))
    assert not (tmp_path / "imported").exists()


def test_our_own_csv_finds_names_that_are_not_utf8(installation, tmp_path):
    folder = tmp_path / "photos"
    for seed, name in enumerate([b"caf\xe9.jpg", b"a\xe9.jpg", b"a\xe8.jpg"]):
        put(folder / os.fsdecode(name), picture(seed=seed, xmp=xmp([f"word {seed}"])))
    rows = "path,keywords\nphotos/caf\ufffd.jpg,coffee\nphotos/a\ufffd.jpg,unsure"
    done = installation.run("import", folder, "--keywords", put(tmp_path / "t.csv", rows.encode()))
    assert re.search(r"could mean several photos.*\s+Row 3", done.stderr)
    given = sorted(sorted(photo["keywords"]) for photo in installation.json("export"))
    assert given == [["coffee", "word 0"], ["word 1"], ["word 2"]]


def test_what_a_table_hides_is_hidden_as_it_is_read(installation, tmp_path):
    for seed in range(3):
        put(tmp_path / "photos" / f"{seed}.jpg", picture(seed=seed))
    table = put(tmp_path / "t.csv", b"File,Hidden\n1.jpg,yes")
    installation.run("import", tmp_path / "photos", "--keywords", table)
    # A field that a later pass had set would count as edited.
    listing = "print([*Photo.objects.filter(hidden=True).values_list('name', 'edited')])"
    assert installation.python(f"from annotator.models import Photo; {listing}") == (
        "[('1.jpg', [])]"
    )
    assert len(installation.json("search", "")) == 2

"""Files that cannot be read are listed in plain words, and read once they can be."""

import importlib
import os
import time
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from annotator.keyword_limits import MAX_LEVELS, MAX_NAME
from annotator.metadata.xmp import Packet
from annotator.services.accounts import libraries
from annotator.services.export import exporting
from annotator.services.ingest import scanning, sidecar_files, sources
from tests.imaging.pictures import save, scene
from tests.pictures import put, xmp
from tests.services.ingest.shoebox import jpeg
from tests.spreadsheets import import_table
from tests.working import drain

LONG = ["long " * 60 + "one", "long " * 60 + "two"]
DEEP = "|".join(f"level {depth}" for depth in range(25))


def migrate(step):
    module = importlib.import_module("annotator.migrations.0010_files_read_anew")
    getattr(module, step)(apps, SimpleNamespace(connection=connection))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xmp", xmp(["boat"])[:200], "cut short"),
        ("a.jpg.json", b'{"photoTakenTime": {', "cut short"),
        ("a.xmp", None, "larger than 20 MB"),
    ],
)
def test_a_sidecar_that_cannot_be_read_is_listed_until_it_is_mended(box, name, content, cause):
    path = box.put(name, content or b"")
    os.truncate(path, len(content) if content else sidecar_files.MAX_SIDECAR_BYTES + 1)
    box.add("a.jpg", jpeg(1))
    box.add("b.jpg", jpeg(2))
    assert list(box.problems()) == [name] and cause in box.problems()[name]
    box.put(name, xmp() if name.endswith("xmp") else b"{}")
    box.scan()
    assert not box.problems()


def test_files_queued_during_a_brief_unmount_are_read_at_the_next_scan(box, tmp_path):
    box.put("a.jpg", jpeg(1))
    source = sources.add(box.library, str(box.folder))
    scanning.scan(source)
    box.folder.rename(tmp_path / "away")
    drain(box.library)
    assert "tried again" in box.problems()["a.jpg"]
    source.refresh_from_db()
    assert source.next_scan.timestamp() < time.time() + 61
    (tmp_path / "away").rename(box.folder)
    box.scan()
    assert box.photo("a.jpg") and not box.problems()


def test_no_cause_quotes_a_decoder(box):
    for format in ("PNG", "WEBP", "TIFF", "AVIF", "GIF"):
        box.put(f"a.{format}", save(scene(), format)[:40])
    box.scan()
    assert sorted(box.problems().values()) == [
        f"The {format} file is damaged, cut short or of a kind that Tagkin cannot read."
        for format in ("AVIF", "GIF", "PNG", "TIFF", "WEBP")
    ]


def test_keywords_past_the_limits_go_through_csv_and_stay_whole_in_xmp(box, tmp_path):
    photo = box.curate(box.add("a.jpg", jpeg(1, xmp=xmp(paths=[*LONG, DEEP]))))
    deep, one, two, _ = found = box.keywords(photo)
    assert (deep.count("|") + 1, len(one), len(two)) == (MAX_LEVELS, MAX_NAME, MAX_NAME)
    assert deep.endswith("|level 24")

    table = b"".join(exporting.csv_lines(exporting.matching(box.library)))
    for _ in range(2):
        box.export()
        written = Packet((box.folder / "a.jpg.xmp").read_bytes()).items("lr:hierarchicalSubject")
        assert sorted(written) == [DEEP, *LONG, "mine"]
    box.library = libraries.create("Fresh")
    box.scan()
    report = import_table(box.library, put(tmp_path / "table.csv", table))
    assert list(report.omissions) == ["These columns are ignored."]
    assert box.keywords(box.photo("a.jpg")) == found


def test_an_older_librarys_long_keyword_is_shortened_alike(box):
    photo = box.add("a.jpg", jpeg(1, xmp=xmp(LONG[:1])))
    (short,) = box.keywords(photo)
    box.library.keywords.filter(name=short).update(name=LONG[0])
    migrate("shorten_keywords")
    assert photo.statements.get().keyword.name == short


def test_an_older_librarys_sidecars_are_read_again(box):
    box.put("a.xmp", b"<x:xmpmeta")
    box.put("b.jpg", jpeg(2))
    box.add("a.jpg", jpeg(1))
    box.library.files.filter(photo=None).delete()
    migrate("read_sidecars_again")
    assert scanning.scan(box.library.sources.get()).changed == 1
    drain(box.library)
    assert list(box.problems()) == ["a.xmp"]


def test_an_older_librarys_guesses_move_to_local_time(box, settings):
    settings.TIME_ZONE = "UTC"
    os.utime(box.put("a.jpg", jpeg(1)), (1e9 + 0.5, 1e9 + 0.5))
    dated = box.add("b.jpg", jpeg(2, "2001:09:09 01:46:40"))
    settings.TIME_ZONE = "Asia/Tokyo"
    migrate("localise_guesses")
    assert box.record(box.photo("a.jpg"))["taken_guess"] == "2001-09-09T10:46:40"
    assert box.record(dated)["taken"] == "2001-09-09T01:46:40"


def test_a_guessed_date_is_in_the_servers_zone(installation, tmp_path):
    os.utime(put(tmp_path / "photos" / "a.jpg", jpeg(1)), (1e9, 1e9))
    installation.env["TZ"] = "Asia/Tokyo"
    installation.run("import", tmp_path / "photos")
    assert '"taken_guess": "2001-09-09T10:46:40"' in installation.run("export", "--json").stdout

import json
import shutil
import tarfile

import psycopg
import pytest

from tests.installation import Installation
from tests.pictures import picture, put
from tests.released.stored import HERE, PHOTOS, call


@pytest.fixture(params=sorted(HERE.glob("format-*.tar.xz")), ids=lambda path: path.name)
def stored(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path / "stored", filter="data")
    return tmp_path / "stored"


@pytest.fixture
def tagkin(prepared_encoder, tmp_path):
    with Installation(tmp_path / "installation", TAGKIN_ENCODER="") as made:
        yield made


def finds_everything(tagkin, stored, written_on):
    known = json.loads((stored / written_on / "known.json").read_text())
    token = known["token"]
    tagkin.python(
        "from annotator.models import Folder, Source\n"
        "for row in (*Folder.objects.all(), *Source.objects.all()):\n"
        f"    row.path = row.path.replace({str(PHOTOS)!r}, {str(stored / 'photos')!r}); row.save()"
    )
    found = json.loads(call(tagkin, "inventory", token))
    assert found == {name: known[name] for name in ("entered", "computed")}
    assert known["entered"]["signs in"] == 302 and known["computed"]["lesson"] == 5
    sunset, sea = (
        json.loads(call(tagkin, "annotate", token, put(stored / "new.jpg", picture(scene, 1))))
        for scene in ("sunset", "sea")
    )
    for keyword in ("sunset", "evening"):
        assert sunset[keyword] > 2 * sea.get(keyword, 0)
    return known


def test_a_library_opens_whole_and_goes_on_working(tagkin, stored):
    url = tagkin.env.get("DATABASE_URL")
    database = "postgresql" if url else "sqlite"
    shutil.copytree(stored / database / "home", tagkin.home)
    if url:
        lines = (stored / database / "dump.sql").read_text().splitlines()
        with psycopg.connect(url) as server:
            # Lines that start with a backslash are for psql.
            server.execute("\n".join(line for line in lines if not line.startswith("\\")))
    assert len(tagkin.json("search", "woods")) >= 3
    known = finds_everything(tagkin, stored, database)

    # An edited file is compared with what the release recorded of it.
    put(stored / "photos" / "set2" / "se3.jpg", picture("sea", 3, quality=60))
    assert "Added 0 photos" in tagkin.run("import", stored / "photos").stderr
    tagkin.run("verify")
    call(tagkin, "undo", known["token"], known["change"])
    photos = json.loads(call(tagkin, "inventory", known["token"]))["entered"]["photos"]
    known["entered"]["photos"]["se4.jpg"]["statements"] = []
    known["entered"]["photos"]["se3.jpg"]["original"] = photos["se3.jpg"]["original"]
    assert photos == known["entered"]["photos"]


@pytest.mark.parametrize("written_on", ["sqlite", "postgresql"])
def test_a_backup_is_restored_whole(tagkin, stored, written_on):
    tagkin.run("restore", stored / written_on / "backup.tar")
    finds_everything(tagkin, stored, written_on)

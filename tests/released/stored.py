"""Libraries and backups as a release really wrote them.

To add a format, run `python -m tests.released.stored CHECKOUT NUMBER` with a checkout of the commit
that wrote it, with DATABASE_URL naming a PostgreSQL server and with the right to make /srv/photos.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.installation import Installation
from tests.pictures import fill, picture, put, xmp

HERE = Path(__file__).parent
# Where the originals were. Tests point the library at their own copy.
PHOTOS = Path("/srv/photos")


def call(tagkin, function, *arguments):
    """Run a function of calls.py in the installation, and return what it prints."""
    given = json.dumps([os.fspath(one) if isinstance(one, Path) else one for one in arguments])
    path = os.fspath(HERE / "calls.py")
    return tagkin.python(f"import runpy; runpy.run_path({path!r})[{function!r}](*{given})")


def write(checkout, number):
    # Celery looks for modules in the current folder first.
    os.chdir(checkout)
    fill(PHOTOS, each=5, tagged=3)
    put(PHOTOS / "set2" / "se2.jpg.xmp", xmp(paths=["Places|Coast"], xmp_Rating=2))
    for path in PHOTOS.rglob("*.*"):
        os.utime(path, (1_700_000_000, 1_700_000_000))
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "out"
        shutil.copytree(PHOTOS, out / "photos")
        for database, variables in {"sqlite": {"DATABASE_URL": ""}, "postgresql": {}}.items():
            options = {"REDIS_URL": "", "PYTHONPATH": checkout, "TAGKIN_ENCODER": "", **variables}
            with Installation(Path(scratch) / database, **options) as tagkin:
                tagkin.command = [sys.executable, Path(checkout) / "manage.py"]
                _write_one(tagkin, out / database)
        with tarfile.open(HERE / f"format-{number}.tar.xz", "w:xz") as archive:
            archive.add(out, ".")
    shutil.rmtree(PHOTOS)


def _write_one(tagkin, out):
    out.mkdir()
    tagkin.run("import", PHOTOS)
    tagkin.python(
        "import runpy; from django.contrib.auth.models import User; "
        f"password = runpy.run_path({os.fspath(HERE / 'calls.py')!r})['PASSWORD']; "
        "User.objects.create_superuser('owner', password=password)"
    )
    token = tagkin.run("token", "owner").stdout.strip()
    uploads = [put(tagkin.folder / f"upload{n}.jpg", picture("sea", 40 + n)) for n in range(2)]
    call(tagkin, "upload", token, *uploads)
    tagkin.run("import", PHOTOS)
    tagkin.run("train")
    change = int(call(tagkin, "curate", token))
    known = {"token": token, "change": change, **json.loads(call(tagkin, "inventory", token))}
    (out / "known.json").write_text(json.dumps(known))
    tagkin.run("backup", out / "backup.tar")
    shutil.copytree(tagkin.home / "storage", out / "home" / "storage")
    if url := tagkin.env["DATABASE_URL"]:
        dump = ["pg_dump", "--no-owner", "--inserts", "--file", out / "dump.sql", url]
        subprocess.run(dump, check=True)
    else:
        for path in tagkin.home.glob("tagkin.sqlite3*"):
            shutil.copy(path, out / "home")


if __name__ == "__main__":
    write(*sys.argv[1:])

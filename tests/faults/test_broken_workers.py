"""Workers that cannot start, as when a system library is missing."""

import os

import requests

from tests.installation import eventually
from tests.pictures import picture, put

CAUSE = "libexpat.so.1: cannot open shared object file"
BREAK_WORKERS = f"""
import os, sys
if sys.orig_argv[-1] == "worker":
    print({CAUSE!r}, flush=True)
    os._exit(1)
"""


def health(site):
    with requests.Session() as session:
        session.trust_env = False
        response = session.get(f"{site.url}/healthz", timeout=60)
    return response.status_code, response.json()["status"]


def test_import_stops_and_health_tells_and_the_work_is_kept(installation, tmp_path):
    broken = put(tmp_path / "broken" / "sitecustomize.py", BREAK_WORKERS.encode())
    paths = [str(broken.parent), installation.env.get("PYTHONPATH")]
    installation.env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    installation.serve()
    importing = installation.start("import", put(tmp_path / "a.jpg", picture()))
    assert importing.wait(180) == 1
    assert CAUSE in importing.log.read_text()
    assert "The workers keep dying" in importing.log.read_text().splitlines()[-1]
    eventually(lambda: health(installation) == (503, "the workers keep dying"))

    broken.unlink()
    installation.run("import", tmp_path / "a.jpg")
    assert len(installation.json("export")) == 1

import os
import time

from annotator.queries.work.liveness import WORKER_PATIENCE
from tests.faults.tracing import traced_serve
from tests.faults.witness import Witness, logs
from tests.installation import eventually
from tests.pictures import fill, put

REST_SOON = """
import sys
if sys.orig_argv[-1] == "worker":
    import annotator.memory
    annotator.memory.REST_SECONDS, annotator.memory.GROWN_BYTES = 1, 0
    print("A worker starts", flush=True)
"""


def test_an_idle_server_writes_nothing_and_misses_nothing(installation, tmp_path):
    folder, witness = fill(tmp_path / "photos", each=2, tagged=0), Witness(installation)
    with witness.browser() as tab, traced_serve(installation, folder, "--workers", 2) as trace:
        eventually(lambda: witness.get("progress/")["workers"] == 2)
        witness.settle()
        assert "thumbnails" in str(trace.wait_for_silence()), "the tracing sees the import"

        # For so long that only their locks can show that the workers are alive.
        until = time.monotonic() + WORKER_PATIENCE.total_seconds()
        while time.monotonic() < until:
            assert "data-revision" in tab.get(f"{installation.url}/l/1/status/").text
            time.sleep(2)
        assert tab.get(f"{installation.url}/healthz").json() == {"status": "ok", "workers": 2}
        assert trace.since_last() == []

        # No message announces a rescan.
        due = "next_scan = '2000-01-01 00:00:00', last_scan = NULL"
        witness.sql(f"UPDATE annotator_source SET {due}")
        eventually(lambda: witness.sql("SELECT last_scan FROM annotator_source") != [(None,)])
        assert witness.upload() == 202
        witness.settle()
        assert len(witness.records(installation)) == 7
    assert "Traceback" not in logs(installation) and "WARNING" not in logs(installation)


def test_a_rested_worker_starts_afresh_and_stays_the_same_worker(installation, tmp_path):
    early = put(tmp_path / "early" / "sitecustomize.py", REST_SOON.encode()).parent
    paths = [str(early), installation.env.get("PYTHONPATH")]
    installation.env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    witness = Witness(installation)
    installation.serve()
    workers = eventually(lambda: witness.sql("SELECT id, pid FROM annotator_worker"))
    assert witness.upload() == 202
    eventually(lambda: logs(installation).count("A worker starts") > 1)
    assert witness.upload() == 202
    witness.settle()
    assert len(witness.records(installation)) == 2
    assert witness.sql("SELECT id, pid FROM annotator_worker") == workers
    assert "Traceback" not in logs(installation) and "restarting" not in logs(installation)

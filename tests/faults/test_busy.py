import time
from concurrent.futures import ThreadPoolExecutor

from tests.faults.witness import Witness, logs
from tests.installation import Installation
from tests.pictures import fill


def test_tagging_and_a_backup_during_a_bulk_import(installation, tmp_path):
    folder, witness = fill(tmp_path / "photos", each=100, tagged=10), Witness(installation)
    installation.serve("--workers", 2)
    importing = installation.start("import", folder)

    def keep_tagging(_):
        statuses = [witness.upload()]
        while witness.get("progress/")["busy"] and len(statuses) < 25:
            statuses.append(witness.tag())
            time.sleep(0.1)
        return statuses

    witness.worker_holding("file")
    with ThreadPoolExecutor(4) as people:
        answers = people.map(keep_tagging, range(4))
        witness.contribute()
        tags = set(witness.tags)
        installation.run("backup", f"{tmp_path}/backups/")
        statuses = [status for some in answers for status in some]
    assert set(statuses) == {200, 202}
    assert statuses.count(200) > 10
    assert importing.wait(180) == 0
    witness.finish_import()
    witness.check(folder_photos=300)
    assert "locked" not in logs(installation)
    assert "Traceback" not in logs(installation)

    refused = installation.run("restore", tmp_path / "backups", "--overwrite", check=False)
    assert "Tagkin is running" in refused.stderr
    installation.stop()
    with Installation(tmp_path / "other") as other:
        other.run("restore", tmp_path / "backups")
        other.run("verify")
        assert tags <= {
            (one["id"], word) for one in other.json("export") for word in one["keywords"]
        }

    next((installation.home / "storage" / "thumbnails").rglob("*.jpg")).unlink()
    failed = installation.run("verify", check=False)
    assert (failed.returncode, failed.stdout.count("thumbnail is missing")) == (1, 1)
    installation.run("verify", "--rebuild", "--quick")

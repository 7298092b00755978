from tests.faults.witness import Witness, family, is_alive, kill, logs
from tests.installation import eventually
from tests.pictures import fill


def test_killing_workers_and_everything_during_import_and_training(installation, tmp_path):
    folder, witness = fill(tmp_path / "photos", each=80, tagged=8), Witness(installation)

    def serve():
        return installation.serve(folder, "--workers", 2)

    server = serve()
    kill(witness.worker_holding("file"))
    witness.contribute()
    kill(witness.worker_holding("pendingwork"))
    witness.contribute()
    witness.worker_holding("pendingwork")
    kill(*family(server))
    assert witness.sql("SELECT id FROM annotator_pendingwork WHERE kind = 'features'"), (
        "the import had ended"
    )

    server = serve()
    witness.finish_import()
    versions = len(witness.get("versions/")["results"])
    with witness.training_held() as halfway:
        first = witness.train()
        kill(halfway())
        halfway()
        witness.contribute()
        # The others must notice by themselves.
        everything = family(server)
        kill(server.pid)
        eventually(lambda: not any(map(is_alive, everything)))

        serve()
        halfway()
        second = witness.train(method="patsi")
        assert witness.train(method="patsi") == second
        witness.contribute()
        statuses = [witness.get(f"jobs/{job}/")["status"] for job in (first, second)]
        assert statuses == ["running", "waiting"]

    witness.check(folder_photos=240)
    newest, *older = witness.get("versions/")["results"]
    assert (len(older), newest["method"], newest["active"]) == (versions + 1, "patsi", True)
    tagged_by = "SELECT DISTINCT version_id FROM annotator_prediction WHERE length(shown) > 0"
    assert witness.sql(tagged_by) == [(newest["id"],)]
    assert "Traceback" not in logs(installation)

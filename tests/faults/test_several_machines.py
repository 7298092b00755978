"""Two web servers and two workers that share only PostgreSQL, Redis and an S3 bucket."""

import secrets
from contextlib import ExitStack

import boto3
import pytest
import redis
from botocore.config import Config

from tests.faults.witness import Witness, logs
from tests.installation import Installation, eventually
from tests.pictures import fill
from tests.servers import Bucket, Postgres, Redis

pytestmark = pytest.mark.servers

BUILD_INDEX = """
from annotator.services.accounts import libraries
from annotator.services.tagger import indexing
indexing.build(libraries.first_library(), "look")
"""


def make_bucket(variables):
    boto3.client(
        "s3",
        endpoint_url=variables["TAGKIN_S3_ENDPOINT"],
        region_name=variables["AWS_DEFAULT_REGION"],
        aws_access_key_id=variables["AWS_ACCESS_KEY_ID"],
        aws_secret_access_key=variables["AWS_SECRET_ACCESS_KEY"],
        config=Config(proxies={}),
    ).create_bucket(Bucket="photos")


def test_a_cluster_outlives_its_servers_and_moves_between_databases(tmp_path, monkeypatch):
    folder = fill(tmp_path / "photos", each=50, tagged=8)
    with ExitStack() as stack:
        bucket, postgres, broker = (stack.enter_context(one()) for one in (Bucket, Postgres, Redis))
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        make_bucket(bucket.variables)
        shared = {
            **bucket.variables,
            "DATABASE_URL": postgres.new_database("cluster"),
            "REDIS_URL": broker.url,
            "TAGKIN_SECRET_KEY": secrets.token_urlsafe(50),
        }

        def machine(name, **variables):
            return stack.enter_context(Installation(tmp_path / name, **shared | variables))

        webs, workers = [machine("web 1"), machine("web 2")], [machine("one"), machine("two")]
        witness = Witness(webs[0])
        webs[1].serve("--workers", 0)
        webs[0].serve(folder, "--workers", 0)
        for worker in workers:
            worker.start("worker")

        witness.worker_holding("file")
        with redis.Redis.from_url(broker.url) as client:
            client.flushall()
        witness.contribute(webs[1])
        witness.worker_holding("pendingwork")
        postgres.stop()
        assert witness.upload() == 503
        postgres.start()
        assert witness.get("progress/")["photos_to_analyse"], "the import had ended"
        witness.contribute()

        witness.settle()
        job = witness.train()
        witness.worker_holding("job WHERE kind = 'train'")
        postgres.stop()
        postgres.start()
        witness.settle()
        assert witness.get(f"jobs/{job}/")["status"] == "done"

        bucket.stop()
        assert witness.upload() in (503, 507)
        bucket.start()
        eventually(lambda: witness.upload() == 202)

        broker.stop()
        witness.contribute(webs[1])
        broker.start()
        with redis.Redis.from_url(broker.url) as client:
            witness.settle()
            client.flushall()
        witness.contribute()
        workers[0].python(BUILD_INDEX)
        witness.check(folder_photos=150, sites=webs)
        [(upload,)] = witness.sql("SELECT id FROM annotator_photo WHERE name = 'up1000.jpg'")
        part = witness.call("GET", f"photos/{upload}/original/", headers={"Range": "bytes=9-"})
        assert (part.status_code, part.content) == (206, witness.uploads[0][0][9:])
        similar = [witness.get("photos/1/similar/", web, by="look")["results"] for web in webs]
        first, second = ({hit["id"]: hit["score"] for hit in hits} for hits in similar)
        assert first == pytest.approx(second, abs=1e-4)
        assert len(first) > 20
        assert witness.records(webs[0]) == witness.records(webs[1])
        assert witness.get("progress/")["workers"] == 2
        assert not [one for one in (*webs, *workers) if (one.home / "storage").exists()]
        assert "Traceback" not in logs(*webs, *workers)

        def contents(site):
            return [{**record, "path": None, "files": None} for record in site.json("export")]

        expected = contents(webs[0])
        webs[0].run("backup", tmp_path / "down.tar")
        for one in (*webs, *workers):
            one.stop()
        small = machine("small", DATABASE_URL="", REDIS_URL="", TAGKIN_STORAGE="")
        small.run("restore", tmp_path / "down.tar")
        assert contents(small) == expected
        small.run("backup", tmp_path / "up.tar")
        large = machine(
            "large", DATABASE_URL=postgres.new_database("large"), TAGKIN_STORAGE="s3://photos/new"
        )
        large.run("restore", tmp_path / "up.tar")
        assert contents(large) == expected
        large.run("verify")

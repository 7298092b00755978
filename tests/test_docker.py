"""No Docker engine is used: Compose resolves the file, and its commands run on this machine."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.installation import Installation, eventually, free_port
from tests.pictures import fill
from tests.servers import Postgres, Redis, program

ROOT = Path(__file__).parents[1]
PASSWORD = "p@ss/word:#?"


def compose(**variables):
    command = [program("docker-compose"), "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)


@pytest.fixture
def services(tmp_path):
    resolved = compose(POSTGRES_PASSWORD=PASSWORD, TAGKIN_PHOTOS=str(tmp_path))
    assert resolved.returncode == 0, resolved.stderr
    return json.loads(resolved.stdout)["services"]


def test_it_is_safe_by_default(services):
    assert set(services) == {"web", "worker", "database", "redis"}
    assert all(service["healthcheck"]["test"] for service in services.values())
    ports = [
        (name, port["host_ip"]) for name in services for port in services[name].get("ports", ())
    ]
    assert ports == [("web", "127.0.0.1")]
    for name in ("web", "worker"):
        mounts = {one["target"]: one.get("read_only", False) for one in services[name]["volumes"]}
        assert mounts == {"/data": False, "/models": False, "/photos": True}
    assert services["database"]["volumes"][0]["type"] == "volume"
    refused = compose(TAGKIN_PHOTOS="/photos")
    assert refused.returncode != 0
    assert "choose a database password" in refused.stderr


def test_the_image_is_built_from_files_that_exist_and_drops_root():
    dockerfile = (ROOT / "Dockerfile").read_text()
    assert re.findall(r"^USER (\w+)", dockerfile, re.M) == ["tagkin"]
    included = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M)
    assert "constraints.txt" in included
    assert [name for name in included if not (ROOT / name).exists()] == []


@pytest.mark.servers
def test_its_commands_and_health_checks_work(services, tmp_path):
    web, worker, database, redis = (
        services[name] for name in ("web", "worker", "database", "redis")
    )
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres(database["environment"]["POSTGRES_PASSWORD"]))
        postgres.new_database(database["environment"]["POSTGRES_DB"])
        broker = stack.enter_context(Redis(redis["command"][1:]))
        here = {
            "@database": "@127.0.0.1",
            "//redis": "//127.0.0.1",
            "0.0.0.0": "127.0.0.1",
            "5432": postgres.port,
            "6379": broker.port,
            "8000": free_port(),
            "/photos": fill(tmp_path / "photos", each=2, tagged=1),
        }

        def local(text):
            return re.sub("|".join(map(re.escape, here)), lambda old: str(here[old[0]]), text)

        variables = {name: local(value) for name, value in web["environment"].items() if value}
        site = stack.enter_context(Installation(tmp_path / "data", **variables))

        def is_healthy(service):
            name, *arguments = map(local, service["healthcheck"]["test"][1:])
            own = {"python": [sys.executable], "tagkin": site.command}
            command = [*(own.get(name) or [program(name)]), *arguments]
            return subprocess.run(command, env=site.env, capture_output=True).returncode == 0

        assert [is_healthy(one) for one in (database, redis, web)] == [True, True, False]
        server = site.start(*map(local, web["command"]))
        eventually(lambda: "one-time link" in server.log.read_text())
        assert (is_healthy(web), is_healthy(worker)) == (True, False)
        working = site.start(*map(local, worker["command"]))
        eventually(lambda: is_healthy(worker))
        eventually(lambda: len(site.json("export")) == 6)
        for process in (server, working):
            process.terminate()
        assert (server.wait(20), working.wait(20)) == (0, 0)

import os
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.faults.witness import Witness, logs
from tests.installation import eventually
from tests.pictures import fill
from tests.servers import program


@pytest.fixture
def small_disk(installation, tmp_path):
    """Puts the home folder on 48 MB of memory, and the photos on a read-only mount.

    Only the installation's commands see these mounts. Yields a way to fill the disk.
    """
    photos = fill(tmp_path / "photos", each=60, tagged=8)
    installation.home.mkdir()
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    script = 'mount -t tmpfs -o size=48m tmpfs "$0" && mount --bind -r "$1" "$1" && echo ok && cat'
    command = [
        program("unshare"),
        "--mount",
        *as_root,
        "sh",
        "-c",
        script,
        installation.home,
        photos,
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this system allows no mount namespace")
        user = ["--user", "--preserve-credentials"] if as_root else []
        installation.command[:0] = [program("nsenter"), f"--target={holder.pid}", "--mount", *user]
        ballast = Path(f"/proc/{holder.pid}/root{installation.home}/ballast")

        @contextmanager
        def full():
            def top_up():
                with suppress(OSError), ballast.open("ab", buffering=0) as file:
                    while True:
                        file.write(bytes(1 << 16))

            top_up()
            yield top_up
            ballast.unlink()

        yield full
        installation.stop()


def test_a_full_disk_holds_work_up_and_loses_none(installation, small_disk, tmp_path):
    witness = Witness(installation)
    server = installation.serve(tmp_path / "photos")
    witness.contribute()

    with small_disk() as top_up:
        eventually(lambda: top_up() or "Work is held up" in server.log.read_text())
        assert witness.upload(size=(1500, 1000)) in (503, 507)
        assert witness.tag() in (200, 503, 507)
        assert witness.get("progress/")["busy"]
        top_up()
        assert (
            installation.run("backup", installation.home / "all.tar", check=False).returncode == 1
        )
    witness.contribute()
    witness.finish_import()
    witness.check(folder_photos=180)
    assert "Traceback" not in logs(installation)

    refused = installation.run("export", "keyword:forest", "is:given", "--xmp", check=False)
    assert refused.stderr.count("Read-only file system. Export into another folder.") == 8

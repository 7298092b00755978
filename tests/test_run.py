"""What ./run does before it installs, with stand-ins for the programs of other systems."""

import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PYTHON = """#!/bin/sh
[ "$1" = -c ] && exec {real} -S -c "import sys; sys.version_info = (3, {minor}, 0); $2"
echo "3.{minor} makes the environment" >&2; exit 1
"""
UNAME = "#!/bin/sh\ncase $1 in -s) echo {};; -m) echo {};; -r) echo {};; esac\n"


@pytest.mark.parametrize(
    ("system", "pythons", "outcome"),
    [
        ("Linux x86_64 6.1 2.36", [15], "Install a Python from 3.11 to 3.14"),
        ("Linux aarch64 6.1 2.28", [15, 14], "3.14 makes"),
        ("Linux x86_64 6.1 2.17", [11], "glibc 2.28"),
        ("Linux armv7l 6.1 2.36", [11], "64-bit Arm"),
        ("Darwin arm64 23.6.0 -", [9, 14], "3.14 makes"),
        ("Darwin x86_64 24.1.0 -", [14], "Install a Python from 3.11 to 3.13"),
        ("Darwin x86_64 23.6.0 -", [14, 13], "3.13 makes"),
        ("Darwin x86_64 22.6.0 -", [11], "macOS 14 or newer"),
    ],
)
def test_it_picks_a_python_or_says_what_is_needed(tmp_path, system, pythons, outcome):
    *uname, glibc = system.split()
    programs = {"uname": UNAME.format(*uname), "getconf": f"#!/bin/sh\necho glibc {glibc}\n"}
    for name, minor in [("python3", pythons[0]), (f"python3.{pythons[-1]}", pythons[-1])]:
        programs[name] = PYTHON.format(real=sys.executable, minor=minor)
    for name, text in programs.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    for name in ("cat", "cksum", "cut", "dirname"):
        (tmp_path / name).symlink_to(shutil.which(name))
    for name in ("run", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    done = subprocess.run(
        [tmp_path / "run"], env={"PATH": tmp_path}, capture_output=True, text=True
    )
    assert done.returncode == 1 and outcome in done.stderr and "Installing" not in done.stderr


@pytest.mark.parametrize("platform", ["linux", "darwin"])
@pytest.mark.parametrize("machine", ["x86_64", "arm64"])
@pytest.mark.parametrize("release", ["23.6.0", "24.1.0"])
def test_every_system_has_one_pin_for_each_package(platform, machine, release):
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if line and not line.startswith("#")]
    system = {"sys_platform": platform, "platform_machine": machine, "platform_release": release}
    chosen = Counter(pin.name for pin in pins if not pin.marker or pin.marker.evaluate(system))
    assert chosen == {pin.name: 1 for pin in pins}

"""Loaded before Django's settings, so that no test can reach a real library."""

import atexit
import os
import shutil
import tempfile

import annotation_site  # noqa: F401

_home = tempfile.mkdtemp(prefix="tagkin-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)

_KEPT = ("TAGKIN_DATASETS", "TAGKIN_TEST_FACES", "TAGKIN_MODEL_CACHE")
for _name in [name for name in os.environ if name.startswith("TAGKIN_") and name not in _KEPT]:
    del os.environ[_name]
# Tests that need the encoder ask for the `with_encoder` fixture.
os.environ.update(TAGKIN_HOME=_home, TAGKIN_ENCODER="off", TAGKIN_FACES="off", TAGKIN_TEXT="off")


def pytest_addoption(parser):
    parser.addoption("--forbid-skips", action="store_true", help="fail if any test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--forbid-skips") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = 1

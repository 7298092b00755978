from tests.views.curate.conftest import as_owner, as_root, sea, train, visit  # noqa: F401

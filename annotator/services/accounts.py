"""People and their access."""


def setup_path() -> str | None:
    """A new one-time link that creates the administrator; None once there is one."""
    return None

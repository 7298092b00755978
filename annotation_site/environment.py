"""Reads the environment variables. Every error names its variable."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit
from zoneinfo import ZoneInfo

import platformdirs
import tzlocal
from django.core.exceptions import ImproperlyConfigured


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def count(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, not {value!r}.")
    return int(value)


def choice(name: str, choices: tuple[str, ...]) -> str:
    value = text(name, choices[0]).lower()
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def url(name: str, schemes: tuple[str, ...]) -> SplitResult | None:
    if not text(name):
        return None
    # The value stays out of the messages, as it may hold a password.
    try:
        parts = urlsplit(text(name))
        _ = parts.port
    except ValueError:
        raise ImproperlyConfigured(f"{name} is not a valid URL.") from None
    if parts.scheme not in schemes:
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        raise ImproperlyConfigured(f"{name} must start with {starts}.")
    return parts


def time_zone() -> str:
    """The machine's own. Django hands it on to the process, whose clock would otherwise be UTC."""
    given = text("TZ").removeprefix(":")
    try:
        # tzlocal follows a path to its zone, but would pass over a mistyped name.
        name = given if given and not given.startswith("/") else tzlocal.get_localzone_name()
        return ZoneInfo(name or "UTC").key
    except (LookupError, ValueError, OSError):
        raise ImproperlyConfigured("Set TZ to a time zone's name, such as Europe/Warsaw.") from None


def home() -> Path:
    folder = Path(text("TAGKIN_HOME", platformdirs.user_data_dir("tagkin"))).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"TAGKIN_HOME: cannot use {folder}: {error.strerror}.") from None
    if not os.access(folder, os.W_OK):
        raise ImproperlyConfigured(f"TAGKIN_HOME: {folder} is not writable.")
    return folder


def secret_key(folder: Path) -> str:
    if given := text("TAGKIN_SECRET_KEY"):
        if len(given) < 50:
            raise ImproperlyConfigured("TAGKIN_SECRET_KEY must have at least 50 characters.")
        return given
    path = folder / "secret-key"
    if not path.exists():
        # Linking a finished file lets exactly one of several starting processes win.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()


def database(folder: Path) -> dict[str, Any]:
    if url("DATABASE_URL", ("postgres", "postgresql")):
        import environ

        config = environ.Env.db_url_config(text("DATABASE_URL"))
        if not config.get("NAME"):
            raise ImproperlyConfigured("DATABASE_URL must end in the name of a database.")
        config["OPTIONS"] = {"connect_timeout": 5, **config.get("OPTIONS", {})}
        return {**config, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    path = folder / "tagkin.sqlite3"
    # SQLite would create it readable by all, and it holds sessions.
    os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
    return {
        "ENGINE": "annotation_site.sqlite",
        "NAME": path,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction that starts to write fails at once instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 120,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA journal_size_limit=67108864; "
                # What was emptied from the trash must not linger in the file's free pages.
                "PRAGMA secure_delete=ON"
            ),
        },
    }


def storage(folder: Path) -> dict[str, Any]:
    location = text("TAGKIN_STORAGE", str(folder / "storage"))
    if "://" not in location:
        options = {"location": Path(location).expanduser().resolve()}
        return {"BACKEND": "annotator.storage.AtomicFolderStorage", "OPTIONS": options}
    bucket = url("TAGKIN_STORAGE", ("s3",))
    assert bucket is not None
    return {
        "BACKEND": "annotator.buckets.BucketStorage",
        "OPTIONS": {
            "bucket_name": bucket.netloc,
            "location": bucket.path.strip("/"),
            "endpoint_url": text("TAGKIN_S3_ENDPOINT") or None,
        },
    }

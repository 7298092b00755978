import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """For what is prepared once a machine, and shared by all its libraries."""
    return Path(os.environ.get("TAGKIN_MODEL_CACHE") or user_cache_path("tagkin")).expanduser()

"""Storage in an S3 bucket. Apart from `storage`, as only those who use one should load boto3."""

import errno
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.core.files import File
from storages.backends.s3 import S3Storage


@contextmanager
def _like_a_disk() -> Iterator[None]:
    """Callers then treat a bucket that is away as they do a shared folder that is."""
    try:
        yield
    except (BotoCoreError, Boto3Error, ClientError) as error:
        if isinstance(error, ClientError) and error.response["Error"]["Code"] == "NoSuchKey":
            raise FileNotFoundError(errno.ENOENT, "No such file in the bucket") from error
        cause = f"The bucket in TAGKIN_STORAGE cannot be used ({error})"
        raise OSError(errno.ENOTCONN, cause) from error


class BucketStorage(S3Storage):  # type: ignore[misc]
    # By default a request, and with it a web thread, would wait for minutes.
    client_config = Config(connect_timeout=5, read_timeout=30, retries={"total_max_attempts": 3})

    @_like_a_disk()
    def _open(self, name: str, mode: str = "rb") -> "File[Any]":
        """In one request, where django-storages makes three."""
        found = self.bucket.meta.client.get_object(
            Bucket=self.bucket_name, Key=self._normalize_name(name)
        )
        folder = str(settings.TAGKIN_HOME)
        copy = tempfile.SpooledTemporaryFile(self.max_memory_size, dir=folder)  # noqa: SIM115
        shutil.copyfileobj(found["Body"], copy)
        copy.seek(0)
        file = File(copy, name)
        file.size = found["ContentLength"]
        return file

    _save = _like_a_disk()(S3Storage._save)
    delete = _like_a_disk()(S3Storage.delete)
    exists = _like_a_disk()(S3Storage.exists)
    listdir = _like_a_disk()(S3Storage.listdir)

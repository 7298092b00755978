"""Storage in an S3 bucket. Apart from `storage`, as only those who use one should load boto3."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import IO, Any, cast

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from annotator.storage import Stored

# Bytes asked for at a time. The first request holds a whole thumbnail or preview.
FIRST_REQUEST, LATER_REQUESTS = 1 << 20, 32 << 20
USE_NOTED_EVERY = timedelta(days=1)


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


class BucketReader(io.RawIOBase):
    """An object as a file. Only what is read is fetched, and none of it is stored."""

    def __init__(self, client: Any, bucket: str, key: str) -> None:
        self._client, self._object = client, {"Bucket": bucket, "Key": key}
        self._position = self.size = 0
        self.modified: datetime | None = None
        # The response that is being read, and the bytes that it has still to give.
        self._body: Any = None
        self._coming = range(0)
        self._request(FIRST_REQUEST)

    @_like_a_disk()
    def _request(self, length: int) -> None:
        self._hang_up()
        span = f"bytes={self._position}-{self._position + length - 1}"
        try:
            found = self._client.get_object(**self._object, Range=span)
        except ClientError as error:
            is_empty = error.response["Error"]["Code"] == "InvalidRange" and not self.size
            if is_empty:
                return
            raise
        self._body, self.modified = found["Body"], found.get("LastModified")
        self._coming = range(self._position, self._position + found["ContentLength"])
        self.size = int(found.get("ContentRange", "").rpartition("/")[2] or found["ContentLength"])
        # If the object is replaced meanwhile, a later request fails instead of mixing the two.
        self._object["IfMatch"] = found["ETag"]

    @_like_a_disk()
    def read(self, size: int = -1, /) -> bytes:
        end = self.size if size < 0 else min(self._position + size, self.size)
        pieces = []
        while self._position < end:
            pieces.append(self._piece(end - self._position))
            self._position += len(pieces[-1])
            self._coming = range(self._position, self._coming.stop)
        return b"".join(pieces)

    def _piece(self, most: int) -> bytes:
        if self._coming and self._coming.start == self._position:
            # A store hangs up on a reader that pauses, as a slow download does.
            with suppress(BotoCoreError):
                return bytes(self._body.read(most))
        self._request(LATER_REQUESTS)
        return bytes(self._body.read(most))

    def readinto(self, buffer: Any, /) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def _hang_up(self) -> None:
        # One that was read to its end has handed its connection back for the next request.
        if self._coming:
            self._body.close()
        self._coming = range(0)

    def close(self) -> None:
        self._hang_up()
        super().close()


class BucketStorage(S3Storage):  # type: ignore[misc]
    client_config = Config(
        # By default a request, and with it a web thread, would wait for minutes.
        connect_timeout=5,
        read_timeout=30,
        retries={"total_max_attempts": 3},
        max_pool_connections=500,
        # Many stores other than Amazon's refuse the checksums that boto3 would add.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )

    def _open(self, name: str, mode: str = "rb") -> "File[Any]":
        """django-storages would copy the whole object to disk first."""
        reader = BucketReader(self.bucket.meta.client, self.bucket_name, self._normalize_name(name))
        return File(cast("IO[bytes]", reader), name)

    def use(self, name: str) -> bytes:
        """Read an object of a cache. Only writing it again can note that it was used."""
        client, key = self.bucket.meta.client, self._normalize_name(name)
        with BucketReader(client, self.bucket_name, key) as reader:
            data = reader.read()
        if reader.modified and datetime.now(UTC) - reader.modified > USE_NOTED_EVERY:
            same = {"Bucket": self.bucket_name, "Key": key}
            with suppress(BotoCoreError, ClientError):
                client.copy_object(**same, CopySource=dict(same), MetadataDirective="REPLACE")
        return data

    def inventory(self, folder: str) -> Iterator[Stored]:
        prefix = self._normalize_name(f"{folder}/")
        with _like_a_disk():
            for found in self.bucket.objects.filter(Prefix=prefix):
                name = f"{folder}/{found.key.removeprefix(prefix)}"
                yield Stored(found.last_modified.timestamp(), found.size, name)

    _save = _like_a_disk()(S3Storage._save)
    delete = _like_a_disk()(S3Storage.delete)
    exists = _like_a_disk()(S3Storage.exists)
    listdir = _like_a_disk()(S3Storage.listdir)

"""The backup file: a tar of the manifest, the tables in parts, stored files, and a checksum.

Any tar program can take the uploads out of it. Memory does not grow with its size.
"""

import gzip
import hashlib
import io
import json
import tarfile
from base64 import b64decode, b64encode
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

from annotator.errors import Refused
from annotator.models.paths import printable

FORMAT = 1
MANIFEST, TABLES, FILES, CHECKSUM = "tagkin-backup.json", "tables/", "files/", "sha256"
NEWER = "was made by a newer release of Tagkin. Upgrade this one, then restore it."


@dataclass(frozen=True)
class Manifest:
    created: str
    # The names of the applied migrations, by app: the schema that the tables have.
    migrations: dict[str, list[str]]
    # Ids by name.
    libraries: dict[str, int]
    whole_server: bool
    # False if it holds only what people entered.
    complete: bool
    format: int = FORMAT


@dataclass(frozen=True)
class Part:
    """Rows of one table, as numbers, text and bytes that either database accepts."""

    table: str
    columns: list[str]
    binary: list[int]
    rows: list[list[Any]]


class _Hashing:
    """A file that sums what passes through it."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.digest, self.position = file, hashlib.sha256(), 0

    def write(self, data: bytes) -> None:
        self.file.write(data)
        self.digest.update(data)
        self.position += len(data)

    def tell(self) -> int:
        return self.position


class Writer:
    def __init__(self, file: IO[bytes], manifest: Manifest) -> None:
        out: Any = _Hashing(file)
        self._digest = out.digest
        self._tar: Any = tarfile.TarFile(fileobj=out, mode="w", copybufsize=1 << 20)
        self._parts = 0
        self._add_bytes(MANIFEST, json.dumps(asdict(manifest), indent=1).encode())

    def add_part(self, part: Part) -> None:
        self._parts += 1
        text = json.dumps(vars(part), default=lambda data: b64encode(data).decode())
        # Arrays of floats take long to compress, and barely shrink.
        data = gzip.compress(text.encode(), 0 if part.table.endswith("_features") else 1)
        self._add_bytes(f"{TABLES}{part.table}/{self._parts}.json.gz", data)

    def add_file(self, name: str, content: IO[bytes], size: int) -> None:
        self._add(FILES + name, content, size)

    def finish(self) -> None:
        self._add_bytes(CHECKSUM, self._digest.hexdigest().encode())
        self._tar.close()

    def _add_bytes(self, name: str, data: bytes) -> None:
        self._add(name, io.BytesIO(data), len(data))

    def _add(self, name: str, content: IO[bytes], size: int) -> None:
        member = tarfile.TarInfo(name)
        member.size, member.mode = size, 0o600
        self._tar.addfile(member, content)
        self._tar.members.clear()


class Reader:
    """Opening it reads the whole file, and refuses one that is not as it was written."""

    def __init__(self, path: Path) -> None:
        self.path, name = path, printable(str(path))
        try:
            with path.open("rb") as file:
                if file.read(len(MANIFEST)) != MANIFEST.encode():
                    raise Refused(f"{name} is not a Tagkin backup.")
            fields = next(json.load(content) for _, content in self._members(MANIFEST))
            if fields["format"] > FORMAT:
                raise Refused(f"{name} {NEWER}")
            self._check_sum()
            self.manifest = Manifest(**fields)
        except OSError as error:
            raise Refused(f"{name} cannot be read: {error.strerror}.") from error
        except Refused:
            raise
        except (tarfile.TarError, ValueError, KeyError, TypeError, StopIteration) as error:
            raise Refused(f"{name} is damaged or cut short. Nothing was changed.") from error

    def _check_sum(self) -> None:
        length, expected = next(
            (m.offset, content.read()) for m, content in self._members(CHECKSUM)
        )
        digest = hashlib.sha256()
        with self.path.open("rb") as file:
            for start in range(0, length, 1 << 20):
                digest.update(file.read(min(1 << 20, length - start)))
        if digest.hexdigest().encode() != expected:
            raise ValueError("the checksum differs")

    def _members(self, prefix: str) -> Iterator[tuple[tarfile.TarInfo, IO[bytes]]]:
        tar: Any
        with tarfile.TarFile(self.path) as tar:
            while member := tar.next():
                tar.members.clear()
                if member.isfile() and member.name.startswith(prefix):
                    yield member, tar.extractfile(member)
                elif prefix == TABLES and member.name.startswith(FILES):
                    return

    def parts(self) -> Iterator[Part]:
        for _, content in self._members(TABLES):
            part = Part(**json.loads(gzip.decompress(content.read())))
            for row in part.rows:
                for place in part.binary:
                    row[place] = None if row[place] is None else b64decode(row[place])
            yield part

    def files(self) -> Iterator[tuple[str, IO[bytes]]]:
        for member, content in self._members(FILES):
            yield member.name.removeprefix(FILES), content

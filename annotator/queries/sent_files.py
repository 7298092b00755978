"""What one user has sent to one library over WebDAV."""

import io
from dataclasses import dataclass
from typing import IO

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db.models import Exists, OuterRef, QuerySet

from annotator.models import File, Library, SentFile, Sidecar


def split(path: str) -> tuple[str, str]:
    """The folder, with a slash at each end, and the name."""
    folder, _, name = path.rstrip("/").rpartition("/")
    return f"{folder}/", name


@dataclass(frozen=True)
class SentTree:
    library: Library
    user: User

    @property
    def rows(self) -> QuerySet[SentFile]:
        return SentFile.objects.filter(library=self.library, user=self.user)

    def at(self, path: str) -> SentFile | None:
        folder, name = split(path)
        if not name:
            return SentFile(is_folder=True, modified=self.library.created.timestamp())
        return self._listed().filter(folder=folder, name=name).first()

    def inside(self, folder: SentFile) -> QuerySet[SentFile]:
        return self._listed().filter(folder=f"{folder.path}/").order_by("name")

    def _listed(self) -> QuerySet[SentFile]:
        """Without those whose stored copy a restore found lost, so that they are sent again."""
        lost = self.uploads.filter(sha256=OuterRef("sha256"), missing=True)
        return self.rows.filter(~Exists(lost))

    @property
    def uploads(self) -> QuerySet[File]:
        return self.library.files.filter(folder=None)

    def open(self, sent: SentFile) -> IO[bytes] | None:
        """None if it was emptied from the trash or dismissed."""
        if not sent.size:
            return io.BytesIO()
        if file := self.uploads.filter(sha256=sent.sha256, missing=False).first():
            content: IO[bytes] = default_storage.open(file.stored_as)
            return content
        sidecar = Sidecar.objects.filter(library=self.library, sha256=sent.sha256).first()
        return io.BytesIO(sidecar.content) if sidecar else None

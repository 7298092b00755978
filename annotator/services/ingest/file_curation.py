"""Albums, hiding and rejected keywords that come with one of Tagkin's own exports.

Only what a file says anew counts, and it only adds. So a rescan, or a lost sidecar, undoes no edit.
"""

from collections import defaultdict
from typing import Any

from annotator.keyword_limits import within_limits
from annotator.models import File, Statement
from annotator.services.editing import Edit
from annotator.services.ingest import hidden_files
from annotator.services.keywords import keyword_paths, statements
from annotator.services.keywords.statements import Pair
from annotator.services.photos import albums
from annotator.wording import fold


class CurationChanges:
    """Gathers what a batch of files said, to write it together."""

    def __init__(self, edit: Edit) -> None:
        self.edit = edit
        self.albums: dict[str, list[int]] = defaultdict(list)
        self.hidden: list[int] = []
        self.rejected: list[Pair] = []

    def add(self, file: File, before: dict[str, Any] | None) -> None:
        now, before = file.metadata.get("curation"), before or {}
        if not now or file.photo_id is None:
            return
        for name in now["albums"]:
            if name not in before.get("albums", ()):
                self.albums[name[: albums.MAX_NAME].rstrip()].append(file.photo_id)
        if now["hidden"] and not before.get("hidden"):
            self.hidden.append(file.photo_id)
        for path in now["rejected"]:
            if list(path) not in before.get("rejected", ()):
                self._reject(file.photo_id, within_limits(path))

    def _reject(self, photo_id: int, path: tuple[str, ...]) -> None:
        # A starter word does not become the owner's by being rejected.
        word = self.edit.vocabulary.at(path)
        keyword_id = word.id if word else keyword_paths.keyword_at(self.edit, path, revive=False)
        if keyword_id:
            self.rejected.append((photo_id, keyword_id))

    def write(self) -> None:
        edit = self.edit
        said = statements.current(self.rejected)
        unsaid = [pair for pair in dict.fromkeys(self.rejected) if pair not in said]
        statements.say(edit, unsaid, Statement.Verdict.REJECTED, Statement.Origin.FILE)
        hidden_files.hide(edit, self.hidden)
        if self.albums:
            self._file_in_albums()

    def _file_in_albums(self) -> None:
        library = self.edit.library
        known = {fold(name): pk for pk, name in library.albums.values_list("id", "name")}
        shared = set(library.albums.exclude(links=None).values_list("id", flat=True))
        for name, photo_ids in self.albums.items():
            if fold(name) not in known:
                known[fold(name)] = library.albums.create(name=name).pk
            # Joining an album that has a link would publish the photo.
            if known[fold(name)] not in shared:
                albums.set_membership(self.edit, known[fold(name)], photo_ids, True)

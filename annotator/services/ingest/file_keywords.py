"""Keywords that come with a file: inside it, in a sidecar, in a table or typed with an upload."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from annotator.keyword_limits import within_limits
from annotator.models import File, Statement
from annotator.models.work import Priority
from annotator.services.editing import Edit
from annotator.services.keywords import keyword_paths, statements
from annotator.services.keywords.statements import Pair

Origin, GIVEN = Statement.Origin, Statement.Verdict.GIVEN
Paths = Iterable[Sequence[str]]


def give(edit: Edit, keywords: Mapping[File, list[int]], origin: int) -> None:
    """Give keywords, by id, to the files' photos; a file not yet read keeps them until it is."""
    pairs, waiting = [], []
    for file, keyword_ids in keywords.items():
        if file.photo_id and file.state == File.State.READY:
            pairs += [(file.photo_id, keyword_id) for keyword_id in keyword_ids]
        elif keyword_ids and file.state != File.State.READY:
            file.waiting_keywords += [[keyword_id, origin] for keyword_id in keyword_ids]
            file.priority = min(file.priority, Priority.TAGGED)
            waiting.append(file)
    File.objects.bulk_update(waiting, ["waiting_keywords", "priority"], batch_size=200)
    statements.say(edit, pairs, GIVEN, origin)


class KeywordChanges:
    """Gathers what a batch of files said, to write it together."""

    def __init__(self, edit: Edit) -> None:
        self.edit = edit
        self.given: dict[int, list[Pair]] = defaultdict(list)
        self.withdrawn: list[Pair] = []

    def add(self, file: File, said_before: Paths, withdraws: bool) -> None:
        """Only the difference from what it said before counts, so a rescan undoes no edit."""
        assert file.photo_id is not None
        edit, photo_id = self.edit, file.photo_id
        for keyword_id, origin in file.waiting_keywords:
            if keyword_id in edit.vocabulary.words:
                word = edit.vocabulary.final(edit.vocabulary.words[keyword_id])
                self.given[origin].append((photo_id, word.id))
        file.waiting_keywords = []

        before = self._known(said_before)
        now = dict.fromkeys(
            keyword_paths.keyword_at(edit, path, revive=False) for path in file.metadata["keywords"]
        )
        self.given[Origin.FILE] += [(photo_id, pk) for pk in now if pk and pk not in before]
        if withdraws:
            self._withdraw(file, before - now.keys())

    def withdraw_all(self, file: File) -> None:
        """For a file that leaves its photo."""
        self._withdraw(file, self._known(file.metadata["keywords"]))

    def _withdraw(self, file: File, dropped: set[int]) -> None:
        assert file.photo_id is not None
        others = File.objects.filter(photo=file.photo_id, missing=False).exclude(pk=file.pk)
        for metadata in others.values_list("metadata", flat=True) if dropped else ():
            dropped -= self._known(metadata.get("keywords", ()))
        self.withdrawn += [(file.photo_id, pk) for pk in dropped]

    def _known(self, paths: Paths) -> set[int]:
        words = (self.edit.vocabulary.at(within_limits(path)) for path in paths)
        return {word.id for word in words if word}

    def write(self) -> None:
        said = statements.current(self.withdrawn)
        from_files = [
            pair for pair in self.withdrawn if pair in said and said[pair].origin == Origin.FILE
        ]
        statements.write(self.edit, dict.fromkeys(from_files), said)
        for origin, pairs in self.given.items():
            statements.say(self.edit, pairs, GIVEN, origin)

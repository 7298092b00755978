"""The one place where what people said is written."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from annotator.models import Keyword, Statement
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit
from annotator.services.upserts import upsert
from annotator.services.work import pending

# A photo's id and a keyword's.
Pair = tuple[int, int]


class Saying(NamedTuple):
    verdict: int
    origin: int
    user_id: int | None = None


def current(pairs: list[Pair]) -> dict[Pair, Saying]:
    found = {}
    for chunk in chunks(sorted(pairs)):
        photos, keywords = map(set, zip(*chunk, strict=True))
        rows = Statement.objects.filter(photo__in=photos, keyword__in=keywords)
        for photo, keyword, *saying in rows.values_list(
            "photo", "keyword", "verdict", "origin", "user"
        ):
            found[photo, keyword] = Saying(*saying)
    return found


def say(edit: Edit, pairs: list[Pair], verdict: int, origin: int) -> list[Pair]:
    """Record a verdict, except where one from a weightier origin stands. Returns what changed."""
    saying = Saying(int(verdict), int(origin), edit.user.pk if edit.user else None)
    before = current(pairs)

    def replaces(old: Saying | None) -> bool:
        if old is None:
            return True
        # Confirming a keyword that was given must not weaken it.
        weakens = (old.verdict, verdict) == Statement.POSITIVE
        return old.origin <= origin and old[:2] != saying[:2] and not weakens

    changed = [pair for pair in pairs if replaces(before.get(pair))]
    write(edit, dict.fromkeys(changed, saying), before)
    return changed


def write(edit: Edit, sayings: Mapping[Pair, Saying | None], before: Mapping[Pair, Saying]) -> None:
    """Set statements, or erase those mapped to None. `before` is what `current` gave."""
    if not sayings:
        return
    edit.remember("statements", *([*pair, before.get(pair), new] for pair, new in sayings.items()))
    rows = [(*pair, *saying) for pair, saying in sayings.items() if saying]
    fields = ("photo", "keyword", "verdict", "origin", "user")
    upsert(Statement, fields, rows, unique=fields[:2], revision=edit.revision)
    erased = defaultdict(list)
    for (photo, keyword), saying in sayings.items():
        if saying is None:
            erased[keyword].append(photo)
    for keyword, photos in erased.items():
        for chunk in chunks(photos):
            Statement.objects.filter(keyword=keyword, photo__in=chunk).delete()
    _note_change(edit, list(sayings))


def _note_change(edit: Edit, pairs: list[Pair]) -> None:
    photos, keywords = map(set, zip(*pairs, strict=True))
    edit.touch(photos)
    pending.hurry(photos)
    edit.library.unlearned += len(pairs)
    staleness = Keyword.Staleness.FROM_FILES
    if edit.user:
        staleness = Keyword.Staleness.FROM_PERSON
        edit.library.last_tagged = timezone.now()
    for chunk in chunks(keywords):
        Keyword.objects.filter(pk__in=chunk, staleness__lt=staleness).update(staleness=staleness)
        names = Keyword.objects.filter(Q(pk__in=chunk) | Q(target__in=chunk), dormant=True)
        names.update(dormant=False)

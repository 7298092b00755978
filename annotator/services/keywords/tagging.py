"""What people say about photos and keywords. Ids of other libraries' photos are ignored."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Change, Library, Statement
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit, editing, photos_phrase
from annotator.services.keywords import keyword_paths, statements

Verdict, PERSON = Statement.Verdict, Statement.Origin.PERSON
MAX_KEYWORDS = 100


def tag(library: Library, user: User, photo_ids: Iterable[int], names: list[str]) -> Change:
    """Give keywords by name or by `|` path; new ones are made."""
    if not 0 < len(names) <= MAX_KEYWORDS:
        raise Refused(f"Give from 1 to {MAX_KEYWORDS} keywords at a time.")
    with editing(library, user) as edit:
        photos = edit.own(photo_ids)
        if not photos:
            raise Refused("No photo is selected.")
        # In the order typed, by which agencies weigh them.
        keywords = dict.fromkeys(keyword_paths.typed_keyword(edit, name) for name in names)
        pairs = [(photo, keyword) for photo in photos for keyword in keywords]
        tagged = {photo for photo, _ in statements.say(edit, pairs, Verdict.GIVEN, PERSON)}
        listed = ", ".join(names)
        summary = f"Tagged {photos_phrase(len(tagged))} with {listed}"
        return edit.record(summary, f"Already tagged with {listed}")


def untag(library: Library, user: User, photo_ids: Iterable[int], keyword_id: int) -> Change:
    """Take a keyword off the photos that have it, without teaching that it is wrong."""
    with editing(library, user) as edit:
        word = keyword_paths.live_word(edit, keyword_id)
        said = statements.current([(photo, word.id) for photo in edit.own(photo_ids)])
        pairs = [pair for pair, saying in said.items() if saying.verdict in Statement.POSITIVE]
        statements.say(edit, pairs, Verdict.REMOVED, PERSON)
        summary = f"Removed {word.name} from {photos_phrase(len(pairs))}"
        return edit.record(summary, f"Not tagged with {word.name}, so nothing was removed")


def answer(
    library: Library,
    user: User,
    keyword_id: int,
    confirmed: Iterable[int] = (),
    rejected: Iterable[int] = (),
    since: int | None = None,
) -> Change:
    """Say that a keyword is right for some photos and wrong for others.

    `since` is the revision of the page that asked. What anyone has said after that stands.
    A worker then improves the suggestions; call `teaching.teach` to have them at once.
    """
    with editing(library, user) as edit:
        return record_answers(edit, keyword_id, confirmed, rejected, since)


def record_answers(
    edit: Edit,
    keyword_id: int,
    confirmed: Iterable[int],
    rejected: Iterable[int] = (),
    since: int | None = None,
) -> Change:
    word = keyword_paths.live_word(edit, keyword_id)
    yes, no = set(edit.own(confirmed)), set(edit.own(rejected))
    if yes & no:
        raise Refused("A photo cannot be both confirmed and rejected.")
    disputed: set[int] = set()
    if since is not None:
        disputed |= _said_since(word.id, yes, since, (Verdict.REJECTED, Verdict.REMOVED))
        disputed |= _said_since(word.id, no, since, Statement.POSITIVE)
    if yes - disputed:
        keyword_paths.adopt(edit, word.id, word.name)
    parts = []
    for photos, verdict in ((yes, Verdict.CONFIRMED), (no, Verdict.REJECTED)):
        pairs = [(photo, word.id) for photo in sorted(photos - disputed)]
        if changed := statements.say(edit, pairs, verdict, PERSON):
            parts.append(f"{verdict.label.lower()} for {photos_phrase(len(changed))}")
    summary = f"{word.name} {', '.join(parts) or 'unchanged'}"
    if disputed:
        summary += f". Left out {photos_phrase(len(disputed))} answered otherwise meanwhile"
    return edit.record(summary, summary)


def _said_since(
    keyword_id: int, photo_ids: set[int], revision: int, verdicts: Iterable[int]
) -> set[int]:
    said = Statement.objects.filter(
        keyword=keyword_id, revision__gt=revision, verdict__in=verdicts, origin=PERSON
    )
    return {
        photo
        for chunk in chunks(photo_ids)
        for photo in said.filter(photo__in=chunk).values_list("photo", flat=True)
    }

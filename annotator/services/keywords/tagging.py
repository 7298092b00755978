"""What people say about photos and keywords. Ids of other libraries' photos are ignored."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Change, Library, Statement
from annotator.services.editing import editing, photos_phrase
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
        keywords = [keyword_paths.typed_keyword(edit, name) for name in names]
        pairs = [(photo, keyword) for photo in photos for keyword in set(keywords)]
        statements.say(edit, pairs, Verdict.GIVEN, PERSON)
        return edit.record(f"Tagged {photos_phrase(len(photos))} with {', '.join(names)}")


def untag(library: Library, user: User, photo_ids: Iterable[int], keyword_id: int) -> Change:
    """Take a keyword off the photos that have it, without teaching that it is wrong."""
    with editing(library, user) as edit:
        word = keyword_paths.live_word(edit, keyword_id)
        said = statements.current([(photo, word.id) for photo in edit.own(photo_ids)])
        pairs = [pair for pair, saying in said.items() if saying.verdict in Statement.POSITIVE]
        statements.say(edit, pairs, Verdict.REMOVED, PERSON)
        return edit.record(f"Removed {word.name} from {photos_phrase(len(pairs))}")


def answer(
    library: Library,
    user: User,
    keyword_id: int,
    confirmed: Iterable[int] = (),
    rejected: Iterable[int] = (),
) -> Change:
    """Say that a keyword is right for some photos and wrong for others.

    A worker then improves its suggestions; call `teaching.teach` to have them at once.
    """
    with editing(library, user) as edit:
        word = keyword_paths.live_word(edit, keyword_id)
        yes, no = edit.own(confirmed), edit.own(rejected)
        if set(yes) & set(no):
            raise Refused("A photo cannot be both confirmed and rejected.")
        if yes:
            keyword_paths.adopt(edit, word.id, word.name)
        statements.say(edit, [(photo, word.id) for photo in yes], Verdict.CONFIRMED, PERSON)
        statements.say(edit, [(photo, word.id) for photo in no], Verdict.REJECTED, PERSON)
        counts = {"confirmed": len(yes), "rejected": len(no)}
        parts = [f"{verb} for {photos_phrase(count)}" for verb, count in counts.items() if count]
        return edit.record(f"{word.name} {', '.join(parts) or 'unchanged'}")

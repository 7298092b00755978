"""Giving photos keywords that others have. Ids of other libraries' photos are ignored."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Change, Library, Photo, Statement
from annotator.services.editing import Edit, editing, photos_phrase
from annotator.services.keywords import keyword_paths, statements


def give_to_all(library: Library, user: User, photo_ids: Iterable[int], keyword_id: int) -> Change:
    with editing(library, user) as edit:
        word = keyword_paths.live_word(edit, keyword_id)
        keyword_paths.adopt(edit, word.id, word.name)
        tagged = _give(edit, photo_ids, [word.id])
        return edit.record(f"Tagged {tagged} with {word.name}", f"Already tagged with {word.name}")


def copy_keywords(library: Library, user: User, source: Photo, photo_ids: Iterable[int]) -> Change:
    """Add those that people gave or confirmed. Suggestions and rejections are not copied."""
    with editing(library, user) as edit:
        given = Statement.objects.filter(photo=source, verdict__in=Statement.POSITIVE)
        # In the order given, by which agencies weigh them.
        ordered = given.order_by("id").values_list("keyword", flat=True)
        live = edit.vocabulary.live
        keyword_ids = [pk for pk in ordered if pk in live]
        if not keyword_ids:
            raise Refused(f"{source.name} has no keywords to copy. Suggestions are not copied.")
        tagged = _give(edit, (pk for pk in photo_ids if pk != source.pk), keyword_ids)
        names = ", ".join(sorted(live[pk].name for pk in keyword_ids))
        return edit.record(f"Tagged {tagged} with {names}", f"Already tagged with {names}")


def _give(edit: Edit, photo_ids: Iterable[int], keyword_ids: list[int]) -> str:
    """Returns how many photos gained any, in words."""
    pairs = [(photo, keyword) for photo in edit.own(photo_ids) for keyword in keyword_ids]
    changed = statements.say(edit, pairs, Statement.Verdict.GIVEN, Statement.Origin.PERSON)
    return photos_phrase(len({photo for photo, _ in changed}))

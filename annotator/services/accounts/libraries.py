"""Making libraries and changing their settings."""

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from annotator.errors import Refused
from annotator.models import Library, Role
from annotator.services.editing import editing
from annotator.services.tagger.retagging import mark_stale
from annotator.wording import tidy

FIRST_NAME = "Photos"
MAX_NAME = 100


def _checked(name: str) -> str:
    if not 0 < len(tidy(name)) <= MAX_NAME:
        raise Refused(f"A library's name needs from 1 to {MAX_NAME} characters.")
    return tidy(name)


def create(name: str, administrator: User | None = None) -> Library:
    try:
        with transaction.atomic():
            library = Library.objects.create(name=_checked(name))
            if administrator:
                library.memberships.create(user=administrator, role=Role.ADMINISTRATOR)
    except IntegrityError:
        raise Refused("That name is taken.") from None
    return library


def first_library() -> Library:
    return Library.objects.first() or Library.objects.get_or_create(name=FIRST_NAME)[0]


def by_name(name: str | None, make: bool) -> Library:
    """The library that a command was given; without a name, the first."""
    if name is None:
        return first_library()
    if make:
        return Library.objects.get_or_create(name=_checked(name))[0]
    library = Library.objects.filter(name=tidy(name)).first()
    if library is None:
        names = ", ".join(Library.objects.values_list("name", flat=True)) or "none yet"
        raise Refused(f'There is no library "{tidy(name)}". There are: {names}.')
    return library


def rename(library: Library, name: str) -> None:
    with editing(library, wake=False) as edit:
        if Library.objects.filter(name=tidy(name)).exclude(pk=library.pk).exists():
            raise Refused("That name is taken.")
        edit.library.name = _checked(name)


def use_starter_words(library: Library, wanted: bool) -> None:
    with editing(library) as edit:
        if edit.library.use_starter_words != wanted:
            edit.library.use_starter_words = wanted
            edit.keywords_changed()
            mark_stale(edit)


def pause(library: Library, paused: bool) -> None:
    """Workers finish the batch or job in hand, and take no more from this library."""
    with editing(library) as edit:
        edit.library.paused = paused

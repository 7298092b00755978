"""Making libraries, changing their settings and deleting them."""

import uuid

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from annotator.errors import Refused
from annotator.models import Job, Library, Role, ShareLink
from annotator.services import purging
from annotator.services.editing import editing
from annotator.services.tagger.retagging import mark_stale
from annotator.services.work import jobs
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


def delete(library: Library, typed_name: str) -> None:
    """For good, with its uploads. It is gone at once, and a job then erases what it held."""
    with editing(library) as edit:
        if tidy(typed_name) != edit.library.name:
            raise Refused(f"Nothing was deleted. Type the library's name, {library}, to delete it.")
        for ways_in in (library.memberships, library.invitations, library.sources):
            ways_in.all().delete()
        ShareLink.objects.filter(album__library=library).delete()
        for job in library.jobs.filter(state=Job.State.OPEN):
            jobs.cancel(job)
        # Its name is free again.
        edit.library.name, edit.library.deleted = f"deleted {uuid.uuid4()}", True
        purging.request()

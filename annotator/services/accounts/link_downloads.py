"""What a shared link lets people download: one photo, or the same of each photo in a zip."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial

from stream_zip import ZIP_64, MemberFile

from annotator.imaging.renditions import preview
from annotator.models import Photo, ShareLink
from annotator.services.accounts import sharing
from annotator.services.photos import downloads, pictures
from annotator.services.photos.playing import playable_now
from annotator.wording import fold


def bare_name(photo: Photo) -> str:
    """A file's own name can tell a place."""
    return f"video-{photo.pk}.mp4" if photo.is_video else f"photo-{photo.pk}.jpg"


def bare_copy(photo: Photo) -> bytes:
    """A full-size JPEG made from the pixels alone, so that no metadata can be left in it."""
    return pictures.rendered(photo, partial(preview, long_edge=None, turn=photo.turn))


def zipped(link: ShareLink) -> Iterator[bytes]:
    return downloads.zip_of(_members(link, sharing.listing(link).ids()))


def _members(link: ShareLink, photo_ids: Iterable[int]) -> Iterator[MemberFile]:
    names, missing = {fold(downloads.MISSING_LIST)}, list[str]()
    for pk in photo_ids:
        # A download can take hours, in which the link may be revoked and photos taken out.
        if not sharing.working_links().filter(pk=link.pk).exists():
            yield downloads.note("The link expired or was revoked before all was sent.")
            return
        if (photo := sharing.photos_of(link).filter(pk=pk).first()) is None:
            continue
        try:
            yield from _original(photo, names) if link.show_location else [_bare(photo, missing)]
        except (pictures.Offline, OSError):
            missing.append(bare_name(photo))
    if missing:
        yield downloads.note("These are offline, or could not be sent whole:", *missing)


def _original(photo: Photo, names: set[str]) -> Iterator[MemberFile]:
    file = pictures.original_of(photo)
    with pictures.open_original(file) as source:
        yield downloads.member(file, source, datetime.now(), names)


def _bare(photo: Photo, missing: list[str]) -> MemberFile:
    name = bare_name(photo)
    if not photo.is_video:
        return downloads.made_member(name, bare_copy(photo))
    converted = playable_now(photo).converted()

    def pieces() -> Iterator[bytes]:
        # A video that is damaged halfway must not end the zip.
        try:
            yield from converted
        except pictures.Offline:
            missing.append(name)

    # Its size is not known yet.
    return name, datetime.now(), downloads.MODE, ZIP_64, pieces()

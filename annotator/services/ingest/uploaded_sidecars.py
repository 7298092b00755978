"""Pairs uploaded sidecars with uploaded pictures, whichever comes first.

Names pair as they do in a folder. But cameras use a name again, so the time of arrival decides
between pictures of one name.
"""

import hashlib
import time
import uuid
import zlib
from collections.abc import Collection, Iterable
from typing import IO, Any

from django.core.files import File as Upload
from django.db.models import Q, QuerySet

from annotator.errors import Refused
from annotator.imaging.errors import Unreadable
from annotator.metadata import takeout, takeout_folders
from annotator.metadata.sidecars import common_prefix, match_sidecars
from annotator.metadata.xmp import Packet
from annotator.models import File, Library, Photo, Sidecar, UploadName
from annotator.services.editing import Edit, editing
from annotator.services.ingest import takeout_filing
from annotator.services.ingest.sidecar_files import MAX_SIDECAR_BYTES, TOO_LARGE

# Files that arrive within this time of each other are taken to be of one batch or sync.
TOGETHER_SECONDS = 3600


def checked_content(name: str, upload: "IO[bytes] | Upload[Any]") -> bytes:
    upload.seek(0)
    content: bytes = upload.read(MAX_SIDECAR_BYTES + 1)
    if len(content) > MAX_SIDECAR_BYTES:
        raise Refused(TOO_LARGE)
    try:
        if name.lower().endswith(".xmp"):
            Packet(content)
        elif takeout.parse(content) is None and takeout.album_title(content) is None:
            raise Refused("The file is not the JSON that Google Takeout writes for a photo.")
    except Unreadable as error:
        raise Refused(str(error)) from error
    return content


def add_sidecar(edit: Edit, folder: str, name: str, content: bytes, modified: float) -> list[File]:
    """Returns the files that it describes, which are read again. Without any, it waits."""
    if (title := takeout.album_title(content)) is not None:
        return _add_album(edit, folder, name, title)
    place, sha256 = _place(edit, folder, name), hashlib.sha256(content).hexdigest()
    pictures = _pictures_of(name, place) or _earlier_upload(name, place)
    owners: list[UploadName | None] = [*pictures] or [None]
    for picture in owners:
        versions = Sidecar.objects.filter(**place, name=name, picture=picture).order_by("id")
        if versions.values_list("sha256", flat=True).last() != sha256:
            Sidecar.objects.create(
                **place,
                name=name,
                picture=picture,
                arrived=time.time(),
                compressed=zlib.compress(content),
                sha256=sha256,
                modified=modified,
            )
            _sidecars_changed([picture.file_id] if picture else [])
    return list(File.objects.filter(upload_names__in=pictures).order_by("id"))


def _add_album(edit: Edit, folder: str, name: str, title: str) -> list[File]:
    """Returns the uploads that are in its folder so far."""
    own = folder.strip("/").rpartition("/")[2]
    if not own:
        raise Refused(f"{name}: It describes an album. Upload the whole folder that it lies in.")
    takeout_filing.note_album(edit, takeout_folders.key_of(folder), title or own)
    names = UploadName.objects.filter(_in_any_part(folder), library=edit.library, user=edit.user)
    files = list(File.objects.filter(pk__in=names.values("file")).defer("metadata").order_by("id"))
    takeout_filing.follow(edit, {file.photo_id for file in files if file.photo_id})
    return files


def add_picture(edit: Edit, folder: str, name: str, file: File) -> None:
    """Note the name that a picture arrived under, and give it the sidecars that came before it."""
    place, now = _place(edit, folder, name), time.time()
    picture, _ = UploadName.objects.update_or_create(
        **place, name=name, file=file, defaults={"arrived": now}
    )
    sidecars = Sidecar.objects.filter(_near(place))
    names = sorted(set(sidecars.values_list("name", flat=True)))
    pictures = sorted(_latest_pictures(place)) if names else []
    for sidecar in match_sidecars(pictures, names).get(name, ()):
        _sidecars_changed(_claim(picture, sidecars.filter(name=sidecar)))
    # The copy in an album has the bytes of the one in its year's folder, which may have been read.
    takeout_filing.follow(edit, [file.photo_id] if file.photo_id else [])


def _claim(picture: UploadName, versions: QuerySet[Sidecar]) -> list[int]:
    """Take or share the latest version, if it may be this picture's. Returns the files affected."""
    latest = versions.latest("arrived", "id")
    if latest.picture_id is None:
        versions.filter(picture=None).update(picture=picture)
        return [picture.file_id]
    same = versions.filter(sha256=latest.sha256)
    if picture.arrived - latest.arrived > TOGETHER_SECONDS or same.filter(picture=picture).exists():
        return []
    taken = same.filter(picture__name=picture.name).select_related("picture").order_by("id").last()
    if taken is None or taken.picture is None:
        # As a RAW and its JPEG share photo.xmp.
        latest.pk, latest.picture = None, picture
        latest.save()
        return [picture.file_id]
    # It went to the last picture of this name, unless that came with a sidecar or long before.
    former = taken.picture
    had_one = versions.filter(picture=former, id__lt=taken.pk).exists()
    if had_one or taken.arrived - former.arrived > TOGETHER_SECONDS:
        versions.filter(pk=taken.pk).update(picture=picture)
        return [picture.file_id, former.file_id]
    return []


def _place(edit: Edit, folder: str, name: str) -> dict[str, Any]:
    prefix = common_prefix(name)
    return {"library": edit.library, "user": edit.user, "folder": folder, "prefix": prefix}


def _near(place: dict[str, Any]) -> Q:
    others = {name: it for name, it in place.items() if name != "folder"}
    return Q(_in_any_part(place["folder"]), **others)


def _in_any_part(folder: str) -> Q:
    """The rows of this folder, and in a Takeout those of the same folder in its other parts."""
    if not takeout_folders.is_in_takeout(folder):
        return Q(folder=folder)
    ending = "/".join(folder.strip("/").split("/")[-2:])
    return Q(folder__endswith=ending) | Q(folder__endswith=f"{ending}/")


def _latest_pictures(place: dict[str, Any]) -> dict[str, UploadName]:
    return {
        one.name: one for one in UploadName.objects.filter(_near(place)).order_by("arrived", "id")
    }


def _described(pictures: Iterable[str], sidecar: str) -> Collection[str]:
    return match_sidecars(sorted(set(pictures)), [sidecar]).keys()


def _pictures_of(sidecar: str, place: dict[str, Any]) -> list[UploadName]:
    latest = _latest_pictures(place)
    sidecars = {sidecar, *Sidecar.objects.filter(_near(place)).values_list("name", flat=True)}
    matches = match_sidecars(sorted(latest), sorted(sidecars))
    found = [latest[name] for name, its in matches.items() if sidecar in its]
    last = max((picture.arrived for picture in found), default=0)
    return [picture for picture in found if last - picture.arrived <= TOGETHER_SECONDS]


def _earlier_upload(sidecar: str, place: dict[str, Any]) -> list[UploadName]:
    """A sidecar without a folder goes to any upload of its name, if those are all one photo."""
    if place["folder"]:
        return []
    start = sidecar.partition(".")[0]
    uploads = File.objects.filter(library=place["library"], folder=None)
    uploads = uploads.filter(name__range=(f"{start}.", f"{start}/"))
    named = list(uploads.filter(photo__state__lt=Photo.State.REMOVED).only("name", "photo"))
    described = _described((file.name for file in named), sidecar)
    files = [file for file in named if file.name in described]
    if len({file.photo_id for file in files}) != 1:
        return []
    return [
        UploadName.objects.create(**place, name=file.name, file=file, arrived=0) for file in files
    ]


def _sidecars_changed(file_ids: Iterable[int]) -> None:
    for pk in file_ids:
        names = Sidecar.objects.filter(picture__file=pk).values_list("name", flat=True)
        read_again(pk, sidecars="/".join(sorted(set(names))))


def read_again(file_id: int, **changes: Any) -> None:
    """The new signature voids a reading that is under way."""
    File.objects.filter(pk=file_id).update(
        state=File.State.PENDING, problem="", signature=uuid.uuid4().hex, **changes
    )


def waiting(library: Library) -> QuerySet[Sidecar]:
    return Sidecar.objects.filter(library=library, picture=None)


def discard_waiting(library: Library, last_id: int) -> int:
    """Those up to this id, so that none goes that the person has not been told of."""
    with editing(library, wake=False):
        return waiting(library).filter(pk__lte=last_id).delete()[0]

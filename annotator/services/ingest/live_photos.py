"""Joins the still and the video of a Live Photo, whichever comes first."""

from annotator.imaging.formats import VIDEO_TYPES
from annotator.metadata.sidecars import is_json
from annotator.models import File, Photo
from annotator.services.ingest.likeness import Look

# The video starts before the still is taken.
LEAD_SECONDS = 5
# A longer video is not the motion of a still.
LONGEST_SECONDS = 10


def other_half(file: File) -> int | None:
    """The id of the photo that has the other half, and as yet no file like this one."""
    is_from_takeout = file.metadata["filing"] is not None
    if not (file.live_id or is_from_takeout):
        return None
    files = File.objects.filter(library=file.library_id, photo__state__lt=Photo.State.REMOVED)
    files = files.exclude(pk=file.pk)
    halves = [*files.filter(live_id=file.live_id).order_by("id")] if file.live_id else []
    if is_from_takeout:
        halves += [other for other in files.filter(stem=file.stem) if _is_one_item(file, other)]
    if file.is_video and file.live_id:
        # A still that was saved by another program, or read by an earlier release, has none.
        namesakes = files.filter(stem=file.stem, live_id="")
        halves += [still for still in namesakes if _is_same_moment(still, file)]
    # An edit of a Live Photo is a second pair with the same identifier.
    for half in sorted(halves, key=lambda half: half.stem != file.stem):
        own = File.objects.filter(photo=half.photo_id, missing=False).exclude(pk=file.pk)
        formats = own.values_list("format", flat=True)
        if half.is_video != file.is_video and all(
            (format in VIDEO_TYPES) != file.is_video for format in formats
        ):
            return half.photo_id
    return None


def queue_possible_stills(video: File) -> bool:
    """Those beside it that were read before identifiers were. Returns whether there are any."""
    started = Look.of_file(video).seconds
    if not (video.is_video and video.live_id and started):
        return False
    stills = File.objects.filter(
        library=video.library_id,
        folder=video.folder_id,
        missing=False,
        state=File.State.READY,
        photo__taken_seconds__range=(started - LEAD_SECONDS, started + LEAD_SECONDS),
    )
    return bool(stills.exclude(metadata__has_key="clip").update(state=File.State.PENDING))


def _is_one_item(one: File, other: File) -> bool:
    """Takeout writes one JSON for both halves, whose identifier may be lost or never was."""
    jsons = [
        {it for name, it in file.metadata.get("sidecars", {}).items() if is_json(name)}
        for file in (one, other)
    ]
    length = max(file.metadata.get("duration") or 0 for file in (one, other))
    return bool(jsons[0] & jsons[1]) and length <= LONGEST_SECONDS


def _is_same_moment(still: File, video: File) -> bool:
    taken, started = Look.of_file(still).seconds, Look.of_file(video).seconds
    return taken is not None and started is not None and abs(taken - started) <= LEAD_SECONDS

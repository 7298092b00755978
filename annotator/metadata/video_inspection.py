"""Everything that import needs from a video, which is never read whole."""

from collections.abc import Sequence
from pathlib import Path

from annotator.imaging import hashes
from annotator.imaging.decoding import develop
from annotator.imaging.digests import sha256_of
from annotator.imaging.renditions import thumbnail, thumbnail_size
from annotator.imaging.video import describing
from annotator.imaging.video.reading import open_video
from annotator.imaging.video.stills import poster
from annotator.metadata.record import Inspection
from annotator.metadata.video_fields import read_video_metadata, video_layers


def inspect_video(path: Path, sidecars: Sequence[tuple[str, bytes]], name: str) -> Inspection:
    with open_video(path) as video, path.open("rb") as file:
        picture = develop(poster(video, thumbnail_size), thumbnail_size)
        clip, said = describing.clip_of(video), read_video_metadata(video, path)
        return Inspection(
            sha256=sha256_of(file),
            size=path.stat().st_size,
            width=picture.width,
            height=picture.height,
            format=video.format,
            is_raw=False,
            damaged=describing.is_cut_short(video),
            fingerprint=describing.fingerprint(video),
            perceptual_hash=hashes.perceptual_hash(picture.image),
            colour=hashes.mean_colour(picture.image),
            thumbnail=thumbnail(picture),
            layers=video_layers(said, video.format, sidecars, name),
            kind="video",
            duration=clip.duration,
            clip=clip,
            live_id=said.live_id,
        )

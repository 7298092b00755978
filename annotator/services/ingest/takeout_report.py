"""What became of the Google Takeouts in some folders."""

from collections.abc import Sequence

from annotator.metadata.takeout_folders import HIDDEN, TRASHED, is_in_export
from annotator.models import File, Library, Photo
from annotator.queries.bulk import chunks
from annotator.services.editing import photos_phrase
from annotator.services.ingest.walking import is_inside

NAMED = 10
NEVER = "Not applied: albums' descriptions, comments and sharing, which have no counterpart here."


def lines(library: Library, tops: Sequence[str]) -> list[str]:
    """Empty if no Takeout lies in or below those folders."""
    known = library.folders.exclude(takeout="").values_list("id", "path", "takeout")
    folders = [row for row in known if any(is_inside(row[1], top) for top in tops)]
    described: dict[int, bool] = {}
    counted: dict[str, set[int]] = {HIDDEN: set(), TRASHED: set(), "favourite": set()}
    paths: dict[int, int] = {}
    for chunk in chunks(pk for pk, _, _ in folders):
        files = File.objects.filter(folder__in=chunk, missing=False).exclude(photo=None)
        for pk, photo_id, filing, hidden, state, favourite in files.values_list(
            "id", "photo", "metadata__filing", "photo__hidden", "photo__state", "photo__favourite"
        ):
            described[photo_id] = described.get(photo_id, False) or filing is not None
            paths[photo_id] = pk
            facts = (hidden, state == Photo.State.TRASHED, favourite)
            for ids, holds in zip(counted.values(), facts, strict=True):
                ids |= {photo_id} if holds else set()
    if not (any(described.values()) or any(is_in_export(path) for _, path, _ in folders)):
        return []
    keys = {key for _, _, key in folders}
    rows = [row for row in library.takeout_albums.exclude(given_name="") if row.key in keys]
    albums = {row.album_id for row in rows} - {None}
    archived, trashed, favourites = map(len, counted.values())
    found = [
        f"Google Takeout: {photos_phrase(len(described))}, {sum(described.values()):,} "
        f"with their JSON. Albums: {len(albums):,}. Favourites: {favourites:,}. "
        f"Hidden (archived): {archived:,}. In the trash: {trashed:,}."
    ]
    if bare := [paths[pk] for pk, has_json in described.items() if not has_json]:
        found.append(
            f"Not applied: no JSON was found for {photos_phrase(len(bare))}. "
            "If the Takeout has further parts, unpack and import those too."
        )
        found += [f"  {file}" for file in File.objects.filter(pk__in=bare[:NAMED])]
        found += [f"  and {len(bare) - NAMED:,} more"] if len(bare) > NAMED else []
    if deleted := sorted({row.given_name for row in rows if row.album_id is None}):
        found.append(f"Not applied: albums that were deleted here: {', '.join(deleted)}.")
    return [*found, NEVER] if albums else found

"""Earlier releases took the previews in other programs' bundles for photos."""

from collections.abc import Iterable

from annotator import bundles
from annotator.metadata.shot_names import asset_in
from annotator.models import File, Library, Photo, Statement
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit, editing
from annotator.services.ingest import identity, joining, photo_files
from annotator.services.ingest.walking import is_inside


def retire(library: Library, folders: Iterable[str]) -> None:
    """Take the previews in any of these folders out of the library.

    What people said of one goes to its original. While that cannot be found, the preview stays.
    """
    for paths in chunks(path for path in folders if not bundles.holds_photos(path)):
        files = library.files.filter(folder__path__in=paths)
        for file_ids in chunks(list(files.values_list("id", flat=True)), 200):
            with editing(library) as edit:
                _retire(edit, file_ids)


def _retire(edit: Edit, file_ids: list[int]) -> None:
    previews = File.objects.filter(pk__in=file_ids).select_related("folder").defer("metadata")
    emptied, changed = [], set()
    for preview in previews:
        photo = Photo.objects.filter(pk=preview.photo_id or 0).first()
        if photo and photo.files.exclude(pk=preview.pk).exists():
            changed.add(photo.pk)
        elif photo:
            if original := _original_of(preview):
                joining.hand_over(edit, photo, original)
            elif _is_spoken_of(photo):
                continue
            emptied.append(photo.pk)
        preview.delete()
    photo_files.refresh_photos(edit, changed - set(emptied))
    joining.drop(edit, emptied)


def _original_of(preview: File) -> Photo | None:
    asset, bundle = asset_in(preview.name), bundles.bundle_of(preview.path)
    files = File.objects.filter(library=preview.library_id, stem=identity.stem_key(asset))
    files = files.filter(photo__state__lt=Photo.State.REMOVED).select_related("folder", "photo")
    for file in sorted(files if asset else (), key=lambda file: file.preference):
        if file.folder and is_inside(file.path, bundle) and bundles.holds_photos(file.folder.path):
            return file.photo
    return None


def _is_spoken_of(photo: Photo) -> bool:
    said = photo.statements.exclude(origin=Statement.Origin.FILE)
    return bool(photo.edited) or said.exists() or photo.album_entries.exists()

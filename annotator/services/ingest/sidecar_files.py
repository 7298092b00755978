"""A picture's sidecars: which of them describe it, and the rows of those that do not."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from annotator.metadata import stamps, takeout
from annotator.metadata.record import Layer, Stamp
from annotator.metadata.sidecars import is_json, plain, stem
from annotator.models import File, Photo, Sidecar
from annotator.models.photos import wall_clock_seconds
from annotator.services.ingest.likeness import Look, shows_same

MAX_SIDECAR_BYTES = 20_000_000
TOO_LARGE = f"The sidecar is larger than {MAX_SIDECAR_BYTES // 10**6} MB."
OF_ANOTHER = "The sidecar describes another picture, which had this name before."
# The signature of the row that lists a picture's sidecar as skipped. Reading the picture keeps it.
# An upload that is kept but not to be read has it too.
SET_ASIDE = "set aside"


@dataclass
class Sidecars:
    # Names and contents, weakest first.
    contents: list[tuple[str, bytes]] = field(default_factory=list)
    # Those that could not be opened, with the cause.
    unopened: list[Layer] = field(default_factory=list)
    # By name, a digest that changes whenever the sidecar is saved.
    versions: dict[str, str] = field(default_factory=dict)
    last_saved: float = 0
    # The file's `distant_sidecars` when they were opened.
    distant: str | None = None

    def filing(self, layers: Iterable[Layer]) -> list[str] | None:
        """What the Takeout JSON among these layers says of the archive and the bin, if any is."""
        names = {one.name for one in layers if is_json(one.name) and not one.problem}
        records = (takeout.parse(data) for name, data in self.contents if name in names)
        return next((takeout.filing(record) for record in records if record), None)


def paths_of(file: File) -> list[Path]:
    """Of its sidecars, weakest first."""
    distant = (file.distant_sidecars or "").split("\0")[1:]
    names = [*distant, *filter(None, file.sidecars.split("/"))]
    return [Path(file.path).parent / name for name in names]


def open_sidecars(file: File) -> Sidecars:
    """Programs name XMP sidecars in two ways, and the last one saved wins."""
    found, saved = Sidecars(distant=file.distant_sidecars), {}
    for path in paths_of(file):
        name = path.name
        try:
            status = path.stat()
            if status.st_size > MAX_SIDECAR_BYTES:
                found.unopened.append(Layer(name, problem=TOO_LARGE))
                continue
            data = path.read_bytes() if path.is_file() else b""
        except OSError as error:
            found.unopened.append(Layer(name, problem=f"{error.strerror}."))
            continue
        found.contents.append((name, data))
        found.versions[name] = stamps.digest(status.st_mtime_ns, data)
        saved[name] = status.st_mtime if path.suffix.lower() == ".xmp" else 0
    found.contents.sort(key=lambda sidecar: int(saved[sidecar[0]]))
    found.last_saved = max(saved.values(), default=0)
    return found


def uploaded_with(file: File) -> Sidecars:
    """The latest version of each sidecar that was sent for an upload."""
    found = Sidecars()
    rows = Sidecar.objects.filter(picture__file=file).order_by("id") if file.sidecars else ()
    latest = {row.name: row for row in rows}
    saved = {name: row.modified * name.lower().endswith(".xmp") for name, row in latest.items()}
    for name in sorted(latest, key=lambda name: (int(saved[name]), len(name))):
        found.contents.append((name, latest[name].content))
        found.versions[name] = stamps.digest(latest[name].sha256)
    found.last_saved = max(saved.values(), default=0)
    return found


def export_of(stamp: Stamp) -> str:
    """Tells one export of one picture from any other."""
    return stamps.digest(stamp.fingerprint, *sorted(stamp.written))


def is_of_another(stamp: Stamp, file: File, photo_id: int | None, exports: list[str]) -> bool:
    """Whether Tagkin wrote it for another picture. `exports` are known to be this one's."""
    if stamp.fingerprint in ("", file.fingerprint) or export_of(stamp) in exports:
        return False
    look = Look.of_file(file)
    files = File.objects.filter(library=file.library_id, fingerprint=stamp.fingerprint)
    photos = Photo.objects.filter(library=file.library_id, fingerprint=stamp.fingerprint)
    owners = {*files.values_list("photo", flat=True), *photos.values_list("id", flat=True)} - {None}
    if photo_id in owners:
        return False
    seconds = wall_clock_seconds(stamp.shot) if stamp.shot else None
    described = Look(stamp.fingerprint, stamp.perceptual_hash, seconds)
    same_shot = look.is_same_shot(described)
    if owners:
        return same_shot is False or not shows_same(file.library_id, look, described)
    return not (look.has_near_hash(described) if same_shot is None else same_shot)


def is_of_a_raw(name: str, file: File, photo_id: int | None) -> bool:
    """Whether it is the photo.xmp of a RAW that is another photo."""
    if file.is_raw or plain(name) != f"{plain(stem(file.name))}.xmp":
        return False
    owners = {raw.photo_id for raw in _namesakes(file) if raw.is_raw}
    return bool(owners) and photo_id not in owners


def _namesakes(file: File) -> list[File]:
    files = File.objects.filter(library=file.library_id, stem=file.stem, folder=file.folder_id)
    if file.folder_id is None:
        files = files.filter(upload_names__folder__in=file.upload_names.values("folder"))
    return list(files.filter(missing=False).exclude(photo=None).exclude(pk=file.pk))


def queue_sharers(raw: File) -> None:
    """A picture that was read before the RAW of its name may have taken the RAW's sidecar."""
    own, look = set(raw.metadata["sidecars"]), Look.of_file(raw)
    for other in _namesakes(raw) if own else ():
        shares = not other.is_raw and own & set(other.metadata.get("sidecars", ()))
        is_apart = other.photo_id != raw.photo_id or look.is_same_shot(Look.of_file(other)) is False
        if shares and is_apart:
            File.objects.filter(pk=other.pk).update(state=File.State.PENDING)


def list_as_skipped(file: File, problems: dict[str, str]) -> None:
    """Of this picture's sidecars, exactly those with a problem get a row."""
    if not file.has_sidecars or file.folder_id is None:
        return
    names = [path.name for path in paths_of(file)]
    File.objects.filter(folder=file.folder_id, name__in=names).delete()
    for name, problem in problems.items():
        File.objects.create(
            library_id=file.library_id,
            folder_id=file.folder_id,
            name=name,
            signature=SET_ASIDE,
            state=File.State.SKIPPED,
            problem=problem,
        )

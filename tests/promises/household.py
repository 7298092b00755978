"""Two people, a folder that other programs change, and a record of all that was entered.

Every entered text starts with its picture's mark, so it shows wherever it lands.
"""

import io
import itertools
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance

from annotator.errors import Refused
from annotator.models import Library
from annotator.queries.photos import details_of
from annotator.services import undo
from annotator.services.backup import restoring, saving
from annotator.services.export import exporting
from annotator.services.keywords import tagging
from annotator.services.photos import albums, photo_edits
from tests.pictures import put, xmp
from tests.working import import_folder

NAMES = [f"{folder}/IMG_{number}.jpg" for folder in "ab" for number in range(4)]
DATE_TAKEN, EXIF_FOLDER = 0x9003, 0x8769


@dataclass(eq=False)
class Picture:
    number: int
    is_dated: bool
    # None once its file is deleted.
    # None once its file is deleted.
    path: Path | None
    brightness: float = 1
    embedded: list[str] = field(default_factory=list)
    # By field, or by ("keyword", name) or ("album", name).
    entered: dict = field(default_factory=dict)

    def __repr__(self):
        return f"{self.mark} at {self.path and '/'.join(self.path.parts[-2:])}"

    @property
    def mark(self):
        return f"p{self.number}-"

    def jpeg(self):
        colours = np.random.default_rng(self.number).integers(20, 220, (6, 8, 3), np.uint8)
        image = Image.fromarray(colours).resize((160, 120), Image.Resampling.BICUBIC)
        exif, out = Image.Exif(), io.BytesIO()
        if self.is_dated:
            exif.get_ifd(EXIF_FOLDER)[DATE_TAKEN] = f"{1980 + self.number}:05:06 07:08:09"
        options = {"xmp": xmp(self.embedded)} if self.embedded else {}
        ImageEnhance.Brightness(image).enhance(self.brightness).save(
            out, "JPEG", exif=exif, **options
        )
        return out.getvalue()

    def sidecars(self):
        return list(self.path.parent.glob(f"{self.path.stem}.*xmp"))


@dataclass(eq=False)
class Entry:
    change_id: int
    user: object
    picture: Picture
    key: object
    before: object
    is_overwritten: bool = False


class Household:
    """Each public method is one thing that can happen. It returns what it did, if anything."""

    def __init__(self, library, users, folder, random):
        self.library, self.users, self.random = library, users, random
        self.folder, self.backup = folder / "photos", folder / "backup.tar"
        self.folder.mkdir()
        self.pictures, self.entries, self.numbers = [], [], itertools.count()
        # The photos of the pictures that the last scan saw.
        self.photo_ids = {}
        self.clock = time.time() - 100_000

    def _present(self):
        return [picture for picture in self.pictures if picture.path]

    def _any(self, pictures):
        return self.random.choice(pictures) if pictures else None

    def _free_path(self):
        used = {picture.path for picture in self._present()}
        return self._any([path for name in NAMES if (path := self.folder / name) not in used])

    def _save(self, picture):
        self.clock += 10
        os.utime(put(picture.path, picture.jpeg()), (self.clock, self.clock))

    def _text(self, picture):
        return f"{picture.mark}{next(self.numbers)}"

    def add_file(self):
        if path := self._free_path():
            self.pictures.append(Picture(len(self.pictures), self.random.random() < 0.5, path))
            self._save(self.pictures[-1])
            return self.pictures[-1]
        return None

    def delete_file(self):
        if picture := self._any(self._present()):
            for path in (picture.path, *picture.sidecars() * self.random.randrange(2)):
                path.unlink()
            picture.path = None
        return picture

    def move_file(self):
        picture, target = self._any(self._present()), self._free_path()
        if not (picture and target):
            return None
        target.parent.mkdir(exist_ok=True)
        for path in (picture.path, *picture.sidecars() * self.random.randrange(2)):
            path.rename(target.with_name(path.name.replace(picture.path.stem, target.stem)))
        picture.path = target
        return picture

    def retouch(self):
        if picture := self._any(self._present()):
            picture.brightness = self.random.uniform(0.85, 1.15)
            self._save(picture)
        return picture

    def embed_keyword(self):
        if picture := self._any(self._present()):
            picture.embedded.append(self._text(picture))
            self._save(picture)
        return picture

    def lose_sidecar(self):
        if path := self._any(sorted(self.folder.rglob("*.xmp"))):
            if self.random.random() < 0.5:
                path.unlink()
            else:
                put(path, path.read_bytes()[:200])
        return path

    def _enter(self, choose):
        """`choose` gives the key, the value, and the call that enters it."""
        known = [picture for picture in self.pictures if picture.number in self.photo_ids]
        picture, user = self._any(known), self.random.choice(self.users)
        if picture is None or not (
            chosen := choose(picture, user, [self.photo_ids[picture.number]])
        ):
            return None
        key, value, change = chosen
        for entry in self.entries:
            entry.is_overwritten |= (entry.picture, entry.key) == (picture, key)
        self.entries.append(Entry(change.pk, user, picture, key, picture.entered.get(key)))
        picture.entered[key] = value
        return user, picture.mark, key, value

    def type_text(self):
        def choose(picture, user, ids):
            name, text = self.random.choice(["title", "caption"]), self._text(picture)
            return name, text, photo_edits.set_details(self.library, user, ids, **{name: text})

        return self._enter(choose)

    def rate(self):
        def choose(picture, user, ids):
            stars = self.random.choice(
                [n for n in range(1, 6) if n != picture.entered.get("rating")]
            )
            change = photo_edits.set_details(self.library, user, ids, rating=stars)
            return change.pk and ("rating", stars, change)

        return self._enter(choose)

    def tag(self):
        def choose(picture, user, ids):
            name = self._text(picture) + self.random.choice(["", ", John", "|below"])
            return ("keyword", name), True, tagging.tag(self.library, user, ids, [name])

        return self._enter(choose)

    def untag(self):
        def choose(picture, user, ids):
            given = self._details(ids[0]).keywords
            if said := self._any(given):
                path = self._details(ids[0]).vocabulary.path(said.word.id)
                return (
                    ("keyword", path),
                    False,
                    tagging.untag(self.library, user, ids, said.word.id),
                )
            return None

        return self._enter(choose)

    def add_to_album(self):
        def choose(picture, user, ids):
            album = albums.create(self.library, self._text(picture))
            return ("album", album.name), True, albums.add(album, user, ids)

        return self._enter(choose)

    def undo(self):
        if not (entry := self._any(self.entries)):
            return None
        self.entries.remove(entry)
        if entry.is_overwritten:
            # It may be refused or do nothing. Only if the later edit was undone may it act.
            later = [
                one for one in self.entries if (one.picture, one.key) == (entry.picture, entry.key)
            ]
            if any(one.change_id > entry.change_id and one.user != entry.user for one in later):
                with suppress(Refused):
                    undo.undo(self.library, entry.user, entry.change_id)
            return entry
        undo.undo(self.library, entry.user, entry.change_id)
        entry.picture.entered[entry.key] = entry.before
        return entry

    def export(self):
        return str(exporting.write_xmp(self.library))

    def back_up_and_restore(self):
        saving.back_up(self.backup, None, overwrite=True)
        restoring.restore(self.backup, overwrite=True)
        self.library = Library.objects.get(name=self.library.name)
        return self.backup

    def rescan(self):
        import_folder(self.library, self.folder)
        self.library.refresh_from_db()
        files = self.library.files.filter(missing=False).exclude(photo=None)
        by_path = {Path(file.path): file.photo_id for file in files.select_related("folder")}
        for picture in self._present():
            photo_id = self.photo_ids.setdefault(picture.number, by_path[picture.path])
            assert by_path[picture.path] == photo_id, f"{picture.mark} became another photo"
            found = self._found(photo_id)
            for name in picture.embedded:
                assert found.get(("keyword", name)) or ("keyword", name) in picture.entered
        assert len(set(self.photo_ids.values())) == len(self.photo_ids), (
            "two pictures are one photo"
        )
        return len(by_path)

    def _details(self, photo_id):
        self.library.refresh_from_db()
        return details_of(self.library, [self.library.photos.get(pk=photo_id)])[0]

    def _found(self, photo_id):
        record = self._details(photo_id).record()
        names = self.library.albums.filter(entries__photo=photo_id).values_list("name", flat=True)
        return {
            **{name: record[name] for name in ("title", "caption", "rating")},
            **{("keyword", path): True for path in record["keywords"]},
            **{("album", name): True for name in names},
        }

    def check(self):
        for number, photo_id in self.photo_ids.items():
            picture, found = self.pictures[number], self._found(photo_id)
            for key, value in picture.entered.items():
                if value is not None:
                    assert found.get(key, False) == value, f"{picture.mark} lost its {key}"
            texts = [found["title"], found["caption"], *(key[1] for key in found if len(key) == 2)]
            strays = [text for text in texts if text and not text.startswith(picture.mark)]
            assert not strays, f"{strays} landed on {picture.mark}"

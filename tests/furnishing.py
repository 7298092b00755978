"""A library that holds one of everything, for tests that visit every address."""

import uuid
from contextlib import contextmanager

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from annotator.models import Face, Keyword, Library, Role
from annotator.queries.collections import FolderTree
from annotator.services.accounts import sharing, tokens, users
from annotator.services.editing import editing
from annotator.services.ingest import uploads
from annotator.services.keywords import arranging, tagging
from annotator.services.photos import albums, saved_searches
from annotator.services.tagger import training
from annotator.vision.faces.files import DIMENSIONS
from tests.pictures import fill, picture, put
from tests.working import drain, import_folder


def furnish(library, user, folder, mark):
    """Ids by the names that addresses give them. Every name in the library contains `mark`."""
    folder = fill(folder / f"{mark}-folder", each=5, tagged=4)
    put(folder / "set0" / "copy.jpg", picture("sunset", 4, quality=70))
    put(folder / "set1" / "twice.jpg", picture("forest", 4))
    put(folder / "set0" / "broken.jpg", b"\xff\xd8\xff not a picture")
    for path in list(folder.glob("*/*.jpg")):
        path.rename(path.with_name(f"{mark}-{path.name}"))
    photos = import_folder(library, folder)
    ids = [photo.pk for name, photo in photos.items() if "-su" in name]
    tagging.tag(library, user, ids[:3], [f"{mark}-keyword"])
    keyword = library.keywords.get(name=f"{mark}-keyword")
    arranging.add_synonym(library, user, keyword.pk, f"{mark}-synonym")
    upload = SimpleUploadedFile(f"{mark}-upload.jpg", picture("sea", 40))
    file = uploads.receive(library, user, upload).file
    job = training.request(library, "dimatex")
    drain(library, schedule=True)
    version = library.versions.latest("number")
    face = _faces(library, ids, version.number)
    album = albums.create(library, f"{mark}-album")
    change = albums.add(album, user, ids)
    link = sharing.share(album)
    invitation, path = users.invite(library, Role.VIEWER, f"{mark}-note")
    tree = FolderTree(library)
    return {
        "library_id": library.pk,
        "user_id": user.pk,
        "photo_id": ids[0],
        "file_id": file.pk,
        "folder": tree.children(tree.top)[0].key,
        "source_id": library.sources.get().pk,
        "keyword_id": keyword.pk,
        "synonym_id": library.keywords.get(state=Keyword.State.SYNONYM).pk,
        "album_id": album.pk,
        "link_id": link.pk,
        "link_secret": link.secret,
        "search_id": saved_searches.save(library, f"{mark}-search", "sea").pk,
        "change_id": change.pk,
        "import_id": library.imports.create(user=user, name=f"{mark}.csv").pk,
        "job_id": job.pk,
        "version_id": version.pk,
        "number": version.number,
        "code": version.clusters.first().code,
        "row": 0,
        "face_id": face.pk,
        "invitation_id": invitation.pk,
        "invitation_secret": path.split("/")[2],
        "token_id": tokens.create(user, f"{mark}-token")[0].pk,
    }


def _faces(library, photo_ids, group):
    """Two in one group, made without the models."""
    with editing(library) as edit:
        for photo in library.photos.filter(pk__in=photo_ids[:2]):
            face = Face(library=library, photo=photo, slot=photo.slot, revision=edit.revision)
            face.box, face.group, face.clear = (0.2, 0.2, 0.6, 0.6), group, True
            face.embedding = np.full(DIMENSIONS, DIMENSIONS**-0.5, "<f2").tobytes()
            face.save()
    return face


@contextmanager
def rolled_back():
    """Whatever a request changes, the next one finds the libraries as furnished."""
    revisions = sorted(Library.objects.values_list("id", "revision"))
    with transaction.atomic():
        yield
        changed = revisions != sorted(Library.objects.values_list("id", "revision"))
        transaction.set_rollback(True)
    if changed:
        # What this process keeps in memory does not go back with the database.
        Library.objects.update(incarnation=uuid.uuid4())

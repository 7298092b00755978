"""A library of a few people, as tests look at it."""

from annotator.queries.photos import details_of
from annotator.queries.search.search import search
from tests.working import drain, import_folder


class Family:
    def __init__(self, library, folder):
        self.library, self.folder = library, folder
        self.photos = import_folder(library, folder)

    def rescan(self):
        self.photos = import_folder(self.library, self.folder)

    def settle(self):
        drain(self.library)

    def faces(self, name):
        self.library.refresh_from_db()
        return details_of(self.library, [self.photos[f"{name}.jpg"]])[0].record()["faces"]

    def ids(self, *names):
        return [self.faces(name)[0]["id"] for name in names]

    def who(self, name):
        return [(face["person"], face["given"]) for face in self.faces(name)]

    def found(self, query):
        self.library.refresh_from_db()
        return {hit.photo.name[:-4] for hit in search(self.library, query).page().hits}

    def keyword(self, name):
        return self.library.keywords.get(name=name).pk

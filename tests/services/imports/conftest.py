import pytest

from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.services.imports import runs
from annotator.services.imports.report import Report
from tests.catalogues import Lightroom
from tests.pictures import picture, put
from tests.working import drain


class Desk:
    """A folder of photos, a catalogue of them, and a library to import it into."""

    def __init__(self, library, folder):
        self.library, self.folder = library, folder / "photos"
        self.made = Lightroom(folder / "catalogue" / "Mine.lrcat", "D:/Photos", "../photos/")
        self.count = 0

    def file(self, path, **options):
        self.count += 1
        return put(self.folder / path, picture("sea", self.count, **options))

    def add(self, path, *keywords, **columns):
        self.file(path)
        return self.made.photo(path, keywords, **columns)

    def bring(self, path=None, is_preview=False, **moves):
        run = runs.at_path(self.library, str(path or self.made.path), moves=moves)
        runs.start(run, is_preview)
        drain(self.library)
        run.refresh_from_db()
        assert run.status == ("previewed" if is_preview else "done"), run.job.message
        return Report.from_stored(run.report)

    def photo(self, name):
        return self.library.photos.get(name=name)

    def keywords(self, name):
        self.library.refresh_from_db()
        given = self.photo(name).statements.filter(verdict__lte=2)
        return {vocabulary_of(self.library).path(one.keyword_id) for one in given}

    def albums(self):
        return {
            album.name: {entry.photo.name for entry in album.entries.all()}
            for album in self.library.albums.all()
        }


@pytest.fixture
def desk(library, tmp_path):
    desk = Desk(library, tmp_path)
    yield desk
    desk.made.database.close()

"""A folder of pictures, and the library that follows it."""

from PIL import Image

from annotator.queries.photos import details_of
from annotator.queries.work.backlog import problem_files
from annotator.services.export import exporting
from annotator.services.keywords import tagging
from annotator.services.photos import albums, photo_edits
from tests.imaging import pictures
from tests.pictures import put
from tests.working import import_folder

DATE = "2019:07:14 10:11:12"


def jpeg(image, date=None, camera=None, **options):
    """`image` is one, or the seed of one."""
    tags = Image.Exif()
    if date:
        tags.get_ifd(0x8769)[0x9003] = date
    if camera:
        tags[272] = camera
    image = pictures.scene(image) if isinstance(image, int) else image
    return pictures.save(image, exif=tags, **options)


class Shoebox:
    def __init__(self, library, owner, folder):
        self.library, self.owner, self.folder = library, owner, folder

    def put(self, name, data):
        return put(self.folder / name, data)

    def scan(self):
        import_folder(self.library, self.folder)

    def add(self, name, data):
        self.put(name, data)
        self.scan()
        return self.photo(name)

    def photo(self, name):
        path = self.folder / name
        return self.library.files.get(folder__path=str(path.parent), name=path.name).photo

    def record(self, photo):
        self.library.refresh_from_db()
        return details_of(self.library, [self.library.photos.get(pk=photo.pk)])[0].record()

    def values(self, photo, *names):
        return tuple(self.record(photo)[name] for name in names)

    def keywords(self, photo):
        return self.record(photo)["keywords"]

    def curate(self, photo):
        tagging.tag(self.library, self.owner, [photo.pk], ["mine"])
        albums.add(albums.create(self.library, "Shared"), self.owner, [photo.pk])
        return photo

    def type(self, photo, **values):
        return photo_edits.set_details(self.library, self.owner, [photo.pk], **values)

    def export(self, **options):
        return exporting.write_xmp(self.library, **options)

    def exiftool(self, name, *arguments):
        """Another program saves the file."""
        pictures.exiftool("-overwrite_original", *arguments, self.folder / name)

    def problems(self):
        return {file.name: file.problem for file in problem_files(self.library)}

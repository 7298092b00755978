from PIL import ExifTags, Image

from tests.pictures import picture


def burst_frame(seed, fraction, minute=15, **options):
    """A picture that a camera took at 10:15:30 and a fraction of a second."""
    exif = Image.Exif()
    exif[ExifTags.Base.Model] = "Z 8"
    exif.get_ifd(ExifTags.IFD.Exif).update(
        {
            ExifTags.Base.DateTimeOriginal: f"2022:06:11 10:{minute:02}:30",
            ExifTags.Base.SubsecTimeOriginal: str(fraction),
        }
    )
    return picture(seed=seed, exif=exif, **options)

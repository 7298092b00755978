"""What follows when a photo is turned, be it by a person, by undo or by its sidecar."""

from annotator.imaging.rectangles import as_displayed
from annotator.imaging.turns import combined, inverse
from annotator.models import Features, Photo
from annotator.services.editing import Edit
from annotator.services.work import pending


def follow(edit: Edit, photo: Photo, turn: int) -> None:
    """`photo` has its old turn. The models look again, as they see little in a sideways picture."""
    for face in photo.faces.defer("embedding"):
        face.box = as_displayed(face.box, combined(inverse(photo.turn), turn))
        face.revision = edit.revision
        face.save()
    Features.objects.filter(photo=photo).delete()
    pending.queue_picture(edit, photo.pk)

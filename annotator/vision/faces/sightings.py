"""The people in a video: each once, by the best view of their face."""

from collections.abc import Iterable

from annotator.vision.faces.finding import Found

# The cosine from which two faces of one video are one person's.
SAME_PERSON = 0.39


def best_views(faces: Iterable[Found]) -> list[Found]:
    """`faces` are those of several frames. An unclear one that is seen only once is left out."""
    people: list[list[Found]] = []
    for face in sorted(faces, key=_quality, reverse=True):
        likeness = [
            -1.0
            if any(view.moment == face.moment for view in views)
            else max(float(view.embedding @ face.embedding) for view in views)
            for views in people
        ]
        if max(likeness, default=-1) >= SAME_PERSON:
            people[likeness.index(max(likeness))].append(face)
        else:
            people.append([face])
    return [views[0] for views in people if views[0].clear or len(views) > 1]


def _quality(face: Found) -> tuple[bool, float]:
    left, top, right, bottom = face.box
    return face.clear, (right - left) * (bottom - top)

"""What an export says about a photo."""

from dataclasses import replace

from annotator.metadata import keywords
from annotator.metadata.record import Metadata
from annotator.metadata.writing import Exported
from annotator.models import File, Keyword, Statement
from annotator.models.photo_fields import IN_XMP
from annotator.queries.photos import Details


def exported_for(details: Details, predictions: bool) -> Exported:
    photo, levels = details.photo, details.vocabulary.levels
    values = {name: getattr(photo, name) for name in IN_XMP}
    return Exported(
        keywords=sorted(levels(said.word.id) for said in details.keywords),
        predicted=sorted(levels(one.word.id) for one in details.suggestions if predictions),
        cleared=[name for name in IN_XMP if name in photo.edited and values[name] in ("", None)],
        **values,
    )


def has_content(exported: Exported, file: File) -> bool:
    """An empty sidecar is clutter, unless it overrules the keywords inside the file."""
    names = (*IN_XMP, "keywords", "predicted", "cleared")
    return any(getattr(exported, name) for name in names) or bool(file.metadata.get("keywords"))


def with_unscanned(exported: Exported, details: Details, file: File, now: Metadata) -> Exported:
    """Keep what another program has saved since the last scan, just as a rescan would."""
    if now.unread_sidecars:
        return exported
    vocabulary, before = details.vocabulary, [tuple(path) for path in file.metadata["keywords"]]

    def ids(paths: list[tuple[str, ...]]) -> set[int]:
        return {word.id for path in paths if (word := vocabulary.at(path))}

    dropped = ids(before) - ids(list(now.keywords))
    withdrawn = [
        vocabulary.levels(said.word.id)
        for said in details.keywords
        if said.word.id in dropped and said.origin == Statement.Origin.FILE
    ]
    kept = keywords.without(exported.keywords, withdrawn)
    answered = set(details.photo.statements.values_list("keyword", flat=True))
    for path in keywords.without(now.keywords, before):
        word = vocabulary.at(path)
        if word is None:
            kept.append(path)
        elif word.id not in answered and word.state != Keyword.State.DELETED:
            kept.append(vocabulary.levels(word.id))
    changed = {
        name: getattr(now, name)
        for name in IN_XMP
        if getattr(now, name) != file.metadata[name] and name not in details.photo.edited
    }
    return replace(exported, keywords=sorted(kept), **changed)

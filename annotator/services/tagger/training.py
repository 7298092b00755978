"""Training a new version of a library's model, and choosing the active one."""

import uuid
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max
from threadpoolctl import threadpool_limits

from annotator import storage
from annotator.errors import Refused
from annotator.learning import methods
from annotator.learning.base import Annotator, CannotLearn
from annotator.learning.dimatex.model import dimatex_in
from annotator.models import (
    Cluster,
    ClusterCodes,
    Job,
    Keyword,
    Lesson,
    Library,
    ModelVersion,
    Statement,
)
from annotator.progress import Progress
from annotator.queries.tagger import encoder
from annotator.queries.tagger.versions import readable_version
from annotator.services.editing import Edit, editing, photos_phrase
from annotator.services.tagger import assessing, features, retagging
from annotator.services.tagger.due import DEFAULT_METHOD as DEFAULT_METHOD
from annotator.services.tagger.due import WITHOUT_ENCODER as WITHOUT_ENCODER
from annotator.services.tagger.due import is_outdated
from annotator.services.tagger.examples import (
    MAX_WORDS,
    NOTHING_TAGGED,
    TrainingSet,
    statements,
    training_set,
)
from annotator.services.work import jobs

VERSIONS_KEPT = 10
WORDS_PER_CLUSTER = 12


def request(
    library: Library,
    method: str | None = None,
    options: Mapping[str, Any] | None = None,
    only_if_better: bool = False,
) -> Job:
    """Queue a retraining; by default with the method and settings of the active version."""
    if method is None:
        method, options = library.method, {**library.options, **(options or {})}
    _annotator(method, options or {})
    if not has_examples(library) and not library.files.exclude(waiting_keywords=[]).exists():
        raise Refused(NOTHING_TAGGED)
    arguments = {"method": method, "options": dict(options or {}), "only_if_better": only_if_better}
    return jobs.request(library, Job.Kind.TRAIN, **arguments)


def has_examples(library: Library) -> bool:
    return statements(library).filter(verdict__in=Statement.POSITIVE).exists()


def _annotator(method: str, options: Mapping[str, Any]) -> Annotator:
    try:
        return methods.create(method, options)
    except ValueError as error:
        raise Refused(str(error)) from error


def run_job(job: Job, progress: Progress) -> str:
    library, asked = job.library, job.arguments
    assert library is not None
    method, options = asked["method"], asked["options"]
    if method == DEFAULT_METHOD and not encoder.is_ready():
        method, options = WITHOUT_ENCODER, {}
    annotator = _annotator(method, options)
    library.refresh_from_db()
    # They count as unlearned until a version has been saved.
    revision, changes = library.revision, library.unlearned

    training = training_set(library, annotator.needs, lambda done, step: progress(0.3 * done, step))
    if encoder.is_ready():
        encoder.encoder().drop_text_tower()
    try:
        with threadpool_limits(settings.TAGKIN_CORES):
            annotator.fit(training.examples, lambda done, step: progress(0.3 + 0.6 * done, step))
    except CannotLearn as error:
        raise Refused(str(error)) from error
    progress(0.9, "Checking it on held-out photos")
    scores, keyword_scores = assessing.assess(annotator, training)
    if old := readable_version(library.active_version_id):
        scores |= assessing.compare(library, old, annotator, training)
    version = ModelVersion(
        library=library,
        method=method,
        options=options,
        stored_as=f"models/{library.pk}/{uuid.uuid4().hex}",
        revision=revision,
        photo_count=int(training.examples.labels.any(axis=1).sum()),
        statement_count=training.statements,
        keyword_ids=training.keyword_ids,
        example_slots=training.slots.astype("<i4").tobytes(),
        scores=scores,
        keyword_scores=keyword_scores,
    )
    clusters, codes = _codebook(version, annotator, training)
    progress(1, "Saving")
    storage.write(version.stored_as, methods.dump(annotator))
    is_worse = (scores.get("comparable_map") or 0) < (scores.get("previous_map") or 0)
    # The comparison sees only tagged photos, and not what an outdated version does to the others.
    if (active := library.active_version) and is_outdated(library, active.method, active.scores):
        is_worse = is_worse and method != library.method

    with editing(library) as edit:
        version.number = (library.versions.aggregate(last=Max("number"))["last"] or 0) + 1
        version.save()
        Cluster.objects.bulk_create(clusters)
        ClusterCodes.objects.bulk_create(codes)
        edit.library.unlearned = max(edit.library.unlearned - changes, 0) + training.postponed
        outcome = f"Version {version.number} learned {_learned(version)}."
        if training.keywords_left_out:
            outcome += (
                f" A version holds {MAX_WORDS:,} keywords, so the {training.keywords_left_out:,}"
                " rarest are left to be taught one by one."
            )
        if is_worse and asked["only_if_better"]:
            outcome += " It scored below the active one, which stays."
        else:
            _activate(edit, version)
            edit.library.method, edit.library.options = asked["method"], asked["options"]
        _prune(edit)
        # In the same transaction, so that a crash cannot lead to a second version.
        job.result = {"version": version.pk}
        jobs.finish(job, outcome)
    return outcome


def _learned(version: ModelVersion) -> str:
    learnable = sum(scores["learnable"] for scores in version.keyword_scores.values())
    photos = photos_phrase(version.photo_count)
    return f"{learnable:,} of {len(version.keyword_ids):,} keywords from {photos}"


def _codebook(
    version: ModelVersion, annotator: Annotator, training: TrainingSet
) -> tuple[list[Cluster], list[ClusterCodes]]:
    dimatex = dimatex_in(annotator)
    if dimatex is None:
        return [], []
    clusters = []
    for code, share, words in zip(*dimatex.codebook(), strict=True):
        best = [word for word in np.argsort(-words)[:WORDS_PER_CLUSTER] if words[word] > 0]
        clusters.append(
            Cluster(
                version=version,
                code=int(code),
                name=dimatex.code_name(int(code)),
                share=float(share),
                words=[[training.keyword_ids[word], round(float(words[word]), 4)] for word in best],
            )
        )
    codes = dimatex.codes(training.examples.features).astype("<i8")
    codes[~training.examples.labels.any(axis=1)] = -1
    return clusters, [ClusterCodes(version=version, blob_kind=dimatex.kind, codes=codes.tobytes())]


def activate(version: ModelVersion) -> None:
    """Switch to a version, newer or older, and re-tag the library with it."""
    if not (trained := readable_version(version.pk)):
        raise Refused("This version's file is damaged or lost. Retrain to make a new one.")
    if features.uses_encoder(trained.annotator.needs) and not encoder.is_ready():
        raise Refused("This version needs the image-text model, which is not ready.")
    with editing(version.library) as edit:
        _activate(edit, version)
        edit.library.method, edit.library.options = version.method, version.options


def _activate(edit: Edit, version: ModelVersion) -> None:
    library = edit.library
    library.active_version = version
    # What it has learned needs no lesson; whatever else people said does.
    learned = library.keywords.filter(pk__in=version.keyword_ids)
    Lesson.objects.filter(keyword__in=learned).delete()
    learned.update(staleness=Keyword.Staleness.FRESH)
    said = Statement.objects.filter(keyword__library=library)
    unlearned = said.exclude(keyword__in=version.keyword_ids, revision__lte=version.revision)
    stale = library.keywords.filter(pk__in=unlearned.values("keyword"), staleness=0)
    stale.update(staleness=Keyword.Staleness.FROM_FILES)
    retagging.mark_stale(edit)


def _prune(edit: Edit) -> None:
    for version in list(edit.library.versions.only("stored_as", "library")[VERSIONS_KEPT:]):
        if version.pk != edit.library.active_version_id:
            version.delete()
            transaction.on_commit(partial(default_storage.delete, version.stored_as))

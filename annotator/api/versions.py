"""Trained models."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator.api.jobs import Job
from annotator.api.operations import Account, Call, Shape, operation
from annotator.api.photo_shapes import PhotoKeyword
from annotator.api.shapes import Paging, id_field, limit_field, list_of, page_of, paged
from annotator.learning import methods
from annotator.learning.context.scopes import Clue
from annotator.models import ModelVersion, Role
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.keywords.scores import overall_scores
from annotator.queries.tagger import codebook, comparison
from annotator.services.tagger import training
from annotator.views.params import word_at


class Option(Shape):
    name = s.CharField()
    help = s.CharField(allow_blank=True)
    choices = s.ListField(child=s.CharField())
    several = s.BooleanField(source="many", help_text="Whether it takes a list of choices.")
    default_value = s.JSONField(source="default", allow_null=True)


class Method(Shape):
    name = s.CharField()
    options = Option(many=True)


class Training(Shape):
    method = s.ChoiceField(methods.METHODS, required=False, help_text="By default, the library's.")
    options = s.DictField(default=dict, help_text="See `list_methods`.")


class Version(Shape):
    id = s.IntegerField()
    number = s.IntegerField()
    active = s.BooleanField()
    method = s.CharField()
    options = s.DictField()
    created = s.DateTimeField()
    photo_count = s.IntegerField()
    statement_count = s.IntegerField()
    scores = s.DictField(help_text="On held-out photos; null while `measured_keywords` is 0.")


class Against(Shape):
    against = id_field(required=False, help_text="The version to compare with.")


class KeywordScore(Shape):
    keyword_id = s.IntegerField(source="word.id")
    name = s.CharField(source="word.name")
    examples = s.IntegerField()
    learnable = s.BooleanField()
    follows = s.ChoiceField([clue.value for clue in Clue], allow_null=True)
    score = s.FloatField(
        allow_null=True, help_text="Average precision on held-out photos; null with too few."
    )
    other = s.FloatField(allow_null=True, help_text="The same for `against`.")


class ClusterSearch(Paging):
    keyword = id_field(required=False)
    limit = limit_field(20, 100)


class ClusterWord(PhotoKeyword):
    probability = s.FloatField()


class Blob(Shape):
    photo_id = s.IntegerField(source="photo.pk")
    row = s.IntegerField()


class Cluster(Shape):
    name = s.CharField(source="cluster.name")
    share = s.FloatField(source="cluster.share")
    words = ClusterWord(many=True)
    blob_count = s.IntegerField()
    blobs = Blob(many=True)


def _versions(call: Call) -> QuerySet[ModelVersion]:
    return call.library.versions.defer("example_slots")


def _described(call: Call, version: ModelVersion) -> dict[str, Any]:
    active = version.pk == call.library.active_version_id
    return {**vars(version), "active": active, "scores": overall_scores(version)}


@operation(Account.ANY, gives=list_of(Method))
def list_methods(call: Call) -> Any:
    """List the methods and their options."""
    return {"results": [{"name": one, "options": methods.options(one)} for one in methods.METHODS]}


@operation(Role.ADMINISTRATOR, Paging, page_of(Version))
def list_versions(call: Call) -> Any:
    """List the model's versions, newest first."""
    page = paged(call, _versions(call), newest_first=True)
    return {**page, "results": [_described(call, version) for version in page["results"]]}


@operation(Role.ADMINISTRATOR, Training, Job, 202)
def train(call: Call) -> Any:
    """Start a retraining. The active version serves until the new one is ready."""
    return training.request(call.library, **call.given)


@operation(Role.ADMINISTRATOR, gives=Version)
def activate_version(call: Call, version_id: int) -> Any:
    """Make a version the active one, and re-tag the library with it."""
    version = get_object_or_404(_versions(call), pk=version_id)
    training.activate(version)
    return {**_described(call, version), "active": True}


@operation(Role.ADMINISTRATOR, Against, list_of(KeywordScore))
def score_keywords(call: Call, version_id: int) -> Any:
    """A version's score for each keyword."""
    version, other = get_object_or_404(_versions(call), pk=version_id), None
    if "against" in call.given:
        other = get_object_or_404(_versions(call), pk=call.given["against"])
    return {"results": comparison.compare(call.library, version, other).keywords}


@operation(Role.ADMINISTRATOR, ClusterSearch, page_of(Cluster))
def list_clusters(call: Call, version_id: int) -> Any:
    """DIMATEX's codebook: the largest clusters first, or those with the most of a keyword."""
    version = get_object_or_404(call.library.versions, pk=version_id)
    asked = call.given.get("keyword")
    # A version never changes, so a place in the list is a stable cursor.
    ranked = enumerate(codebook.cluster_ids(version, asked and word_at(call.library, asked).id))
    page = paged(call, ranked, key=lambda pair: pair[0])
    path = vocabulary_of(call.library).path
    page["results"] = [
        {
            **vars(entry),
            "words": [{"id": w.id, "path": path(w.id), "probability": p} for w, p in entry.words],
        }
        for entry in codebook.entries(call.library, version, [pk for _, pk in page["results"]])
    ]
    return page

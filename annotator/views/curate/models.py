"""Retraining, and the versions that it made."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from annotator.errors import Refused
from annotator.learning import methods
from annotator.models import Job, Library, ModelVersion, Role
from annotator.queries.keywords.scores import ENOUGH_TO_JUDGE, overall_scores
from annotator.queries.tagger.comparison import compare
from annotator.queries.work.backlog import encoder_notice, live_workers
from annotator.services.tagger import training
from annotator.views.curate import charts, method_form
from annotator.views.guards import LibraryRequest, done, library_view
from annotator.views.params import ids, page_of, version_at
from annotator.wording import fold

PAGE = 100
OVERALL = {
    "map": "Mean average precision",
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
}
ORDERS = {
    "gain": ("Most improved", lambda one: (one.change is None, -(one.change or 0))),
    "loss": ("Most worsened", lambda one: (one.change is None, one.change or 0)),
    "best": ("Best", lambda one: -(one.score or 0)),
    "worst": ("Worst", lambda one: (one.score is None, one.score or 0)),
    "name": ("By name", lambda one: one.word.key),
}


def _summaries(library: Library) -> list[ModelVersion]:
    return list(library.versions.defer("keyword_ids", "example_slots", "keyword_scores"))


@library_view(Role.ADMINISTRATOR, ["GET", "POST"])
def models(request: LibraryRequest, library: Library) -> HttpResponse:
    method, values, error = library.method, library.options, ""
    if request.method == "POST":
        try:
            method, values = method_form.submitted(request.POST)
            training.request(library, method, values, "only_if_better" in request.POST)
            return done(request, "Retraining has been queued.", request.path)
        except Refused as refusal:
            error = str(refusal)
    context = _state(library)
    if "live" in request.GET:
        return render(request, "curate/models_live.html", context)
    context |= {"method": method, "methods": method_form.choices(method, values), "error": error}
    return render(request, "curate/models.html", context, status=400 if error else 200)


def _state(library: Library) -> dict[str, Any]:
    versions, trainings = _summaries(library), library.jobs.filter(kind=Job.Kind.TRAIN)
    active = next((one for one in versions if one.pk == library.active_version_id), None)
    return {
        "versions": [
            (one, method_form.label_of(one.method), overall_scores(one)) for one in versions
        ],
        "active": active,
        "scores": active and overall_scores(active),
        "enough": ENOUGH_TO_JUDGE,
        "active_label": active and method_form.label_of(active.method),
        "chart": charts.history(versions[::-1]) if len(versions) > 1 else None,
        "open_jobs": trainings.filter(state=Job.State.OPEN).order_by("id"),
        "last_job": trainings.exclude(state=Job.State.OPEN).first(),
        "retagging": library.stale_blocks.exists(),
        "workers": live_workers().count(),
        "notice": encoder_notice(),
    }


@library_view(Role.ADMINISTRATOR)
def version(request: LibraryRequest, library: Library, number: int) -> HttpResponse:
    this = version_at(library, number)
    others = [one for one in _summaries(library) if one != this]
    # Unless asked: the active version, or the one before.
    usual = [one.number for one in others if one.pk == library.active_version_id]
    earlier = [one.number for one in others if one.number < number]
    rival = next(iter([*ids(request.GET, "against"), *usual, *earlier]), None)
    other = version_at(library, rival) if rival else None
    comparison = compare(library, this, other)

    orders = {name: ORDERS[name] for name in list(ORDERS)[0 if other else 2 :]}
    order = request.GET.get("order", "")
    order, typed = order if order in orders else next(iter(orders)), request.GET.get("filter", "")
    rows = [one for one in comparison.keywords if fold(typed) in one.word.key]
    scores, rival_scores = overall_scores(this), overall_scores(other) if other else {}
    context = {
        "version": this,
        "scores": scores,
        "enough": ENOUGH_TO_JUDGE,
        "label": method_form.label_of(this.method),
        "settings": _settings(this),
        "other": other,
        "others": [(one, method_form.label_of(one.method)) for one in others],
        "overall": [
            (label, scores.get(name), rival_scores.get(name)) for name, label in OVERALL.items()
        ],
        "comparison": comparison,
        "charts": [
            *([charts.against(comparison, number, other.number)] if other else []),
            charts.by_examples(comparison),
        ],
        "orders": {name: label for name, (label, _) in orders.items()},
        "order": order,
        "page": page_of(request, sorted(rows, key=orders[order][1]), PAGE),
        "has_codebook": this.clusters.exists(),
        "is_older": any(number < active for active in usual),
    }
    return render(request, "curate/version.html", context)


def _settings(version: ModelVersion) -> list[tuple[str, str]]:
    """Those that were chosen for it."""
    labels = {option.name: option.label for option in methods.options(version.method)}
    return [
        (labels.get(name, name), ", ".join(value) if isinstance(value, list) else value)
        for name, value in version.options.items()
    ]


@library_view(Role.ADMINISTRATOR, ["POST"])
def activate(request: LibraryRequest, library: Library, number: int) -> HttpResponse:
    training.activate(version_at(library, number))
    outcome = f"Version {number} is active. The library is being tagged again."
    return done(request, outcome, reverse("models", args=[library.pk]))

"""Bringing in a catalogue or a spreadsheet: choosing it, its preview, and its report."""

from django.http import HttpResponse, HttpResponseNotFound
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotator.errors import Refused
from annotator.models import Import, Library, Role
from annotator.services.imports import runs
from annotator.services.imports.report import Report
from annotator.views.guards import LibraryRequest, done, from_script, library_view

RECENT = 10


@library_view(Role.EDITOR, ["GET", "POST"])
def imports(request: LibraryRequest, library: Library) -> HttpResponse:
    error = ""
    if request.method == "POST":
        try:
            return redirect("import", library.pk, _start(request, library).pk)
        except Refused as refusal:
            error = str(refusal)
    context = {"runs": runs.imports_of(library, request.user)[:RECENT], "error": error}
    return render(request, "curate/imports.html", context, status=400 if error else 200)


def _start(request: LibraryRequest, library: Library) -> Import:
    if "path" in request.POST:
        # A file manager's "Copy as path" adds quotes.
        path = request.POST["path"].strip().strip('"')
        return runs.start(runs.at_path(library, path, request.user), is_preview=True)
    if "file" not in request.FILES:
        raise Refused("Choose a file to upload.")
    return runs.upload(library, request.user, request.FILES.getlist("file")[0])


@library_view(Role.EDITOR, ["GET", "POST"])
def one_import(request: LibraryRequest, library: Library, import_id: int) -> HttpResponse:
    own, overview = runs.imports_of(library, request.user), reverse("imports", args=[library.pk])
    if from_script(request) and not own.filter(pk=import_id).exists():
        # Or a page whose import was discarded in another tab would ask for it for ever.
        return HttpResponseNotFound(headers={"HX-Redirect": overview})
    run = get_object_or_404(own, pk=import_id)
    report, error = Report.from_stored(run.report), ""
    moves = {folder.was: run.moves.get(folder.was, "") for folder in report.folders}
    if request.method == "POST":
        if request.POST.get("action") == "discard":
            runs.discard_preview(run)
            return done(request, f"Discarded {run}.", overview)
        if request.POST.get("action") == "stop":
            runs.stop(run)
            return done(request, f"Stopped importing {run}. What was applied stays.", overview)
        if request.POST.get("action") == "retry":
            runs.retry(run)
            return redirect(request.path)
        typed = zip(request.POST.getlist("was"), request.POST.getlist("now"), strict=False)
        moves |= {was: now.strip() for was, now in typed}
        try:
            _answer(request, run, report, moves)
            return redirect(request.path)
        except Refused as refusal:
            error = str(refusal)
    folders = [(folder, moves[folder.was]) for folder in report.folders]
    context = {"run": run, "report": report, "folders": folders, "error": error}
    return render(request, "curate/import.html", context, status=400 if error else 200)


def _answer(request: LibraryRequest, run: Import, report: Report, typed: dict[str, str]) -> None:
    """Only what has been previewed is imported, so a changed choice leads to another preview."""
    moves = {was: now for was, now in (run.moves | typed).items() if now}
    answers = dict(run.answers)
    for question in report.questions:
        sent = request.POST.get(f"answer:{question['name']}")
        if sent != question["answer"] and sent in dict(question["choices"]):
            answers[question["name"]] = sent
    is_unchanged = (moves, answers) == (run.moves, run.answers)
    if request.POST.get("action") == "import" and is_unchanged:
        runs.confirm(run)
    else:
        runs.revise(run, moves, answers)

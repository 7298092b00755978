"""Tags a library again, a block of slots at a time, after its tagger changed."""

from annotator.models import Job, Keyword, PendingWork, Photo, StaleBlock
from annotator.models.predictions import SLOTS_PER_BLOCK
from annotator.progress import Progress
from annotator.queries.work.pending import having_had
from annotator.services.editing import Edit, editing
from annotator.services.tagger import features, predicting, starter


def mark_stale(edit: Edit) -> None:
    """Until a block's turn comes, its photos keep the predictions that they have."""
    library = edit.library
    starter.accept_signature(edit)
    library.stale_blocks.all().delete()
    blocks = range(-(-library.slots_used // SLOTS_PER_BLOCK))
    StaleBlock.objects.bulk_create(StaleBlock(library=library, block=block) for block in blocks)
    # A lesson corrects one particular tagger, so each is taught again once the blocks are done.
    taught = library.keywords.filter(lesson__isnull=False, staleness=Keyword.Staleness.FRESH)
    taught.update(staleness=Keyword.Staleness.FROM_FILES)


def run_job(job: Job, progress: Progress) -> str:
    assert job.library is not None
    with editing(job.library) as edit:
        mark_stale(edit)
    return "Queued."


def retag(stale: StaleBlock) -> None:
    library, start = stale.library, stale.block * SLOTS_PER_BLOCK
    photos = library.photos.filter(slot__range=(start, start + SLOTS_PER_BLOCK - 1))
    # Photos that wait for their features get their keywords with them.
    photos = having_had(photos.exclude(state=Photo.State.REMOVED), [PendingWork.Kind.FEATURES])
    embedded = set(having_had(photos).values_list("slot", flat=True))
    others = set(photos.values_list("slot", flat=True)) - embedded
    guesses = []
    for slots, with_encoder in ((embedded, True), (others, False)):
        if slots:
            tagger = predicting.Tagger(library, with_encoder)
            guesses.append(tagger.guess(*features.gather(library, sorted(slots), tagger.kinds)))
    with editing(library, wake=False) as edit:
        # The row is gone if the tagger has changed again.
        if StaleBlock.objects.filter(pk=stale.pk).delete()[0]:
            for some in guesses:
                predicting.store(edit, some)

"""Gets the image-text model ready on this machine."""

from pathlib import Path

import numpy as np
from django.conf import settings
from filelock import FileLock

from annotator.errors import Refused
from annotator.learning.base import Progress
from annotator.learning.starter import Starter
from annotator.models import Job
from annotator.queries import encoder
from annotator.queries.bulk import chunks
from annotator.services import jobs
from annotator.services.claims import Presence
from annotator.storage import replacing
from annotator.vision.encoder import files


def prepare(progress: Progress) -> str:
    from annotator.vision.encoder.running import Encoder

    source = Path(settings.TAGKIN_ENCODER) if settings.TAGKIN_ENCODER else None
    try:
        files.prepare(source, lambda done, step: progress(0.85 * done, step))
    except files.EncoderUnavailable as error:
        raise Refused(str(error)) from error
    path, prompts = encoder.starter_path(), Starter.prompts()
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            model, parts = Encoder(threads=settings.TAGKIN_CORES), []
            for done, chunk in enumerate(chunks(prompts, 20)):
                progress(0.85 + 3 * done / len(prompts), "Reading the starter vocabulary")
                parts.append(model.embed_texts(chunk))
            with replacing(path) as file:
                np.save(file, np.concatenate(parts))
    return "The image-text model is ready."


def prepare_as_job() -> None:
    """Each machine needs its own copy, so no other worker takes this job: it only reports."""
    presence = Presence()
    try:
        job = Job.objects.create(kind=Job.Kind.ENCODER, worker=presence.worker(busy=True))
        jobs.run(job, lambda job, progress: prepare(progress))
    finally:
        presence.leave()

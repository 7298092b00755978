"""Prepares the models that this machine lacks.

Each machine needs its own copies, so no other worker takes these jobs: they only report.
"""

from annotator.models import Job
from annotator.queries.people import face_models
from annotator.queries.tagger import encoder
from annotator.services.people.preparing import prepare as prepare_faces
from annotator.services.tagger.encoder import prepare as prepare_encoder
from annotator.services.work import broker, jobs
from annotator.services.work.claims import set_busy
from annotator.services.work.presence import Presence

MODELS = {
    Job.Kind.ENCODER: (encoder, prepare_encoder),
    Job.Kind.FACES: (face_models, prepare_faces),
}


def missing() -> list[Job.Kind]:
    return [
        kind for kind, (model, _) in MODELS.items() if model.is_wanted() and not model.is_ready()
    ]


def prepare_missing() -> None:
    presence = Presence()
    try:
        for kind in missing():
            worker = presence.worker()
            set_busy(worker, True)
            job = Job.objects.create(kind=kind, worker=worker)
            jobs.run(job, lambda job, progress: MODELS[Job.Kind(job.kind)][1](progress))
            broker.wake()
    finally:
        presence.leave()

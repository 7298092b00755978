"""The one Celery task. The database says what there is to do; a message only wakes a worker."""

import logging
import time

from django.db import close_old_connections

from annotation_site.celery import app
from annotator import outages
from annotator.services.work.broker import TASK
from annotator.services.work.claims import Presence, is_passing
from annotator.tasks.steps import take_next

log = logging.getLogger(__name__)
presence = Presence()
PAUSE_AFTER_FAULT = 3


@app.task(name=TASK)  # type: ignore[untyped-decorator]
def work() -> None:
    """Take the most urgent batch, again and again, until there is none."""
    try:
        close_old_connections()
        while take_next(presence.worker(busy=True)):
            pass
        presence.worker(busy=False)
    except Exception as error:
        if is_passing(error):
            outages.report(log, "Work is held up, and will resume by itself", error)
        else:
            log.exception("A batch failed, and will be tried again")
        time.sleep(PAUSE_AFTER_FAULT)
        presence.leave()

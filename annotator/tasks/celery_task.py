"""The one Celery task. The database says what there is to do; a message only wakes a worker."""

from annotation_site.celery import app
from annotator.services.work.broker import TASK
from annotator.tasks.working import shifts


@app.task(name=TASK)  # type: ignore[untyped-decorator]
def work() -> None:
    shifts.work()

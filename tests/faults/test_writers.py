import threading
import time

import pytest
from django.db import connection

from annotator.services.editing import editing


@pytest.mark.django_db(transaction=True)
def test_a_job_that_writes_without_a_pause_lets_others_in(library):
    began, done, turns = threading.Event(), threading.Event(), []

    def job():
        while not done.is_set() and len(turns) < 60:
            with editing(library, wake=False):
                turns.append("job")
                began.set()
                time.sleep(0.1)
        connection.close()

    thread = threading.Thread(target=job)
    thread.start()
    began.wait()
    for _ in range(5):
        with editing(library, wake=False):
            turns.append("upload")
        time.sleep(0.02)
    done.set()
    thread.join()
    assert turns.count("job") < 20

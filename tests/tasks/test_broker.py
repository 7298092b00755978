import pytest
from celery import Celery

from annotation_site import broker


def test_the_embedded_broker_delivers_each_message_once_and_keeps_few(settings, tmp_path):
    settings.TAGKIN_HOME = tmp_path
    app = Celery(broker="embedded://localhost", fixups=[], set_as_current=False)
    app.conf.broker_transport = "annotation_site.broker:EmbeddedTransport"
    for _ in range(broker.MOST_MESSAGES + 3):
        app.send_task("work", queue="test", expires=30)
    (tmp_path / "messages" / "cut short.test").touch()

    received = []
    with app.connection() as connection:
        queues = [app.amqp.queues["test"]]
        with connection.Consumer(queues, on_message=received.append, no_ack=True):
            for _ in range(broker.MOST_MESSAGES):
                connection.drain_events(timeout=5)
            with pytest.raises(TimeoutError):
                connection.drain_events(timeout=0.1)
    assert len({message.headers["id"] for message in received}) == broker.MOST_MESSAGES
    assert not list((tmp_path / "messages").iterdir())

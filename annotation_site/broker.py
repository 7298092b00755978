from kombu.transport.sqlalchemy import Transport


class EmbeddedTransport(Transport):
    """Celery's broker in an SQLite file, polled often enough for an upload to start at once."""

    polling_interval = 0.2

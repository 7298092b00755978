"""What all of Tagkin's commands share."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import OperationalError, ProgrammingError, connection

from annotator.errors import Refused
from annotator.models import Library

MIGRATIONS = Path(__file__).parents[1] / "migrations"
MIGRATION_LOCK = 0x7A6B1


class TagkinCommand(BaseCommand):
    # The checks import every view, which would double the start-up time.
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }
    uses_database = True
    # Whether a library that --library names is made if it does not exist.
    makes_library = False
    takes_query = False

    def run_from_argv(self, argv: list[str]) -> None:
        if self.takes_query:
            # After a space, -night is a query rather than an option.
            argv = [f" {word}" if re.match(r"-(?!h$)[^-]", word) else word for word in argv]
        super().run_from_argv(argv)

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand.replace("_", "-"), **kwargs)
        parser.add_argument("--library", metavar="NAME", help="by default, the first library")
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.uses_database:
                migrate_if_needed()
            return super().execute(*args, **options)
        except Refused as error:
            raise CommandError(str(error)) from error
        except OperationalError as error:
            variable = "TAGKIN_HOME" if connection.vendor == "sqlite" else "DATABASE_URL"
            raise CommandError(f"The database in {variable} cannot be used: {error}") from error

    def library(self, options: dict[str, Any]) -> Library:
        from annotator.services.accounts import libraries

        return libraries.by_name(options["library"], make=self.makes_library)

    def say(self, message: str) -> None:
        """A message for a person. Standard output is kept for results."""
        self.stderr.write(message, style_func=str)

    def write_json(self, objects: Iterable[dict[str, Any]]) -> None:
        for one in objects:
            # ASCII, so that a path that is not UTF-8 survives as escapes.
            self.stdout.write(json.dumps(one))


def migrate_if_needed() -> None:
    """Loading the migrations to find that none is needed would slow every command."""
    known = {path.stem for path in MIGRATIONS.glob("[0-9]*.py")}
    connection.ensure_connection()
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT name FROM django_migrations WHERE app = 'annotator'")
            applied = {name for (name,) in cursor.fetchall()}
    except (OperationalError, ProgrammingError):
        applied = set()
    if applied - known:
        raise Refused("The database belongs to a newer release of Tagkin. Upgrade this one.")
    if known - applied:
        migrate()


def migrate() -> None:
    """Safe when several processes, or machines, start at once."""
    from filelock import FileLock

    with FileLock(settings.TAGKIN_HOME / "migrate.lock"):
        if connection.vendor == "postgresql":
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            if not connection.introspection.table_names():
                _create_tables()
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        finally:
            if connection.vendor == "postgresql":
                connection.cursor().execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def _create_tables() -> None:
    """An empty database gets today's tables at once: going through history takes seconds."""
    from django.db.migrations.loader import MigrationLoader
    from django.db.migrations.recorder import MigrationRecorder

    recorder = MigrationRecorder(connection)
    with connection.schema_editor() as editor:
        editor.create_model(recorder.Migration)
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        recorder.migration_qs.bulk_create(
            recorder.Migration(app=app, name=name)
            for app, name in MigrationLoader(None).disk_migrations
        )


def positive(text: str) -> int:
    """The type of an option that counts something."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)

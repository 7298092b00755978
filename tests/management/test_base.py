SCHEMA = """
from django.db import connection

def schema():
    look, found = connection.introspection, set()
    with connection.cursor() as cursor:
        for table in look.table_names(cursor):
            for column in look.get_table_description(cursor, table):
                kind = look.get_field_type(column.type_code, column)
                if table.startswith("auth_"):
                    # Django's migrations give its own link tables wider ids than its models do.
                    kind = kind.removeprefix("Big")
                found.add((table, column.name, kind, column.null_ok, column.default is None))
            for rule in look.get_constraints(cursor, table).values():
                kinds = [kind for kind in ("primary_key", "unique", "check", "index") if rule[kind]]
                found.add((table, *rule["columns"], *kinds, rule["foreign_key"]))
        cursor.execute("SELECT app, name FROM django_migrations")
        return sorted(map(repr, found | set(cursor.fetchall())))
"""


def test_a_new_database_gets_the_tables_that_the_migrations_make(db, installation):
    installation.run("search", "")
    new = installation.python(f"{SCHEMA}\nprint(*schema(), sep='\\n')").splitlines()
    exec(SCHEMA, migrated := {})
    assert len(new) > 500 and set(new) == set(migrated["schema"]())

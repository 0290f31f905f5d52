"""Bringing a gallery of an earlier format up to date.

Sealed records only gain fields that may be absent, so no seal is rewritten. Format 2 rebuilt the table of visits and
gave people seats in the blocks. Format 3 added decisions, deliveries, pulses and the means of a visit.
The number also keeps out earlier releases, which would ignore a suspension, a withdrawal or the staff.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import Any

from sqlalchemy import Connection, FromClause, Row, column, func, inspect, select, table

from core.errors import StorageError
from core.gallery.decisions import from_audit_log
from core.gallery.storage import schema
from core.gallery.storage.database import Database
from core.gallery.storage.vault import Vault

ROWS_AT_ONCE = 5000  # takes little memory, and a server never sees the transaction idle for long


def upgrade(database: Database, vault: Vault) -> None:
    """Upgrades the gallery in one transaction, so a crash changes nothing. If two programs try, one does it."""
    try:
        with database.transaction(writing=True) as connection:
            for version, step in (2, _to_format_2), (3, _to_format_3):
                outdated = schema.header.update().where(schema.header.c.format_version == version - 1)
                if connection.execute(outdated.values(format_version=version)).rowcount:
                    step(connection, vault)
    except StorageError as error:
        database.upgrade_fault = (
            f"{error} So it could not be upgraded to format {schema.FORMAT_VERSION}, and is unchanged. The upgrade "
            "needs room on the disk, and an account that may alter the gallery."
        )
        raise type(error)(database.upgrade_fault) from None
    database.upgrade_fault = None


def _to_format_2(connection: Connection, vault: Vault) -> None:
    _rebuild_visits(connection, vault)
    people = schema.people.c
    connection.exec_driver_sql("DROP INDEX ix_people_sequence")
    schema.people_by_sequence.create(connection)
    numbered = select(people.id, func.row_number().over(order_by=(people.sequence, people.id)) - 1)
    connection.execute(schema.seats.insert().from_select(["person_id", "number"], numbered))


def _to_format_3(connection: Connection, vault: Vault) -> None:
    schema.TABLES.create_all(connection)
    if "means" not in (each["name"] for each in inspect(connection).get_columns("visits")):
        connection.exec_driver_sql("ALTER TABLE visits ADD COLUMN means TEXT")
    erased = {row.id: row.sequence for row in connection.execute(select(schema.tombstones))}
    audited = vault.open_records("audit", chain.from_iterable(_pages(connection, schema.audit)))
    for decision in from_audit_log(erased, audited):
        row = schema.decision_row(vault, decision, erased.get(decision.person_id, 0))
        connection.execute(schema.decisions.insert(), row)


def _pages(connection: Connection, source: FromClause) -> Iterator[Sequence[Row[Any]]]:
    page, last_id = select(source).order_by(source.c.id).limit(ROWS_AT_ONCE), ""
    while rows := connection.execute(page.where(source.c.id > last_id)).all():
        yield rows
        last_id = rows[-1].id


def _rebuild_visits(connection: Connection, vault: Vault) -> None:
    """Copies the visits into a table of the new layout, as SQLite cannot make a column nullable in place."""
    connection.exec_driver_sql("ALTER TABLE visits RENAME TO visits_1")
    schema.TABLES.create_all(connection)
    old = table("visits_1", *map(column, ["id", "person_id", "time_s", "sealed"]))
    digest = cache(partial(schema.kiosk_digest, vault))

    def upgraded(row: Row[Any]) -> dict[str, Any]:
        visit = next(vault.open_records("visit", [row]), None)
        return row._asdict() | {"direction": "in", "kiosk_digest": digest(visit["kiosk"]) if visit else ""}

    for rows in _pages(connection, old):
        connection.execute(schema.visits.insert(), [upgraded(row) for row in rows])
    connection.exec_driver_sql("DROP TABLE visits_1")

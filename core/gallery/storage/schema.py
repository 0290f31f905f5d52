"""The gallery's tables, the same on SQLite and PostgreSQL.

In the clear are only random ids, keyed digests, counters, times of log entries, directions and means of visits, and
the names of methods and destinations. Times are Unix seconds.
A change here, or to what a sealed column holds, needs a new `FORMAT_VERSION` and an upgrade from every earlier one.
"""

from typing import Any

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Index, Integer, LargeBinary, MetaData, Table, Text

from core.gallery.decisions import Decision
from core.gallery.storage.vault import Vault

FORMAT_VERSION = 3
GUESSED_OUT = "out?"  # in `visits.direction`: a check-out that a two-way kiosk guessed, and nobody confirmed
SITE_MARK = "mark"  # a row of `site` that changes whenever another does, so that a poll reads only this one

TABLES = MetaData()


def kiosk_digest(vault: Vault, kiosk: str) -> str:
    """A keyed digest that stands for a kiosk's name in unencrypted columns."""
    return vault.digest(f"\0kiosk {kiosk}")[:16]


def decision_row(vault: Vault, decision: Decision, sequence: int) -> dict[str, Any]:
    sealed = vault.seal_record(decision, ("decision", decision.person_id, decision.subject))
    return {"person_id": decision.person_id, "subject": decision.subject, "sequence": sequence, "sealed": sealed}


def _owner(*, primary_key: bool) -> Column[str]:
    """A `person_id` column whose rows the database deletes with the person, and refuses after their erasure."""
    person = ForeignKey("people.id", ondelete="CASCADE")
    return Column("person_id", Text, person, primary_key=primary_key)


# One row. Every write begins by raising `sequence`, which makes writers take turns: changes commit in its order.
header = Table(
    "sidelong",
    TABLES,
    Column("format_version", Integer, nullable=False),
    Column("gallery_id", Text, primary_key=True),
    Column("key_check", Text, nullable=False),
    Column("sequence", BigInteger, nullable=False),
    Column("clock_seen_s", Double, nullable=False),
    Column("clock_trusted_s", Double, nullable=False),
)
people = Table(
    "people",
    TABLES,
    Column("id", Text, primary_key=True),
    Column("sequence", BigInteger, nullable=False),
    Column("ref_digest", Text, unique=True),
    Column("kept_since_s", Double, nullable=False),  # trusted time of the enrolment, renewal or import
    Column("sealed", LargeBinary, nullable=False),
)
people_by_sequence = Index("people_by_sequence", people.c.sequence, people.c.id)  # lists everyone without their rows
captures = Table(
    "captures",
    TABLES,
    _owner(primary_key=True),
    Column("id", Text, primary_key=True),
    Column("thumbnail", LargeBinary, nullable=False),
    Column("sealed", LargeBinary, nullable=False),
)
templates = Table(
    "templates",
    TABLES,
    _owner(primary_key=True),
    Column("method", Text, primary_key=True),
    Column("stamp", Text, nullable=False),
    Column("sealed", LargeBinary, nullable=False),
)
# People are numbered as they arrive, and the number says which of the `blocks` may hold copies of their rows.
seats = Table(
    "seats",
    TABLES,
    _owner(primary_key=True),
    Column("number", BigInteger, nullable=False, unique=True),
)
blocks = Table(
    "blocks",
    TABLES,
    Column("number", BigInteger, primary_key=True),
    Column("subject", Text, primary_key=True),  # people's records, or the method and stamp of their templates
    Column("sealed", LargeBinary, nullable=False),
)
# The ids of deleted records, from which a poll learns who has gone.
tombstones = Table(
    "tombstones",
    TABLES,
    Column("id", Text, primary_key=True),
    Column("sequence", BigInteger, nullable=False, index=True),
)
# The latest erasure, merge or removal of a face for each id: see `core.gallery.decisions`.
decisions = Table(
    "decisions",
    TABLES,
    Column("person_id", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("sequence", BigInteger, nullable=False),
    Column("sealed", LargeBinary, nullable=False),
)
visits = Table(
    "visits",
    TABLES,
    Column("id", Text, primary_key=True),
    _owner(primary_key=False),  # null for a guest
    Column("time_s", Double, nullable=False),
    # These three repeat what is sealed, so that a report over a million visits opens no seals.
    Column("direction", Text, nullable=False),
    Column("kiosk_digest", Text, nullable=False),
    Column("means", Text),  # null in rows from before format 3
    Column("sealed", LargeBinary, nullable=False),
    Index("visits_by_time", "time_s", "person_id", "direction"),
    Index("visits_by_person", "person_id", "time_s"),
    Index("visits_by_kiosk", "kiosk_digest", "time_s"),
)
# Events that wait for a destination: see `core.gallery.storage.deliveries`.
deliveries = Table(
    "deliveries",
    TABLES,
    Column("destination", Text, primary_key=True),
    Column("event_id", Text, primary_key=True, index=True),
    _owner(primary_key=False),  # null for a guest
    Column("sequence", BigInteger, nullable=False),
    Column("time_s", Double, nullable=False),
    Column("queued_s", Double, nullable=False),
    Column("machine", Text, nullable=False),  # a digest of the name of the machine that queued it
    Column("sealed", LargeBinary, nullable=False),
    Index("deliveries_by_person", "person_id"),
)
# Each run of a kiosk or a desk, a row for each day: see `core.gallery.pulses`.
pulses = Table(
    "pulses",
    TABLES,
    Column("id", Text, primary_key=True),
    Column("time_s", Double, nullable=False, index=True),  # when it was last heard from
    Column("sealed", LargeBinary, nullable=False),
)
audit = Table(
    "audit",
    TABLES,
    Column("id", Text, primary_key=True),
    Column("time_s", Double, nullable=False, index=True),
    Column("sealed", LargeBinary, nullable=False),
)
# Small records by name, such as the settings: see `core.gallery.site`.
site = Table(
    "site",
    TABLES,
    Column("id", Text, primary_key=True),
    Column("sealed", LargeBinary, nullable=False),
)

"""Ways to set the clock, fill the disk and damage a gallery."""

import math
import time
from contextlib import contextmanager

import msgspec
import pytest
from sqlalchemy import select

from core.gallery.clock import DAY_S
from core.gallery.storage import blocks, schema

PASSPHRASE = "correct horse"


class Calendar:
    """Moves the system clock, as this process sees it."""

    def __init__(self, monkeypatch):
        self.days, real = 0.0, time.time
        monkeypatch.setattr("core.gallery.clock.SERVER_GAP_MINUTES", math.inf)  # a server's clock cannot be moved
        monkeypatch.setattr(time, "time", lambda: real() + self.days * DAY_S)
        monkeypatch.setattr(time, "time_ns", lambda: round(time.time() * 1e9))


@contextmanager
def files_limited_to(size_bytes):
    """The kernel refuses this process's writes past that size, as on a disk with no more room."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size_bytes, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def flipped(content, at):
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


def damage(gallery, table, **row):
    with gallery._store.writing() as writer:
        sealed = writer.connection.scalar(select(table.c.sealed).filter_by(**row))
        writer.connection.execute(table.update().filter_by(**row).values(sealed=flipped(sealed, 9)))


def names(gallery):
    return [person.name for person in gallery.people()]


def polled(gallery, matchable):
    gallery.refresh()
    return matchable.update()


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def packed_ids(gallery, subject=blocks.RECORDS):
    """Whom the stored blocks hold, be they in the gallery or not."""
    rows = gallery._store.database.rows(select(schema.blocks).filter_by(subject=subject))
    opened = (gallery._store.vault.open(row.sealed, ("block", subject, str(row.number))) for row in rows)
    return {entry[0] for block in opened for entry in msgspec.msgpack.decode(block)}

"""Kill a process at random moments while it enrols, erases or imports, and check the gallery after each kill."""

import multiprocessing
import os
import random
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle
from multiprocessing.connection import Connection
from pathlib import Path

import click
import numpy as np
from sqlalchemy import select, text

from core.gallery import (
    Consent,
    Gallery,
    Newcomer,
    TemplateKind,
    export_archive,
    import_archive,
    open_gallery,
    temporary_gallery,
)
from core.gallery.archives import container, importing
from core.gallery.storage import blocks, schema
from core.head.face import Face
from tests.support.captures import noise_capture
from tests.support.custody import packed_ids

TEMPLATE_KIND = TemplateKind("kills", "1")
PASSPHRASE = "for simulated people only"
PEOPLE_PER_TURN = 6
KILLS_PER_GALLERY = 15  # then it is emptied, since the check after each kill reads everything


@dataclass
class Ledger:
    """What the killed processes had confirmed. Each name is used once."""

    kept: set[str] = field(default_factory=set)
    erased: set[str] = field(default_factory=set)


@dataclass
class Trial:
    gallery: Gallery
    source: Gallery  # of the archives
    archive: Path
    captures: list[Face]
    ledger: Ledger = field(default_factory=Ledger)

    def newcomer(self, gallery: Gallery, name: str) -> Newcomer:
        templates = {TEMPLATE_KIND: {"values": np.arange(5000.0)}}
        return Newcomer(name, self.captures, Consent.given(gallery.settings), name, templates)

    def prepare(self, act: str, label: str) -> list[str]:
        """The names that the process is to work through, in order."""
        if act == "enrol":
            return [f"{label} {number}" for number in range(1000)]
        people = self.gallery.people()
        if act == "import":
            with self.source._changing() as writer:
                writer.connection.execute(schema.blocks.delete())
                writer.connection.execute(schema.people.delete())
                writer.connection.execute(schema.audit.delete())
            self.source.enrol_many([self.newcomer(self.source, f"{label} {n}") for n in range(PEOPLE_PER_TURN)])
            export_archive(self.source, self.archive, PASSPHRASE)
            return [person.name for person in self.source.people()]
        lacking = range(PEOPLE_PER_TURN - len(people))
        self.gallery.enrol_many([self.newcomer(self.gallery, f"{label} {number}") for number in lacking])
        self.ledger.kept.update(person.name for person in self.gallery.people())
        return sorted(self.ledger.kept)

    def work(self, act: str, names: list[str], pipe: Connection) -> None:
        """Sends how many are done: 0 as the writing starts, and then after each person."""
        gallery = self.gallery
        if act == "import":
            import_archive(gallery, self.archive, PASSPHRASE, progress=lambda done, _: pipe.send(done))
        else:
            for done, name in enumerate(names):
                pipe.send(done)
                if act == "enrol":
                    gallery.enrol_many([self.newcomer(gallery, name)])
                else:
                    gallery.erase(gallery.find(name).id)
        pipe.send(len(names))

    def kill(self, act: str, names: list[str], chance: random.Random) -> int:
        """Times one write, so that the kill falls anywhere in the next few. Returns how many were confirmed."""
        self.gallery.close()  # the process inherits its compiled queries, but no connection
        ours, theirs = multiprocessing.Pipe(duplex=False)
        process = multiprocessing.get_context("fork").Process(target=self.work, args=(act, names, theirs))
        process.start()
        theirs.close()
        ours.recv()
        started_s = time.monotonic()
        done = 0
        while not done:
            done = ours.recv()
        time.sleep(chance.uniform(0, 3) * (time.monotonic() - started_s))
        process.kill()
        process.join()
        with ours, suppress(EOFError):
            while True:
                done = ours.recv()
        if process.exitcode == 1:
            raise click.ClickException("The process failed before it was killed.")
        if act == "erase":
            self.ledger.kept -= set(names[: done + 1])  # the one in hand may or may not have gone
            self.ledger.erased.update(names[:done])
        else:
            self.ledger.kept.update(names[:done])
        return done

    def faults(self) -> list[str]:
        with Gallery(self.gallery._store) as gallery:  # which reads everything anew
            with gallery._store.writing():  # waits for a commit that the server had already been sent
                pass
            people, database = gallery.people(), gallery._store.database
            names, ids = {person.name for person in people}, {person.id for person in people}
            faults = [f"lost {name}" for name in self.ledger.kept - names]
            faults += [f"erased {name} is back" for name in self.ledger.erased & names]
            faults += [f"damaged {person_id}" for person_id in gallery.damaged_ids]
            actions = Counter((entry.action, entry.person_id) for entry in gallery.audit())
            described = {person.id for person, _ in gallery.templates.load(TEMPLATE_KIND, people)}
            for person in people:
                stored = [face.frame.colour.tobytes() for face in gallery.captures(person).values()]
                whole = stored == [face.frame.colour.tobytes() for face in self.captures]
                if not whole or not (actions["import", person.id] or person.id in described):
                    faults.append(f"half of {person.name}")
            for table in (schema.captures, schema.templates):
                faults += [
                    f"remains of {row[0]}" for row in database.rows(select(table.c.person_id)) if row[0] not in ids
                ]
            for (subject,) in database.rows(select(schema.blocks.c.subject).distinct()):
                faults += [f"a copy of {each}" for each in packed_ids(gallery, subject) - ids]
            buried = {row.id for row in database.rows(select(schema.tombstones.c.id))}
            if buried != {person_id for action, person_id in actions if action == "erase"} or buried & ids:
                faults.append("the tombstones and the audit log disagree")
            if database.location.file is not None:
                with database.transaction() as connection:
                    faults += set(connection.scalars(text("PRAGMA integrity_check"))) - {"ok"}
        return faults


def emptied(gallery: Gallery) -> Gallery:
    with gallery._store.writing() as writer:
        for table in (schema.people, schema.blocks, schema.tombstones, schema.audit):
            writer.connection.execute(table.delete())
    for erased_list in gallery.state_folder.glob("erased-*"):
        erased_list.unlink()
    return Gallery(gallery._store)


@click.command(help=__doc__)
@click.option("--kills", default=2000, show_default=True)
@click.option("--server", metavar="URL", help="An empty PostgreSQL database. By default, a temporary SQLite file.")
def main(kills: int, server: str | None) -> None:
    chance, confirmed, in_mid_work = random.Random(0), Counter[str](), 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIDELONG_HOME"] = folder  # no real gallery's key is here, so none can be opened by mistake
        container.SCRYPT_COST = 16  # or stretching the passphrase would take most of the run
        importing.ROWS_PER_WRITE = 6  # two people, so that an import takes several writes
        blocks.PEOPLE_PER_BLOCK = 4  # so that kills also fall while blocks are packed and dropped
        captures, archive = [noise_capture(seed) for seed in range(2)], Path(folder, "people.sidelong")
        with temporary_gallery() as source, open_gallery(server) as gallery:
            for number, act in zip(range(kills), cycle(["enrol", "import", "erase"]), strict=False):
                if number % KILLS_PER_GALLERY == 0:
                    trial = Trial(emptied(gallery), source, archive, captures)
                names = trial.prepare(act, f"Simulated {number}")
                done = trial.kill(act, names, chance)
                confirmed[act] += done
                in_mid_work += done < len(names)
                if faults := trial.faults():
                    raise click.ClickException(f"After kill {number + 1}, during {act}: {'; '.join(faults)}")
    click.echo(f"{kills} kills, {in_mid_work} in mid-work: nothing lost, no half person. Confirmed: {dict(confirmed)}")


if __name__ == "__main__":
    main()

"""Time export, import, backup and rebuilding templates on a gallery and on one ten times as large."""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

import click

from core.gallery import Consent, Gallery, Newcomer, export_archive, import_archive, open_gallery, set_up_backups
from core.gallery.archives.backups import back_up_if_due
from core.gallery.person import new_id
from core.gallery.storage.outbox import write_log_records
from core.head.face import Face
from core.recognition.recogniser import Recogniser
from sensors.simulator import CAST, still
from tests.support.custody import PASSPHRASE

VISITS_EACH = 10
MAX_RATIO = 12


def fill(gallery: Gallery, people: int, *, shrink: float) -> None:
    """Each has one capture and a few visits, and no template."""
    faces = [Face(*still(person), True).head_region() for person in CAST]
    faces = cycle([Face(face.frame.shrunk(shrink), face.pose, True) for face in faces])
    consent = Consent.given(gallery.settings, attested=True)
    newcomers = (Newcomer(f"Simulated {number}", [next(faces)], consent, str(number)) for number in range(people))
    while batch := list(islice(newcomers, 200)):
        enrolled = gallery.enrol_many(batch)
        with gallery._store.writing() as writer:
            visits = [
                {"id": new_id("v"), "time_s": time.time() - hours * 3600, "person_id": person.id, "kiosk": "door"}
                for person in enrolled
                for hours in range(VISITS_EACH)
            ]
            write_log_records(writer, "visit", visits)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds of the processor, and of the clock."""
    used_s, started_s = time.process_time(), time.perf_counter()
    work()
    return time.process_time() - used_s, time.perf_counter() - started_s


def measure(people: int, *, shrink: float, rebuild: bool) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as name:
        os.environ["SIDELONG_HOME"], folder = name, Path(name)
        with open_gallery() as gallery, open_gallery(folder / "other.db") as other:
            fill(gallery, people, shrink=shrink)
            set_up_backups(gallery, folder / "backups", PASSPHRASE)
            times = {
                "export": timed(lambda: export_archive(gallery, folder / "all.sidelong", PASSPHRASE)),
                "import": timed(lambda: import_archive(other, folder / "all.sidelong", PASSPHRASE)),
                "backup": timed(lambda: back_up_if_due(gallery)),
            }
            assert other.people() == gallery.people()
            click.echo(f"{people:,} people: {(folder / 'all.sidelong').stat().st_size / people / 1000:.0f} kB each.")
            if rebuild:
                with closing(Recogniser(gallery)) as recogniser:
                    recogniser.describe(list(gallery.captures(gallery.people()[0]).values()))  # loads the network
                    times["rebuild"] = timed(recogniser.refresh)
                    assert recogniser.status.people == people
    return times


@click.command(help=__doc__)
@click.option("--people", default=100, show_default=True, help="In the smaller gallery.")
@click.option("--shrink", default=1.0, show_default=True, help="Of the captures, to try more people on less disk.")
@click.option("--rebuild/--no-rebuild", default=True, show_default=True)
def main(people: int, shrink: float, rebuild: bool) -> None:
    small, large = (measure(count, shrink=shrink, rebuild=rebuild) for count in (people, 10 * people))
    click.echo(f"Seconds of the processor (and of the clock) with {people:,} and {10 * people:,} people:")
    for task in small:
        shown = "  ".join(f"{used_s:7.2f} ({passed_s:.2f})" for used_s, passed_s in (small[task], large[task]))
        click.echo(f"{task:8}{shown}  {large[task][0] / small[task][0]:.1f} times")
    sys.exit(int(any(large[task][0] > MAX_RATIO * small[task][0] for task in small)))


if __name__ == "__main__":
    main()

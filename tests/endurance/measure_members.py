"""Time the work on members: the window's lists beside a live feed, and enrolment from photographs.

Without a display: xvfb-run -a -s "-screen 0 1366x768x24" python -m tests.endurance.measure_members lists
"""

import csv
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from datetime import date, timedelta
from functools import partial
from itertools import cycle
from pathlib import Path

import click
from PySide6.QtWidgets import QApplication

from core.enrolment.review import REVIEW, Review, Reviews
from core.gallery import Membership, open_gallery
from core.members.filters import Filter
from core.models.files import models_folder
from core.recognition.recogniser import Recogniser
from sensors.files import read_sheet
from sensors.simulator import CAST, still
from tests.endurance.measure_attendance import Clerk
from tests.endurance.measure_window import TURN_YAWS_DEG, Replay
from tests.support.files import save_workbook
from ui.benchmark.population import fill_gallery
from ui.operator.assembly import open_desk
from ui.operator.members.sheet_dialog import SheetDialog
from ui.operator.panels.roster.people import FILTERS
from ui.widgets.application import run_window, start_application

FAMILY_NAMES = "Müller", "García", "O'Neil", "Lind", "Okafor", "Tanaka", "Novák"


class Receptionist(Clerk):
    def __init__(self, desk, sheet):
        super().__init__(desk)
        self._sheet = sheet

    def _work(self):
        panel = self.window.people
        while self.window.matches.verdict.text() != CAST[0].name or not panel.table.found:
            yield
        click.echo(f"{'In the window':<40}{'first rows, s':>15}{'all, s':>8}{'longest stall, ms':>19}{'feed, fps':>11}")
        yield from self._time("nothing", lambda: None, lambda: True)
        for text in "m", "muller", "77 muller", "":
            yield from self._until_listed(f'search "{text}"', partial(panel.search.setText, text))
        for title in [*FILTERS][1:] + [*FILTERS][:1]:
            yield from self._until_listed(f"filter {title}", partial(panel.filter.setCurrentText, title))
        yield from self._time("select everyone", panel.table.selectAll, lambda: True)
        yield from self._until_listed("search with everyone selected", partial(panel.search.setText, "muller"))
        yield from self._time(
            "preview everyone's sheet", partial(self.window.files_dropped.emit, [self._sheet]), self._previewed
        )
        QApplication.exit()

    def _until_listed(self, name, ask):
        table = self.window.people.table
        before = len(table.found)
        yield from self._time(name, ask, lambda: len(table.found) != before)

    def _previewed(self):
        return (dialog := self.window.findChild(SheetDialog)) and dialog.account.rows


def make_members(gallery, count):
    """As an import leaves them, with a few for every filter. Returns the rows of their sheet."""
    fill_gallery(gallery, count)
    people, today = gallery.people(), date.today()
    with gallery._changing() as writer:
        for number, (person, family) in enumerate(zip(people, cycle(FAMILY_NAMES))):
            name = f"Member {number} {family}" if person.name.startswith("Generated") else person.name
            membership = Membership((f"Plan {number % 5}",), today + timedelta(days=number % 400 - 20))
            writer.change_person(person, name=name, ref=str(1000 + number), membership=membership)
    gallery.enrol("Without a face")
    twin = {people[0].id: people[0].capture_ids}
    reviews = (Review(("too dark",) * (number % 50 == 0), {} if number % 300 else twin) for number in range(count))
    gallery.templates.save(REVIEW, zip(people, (review.template for review in reviews), strict=True))
    return [[person.ref, person.name, person.membership.until] for person in gallery.people()]


def time_filters(gallery):
    """Processor time, which a busy machine disturbs less than it does the window's waits."""
    with closing(Recogniser(gallery)) as recogniser:
        reviews, everyone = Reviews(recogniser), gallery.people()
        for chosen in Filter:
            started_s = time.process_time()
            chosen.reasons(everyone, reviews.load(everyone)[0] if chosen.needs_reviews else {})
            click.echo(f"{f'filter {chosen}':<40}{time.process_time() - started_s:>6.2f} s of processor time")


@click.group(help=__doc__)
def main():
    os.environ["SIDELONG_MODELS"] = str(models_folder())


@main.command()
@click.option("--people", default=10_000, show_default=True)
def lists(people):
    """Every search and filter, among generated people."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIDELONG_HOME"] = folder
        with open_gallery() as gallery:
            rows = [["Member No", "Name", "Expires"], *make_members(gallery, people)]
            time_filters(gallery)
            start_application()
            with open_desk(gallery) as desk:
                desk.feed.play(Replay([still(CAST[0], yaw, seed=seed)[0] for seed, yaw in enumerate(TURN_YAWS_DEG)]))
                Receptionist(desk, save_workbook(Path(folder, "members.xlsx"), rows))
                raise SystemExit(run_window(desk.window, sys.exit))


@main.command()
@click.argument("manifest", type=Path)
@click.option("--people", default=1000, show_default=True)
def enrolling(manifest, people):
    """One photograph each of the people in MANIFEST: a tenth of them, and then all. The start is included."""
    listed = read_sheet(manifest).listing().people[:people]
    click.echo(f"{'Photographs':>12}{'s':>8}{'processor s':>13}{'cores':>7}{'enrolled':>10}")
    for count in len(listed) // 10, len(listed):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["SIDELONG_HOME"], sheet = folder, Path(folder, "people.csv")
            with sheet.open("w", newline="", encoding="utf-8") as stream:
                csv.writer(stream).writerows(
                    [("name", "file"), *((each.name, each.files[0].resolve()) for each in listed[:count])]
                )
            started_s, before_s = time.perf_counter(), _processor_s()
            command = sys.executable, "-m", "app", "enrol", "--consent", "a measurement", "--manifest", sheet
            enrolled = subprocess.run(command, capture_output=True, text=True, check=False).stdout.count("Enrolled")
            took_s, used_s = time.perf_counter() - started_s, _processor_s() - before_s
        click.echo(f"{count:>12,}{took_s:>8.1f}{used_s:>13.1f}{used_s / took_s:>7.2f}{enrolled:>10,}")


def _processor_s():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


if __name__ == "__main__":
    main()

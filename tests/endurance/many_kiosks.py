"""On a throw-away PostgreSQL, have many kiosks log visits while a desk enrols and erases, and weigh their load.

Each kiosk is a process with its own connections and a real recogniser. They are forked from one that has loaded the
gallery, so that they fit in one machine's memory. They see no camera.
"""

import gc
import math
import multiprocessing
import os
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from statistics import mean, median

import click
import psutil
from sqlalchemy import Engine, column, event, func, select, table

from core.attendance.checking import log_once
from core.gallery import Consent, Gallery, Newcomer, open_gallery
from core.gallery.storage import schema
from core.matching.scorer import Scorer
from core.recognition.recogniser import Recogniser
from tests.support.postgresql import Server, running_server
from ui.benchmark import simulation
from ui.benchmark.population import capture_of, fill_gallery

MAX_DELAY_S = 2.0
CHANGE_EVERY_S = 3.0
SETTLING_S = 15.0  # a fork's first changes are slowed by copying its parent's pages


@dataclass
class Report:
    """What one kiosk did. `heard_s` has when each (person's id, whether they are there) reached its matcher."""

    heard_s: dict[tuple[str, bool], float] = field(default_factory=dict)
    visits: list[str] = field(default_factory=list)
    logging_s: list[float] = field(default_factory=list)
    statements: int = 0
    processor_s: float = 0.0
    reloads: int = 0


def run_kiosk(number: int, recogniser: Recogniser, visitors, visit_every_s: float, begin, end, reports) -> None:
    report, gallery, chance, update = Report(), recogniser.gallery, random.Random(number), Scorer.update

    def noting_update(scorer, added, removed=()):
        update(scorer, added, removed)
        report.heard_s |= dict.fromkeys([(each, True) for each in added], time.monotonic())
        report.heard_s |= dict.fromkeys([(each, False) for each in removed], time.monotonic())

    def count_statement(*_):
        report.statements += 1

    Scorer.update = noting_update
    event.listen(Engine, "after_cursor_execute", count_statement)
    comparisons = gallery._roster.comparisons
    with recogniser:
        begin.wait()
        report, used_s = Report(), time.process_time()
        while not end.wait(chance.expovariate(1 / visit_every_s)):
            started_s = time.monotonic()
            visit, is_new = log_once(gallery, chance.choice(visitors), kiosk=f"kiosk {number}")
            report.logging_s.append(time.monotonic() - started_s)
            report.visits += [visit.id] * is_new
        report.processor_s, report.reloads = time.process_time() - used_s, gallery._roster.comparisons - comparisons
    reports.put(report)


def work_the_desk(desk: Gallery, face, templates, leavers: list, duration_s: float) -> dict[tuple[str, bool], float]:
    """Enrols and erases by turns. Returns when each change was asked for."""
    asked_s, chance, until_s = {}, random.Random(0), time.monotonic() + duration_s
    while (now_s := time.monotonic()) + CHANGE_EVERY_S < until_s:
        if len(asked_s) % 2:
            desk.erase(person_id := leavers.pop().id)
            asked_s[person_id, False] = now_s
        else:
            newcomer = Newcomer("Newcomer", [face], Consent.given(desk.settings), templates=templates)
            asked_s[desk.enrol_many([newcomer])[0].id, True] = now_s
        time.sleep(CHANGE_EVERY_S * chance.uniform(0.8, 1.2))
    return asked_s


def server_processor_s(server: Server) -> float:
    main = psutil.Process(server.pid)
    return sum(sum(process.cpu_times()[:4]) for process in (main, *main.children()))


def scalar(gallery: Gallery, query):
    return gallery._store.database.rows(query)[0][0]


def measure(server: Server, address: str, *, kiosks: int, seconds: float, visit_every_s: float) -> list[str]:
    """Prints the figures, and returns the complaints."""
    started_s, used_s = time.monotonic(), time.process_time()
    with open_gallery(address) as desk, closing(Recogniser(desk)) as recogniser:
        recogniser.refresh()
        click.echo(
            f"Loading {recogniser.status.people:,} people: {time.monotonic() - started_s:.1f} s, "
            f"{time.process_time() - used_s:.1f} s of the kiosk's processor."
        )
        face = capture_of(simulation.portrait(99))
        templates, people = recogniser.describe([face]), desk.people()
        visitors, leavers = people[: len(people) // 2], people[len(people) // 2 :]
        earlier = {visit.id for visit in desk.visits.read()}

        forking = multiprocessing.get_context("fork")
        begin, end, results = forking.Event(), forking.Event(), forking.Queue()
        desk.close()  # its connections, which the next query opens again
        gc.freeze()
        arguments = recogniser, visitors, visit_every_s, begin, end, results
        processes = [forking.Process(target=run_kiosk, args=(n, *arguments), daemon=True) for n in range(kiosks)]
        for process in processes:
            process.start()
        work_the_desk(desk, face, templates, leavers, SETTLING_S)
        time.sleep(SETTLING_S)

        started_s, server_s = time.monotonic(), server_processor_s(server)
        begin.set()
        time.sleep(CHANGE_EVERY_S)
        asked_s = work_the_desk(desk, face, templates, leavers, seconds)
        connections = scalar(desk, select(func.sum(column("numbackends"))).select_from(table("pg_stat_database"))) - 1
        server_s, passed_s = server_processor_s(server) - server_s, time.monotonic() - started_s
        end.set()
        reports = [results.get(timeout=60) for _ in processes]
        for process in processes:
            process.join()
        stored = Counter(visit.id for visit in desk.visits.read() if visit.id not in earlier)
        tables = schema.people, schema.templates, schema.seats, schema.blocks
        size_bytes = sum(scalar(desk, select(func.pg_total_relation_size(each.name))) for each in tables)

    delays_s = [report.heard_s.get(change, math.inf) - at_s for report in reports for change, at_s in asked_s.items()]
    logged = Counter(visit for report in reports for visit in report.visits)
    logging_s = [each for report in reports for each in report.logging_s]
    reloads = sum(report.reloads + len(report.heard_s.keys() - asked_s.keys()) for report in reports)
    click.echo(
        f"{kiosks} kiosks for {passed_s:.0f} s: {len(asked_s)} enrolments and erasures, {logged.total()} visits.\n"
        f"From the desk's call to a kiosk's matcher: median {median(delays_s):.2f} s, longest {max(delays_s):.2f} s. "
        f"Reloads: {reloads}.\n"
        f"Logging a visit: median {1000 * median(logging_s):.0f} ms, longest {1000 * max(logging_s):.0f} ms.\n"
        f"Each kiosk: {mean(report.statements for report in reports) / passed_s:.1f} statements a second, "
        f"{connections / kiosks:.1f} connections, {server_s / passed_s / kiosks:.2%} of a core of the server, "
        f"{mean(report.processor_s for report in reports) / passed_s:.1%} of one of its own.\n"
        f"A person's record and templates on the server: {size_bytes / len(people) / 1000:.0f} kB."
    )
    faults = {
        f"A change took longer than {MAX_DELAY_S:g} s.": max(delays_s) > MAX_DELAY_S,
        "A kiosk read people who had not changed.": reloads,
        "Visits were lost or doubled.": stored != logged,
    }
    return [complaint for complaint, holds in faults.items() if holds]


@click.command(help=__doc__)
@click.option("--people", type=click.IntRange(200), default=100_000, show_default=True)
@click.option("--kiosks", default=50, show_default=True)
@click.option("--seconds", default=120.0, show_default=True)
@click.option("--visit-every", "visit_every_s", default=10.0, show_default=True, help="Seconds, at each kiosk.")
def main(people: int, kiosks: int, seconds: float, visit_every_s: float) -> None:
    with tempfile.TemporaryDirectory() as folder, running_server() as server:
        os.environ["SIDELONG_HOME"] = folder
        server.execute(f"ALTER SYSTEM SET max_connections = {4 * kiosks + 20}")
        server.stop()
        address = server.emptied_database()
        with open_gallery(address) as gallery:
            fill_gallery(gallery, people)
            gallery.change_settings(visit_gap_s=30)  # as any site has changed some setting
        server.execute("VACUUM ANALYZE", database="postgres")  # as the server would have long since
        complaints = measure(server, address, kiosks=kiosks, seconds=seconds, visit_every_s=visit_every_s)
    for complaint in complaints:
        click.echo(complaint, err=True)
    sys.exit(int(bool(complaints)))


if __name__ == "__main__":
    main()

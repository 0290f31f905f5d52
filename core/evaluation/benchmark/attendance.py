"""The time that the visit log's lists, searches and reports take on a large, generated site."""

import random
import time
from collections.abc import Callable, Sized
from datetime import date, timedelta
from functools import partial
from itertools import islice
from operator import itemgetter

from core.attendance import hours_by_day, log_once, read_today
from core.gallery import Gallery, Newcomer
from core.gallery.clock import DAY_S
from core.gallery.logs import Direction, Means
from core.gallery.storage import schema

DAYS = 90  # as long as visits are kept by default
KIOSKS, GUEST_SHARE = 4, 0.01
SURNAMES = ["Müller", "Okafor", "Nguyen", "García", "Smith", "Kowalski", "Haddad", "Tanaka"]
FIRST_REF = 1000
LISTED_VISITS, LISTED_HOURS = 2000, 5000  # as many as the window lists
ROWS_PER_TRANSACTION = 100_000
SEARCHES = {
    "everyone": "member",
    "an eighth of everyone": "muller",
    "one person": "member1234",
    "a kiosk": "door-2",
    "a guest": "guest 4242",
    "nobody": "nobody",
}


def fill_log(gallery: Gallery, people: int, visits: int) -> None:
    """Adds members without faces, and their stays of 1 to 9 hours at random times of the last `DAYS`."""
    chance, now_s = random.Random(0), time.time()
    newcomers = [Newcomer(f"Member{n} {chance.choice(SURNAMES)}", ref=str(FIRST_REF + n)) for n in range(people)]
    ids = [person.id for person in gallery.enrol_many(newcomers)]
    records = []
    for number in range(visits // 2):
        guest = {"person_id": None, "guest": f"Guest {number}", "means": "guest"}
        whose = guest if chance.random() < GUEST_SHARE else {"person_id": chance.choice(ids), "means": "face"}
        in_s, kiosk = now_s - chance.uniform(0, DAYS * DAY_S), f"door-{chance.randrange(KIOSKS)}"
        for direction, time_s in ("in", in_s), ("out", in_s + chance.uniform(1, 9) * 3600):
            if time_s < now_s:
                how = {"time_s": time_s, "direction": direction, "kiosk": kiosk}
                records.append({"id": f"v{chance.getrandbits(64):016x}", **whose, **how})
    records.sort(key=itemgetter("time_s"))
    for start in range(0, len(records), ROWS_PER_TRANSACTION):
        rows = [gallery.store.log_row("visit", record) for record in records[start : start + ROWS_PER_TRANSACTION]]
        with gallery.store.writing() as writer:
            writer.connection.exec_driver_sql("PRAGMA cache_size = -300000")
            writer.connection.execute(schema.visits.insert(), rows)


def time_reports(gallery: Gallery) -> dict[str, float]:
    """Seconds of processor time for each, read as the window reads it, on a gallery that `fill_log` has filled."""
    log, someone = gallery.visits, gallery.find(str(FIRST_REF))

    def hours(days: int, text: str = "") -> Sized:
        """Every day's total, and the first rows."""
        report = list(hours_by_day(gallery, date.today() - timedelta(days - 1), text=text))
        return list(islice((row for day in report for row in day.rows()), LISTED_HOURS))

    tasks: dict[str, Callable[[], object]] = {
        "who is here, and today's arrivals": partial(read_today, gallery),
        "a two-way check-in": partial(log_once, gallery, someone, direction=Direction.BOTH, means=Means.BADGE),
        "the newest visits": partial(log.read, limit=LISTED_VISITS),
        **{f"search for {whom}": partial(log.read, text=text, limit=LISTED_VISITS) for whom, text in SEARCHES.items()},
        f"hours, one person, {DAYS} days": partial(hours, DAYS, SEARCHES["one person"]),
        **{f"hours, everyone, {days} days": partial(hours, days) for days in (7, 30, DAYS)},
    }
    return {name: _processor_s(task) for name, task in tasks.items()}


def _processor_s(task: Callable[[], object]) -> float:
    started_s = time.process_time()
    task()
    return time.process_time() - started_s

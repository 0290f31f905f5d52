"""Generates the visit log of a large site."""

import random
import time
from operator import itemgetter

from core.gallery import Gallery, Newcomer
from core.gallery.clock import DAY_S
from core.gallery.temporary import load_visits

DAYS = 90  # as long as visits are kept by default
KIOSKS, GUEST_SHARE = 4, 0.01
SURNAMES = ["Müller", "Okafor", "Nguyen", "García", "Smith", "Kowalski", "Haddad", "Tanaka"]
FIRST_REF = 1000
ROWS_PER_TRANSACTION = 100_000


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
        load_visits(gallery, records[start : start + ROWS_PER_TRANSACTION])

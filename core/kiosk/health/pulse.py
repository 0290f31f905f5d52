"""The heartbeat of a kiosk or desk: its uptime, faults and daily counts. It keeps nothing else about visitors."""

import logging
import math
import threading
import time
from collections.abc import Mapping
from copy import deepcopy

from core.attendance.local_time import day_of, day_start
from core.gallery import Gallery, StorageError
from core.gallery.clock import DAY_S
from core.gallery.person import new_id
from core.gallery.pulses import Fault, Run

BEAT_S = 20.0
NEWS_S = 2.0  # something new is saved this soon
SILENT_S = 120.0  # several beats, and a minute by which two machines' clocks may differ
DESK_SILENT_S = 3 * BEAT_S
REMEMBERED_S = 30 * DAY_S  # a kiosk that has not reported for longer is no longer listed
MAX_FAULTS = 50  # faults in one run; any more are merged into the last
COUNTED = {"admit", "unknown", "spoof", "refused", "turn_failed", "number_unknown", "help"}
VISITS = {"visit": 1, "guest": 1, "visit_removed": -1}
TROUBLE = {"fault": "picture", "recovered": "picture", "offline": "database", "online": "database"}

log = logging.getLogger(__name__)


class Pulse:
    """Records a kiosk's runs (unbroken spans of uptime within a day), or a desk's if `kiosk` is None.

    It is thread-safe. Unsaved runs are kept through an outage.
    """

    def __init__(self, gallery: Gallery, kiosk: str | None) -> None:
        self._gallery, self._kiosk = gallery, kiosk
        self._lock, self._saving = threading.Lock(), threading.Lock()
        self._runs: list[Run] = []  # the present one last, after any that are still to be saved
        self._faults: dict[str, Fault] = {}  # those that have not ended, by kind
        self._saved_s, self._has_news = -math.inf, True

    def tell(self, event: Mapping[str, object]) -> None:
        """Counts one of the kiosk's events, or notes the start or end of a fault."""
        kind = str(event["event"])
        with self._lock:
            run, self._has_news = self._present_run(), True
            if kind in COUNTED or kind in VISITS:
                key = kind if kind in COUNTED else str(event["means"])
                run.counts[key] = max(run.counts.get(key, 0) + VISITS.get(kind, 1), 0)
            elif kind in TROUBLE:
                self._note_trouble(run, TROUBLE[kind], str(event.get("message", "")))

    def take_turn(self) -> bool:
        """True if it is time to `save`, and then false until the next save is due."""
        is_due = abs(time.time() - self._saved_s) >= (NEWS_S if self._has_news else BEAT_S)
        if is_due:
            self._saved_s, self._has_news = time.time(), False
        return is_due

    def save(self, *, stopped: bool = False) -> None:
        """Stores the runs in the database, which may block."""
        with self._saving:
            with self._lock:
                self._present_run().stopped = stopped
                runs = deepcopy(self._runs)
            try:
                self._gallery.pulses.save(runs)
            except StorageError as error:
                log.debug("The pulse was not saved. %s", error)
            else:
                with self._lock:
                    del self._runs[: len(runs) - 1]

    def _present_run(self) -> Run:
        """The current run. A new one begins at midnight, after a stop, and after a gap such as the machine's sleep."""
        now_s, last = self._gallery.clock.site_time_s(), self._runs[-1] if self._runs else None
        since_s = now_s
        if last is not None and not last.stopped and 0 <= now_s - last.until_s <= SILENT_S:
            if day_of(now_s) == day_of(last.since_s):
                last.until_s = now_s
                return last
            last.until_s = since_s = day_start(day_of(now_s)).timestamp()
        self._faults = {kind: Fault(fault.message, since_s) for kind, fault in self._faults.items()}
        self._runs.append(Run(new_id("r"), self._kiosk, since_s, now_s, faults=list(self._faults.values())))
        return self._runs[-1]

    def _note_trouble(self, run: Run, kind: str, message: str) -> None:
        if message and kind in self._faults:  # it is one outage, however its cause is worded
            self._faults[kind].message = message
        elif ended := self._faults.pop(kind, None):
            ended.until_s = run.until_s
        elif message:
            if len(run.faults) < MAX_FAULTS:
                run.faults.append(Fault(message, run.until_s))
            self._faults[kind] = run.faults[-1]
            run.faults[-1].until_s = None


def is_desk_open(gallery: Gallery) -> bool:
    """Whether an operator window on this gallery is showing calls for help. This waits for the database."""
    now_s = gallery.clock.site_time_s()
    runs = gallery.pulses.since(now_s - DESK_SILENT_S)
    return any(run.kiosk is None and not run.stopped and run.until_s < now_s + SILENT_S for run in runs)

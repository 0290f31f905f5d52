"""The window's sorted list of people and their portraits. It polls the gallery, which other processes may change."""

from bisect import bisect_left, insort
from collections import OrderedDict
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from core.gallery import Gallery, Person
from ui.operator.panels.roster.people_table import Entry
from ui.widgets.pictures import to_image
from ui.widgets.timers import delayed
from ui.workers.jobs import Job, Jobs

POLL_GAP_MS = 250
PORTRAITS_KEPT = 300
PORTRAITS_AT_ONCE = 24  # more than fit on screen; older requests were scrolled past, and are dropped

Changes = Mapping[str, Person | None]  # by id; None for someone who has gone


class Directory(QObject):
    listed = Signal(object)  # every Entry, in order
    removed = Signal(object)  # the ids of those who have been erased
    portraits_arrived = Signal()

    def __init__(self, gallery: Gallery, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.portraits = OrderedDict[str, QImage | None]()
        self._gallery, self._jobs, self._revision = gallery, jobs, 0
        self.entries: list[Entry] = []
        self._by_id: dict[str, Entry] = {}
        self._has_listed = False
        self._wanted: dict[str, None] = {}
        self._is_reading = False
        self._timer = delayed(self, POLL_GAP_MS, self._poll)
        self._timer.start(0)

    def portrait(self, person_id: str) -> QImage | None:
        """The cached portrait, or None while it is read in the background, after which `portraits_arrived` follows."""
        if person_id in self.portraits:
            self.portraits.move_to_end(person_id)
            return self.portraits[person_id]
        self._wanted[person_id] = None
        if not self._is_reading:
            self._read_portraits()
        return None

    def _poll(self) -> None:
        self._jobs.run(self._read_changes, self._take_changes, failed=lambda _: self._timer.start(4 * POLL_GAP_MS))

    def _read_changes(self, _job: Job) -> tuple[Changes, list[Entry]] | None:
        self._gallery.refresh()
        self._revision, changes = self._gallery.changed_since(self._revision)
        if not changes and self._has_listed:
            return None
        ordered = list(self.entries)  # the window may be reading the old list
        for person_id, person in changes.items():
            if person_id in self._by_id:
                del ordered[bisect_left(ordered, self._by_id.pop(person_id))]
            if person is not None:
                self._by_id[person_id] = Entry.of(person)
                insort(ordered, self._by_id[person_id])
        return changes, ordered

    def _take_changes(self, news: tuple[Changes, list[Entry]] | None) -> None:
        self._timer.start(POLL_GAP_MS)
        if news is None:
            return
        changes, self.entries = news
        for person_id in changes:
            self.portraits.pop(person_id, None)
        if self._has_listed and (gone := {person_id for person_id, person in changes.items() if person is None}):
            self.removed.emit(gone)
        self._has_listed = True
        self.listed.emit(self.entries)

    def _read_portraits(self) -> None:
        people = [person for each in list(self._wanted)[-PORTRAITS_AT_ONCE:] if (person := self._gallery.person(each))]
        self._wanted.clear()
        self._is_reading = bool(people) and self._gallery.outage is None
        if self._is_reading:
            self._jobs.run(
                lambda _: [(person, self._gallery.thumbnail(person)) for person in people],
                lambda read: self._take_portraits([(who, None if it is None else to_image(it)) for who, it in read]),
                failed=lambda _: self._take_portraits([]),
            )

    def _take_portraits(self, read: Sequence[tuple[Person, QImage | None]]) -> None:
        self._is_reading = False
        for person, image in read:
            if self._gallery.person(person.id) == person and self._gallery.outage is None:
                self.portraits[person.id] = image
        while len(self.portraits) > PORTRAITS_KEPT:
            self.portraits.popitem(last=False)
        if read:
            self.portraits_arrived.emit()  # repainting asks again for any that are visible and still missing

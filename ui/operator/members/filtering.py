"""Keeps the list of people to the chosen filter."""

from functools import partial

from PySide6.QtCore import QTimer

from core.enrolment.review import Reviews
from core.gallery import Person
from core.members.filters import Filter, Reasons
from ui.operator.desk import Action, Desk
from ui.operator.wording import counted
from ui.workers.jobs import Job

REVIEWS_AT_ONCE = 10  # about half a second's work
PAUSE_MS = 200
READ_AHEAD_AFTER_MS = 5000  # by then the window has finished starting


class Filtering(Action):
    """Filters by what is known at once. Faces without a review get one for as long as the filter needs reviews."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._panel, self._reviews = desk.window.people, Reviews(desk.recogniser)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(partial(self._sift, review=True))
        self._panel.filter.currentIndexChanged.connect(self._sift)
        desk.directory.listed.connect(self._sift)
        read_ahead = QTimer(self, singleShot=True)
        read_ahead.timeout.connect(self._read_reviews)
        read_ahead.start(READ_AHEAD_AFTER_MS)

    def _read_reviews(self) -> None:
        """Loads the reviews early, so that the first filter need not wait. That filter reports any fault."""
        self.desk.jobs.run(lambda _: self._reviews.load(self._everyone()), failed=lambda _: None)

    def _everyone(self) -> list[Person]:
        return [entry.person for entry in self.desk.directory.entries]

    def _sift(self, *_: object, review: bool = False) -> None:
        self._pause.stop()
        if (chosen := self._panel.chosen_filter) is None:
            self.desk.jobs.cancel("filter")
            self._show((None, 0))
        else:
            self.desk.jobs.run(partial(self._reasons, chosen, review), self._show, key="filter")

    def _reasons(self, chosen: Filter, review: bool, _job: Job) -> tuple[Reasons, int]:
        everyone = self._everyone()
        if review:
            self._reviews.make(self._reviews.load(everyone)[1][:REVIEWS_AT_ONCE])
        known, missing = self._reviews.load(everyone) if chosen.needs_reviews else ({}, [])
        return chosen.reasons(everyone, known), len(missing)

    def _show(self, found: tuple[Reasons | None, int]) -> None:
        reasons, missing = found
        self._panel.table.show_only(reasons)
        self._panel.progress.setText(f"Still checking {counted(missing, 'face')}…")
        self._panel.progress.setVisible(missing > 0)
        if missing:
            self._pause.start()

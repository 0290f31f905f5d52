"""Applies the chosen filter to the list of people."""

from functools import partial

from core.enrolment.review import Reviews
from core.gallery import Person
from core.members.filters import Filter, Reasons
from ui.operator.desk import Action, Desk
from ui.operator.wording import counted
from ui.widgets.timers import delayed
from ui.workers.jobs import Job

REVIEWS_AT_ONCE = 10  # about half a second's work
PAUSE_MS = 200
READ_AHEAD_AFTER_MS = 5000  # by then the window has finished starting


class Filtering(Action):
    """Filters at once by the reviews that exist. If the filter needs more, makes a few at a time and filters again."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._panel, self._reviews = desk.window.people, Reviews(desk.recogniser)
        self._pause = delayed(self, PAUSE_MS, partial(self._apply_filter, review=True))
        self._panel.filter.currentIndexChanged.connect(self._apply_filter)
        desk.directory.listed.connect(self._apply_filter)
        delayed(self, READ_AHEAD_AFTER_MS, self._read_reviews).start()

    def _read_reviews(self) -> None:
        """Loads the reviews early, so that the first filter need not wait. That filter reports any fault."""
        self.jobs.run(lambda _: self._reviews.load(self._everyone()), failed=lambda _: None)

    def _everyone(self) -> list[Person]:
        return [entry.person for entry in self.desk.directory.entries]

    def _apply_filter(self, *_: object, review: bool = False) -> None:
        self._pause.stop()
        if (chosen := self._panel.chosen_filter) is None:
            self.jobs.cancel("filter")
            self._show((None, 0))
        else:
            self.jobs.run(partial(self._reasons, chosen, review), self._show, key="filter")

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

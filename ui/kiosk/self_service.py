"""The ways to check in without a face, and the call for help."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from core.attendance import Reason
from core.gallery import Gallery
from core.gallery.logs import Means, Visit
from core.kiosk.rate_limit import RateLimit
from core.kiosk.register import Register
from ui.kiosk import messages
from ui.kiosk.messages import Caption, Receipt
from ui.kiosk.screen import KioskScreen
from ui.workers.jobs import Jobs

REPLY_MS = 3500
WORKING = messages.STARTING._replace(picture="info", detail="")


class SelfService(QObject):
    """Answers the screen's pads, badge reader and bell. Its `reply` stands in place of any other message."""

    replied = Signal()

    def __init__(self, screen: KioskScreen, gallery: Gallery, register: Register, jobs: Jobs) -> None:
        super().__init__(screen)
        self.reply: Caption | None = None
        self._screen, self._gallery, self._register, self._jobs = screen, gallery, register, jobs
        self._numbers, self._guests, self._calls = RateLimit(), RateLimit(), RateLimit()
        self._is_locked_out = False
        self._timer = QTimer(self, singleShot=True, interval=REPLY_MS)
        self._timer.timeout.connect(partial(self._say, None))
        screen.number_pad.entered.connect(partial(self._take_number, Means.NUMBER))
        screen.reader.scanned.connect(partial(self._take_number, Means.BADGE))
        screen.guest_pad.entered.connect(self._take_guest)
        screen.help_wanted.connect(self._call_for_help)

    @property
    def is_in_use(self) -> bool:
        """Whoever has chosen to do without face recognition is not compared with the gallery meanwhile."""
        return self.reply is not None or self._screen.pad in (self._screen.number_pad, self._screen.guest_pad)

    def _take_number(self, means: Means, number: str) -> None:
        """The reply comes before the number is looked up, so neither its words nor its timing can tell anything."""
        if self._admits(self._numbers):
            self._answer(messages.NUMBER_TAKEN_OFFLINE if self._gallery.outage else messages.NUMBER_TAKEN)
            self._jobs.run(lambda _: self._register.take_number(number, means))

    def _take_guest(self, name: str) -> None:
        def greet(visit: Visit) -> Caption:
            return messages.greeting(visit.name, Receipt.of(visit.direction), self._register.direction)

        if self._admits(self._guests):
            self._work(lambda: greet(self._register.log_guest(name)))

    def _call_for_help(self) -> None:
        def call() -> Caption:
            self._register.call_for_help(Reason.ASKED)
            return messages.HELP_CALLED

        if self._admits(self._calls):
            self._work(call)

    def _admits(self, limit: RateLimit) -> bool:
        """If not, the visitor has been told why. The desk hears once of each run of refused tries."""
        if self._gallery.out_of_date:
            self._answer(messages.OUT_OF_SERVICE)
            return False
        if wait_s := limit.take(time.monotonic()):
            self._answer(messages.TOO_MANY_TRIES._replace(wait_s=wait_s))
            if not self._is_locked_out:
                self._jobs.run(lambda _: self._register.call_for_help(Reason.LOCKED_OUT))
        self._is_locked_out = bool(wait_s)
        return not wait_s

    def _work(self, work: Callable[[], Caption]) -> None:
        self._answer(WORKING)
        self._jobs.run(
            lambda _: work(), self._say, failed=lambda why: self._say(messages.NOT_DONE._replace(small_print=why))
        )

    def _answer(self, reply: Caption) -> None:
        self._say(reply)
        self._screen.show_board()

    def _say(self, reply: Caption | None) -> None:
        self.reply = reply
        if reply is not None:
            self._timer.start()
        self.replied.emit()

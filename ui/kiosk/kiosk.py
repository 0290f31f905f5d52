"""Connects a live feed and the kiosk's screen to its attendant."""

import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QScreen

from core.frame import Frame
from core.gallery.logs import Direction, Means
from core.kiosk.events import Listener
from core.kiosk.reply import Answer, Reply
from core.kiosk.service import KioskService
from core.kiosk.zone import Zone
from core.recognition.recogniser import OUT_OF_DATE_HINT, Recogniser
from core.recognition.tracks import Scene
from ui.kiosk.appearance.language import tr
from ui.kiosk.messages import NO_CAMERA, OUT_OF_SERVICE, STARTING, Caption, message_for, message_for_reply, try_again_in
from ui.kiosk.screen import KioskScreen
from ui.widgets.application import dispose
from ui.widgets.timers import every
from ui.workers.jobs import Jobs, explain
from ui.workers.live import LiveFeed

CHECK_MS = 250
DEPTH_LOST = "The source has stopped giving depth, so liveness cannot be checked."
MIRRORED = "Visitors keep turning the other way. If the camera sends a mirror image, start with --flip."

log = logging.getLogger(__name__)


class Kiosk(QObject):
    """A running kiosk. Its owner shows `screen`, and must call `close` to get the feed back.

    With `needs_depth`, a frame without depth is a fault, as the operator has not agreed to skip the liveness check.
    With `beside_desk`, the operator window goes on using the feed and the keyboard.
    """

    shown = Signal()  # the screen has been given new words or a new picture
    unlocked = Signal()

    def __init__(
        self,
        feed: LiveFeed,
        recogniser: Recogniser,
        monitor: QScreen,
        *,
        needs_depth: bool,
        listener: Listener = lambda _: None,
        direction: Direction | None = None,
        name: str | None = None,
        beside_desk: bool = False,
    ) -> None:
        self.screen = KioskScreen(monitor, shares_keyboard=beside_desk)
        super().__init__(self.screen)
        self.jobs = Jobs(self)
        self.jobs.failed.connect(partial(log.error, "%s"))
        self._feed, self._gallery = feed, recogniser.gallery
        self._needs_depth, self._beside_desk = needs_depth, beside_desk
        self.service = KioskService(
            self._gallery, self._run, self._show, listener=listener, direction=direction, name=name
        )
        self.attendant, self._events = self.service.attendant, self.service.events
        self._trouble: Caption | None = STARTING
        self._frame: Frame | None = None
        self._is_unlocking = False
        self._show()
        feed.tracker.set_zone(self.attendant.accepts)
        self._connect_visitors()
        feed.scene_changed.connect(self._take_scene)
        feed.frame_arrived.connect(self._take_frame)
        feed.interrupted.connect(self._take_interruption)
        feed.pipeline_failed.connect(self.show_fault)
        self.screen.exit_wanted.connect(partial(self.screen.show_pad, self.screen.pin_pad))
        self.screen.pin_pad.entered.connect(self._try_pin)
        every(self, CHECK_MS, self._check)
        liveness = needs_depth or self._gallery.settings.kiosk_asks_for_turn
        self._events.tell("started", method=recogniser.status.method, liveness=liveness)
        self._check()

    def close(self) -> None:
        """Stops the kiosk, after logging the visits that are under way."""
        self._feed.tracker.set_zone(None)
        self._feed.set_idle(False)
        self.attendant.stand_down()
        self.screen.hide()
        self.jobs.close()
        self.service.close()
        dispose(self.screen)

    def show_fault(self, message: str) -> None:
        """Shows "Out of service" until the next scene."""
        self._stand_down(OUT_OF_SERVICE._replace(small_print=message))

    def _take_interruption(self, message: str) -> None:
        log.warning("%s", message)
        self._frame = None
        self._stand_down(NO_CAMERA._replace(small_print=message))

    def _take_frame(self, frame: Frame) -> None:
        if self._trouble is not None:
            self._frame = frame
            self._show()

    def _take_scene(self, scene: Scene | None) -> None:
        try:
            if scene is None:
                self._stand_down(self._trouble or STARTING)
            elif self._needs_depth and scene.frame.depth_mm is None:
                self.show_fault(DEPTH_LOST)
            elif self._feed.sideways:
                self.show_fault(str(self._feed.sideways))
            elif self._gallery.out_of_date:
                self.show_fault(f"{OUT_OF_DATE_HINT} {self._gallery.outage or ''}")
            elif wrong_clock := self._gallery.clock.fault:
                self.show_fault(wrong_clock)
            else:
                self._attend(scene, time.monotonic())
        except Exception as error:  # or the last name would stay on the screen
            self.show_fault(explain(error))

    def _stand_down(self, trouble: Caption) -> None:
        self._trouble = trouble
        self.attendant.stand_down()
        self._events.follow_fault(trouble.small_print)
        self._set_idle(trouble is not STARTING)
        self._show()

    def _connect_visitors(self) -> None:
        screen, attendant = self.screen, self.attendant
        screen.reader.is_ref = lambda text: self._gallery.with_badge(text) is not None
        for entered, take in (
            (screen.number_pad.entered, partial(attendant.take_number, Means.NUMBER)),
            (screen.reader.scanned, partial(attendant.take_number, Means.BADGE)),
            (screen.guest_pad.entered, attendant.take_guest),
            (screen.help_wanted, attendant.call_for_help),
        ):
            entered.connect(take)
            entered.connect(screen.show_board)
        screen.page_changed.connect(lambda: attendant.set_typing(screen.pad in (screen.number_pad, screen.guest_pad)))
        screen.page_changed.connect(self._show)
        screen.direction_chosen.connect(attendant.choose)

    def _run(self, work: Callable[[], Any], done: Callable[[Reply], None] | None) -> None:
        failed = None if done is None else lambda cause: done(Reply(Answer.FAILED, cause=cause))
        self.jobs.run(lambda _: work(), done, failed=failed)

    def _set_idle(self, idle: bool) -> None:
        self._feed.set_idle(idle and not self._beside_desk)

    def _attend(self, scene: Scene, now_s: float) -> None:
        self._trouble, self._frame = None, scene.frame
        self._events.follow_fault("")
        self.attendant.see(scene, now_s)
        self._set_idle(self.attendant.reception.is_idle(now_s))
        self._show()

    def _show(self) -> None:
        attendant, direction = self.attendant, self.service.register.direction
        if attendant.reply is not None:
            message = message_for_reply(attendant.reply)
        else:
            message = self._trouble or message_for(attendant.display, attendant.receipt, direction)
        self.screen.present(message, self._frame, attendant.display, attendant.choices)
        self.shown.emit()

    def _check(self) -> None:
        self.service.tick()
        outage, settings = self._gallery.outage, self._gallery.settings
        self.screen.follow_settings(settings)
        self.screen.mirror.video.zone = Zone.of(settings)
        note = MIRRORED if self.attendant.reception.challenge.seems_mirrored else ""
        self.screen.note.say(tr("Offline: visits are kept and sent later") if outage else note, "warning")

    def _try_pin(self, pin: str) -> None:
        if wait_s := self._gallery.pin.wait_s:
            self._refuse(tr("Too many wrong PINs.") + " " + try_again_in(wait_s))
        elif not self._is_unlocking:
            self._is_unlocking = True
            self.jobs.run(lambda _: self._gallery.pin.unlock(pin), self._take_answer, failed=self._refuse)

    def _take_answer(self, is_right: bool) -> None:
        self._events.tell("unlocked" if is_right else "wrong_pin")
        if is_right:
            self.unlocked.emit()
        else:
            wait_s = self._gallery.pin.wait_s
            self._refuse(tr("Wrong PIN.") + (" " + try_again_in(wait_s) if wait_s else ""))

    def _refuse(self, answer: str) -> None:
        self._is_unlocking = False
        if self.screen.pad is self.screen.pin_pad:
            self.screen.pin_pad.ask(answer, "bad")

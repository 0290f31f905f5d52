"""The dialog that is shown before a kiosk starts."""

from collections.abc import Sequence

from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QWidget

from core.frame import Frame
from core.gallery import Gallery
from core.kiosk.costs import RunningCost
from sensors.source import Source
from ui.widgets.fields import NewSecret, drop_down
from ui.widgets.layout import STRETCH, Card, column, form, icon_label, row
from ui.widgets.task_dialog import TaskDialog
from ui.widgets.text import PlainLabel
from ui.widgets.theme import Colour
from ui.workers.jobs import Jobs

WIDTH_PX = 560
NO_PIN = "Leaving it takes a PIN, and none is set yet. Digits can be typed on the screen; letters need a keyboard."
HAS_PIN = "It fills the screen, and leaving it takes your PIN."


def has_depth(source: Source | None, frame: Frame | None) -> bool:
    """Whether the frame has depth or, before the first one, whether this kind of source does."""
    return (source is None or source.has_depth) if frame is None else frame.depth_mm is not None


class Briefing(TaskDialog):
    """Shows any warnings, offers the `others` screens, and asks for a PIN if none is set."""

    def __init__(
        self,
        parent: QWidget | None,
        gallery: Gallery,
        jobs: Jobs,
        costs: Sequence[RunningCost],
        others: Sequence[QScreen] = (),
    ) -> None:
        super().__init__(parent, jobs, "Start the kiosk", HAS_PIN if gallery.pin.is_set else NO_PIN)
        self._gallery = gallery
        self.pin = None if gallery.pin.is_set else NewSecret.pin()
        self.monitor = drop_down("Screen", ())
        for other in others:
            size = other.size()
            self.monitor.addItem(f"{other.name()} ({size.width()} × {size.height()}), while the desk stays open", other)
        self.monitor.addItem("This one, in place of the desk", None)
        lines = form(("Screen", self.monitor), *(self.pin.lines if self.pin else []))
        lines.setRowVisible(self.monitor, bool(others))
        body = column(*map(_warning, costs), lines, STRETCH, gap=12)
        start = "Start anyway" if costs else "Start"
        self.lay_out(body, {"Cancel": self.reject, start: self._start}, primary=[start])
        self.resize(WIDTH_PX, self.heightForWidth(WIDTH_PX))

    def _start(self) -> None:
        if self.pin is None:
            self.accept()
        else:
            pin = self.pin.text()
            self.change(lambda _: self._gallery.pin.set(pin), doing="Setting the PIN…")


def _warning(cost: RunningCost) -> Card:
    card, mark = Card("notice"), icon_label("warning", Colour.WARNING, 22)
    words = column(PlainLabel(cost.lack, role="heading"), PlainLabel(cost.consequence, wrap=True), gap=4)
    card.setLayout(row(column(mark, STRETCH), words, grow=words, gap=12, margin=14))
    return card

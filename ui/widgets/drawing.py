"""The thread that draws the operator's live pictures, which would otherwise be half of the window's work."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QThread, Signal
from PySide6.QtGui import QImage

from core.runtime.newest import Newest
from core.runtime.priority import give_way
from ui.widgets.video import Video, VideoView

IDLE_WAIT_S = 0.1

Order = Sequence[tuple[VideoView[Video], Video]]


class DrawingWorker(QThread):
    """Draws the newest videos that it was given, and passes each image to its view. Its owner must `close` it."""

    _drawings_ready = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._orders, self._drawings = Newest[Order](), Newest[list[tuple[VideoView[Video], QImage | None]]]()
        self._drawings_ready.connect(self._hand_over)
        self.start()

    def draw(self, order: Order) -> None:
        self._orders.put(order)

    def close(self) -> None:
        self.requestInterruption()
        self.wait()

    def run(self) -> None:
        give_way()
        while not self.isInterruptionRequested():
            order = self._orders.take(IDLE_WAIT_S)
            if order and self._drawings.put([(view, _drawn(video)) for view, video in order]):
                self._drawings_ready.emit()

    def _hand_over(self) -> None:
        for view, drawing in self._drawings.take() or ():
            view.show_drawing(drawing)


def _drawn(video: Video) -> QImage | None:
    try:
        return video.drawn()
    except Exception:  # the view then paints the video itself, which reports the fault
        return None

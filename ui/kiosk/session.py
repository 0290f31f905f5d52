"""Opens and runs a kiosk without the operator window."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from core.gallery import Gallery, MaintenanceThread
from core.kiosk.costs import RunningCost
from core.recognition.recogniser import Recogniser
from sensors.source import Source
from ui.kiosk.briefing import Briefing
from ui.kiosk.kiosk import Kiosk
from ui.widgets.application import dispose, run_window
from ui.workers.jobs import Jobs
from ui.workers.live import LiveFeed


def operator_agrees(gallery: Gallery, costs: Sequence[RunningCost]) -> bool:
    with closing(Jobs()) as jobs:
        briefing = Briefing(None, gallery, jobs, costs)
        briefing.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        briefing.finished.connect(lambda answer: QApplication.exit(answer))
        agreed = run_window(briefing, briefing.say) == Briefing.DialogCode.Accepted
    dispose(briefing)
    return agreed


@contextmanager
def open_kiosk(gallery: Gallery, source: Source, **options: Any) -> Iterator[Kiosk]:
    """Starts a `Kiosk` with these options, ready to be shown, and joins its threads when the block ends."""
    with ExitStack() as stack:
        recogniser = stack.enter_context(Recogniser(gallery))
        stack.enter_context(MaintenanceThread(gallery))
        feed = stack.enter_context(closing(LiveFeed(recogniser)))
        feed.play(source)
        kiosk = Kiosk(feed, recogniser, QApplication.primaryScreen(), **options)
        yield stack.enter_context(closing(kiosk))


def run_kiosk(kiosk: Kiosk) -> None:
    """Shows the kiosk until it is unlocked, or a signal comes."""
    kiosk.unlocked.connect(QApplication.exit)
    run_window(kiosk.screen, kiosk.show_fault)

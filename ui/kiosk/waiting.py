"""The screen of a kiosk that starts while its database server is down."""

import time
from contextlib import closing

from PySide6.QtWidgets import QApplication

from core.errors import SidelongError
from core.gallery import Gallery, OfflineError, open_gallery
from core.kiosk.reception import Display
from ui.commands.console.terminal import warn
from ui.kiosk.messages import NO_GALLERY
from ui.kiosk.screen import KioskScreen
from ui.widgets.application import dispose, run_window
from ui.workers.jobs import Job, Jobs

RETRY_S = 1.0


def wait_for_gallery(location: str | None, outage: str, *, can_leave: bool) -> Gallery | None:
    """Shows a waiting screen until the server answers. None after a signal or, with `can_leave`, the padlock."""
    screen = KioskScreen(QApplication.primaryScreen())
    outcome: Gallery | str | None = None

    def show(reason: str) -> None:
        if reason != screen.board.message.small_print:
            warn(f"{reason} The kiosk starts once it answers.")
            screen.present(NO_GALLERY._replace(small_print=reason), None, Display())

    def keep_trying(job: Job) -> Gallery:
        while True:
            time.sleep(RETRY_S)
            try:
                return open_gallery(location, create=False)
            except OfflineError as error:
                job.report(str(error))

    def end(gallery_or_fault: Gallery | str) -> None:
        nonlocal outcome
        outcome = gallery_or_fault
        QApplication.exit()

    screen.hide_choices()
    screen.lock.setVisible(can_leave)
    if can_leave:
        screen.exit_wanted.connect(QApplication.exit)
    show(outage)
    with closing(Jobs(screen)) as jobs:
        jobs.run(keep_trying, end, failed=end, progress=show)
        run_window(screen, warn)
    dispose(screen)
    if isinstance(outcome, str):
        raise SidelongError(outcome)
    return outcome

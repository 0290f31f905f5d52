"""`sidelong` without a command. Qt is imported only once its system libraries are known to be there."""

from core.errors import SidelongError
from core.gallery import open_gallery
from ui.qt_libraries import has_display, require_qt

NO_DISPLAY = (
    "There is no display to open the window on. `sidelong demo` works without one, and `sidelong watch` runs the live "
    "pipeline in a terminal."
)


def run_operator(
    source_spec: str | None, rotation: int | None, flip: bool | None, gallery_location: str | None, *, from_icon: bool
) -> int:
    if not has_display():
        raise SidelongError(NO_DISPLAY)
    require_qt()
    from ui.widgets.application import show_failure

    try:
        return _run_windows(source_spec, rotation, flip, gallery_location)
    except Exception as error:
        if from_icon:
            show_failure(error)
        raise


def _run_windows(source_spec: str | None, rotation: int | None, flip: bool | None, gallery_location: str | None) -> int:
    from ui.demo.session import run_demo
    from ui.operator.session import operator_desk
    from ui.widgets.application import SWITCH_WINDOW, logging_to_file, run_window, start_application

    application = start_application()
    with logging_to_file(), open_gallery(gallery_location) as gallery:
        while True:
            with operator_desk(gallery, source_spec, lambda: application.exit(SWITCH_WINDOW), rotation, flip) as desk:
                wants_demo = run_window(desk.window, desk.notices.fault) == SWITCH_WINDOW
            if not (wants_demo and run_demo(can_leave=True) == SWITCH_WINDOW):
                return 0
            rotation = flip = None  # The camera remembers them, and they may have been changed since.

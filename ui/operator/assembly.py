"""Builds the operator window with all its actions, for a real gallery or for the demo's."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from core.gallery import Gallery, MaintenanceThread
from core.recognition.recogniser import Recogniser
from ui.operator.actions.editing import Editing
from ui.operator.actions.enrolling import Enrolling
from ui.operator.actions.importing import Importing
from ui.operator.actions.inspecting import Inspecting
from ui.operator.actions.methods import Methods
from ui.operator.actions.reporting import Reporting
from ui.operator.actions.screens import Screens
from ui.operator.actions.storing import Storing
from ui.operator.actions.watching import Watching
from ui.operator.attendance.attending import Attending
from ui.operator.desk import Desk
from ui.operator.staff.locking import Locking
from ui.operator.staff.safeguarding import Safeguarding


@contextmanager
def open_desk(gallery: Gallery, *, is_temporary: bool = False) -> Iterator[Desk]:
    """Gives a desk that is not yet shown and has no source. Its threads are joined when the block ends."""
    with ExitStack() as stack:
        recogniser = stack.enter_context(Recogniser(gallery))
        maintenance = None if is_temporary else stack.enter_context(MaintenanceThread(gallery))
        desk = stack.enter_context(closing(Desk(recogniser)))
        if not is_temporary:
            Safeguarding(desk, stack.enter_context(closing(Locking(desk))))
        Watching(desk)
        Attending(desk)
        Reporting(desk, maintenance)
        stack.callback(Methods(desk).cancel_download)
        inspecting, storing = Inspecting(desk), Storing(desk)
        storing.person_stored.connect(inspecting.select)
        Editing(desk, inspecting, Enrolling(desk, storing), Importing(desk, storing))
        stack.callback(Screens(desk).close)
        yield desk

"""Opens the demo, either for the user or as a scripted tour."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from core.enrolment import capture_from, enrol_person
from core.gallery import Consent, temporary_gallery
from core.recognition.recogniser import Recogniser
from sensors.simulator import SimulatorSource, still
from ui.demo.controls import ENROLLED, DemoControls
from ui.demo.tour import Tour
from ui.operator.assembly import open_desk
from ui.operator.desk import Desk
from ui.operator.window import SIZE
from ui.widgets.application import SWITCH_WINDOW, run_window
from ui.widgets.dialogs import Choice
from ui.workers.jobs import Job

ENROLMENT_DISTANCE_MM = 600
MERGED_NOISE = 0.5  # about the depth noise that is left after a one-click capture has merged its frames


@contextmanager
def demo_desk(*, can_leave: bool = False) -> Iterator[tuple[Desk, DemoControls]]:
    """The window on the simulator. It offers no camera, since anyone enrolled would be lost with the gallery."""
    with temporary_gallery() as gallery, open_desk(gallery, is_temporary=True) as desk:
        window, controls = desk.window, DemoControls()
        source = SimulatorSource(controls.scene)
        controls.scene_wanted.connect(source.show)
        controls.attack.activated.connect(lambda: _explain_attack(desk, controls))
        window.add_under_feed(controls)
        window.setWindowTitle("Sidelong demo: simulated people")
        window.status.backup.say("Demo: the people are simulated, and nothing is kept")
        leave = Choice("Leave the demo", partial(QApplication.exit, SWITCH_WINDOW))
        window.header.source.show_choices(source.label, [leave] if can_leave else [])
        window.live.name_source("simulated")
        window.live.show_outage("Enrolling the simulated people…", "The first start also compiles a few routines.")
        desk.feed.interrupted.connect(partial(window.live.show_outage, "No picture"))
        desk.jobs.run(lambda job: _enrol_cast(desk.recogniser, job), lambda _: desk.feed.play(source))
        yield desk, controls


def run_demo(*, can_leave: bool) -> int:
    with demo_desk(can_leave=can_leave) as (desk, _):
        return run_window(desk.window, desk.notices.fault)


def play_demo(picture: Path) -> None:
    with demo_desk() as (desk, controls):
        desk.window.resize(SIZE)
        tour = Tour(desk, controls, picture)
        run_window(desk.window, tour.fail)
        tour.check()


def _explain_attack(desk: Desk, controls: DemoControls) -> None:
    if controls.attack.currentData() and not desk.recogniser.status.has_models:
        desk.announce("Depth shows no head, so a picture gives no face. With the model files it is called a spoof.")


def _enrol_cast(recogniser: Recogniser, job: Job) -> None:
    consent = Consent.given(recogniser.gallery.settings, attested=True, notice="Simulated: there is nobody to ask.")
    for person in ENROLLED:
        job.report()
        capture, _ = capture_from(
            recogniser.finder, still(person, distance_mm=ENROLMENT_DISTANCE_MM, noise=MERGED_NOISE)[0]
        )
        enrol_person(recogniser, person.name, [capture], consent)

"""`sidelong kiosk`. Qt is imported only once its system libraries are known to be there."""

import sys
from contextlib import ExitStack, closing

import click

from core.errors import SidelongError
from core.frame import Frame
from core.gallery import OfflineError
from core.gallery.logs import Direction
from core.kiosk.costs import costs_of
from core.kiosk.events import Listener
from core.models.files import model_paths
from core.runtime.memory import share_one_heap
from sensors.catalogue import source_named
from sensors.playback import play
from sensors.source import Source
from ui.commands.console.options import GalleryGroup, chosen_gallery, gallery_location, json_option
from ui.commands.console.source_options import direction_option, source_options
from ui.commands.console.terminal import warn
from ui.commands.custody import reset_pin
from ui.commands.doors import kiosk_name_option
from ui.commands.machine.desktop import autostart
from ui.kiosk.printer import printing_events
from ui.qt_libraries import has_display, require_qt

NO_DISPLAY = "There is no display for the kiosk. `sidelong watch --json` recognises people without one."
NO_PIN = "No PIN is set, so nobody could leave the kiosk. Set one with `sidelong kiosk reset-pin`."


@click.group(
    cls=GalleryGroup, invoke_without_command=True, commands=[autostart, reset_pin], subcommand_metavar="[COMMAND]"
)
@source_options(default="realsense")
@direction_option
@kiosk_name_option
@click.option("--yes", is_flag=True, help="Ask nothing, as at boot. Warnings go to standard error.")
@json_option
@click.pass_context
def kiosk(
    context: click.Context,
    source: str,
    rotate: int | None,
    flip: bool | None,
    direction: str | None,
    name: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Greet people and log their visits on a public screen.

    It fills the screen until the operator's PIN is typed; Esc or the padlock asks for it.
    """
    if context.invoked_subcommand is not None:
        context.default_map = {"autostart": context.params}
        return
    if not has_display():
        raise SidelongError(NO_DISPLAY)
    share_one_heap()  # or its memory creeps up for weeks
    require_qt()
    from ui.kiosk.briefing import has_depth
    from ui.kiosk.session import open_kiosk, operator_agrees, run_kiosk
    from ui.kiosk.waiting import wait_for_gallery
    from ui.widgets.application import logging_to_file, start_application

    camera = source_named(source, rotate, flip, gallery=lambda: gallery)
    with_depth = has_depth(camera, _first_frame(camera) if camera.is_recording else None)
    costs = costs_of(has_models=model_paths() is not None, has_depth=with_depth)
    for cost in costs:
        warn(f"{cost.lack}. {cost.consequence}")
    start_application().setQuitOnLastWindowClosed(False)
    with logging_to_file(), ExitStack() as stack:
        try:
            gallery = chosen_gallery()
        except OfflineError as outage:
            if (reached := wait_for_gallery(gallery_location(), str(outage), can_leave=not yes)) is None:
                return
            gallery = stack.enter_context(reached)
        if yes and not gallery.pin.is_set:
            raise SidelongError(NO_PIN)
        if not yes and (costs or not gallery.pin.is_set):
            warn("Answer the question on the screen. With a PIN set, --yes starts without it.")
            if not operator_agrees(gallery, costs):
                return
        listener: Listener = stack.enter_context(printing_events(sys.stdout.fileno())) if as_json else lambda _: None
        way = Direction(direction) if direction else None
        with open_kiosk(gallery, camera, needs_depth=with_depth, listener=listener, direction=way, name=name) as opened:
            run_kiosk(opened)


def _first_frame(recording: Source) -> Frame | None:
    with closing(play(recording)) as events:
        return next((event for event in events if isinstance(event, Frame)), None)

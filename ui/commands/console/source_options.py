"""The options that choose a source, for the window, `watch` and the kiosk."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from core.settings import KIOSK_DIRECTIONS

Command = TypeVar("Command", bound=Callable[..., Any])

SOURCES = (
    "realsense[:SERIAL], webcam[:N], camera:NAME, an rtsp:// or http(s):// address, simulator, a recording or a folder."
)

direction_option = click.option(
    "--direction",
    type=click.Choice(list(KIOSK_DIRECTIONS)),
    help="Whether this kiosk checks people in, out or both.  [default: the setting kiosk_direction]",
)


def source_options(**source_settings: Any) -> Callable[[Command], Command]:
    """Passes `source`, `rotate` and `flip`. The settings, such as a default, are those of `--source`."""
    source = click.option("--source", metavar="S", show_default=True, help=SOURCES, **source_settings)
    rotate = click.option(
        "--rotate",
        type=click.Choice([0, 90, 180, 270]),
        help="Turn the picture clockwise by these degrees. It is remembered for a camera.",
    )
    flip = click.option(
        "--flip/--no-flip", default=None, help="Mirror the picture left to right. It is remembered for a camera."
    )
    return lambda command: source(rotate(flip(command)))

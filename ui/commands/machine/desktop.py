"""`sidelong kiosk autostart` and `sidelong launcher`."""

import click

from core.errors import SidelongError
from core.gallery.storage.location import Location
from core.runtime.desktop import Files, install, invocation, this_desktop, uninstall
from sensors.catalogue import storable_spec
from ui.commands.console.options import GalleryCommand, chosen_gallery, gallery_location
from ui.commands.console.source_options import direction_option, source_options
from ui.commands.console.terminal import say
from ui.commands.doors import kiosk_name_option

switch_argument = click.argument("switch", type=click.Choice(["on", "off"], case_sensitive=False))


@click.command(cls=GalleryCommand)
@switch_argument
@source_options(default="realsense")
@direction_option
@kiosk_name_option
def autostart(
    switch: str, source: str, rotate: int | None, flip: bool | None, direction: str | None, name: str | None
) -> None:
    """Start the kiosk whenever this user logs in, and again if it fails."""
    if switch == "off":
        _remove(this_desktop().autostart(invocation()))
        return
    options = ["--source", storable_spec(source, chosen_gallery)]
    options += [] if rotate is None else ["--rotate", str(rotate)]
    options += [] if flip is None else ["--flip" if flip else "--no-flip"]
    options += ["--direction", direction] if direction else []
    options += ["--name", name] if name else []
    _write(this_desktop().autostart(invocation("kiosk", "--yes", *options, *_gallery_options())))
    say("The kiosk starts at the next login, if a PIN is set: `sidelong kiosk reset-pin`.")


@click.command(cls=GalleryCommand)
@switch_argument
def launcher(switch: str) -> None:
    """Put Sidelong in the desktop's menu of applications, or take it out."""
    if switch == "off":
        _remove(this_desktop().launcher(invocation()))
    else:
        _write(this_desktop().launcher(invocation("--from-icon", *_gallery_options())))


def _gallery_options() -> list[str]:
    if (typed := gallery_location()) is None:
        return []
    location = Location.parse(typed)
    if location.url.password or any("password" in name for name in location.url.query):
        raise SidelongError("The gallery's password would be written to a file. Leave it out, and put it in ~/.pgpass.")
    return ["--gallery", str(location.file or typed)]


def _write(files: Files) -> None:
    install(files)
    for path in files:
        say(f"Wrote {path}")


def _remove(files: Files) -> None:
    say(*[f"Removed {path}" for path in uninstall(files)] or ["It was off already."])

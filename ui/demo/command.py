"""`sidelong demo`."""

from pathlib import Path

import click

from ui.qt_libraries import has_display, require_qt

DEFAULT_PICTURE = Path("sidelong-demo.png")


@click.command()
@click.option(
    "--screenshot",
    metavar="PNG",
    type=click.Path(dir_okay=False, path_type=Path),
    help=f"Play a scene offscreen, print its verdicts, save a picture and exit. Without a display: {DEFAULT_PICTURE}.",
)
def demo(screenshot: Path | None) -> None:
    """Try the window on simulated people, with a temporary gallery."""
    if screenshot is None and not has_display():
        screenshot = DEFAULT_PICTURE
    platform = None if screenshot is None else "offscreen"
    require_qt(platform)
    from ui.demo.session import play_demo, run_demo
    from ui.widgets.application import start_application

    start_application(platform)
    if screenshot is None:
        run_demo(can_leave=False)
    else:
        play_demo(screenshot)

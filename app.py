"""The entry point: `sidelong`, or `python app.py` in a checkout."""

import atexit
import gc
import io
import os
import sys
from collections import UserDict
from pkgutil import resolve_name
from typing import Any

import click

from core.errors import SidelongError
from core.runtime.memory import collector_paused
from core.runtime.quitting import exit_if_stuck
from ui.commands.console.options import gallery_location, gallery_option
from ui.commands.console.source_options import source_options
from ui.commands.console.terminal import printable, with_wildcards_expanded

# Our matrices are small, and the threads that BLAS would keep spinning for them take a core from the networks.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# With them, Windows can take minutes to open a webcam. OpenCV reads this as it is imported.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
# As it ends, Python would search all that the libraries have loaded for garbage: a fifth of a short command's time.
atexit.register(gc.freeze)

# A command's module is imported only when it runs, so that the commands without a window need no Qt.
COMMANDS = {
    "audit": "ui.commands.custody:audit",
    "backups": "ui.commands.custody:backups",
    "bench": "ui.commands.bench:bench",
    "calibrate": "ui.commands.calibrate:calibrate",
    "cameras": "ui.commands.machine.cameras:cameras",
    "demo": "ui.demo.command:demo",
    "destinations": "ui.commands.destinations:destinations",
    "doctor": "ui.commands.machine.doctor:doctor",
    "doors": "ui.commands.doors:doors",
    "enrol": "ui.commands.enrol:enrol",
    "evaluate": "ui.commands.evaluate:evaluate",
    "health": "ui.commands.health:health",
    "identify": "ui.commands.identify:identify",
    "kiosk": "ui.kiosk.command:kiosk",
    "launcher": "ui.commands.machine.desktop:launcher",
    "maintain": "ui.commands.custody:maintain_gallery",
    "models": "ui.commands.machine.models:models",
    "people": "ui.commands.people:people",
    "settings": "ui.commands.custody:settings",
    "staff": "ui.commands.staff:staff",
    "views": "ui.commands.views:views",
    "visits": "ui.commands.visits:visits",
    "watch": "ui.commands.watch:watch",
}


class _LazyCommands(UserDict[str, Any]):
    def __getitem__(self, command: str) -> Any:
        with collector_paused():
            return resolve_name(self.data[command])


class _Group(click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        for stream in sys.stdout, sys.stderr:  # Windows would write to a file or a pipe in a code page of one script.
            if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
        if sys.platform == "win32" and not args:  # click would expand $$ and [1] too, in names and passwords
            kwargs.setdefault("args", with_wildcards_expanded(sys.argv[1:]))
        try:
            return super().__call__(*args, **kwargs)
        except SystemExit as leaving:
            exit_if_stuck(int(leaving.code or 0))
            raise

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SidelongError as error:
            raise click.ClickException(printable(str(error), keep_lines=True)) from error
        except click.UsageError as error:
            from sensors.ip.address import may_hold_password

            # click repeats the words that it cannot place. A bare command's help comes this way too.
            if not isinstance(error, click.exceptions.NoArgsIsHelpError) and may_hold_password(error.message):
                raise click.UsageError("An address must follow --source or --gallery.", error.ctx) from None
            raise
        except OSError as error:
            if error.filename is None:  # such as a closed pipe, which click ends quietly
                raise
            raise click.ClickException(printable(f"{error.filename}: {error.strerror}.")) from error


@click.group(
    cls=_Group,
    commands=_LazyCommands(COMMANDS),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@source_options()
@gallery_option
@click.option("--from-icon", is_flag=True, hidden=True, help="There is no terminal, so show errors in a dialog.")
@click.version_option(package_name="sidelong")
@click.pass_context
def main(context: click.Context, source: str | None, rotate: int | None, flip: bool | None, from_icon: bool) -> None:
    """Enrol a face with one click on an RGB-D camera; recognise it live from any side.

    Without a command, opens the operator window.
    """
    if context.invoked_subcommand is None:
        from ui.launch import run_operator

        context.exit(run_operator(source, rotate, flip, gallery_location(), from_icon=from_icon))
    options = {"source": source, "rotate": rotate, "flip": flip}
    given = {name: value for name, value in options.items() if value is not None}
    context.default_map = {context.invoked_subcommand: given}


if __name__ == "__main__":
    main(prog_name="sidelong")

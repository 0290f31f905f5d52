"""`sidelong identify`."""

import re
import sys
from pathlib import Path

import click

from core.errors import SidelongError
from core.runtime.parallel import in_parallel
from sensors.files import read_frame
from ui.commands.console.options import GalleryCommand, chosen_gallery, json_option, method_option, preset_option
from ui.commands.console.terminal import warn, with_progress
from ui.commands.console.verdicts import Record, error_record, ready_recogniser, say_record, verdict_record


@click.command(cls=GalleryCommand)
@method_option
@preset_option
@json_option
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def identify(method: str | None, preset: str | None, as_json: bool, files: tuple[str, ...]) -> None:
    """Say who is in each picture or RGB-D capture.

    Prints one line per file, in order, for the most prominent face. Exits with 1 if a file could not be read.
    """
    recogniser = ready_recogniser(chosen_gallery(), method=method, preset=preset)
    if not recogniser.status.people:
        warn("Nobody is enrolled with consent in force, so nobody can be named. See `sidelong enrol --help`.")

    def record_of(file: str) -> Record:
        if "://" in file:
            return error_record("This takes files, not addresses. For a camera, use `sidelong watch --source`.")
        try:
            return verdict_record(*recogniser.identify(read_frame(Path(file))))
        except SidelongError as error:
            return error_record(str(error))

    records, failed = in_parallel(record_of, files), False
    if not sys.stdout.isatty():  # on a terminal, the lines are the progress
        records = with_progress(records, label="Identifying", length=len(files))
    for file, record in zip(files, records, strict=True):
        shown = re.sub(r"(?s)://.*", "://…", file)  # an address may hold a password
        say_record({"file": shown}, record, label=shown, as_json=as_json)
        failed |= record["verdict"] == "error"
    click.get_current_context().exit(int(failed))

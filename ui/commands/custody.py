"""The commands for a gallery's audit log, settings, PIN and chores."""

from dataclasses import asdict, replace
from pathlib import Path

import click

from core.attendance.payroll import unexported_hours
from core.errors import SidelongError
from core.gallery import (
    Gallery,
    backup_overdue,
    backups_undecided,
    go_without_backups,
    last_backup_at,
    maintain,
    set_up_backups,
    trust_clock,
)
from core.matching.registry import METHODS
from core.runtime.home import offered_backup_folder
from core.settings import AUTOMATIC
from ui.commands.console.options import GalleryCommand, chosen_gallery, json_option
from ui.commands.console.prompts import ask_hidden, ask_passphrase, confirm
from ui.commands.console.terminal import exit_on_problems, say, say_json, stamp, warn


@click.command(cls=GalleryCommand)
@json_option
def audit(as_json: bool) -> None:
    """The audit log, newest first."""
    for at, action, person_id, detail, operator in chosen_gallery().audit():
        if as_json:
            say_json({"time": stamp(at), "action": action, "id": person_id, "detail": detail, "operator": operator})
        else:
            say("  ".join(filter(None, [stamp(at), operator, action, person_id, detail])))


@click.command(cls=GalleryCommand)
@click.argument("name", required=False)
@click.argument("value", required=False)
@click.option("--yes", is_flag=True, help="Shorten how long people or visits are kept without asking.")
def settings(name: str | None, value: str | None, yes: bool) -> None:
    """Show the gallery's settings, or set NAME to VALUE.

    Setting backup_folder asks for the backups' passphrase, or takes it from SIDELONG_PASSPHRASE.
    """
    gallery = chosen_gallery()
    current = asdict(gallery.settings)
    if name is not None:
        name = name.lower().replace("-", "_")
        if name not in current:
            raise SidelongError(f"There is no setting {name}. There are: {', '.join(current)}.")
        if name == "backup_folder" and value:
            set_up_backups(gallery, Path(value), ask_passphrase(new=True))
        elif name == "backup_folder" and value is not None:
            go_without_backups(gallery)
        elif value is not None:
            change = {name: click.types.convert_type(type(current[name]))(value)}
            if name == "method" and value not in (AUTOMATIC, *METHODS):
                raise SidelongError(f"The setting method must be one of: {', '.join((AUTOMATIC, *METHODS))}.")
            replace(gallery.settings, **change)  # refuses a wrong value before anything is asked
            if loss := gallery.settings.loss_from(change):
                confirm(f"{loss} Go on?", yes=yes)
            gallery.change_settings(**change)
    for key, setting in asdict(gallery.settings).items():
        if name is None:
            say(f"{key} = {setting}")
        elif name == key:
            say(*f"{key} = {setting}".splitlines())


@click.command("maintain", cls=GalleryCommand)
@click.option("--trust-clock", "clock_is_right", is_flag=True, help="Purge by this machine's clock, even after a leap.")
def maintain_gallery(clock_is_right: bool) -> None:
    """Purge and back up, if that is due. The window, the kiosk and watch do so by themselves."""
    gallery = chosen_gallery()
    if clock_is_right:
        trust_clock(gallery)
    _maintain_and_report(gallery)


@click.command(cls=GalleryCommand)
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--none", "declined", is_flag=True, help="Go without backups, and be reminded no more. This is audited.")
def backups(folder: Path | None, declined: bool) -> None:
    """Set up the daily backup in FOLDER, and make the first one now.

    Without FOLDER, the present one is kept, or one in your documents is used. The passphrase is asked for, or taken
    from SIDELONG_PASSPHRASE.
    """
    if declined and folder:
        raise click.UsageError("Give a folder or --none, not both.")
    gallery = chosen_gallery()
    if declined:
        go_without_backups(gallery)
        say("No backups are made. If the gallery or its key is lost, only an exported archive brings people back.")
        return
    folder = folder or Path(gallery.settings.backup_folder or offered_backup_folder())
    warn(f"Backups go to {folder}. Only their passphrase restores them, so keep it away from this computer.")
    set_up_backups(gallery, folder, ask_passphrase(new=True))
    if gallery.staff.is_undecided:
        warn("Next, name a manager: `sidelong staff add NAME --role manager`, or `sidelong staff none` to go without.")
    _maintain_and_report(gallery)


def remind_of_backups(gallery: Gallery) -> None:
    """Warns on standard error if backups are not set up or are overdue. The exit code is unchanged."""
    gallery.refresh()
    if backups_undecided(gallery):
        warn("Note: there is no backup. Run `sidelong backups [FOLDER]`, or `sidelong backups --none` to go without.")
    elif backup_overdue(gallery) and last_backup_at(gallery) is None:  # as after a restore
        warn("Note: this gallery has no backup yet, and older backups miss its erasures. Run `sidelong backups`.")
    elif backup_overdue(gallery):
        warn("Note: there is no recent backup. Run `sidelong maintain`, or leave the window or the kiosk running.")


def _maintain_and_report(gallery: Gallery) -> None:
    warnings, last = maintain(gallery), last_backup_at(gallery)
    say(f"Gallery: {gallery.label}")
    say(f"Key: {gallery.key_file}")
    say(f"Last backup: {'none' if last is None else stamp(last)}")
    if warning := unexported_hours(gallery):
        warn(f"Note: {warning}")
    if not warnings:
        remind_of_backups(gallery)
    exit_on_problems(warnings)


@click.command("reset-pin", cls=GalleryCommand)
def reset_pin() -> None:
    """Set a new PIN for leaving the kiosk screen. This is audited."""
    gallery = chosen_gallery()
    gallery.pin.set(ask_hidden("New PIN", otherwise="No PIN was given.", confirmation_prompt=True))
    say("The PIN is set.")

"""What the commands ask, and what a script gives instead of an answer."""

import os
from pathlib import Path

import click

from core.errors import SidelongError
from core.runtime.outputs import check_output
from ui.commands.console.terminal import printable

PASSPHRASE_VARIABLE = "SIDELONG_PASSPHRASE"


def ask_passphrase(*, new: bool, variable: str = PASSPHRASE_VARIABLE) -> str:
    if passphrase := os.environ.get(variable):
        return passphrase
    try:
        return str(click.prompt("Passphrase", hide_input=True, confirmation_prompt=new, err=True))
    except click.Abort:
        raise SidelongError(f"No passphrase was given. Type it, or set {variable}.") from None


def confirm(question: str, *, otherwise: str) -> None:
    try:
        click.confirm(printable(question), abort=True, err=True)
    except click.Abort:
        raise SidelongError(otherwise) from None


def confirm_replacing(*files: Path, yes: bool) -> None:
    """Asks once, before the work begins, about outputs that exist. Then write them with `replace=True`."""
    occupied = [file for file in files if check_output(file, replace=True)]
    if occupied and not yes:
        what = f"{occupied[0]}{f' (and {len(occupied) - 1} more)' if occupied[1:] else ''}"
        refusal = f"{what} was left alone. Choose another name, or pass --yes to replace it."
        confirm(f"{what} exists. Replace it?", otherwise=refusal)

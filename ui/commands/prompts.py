"""What the commands ask, and what a script gives instead of an answer."""

import os
from pathlib import Path

import click

from core.errors import SidelongError
from ui.commands.terminal import printable

PASSPHRASE_VARIABLE = "SIDELONG_PASSPHRASE"


def ask_passphrase(*, new: bool) -> str:
    if passphrase := os.environ.get(PASSPHRASE_VARIABLE):
        return passphrase
    try:
        return str(click.prompt("Passphrase", hide_input=True, confirmation_prompt=new, err=True))
    except click.Abort:
        raise SidelongError(f"No passphrase was given. Type it, or set {PASSPHRASE_VARIABLE}.") from None


def confirm(question: str, *, otherwise: str) -> None:
    try:
        click.confirm(printable(question), abort=True, err=True)
    except click.Abort:
        raise SidelongError(otherwise) from None


def confirm_replacing(file: Path, *, yes: bool) -> None:
    """An empty file, such as mktemp leaves, holds nothing to lose."""
    if not yes and file.is_file() and file.stat().st_size:
        refusal = f"{file} was left alone. Choose another name, or pass --yes to replace it."
        confirm(f"{file} exists. Replace it?", otherwise=refusal)

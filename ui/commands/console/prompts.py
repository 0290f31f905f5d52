"""Questions at the terminal, and the options and variables that answer them in a script."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from core.errors import SidelongError
from core.runtime.outputs import check_output
from ui.commands.console.terminal import has_keyboard, printable

PASSPHRASE_VARIABLE = "SIDELONG_PASSPHRASE"
UNCHANGED = "Nothing was changed. Pass --yes to go on without being asked."


def ask_secret(question: str, variable: str, *, otherwise: str, **options: Any) -> str:
    """Reads an environment variable, or else prompts with hidden input. Raises `otherwise` if nobody answers."""
    if secret := os.environ.get(variable):
        return secret
    return ask_hidden(question, otherwise=otherwise, **options)


def ask_hidden(question: str, *, otherwise: str, **options: Any) -> str:
    is_hidden = sys.platform != "win32" or has_keyboard()  # hidden input there waits for a console, and reads no pipe
    try:
        return str(click.prompt(question, hide_input=is_hidden, show_default=False, err=True, **options))
    except click.Abort:
        raise SidelongError(otherwise) from None


def ask_passphrase(*, new: bool, variable: str = PASSPHRASE_VARIABLE) -> str:
    refusal = f"No passphrase was given. Type it, or set {variable}."
    return ask_secret("Passphrase", variable, otherwise=refusal, confirmation_prompt=new)


def confirm(question: str, *, yes: bool, otherwise: str = UNCHANGED) -> None:
    """Raises with the message `otherwise`, unless the answer is yes or `--yes` was passed."""
    with suppress(click.Abort):
        if yes or click.confirm(printable(question), err=True):
            return
    raise SidelongError(otherwise)


def confirm_replacing(*files: Path, yes: bool) -> None:
    """Asks once whether to replace the output files that exist. Then write them with `replace=True`."""
    if occupied := [file for file in files if check_output(file, replace=True)]:
        what = f"{occupied[0]}{f' (and {len(occupied) - 1} more)' if occupied[1:] else ''}"
        refusal = f"{what} was left alone. Choose another name, or pass --yes to replace it."
        confirm(f"{what} exists. Replace it?", yes=yes, otherwise=refusal)

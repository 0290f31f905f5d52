"""Output to a terminal or a pipe, with control characters escaped, and progress bars."""

import errno
import glob
import json
import os
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from typing import TypeVar

import click

Item = TypeVar("Item")

_ACTIVE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}  # control characters, undecodable bytes and line breaks
_REORDERING_CLASSES = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def with_wildcards_expanded(arguments: Iterable[str]) -> list[str]:
    """Expands *, ? and a leading ~ in arguments, which Windows' shells do not. No file name there can hold * or ?."""
    expanded: list[str] = []
    for typed in arguments:
        word = os.path.expanduser(typed) if typed.startswith(("~/", "~\\")) else typed  # noqa: PTH111 - text stays text
        is_pattern = "*" in word or "?" in word
        expanded += (is_pattern and glob.glob(word.replace("[", "[[]"), recursive=True)) or [word]  # noqa: PTH207
    return expanded


def has_keyboard() -> bool:
    """Whether standard input is a terminal. On Windows, `isatty` is true of NUL too, so the console is asked."""
    if sys.platform == "win32":
        from core.runtime import windows

        return windows.has_console_input()
    return sys.stdin.isatty()


def printable(text: str, *, keep_lines: bool = False) -> str:
    """Spell out the characters that would move the cursor, recolour the screen or reorder a line."""
    if text.isprintable():
        return text
    if keep_lines:
        return "\n".join(printable(line) for line in text.split("\n"))
    return "".join(ascii(character)[1:-1] if _is_active(character) else character for character in text)


def _is_active(character: str) -> bool:
    return (
        unicodedata.category(character) in _ACTIVE_CATEGORIES
        or unicodedata.bidirectional(character) in _REORDERING_CLASSES
    )


def stamp(moment: datetime | float) -> str:
    """A time, or Unix time, in ISO 8601, in the local zone with its offset."""
    moment = moment if isinstance(moment, datetime) else datetime.fromtimestamp(moment, UTC)
    return moment.astimezone().isoformat(timespec="seconds")


def say(*lines: str) -> None:
    """Print lines of results on standard output."""
    encoding = sys.stdout.encoding  # A terminal that is not set to UTF-8 lacks most scripts.
    for line in lines:
        try:
            click.echo(printable(line).encode(encoding, "backslashreplace").decode(encoding))
        except OSError as error:
            error.errno = errno.EPIPE if error.errno == errno.EINVAL else error.errno  # a closed pipe, on Windows
            raise


def warn(*lines: str) -> None:
    """Print warnings or notes on standard error."""
    for line in lines:
        click.echo(printable(line), err=True)


def exit_on_problems(problems: Sequence[str]) -> None:
    if problems:
        warn(*problems)
        click.get_current_context().exit(1)


def say_json(record: Mapping[str, object]) -> None:
    """One JSON line, flushed, so that a program can follow it."""
    say(json.dumps(record))


def with_progress(items: Iterable[Item], *, label: str, length: int | None = None) -> Iterator[Item]:
    """The items, with a bar on standard error if that is a terminal."""
    with click.progressbar(items, length=length, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield from bar


def logged_progress(items: Iterable[Item], *, label: str) -> Iterator[Item]:
    """As `with_progress`, but print the label when standard error is a log file, which gets no bar."""
    if not sys.stderr.isatty():
        warn(label)
    return with_progress(items, label=label)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a callback, `show(done, total)`. No bar appears until it is called."""
    bar = click.progressbar(length=100, label=label, file=sys.stderr, hidden=not sys.stderr.isatty())
    with ExitStack() as stack:

        def show(done: int, total: int) -> None:
            if not bar.entered:
                stack.enter_context(bar)
            bar.update(100 * done // max(total, 1) - bar.pos)

        yield show
        if bar.entered:
            show(1, 1)

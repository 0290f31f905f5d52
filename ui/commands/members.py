"""The `sidelong people` commands that keep members' records: add, change, merge and copy."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any, Literal

import click

from core.gallery import Gallery, Membership, Person
from core.members.changes import Change, change_people
from ui.commands.console.options import FILE, GalleryCommand, chosen_gallery, replace_option
from ui.commands.console.prompts import confirm, confirm_replacing
from ui.commands.console.terminal import say, warn


def find_all(gallery: Gallery, whos: Sequence[str]) -> list[Person]:
    """Looks up each id, ref or name, and drops repeats. Raises if any is not found."""
    return list({person.id: person for person in (gallery.person(who) or gallery.find(who) for who in whos)}.values())


def _last_day(_context: click.Context, _option: click.Parameter, text: str | None) -> date | Literal[""] | None:
    if text is None or text.casefold() in ("", "none"):
        return None if text is None else ""
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise click.BadParameter(f'"{text}" is not a date such as 2031-12-31, or "none".') from None


until_option = click.option(
    "--until", metavar="DATE", callback=_last_day, help='The last day of membership, or "none".'
)
group_option = click.option("--group", "join", metavar="GROUP", multiple=True, help="Put them in this group.")


@click.command(cls=GalleryCommand)
@click.argument("name")
@click.option("--ref", help="The site's own unique number for them.")
@group_option
@until_option
def add(name: str, ref: str | None, join: tuple[str, ...], until: date | Literal[""] | None) -> None:
    """Add someone without a face. `enrol --add-to` gives them one."""
    person = chosen_gallery(create=True).enrol(name, ref=ref, membership=Membership(join, until or None))
    say(f"Added {person.name} ({person.id})")


@click.command("set", cls=GalleryCommand)
@click.argument("who", nargs=-1, required=True)
@click.option("--ref", help='A corrected ref, or "" for none.')
@click.option("--badge", metavar="NUMBER", help='The number on their badge, or "" if it is their ref.')
@group_option
@click.option("--leave", metavar="GROUP", multiple=True, help="Take them out of this group.")
@until_option
@click.option("--suspend/--resume", "suspended", default=None, help="Kiosks send a suspended person to the desk.")
def set_details(who: tuple[str, ...], **details: Any) -> None:
    """Change the ref, badge, groups or membership of one person or many."""
    if (change := Change(**details)) == Change():
        raise click.UsageError("Say what to change: --ref, --badge, --group, --leave, --until, --suspend or --resume.")
    gallery = chosen_gallery()
    people = find_all(gallery, who)
    change_people(gallery, [person.id for person in people], change)
    for person in people:
        say(f"{person.name}: {' '.join(change.differences(person).values()) or 'No change.'}")


@click.command(cls=GalleryCommand)
@click.argument("keep")
@click.argument("other")
@click.option("--yes", is_flag=True, help="Do not ask first. Two different faces are refused all the same.")
def merge(keep: str, other: str, yes: bool) -> None:
    """Give KEEP the captures and visits of OTHER, a duplicate. Whatever arrives for OTHER later goes to KEEP."""
    from core.members.merging import Merge  # which loads the matchers

    gallery = chosen_gallery()
    planned = Merge.planned(gallery, gallery.find(keep), gallery.find(other))
    warn(planned.summary)
    confirm("Merge them for good?", yes=yes, otherwise="Nothing was merged. Answer yes, or pass --yes.")
    person = planned.carry_out(gallery)
    say(f"Merged {planned.other.label} into {person.label}.")


@click.command(cls=GalleryCommand)
@click.argument("who")
@click.option("--out", metavar="FILE.zip", required=True, type=FILE)
@replace_option
def copy(who: str, out: Path, yes: bool) -> None:
    """Write someone's own data for them: a page, their pictures and their visits. It is not encrypted."""
    from core.members.own_copy import write_own_copy

    gallery = chosen_gallery()
    person = gallery.find(who)
    confirm_replacing(out, yes=yes)
    write_own_copy(gallery, person, out, replace=True)
    say(f"Wrote the data of {person.label} to {out}. It is not encrypted: hand it over, then delete it.")

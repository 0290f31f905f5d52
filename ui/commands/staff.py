"""`sidelong staff`: who may sign in at the window."""

import click

from core.gallery.access import Role
from ui.commands.console.options import GalleryGroup, chosen_gallery, json_option
from ui.commands.console.prompts import ask_passphrase, confirm
from ui.commands.console.terminal import say, say_json, warn

PASSPHRASE_VARIABLE = "SIDELONG_STAFF_PASSPHRASE"  # not the archives' variable: the desk must not learn that one
ROLE = click.Choice(Role, case_sensitive=False)


@click.group(cls=GalleryGroup)
def staff() -> None:
    """Keep the list of staff who may sign in at the window, as manager or desk.

    Nobody signs in to the commands: whoever can use this system account holds the gallery's key, and may do anything.
    A passphrase is asked for, or taken from SIDELONG_STAFF_PASSPHRASE.
    """


@staff.command("list")
@json_option
def list_staff(as_json: bool) -> None:
    """Everyone on the staff, with their role."""
    accounts = chosen_gallery().staff.accounts
    for account in accounts:
        if as_json:
            say_json(account._asdict())
        else:
            say(f"{account.role:9}{account.name}")
    if not accounts and not as_json:
        warn("There are no staff accounts, so anyone at the window may do anything.")


@staff.command()
@click.argument("name")
@click.option("--role", type=ROLE, default="desk", show_default=True, help="The first must be a manager.")
def add(name: str, role: Role) -> None:
    """Add someone. From then on the window asks who is there."""
    gallery = chosen_gallery(create=True)
    account = gallery.staff.add(name, role, ask_passphrase(new=True, variable=PASSPHRASE_VARIABLE))
    say(f"Added {account.name}, {account.role}.")


@staff.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove someone. A window at which they are signed in locks."""
    chosen_gallery().staff.remove(name)
    say(f"Removed {name}.")


@staff.command("role")
@click.argument("name")
@click.argument("role", type=ROLE)
def set_role(name: str, role: Role) -> None:
    """Give someone another role."""
    chosen_gallery().staff.set_role(name, role)
    say(f"The role of {name} is now {role}.")


@staff.command("passphrase")
@click.argument("name")
def reset_passphrase(name: str) -> None:
    """Replace a forgotten passphrase. This is audited."""
    chosen_gallery().staff.set_passphrase(name, ask_passphrase(new=True, variable=PASSPHRASE_VARIABLE))
    say(f"{name} has a new passphrase.")


@staff.command("none")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def go_without(yes: bool) -> None:
    """Remove every account, and be reminded no more. This is audited."""
    gallery = chosen_gallery()
    question = "Anyone at the window can then erase people and export every face. Go without staff accounts?"
    confirm(question, yes=yes, otherwise="Nothing was changed. Answer yes, or pass --yes.")
    gallery.staff.go_without()
    say("There are no staff accounts.")

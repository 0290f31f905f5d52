"""`sidelong destinations`: where the kiosk's events go."""

import os
from collections.abc import Mapping

import click

from core.errors import SidelongError
from core.kiosk.delivery.destination import Field
from core.kiosk.delivery.destinations import DESTINATIONS, configured, prepare, send_test, turn_off, turn_on
from core.kiosk.delivery.reports import reports_on
from core.kiosk.delivery.state import state_of
from ui.commands.console.options import GalleryCommand, GalleryGroup, chosen_gallery, json_option
from ui.commands.console.prompts import ask_secret, confirm
from ui.commands.console.terminal import say, say_json

name_argument = click.argument("name", type=click.Choice(list(DESTINATIONS), case_sensitive=False))


@click.group(cls=GalleryGroup, invoke_without_command=True, subcommand_metavar="[COMMAND]")
@json_option
@click.pass_context
def destinations(context: click.Context, as_json: bool) -> None:
    """Send the kiosk's events to doors and other systems.

    Without a command, shows how each destination is doing, and exits with 1 if one is failing.
    """
    if context.invoked_subcommand is not None:
        return
    gallery, is_failing = chosen_gallery(), False
    for name in DESTINATIONS:
        state, destination = state_of(gallery, name), configured(gallery, name)
        is_failing |= bool(state.problem)
        if as_json:
            kiosks = [
                {"kiosk": each.kiosk, "problem": each.problem or None, "waiting": each.waiting, "lost": each.lost}
                for each in reports_on(gallery, name)
            ]
            address = destination and destination.label
            waiting = gallery.deliveries.count(name)
            say_json({"name": name, "state": state.word, "address": address, "waiting": waiting, "kiosks": kiosks})
        else:
            say(f"{name}: {state.word}")
            for line in state.lines:
                say(f"  {line}")
    context.exit(int(is_failing))


@destinations.group("set")
def set_destination() -> None:
    """Turn a destination on, or change its settings. This is audited."""


def _variable(name: str, field: Field) -> str:
    return f"SIDELONG_{name}_{field.name}".upper()


def _secrets(name: str, values: Mapping[str, str]) -> dict[str, str]:
    """Takes the secrets from the environment, or asks for them. An empty answer keeps the saved one."""
    secrets = {}
    for field in DESTINATIONS[name].fields:
        if field.secret and (variable := _variable(name, field)) in os.environ:
            secrets[field.name] = os.environ[variable]
        elif field.secret and (not field.needs or values.get(field.needs)):
            question = field.label + (" (Enter keeps the saved one)" if values.get(field.name) else "")
            refusal = f"Nothing was changed. Type the {field.label.lower()}, or set {variable}."
            if answer := ask_secret(question, variable, otherwise=refusal, default=""):
                secrets[field.name] = answer
    return secrets


def _setter(name: str) -> click.Command:
    kind = DESTINATIONS[name]

    def set_up(**options: str | None) -> None:
        gallery = chosen_gallery()
        saved = configured(gallery, name)
        changes = {key: value for key, value in options.items() if value is not None}
        if saved is None and options[kind.fields[0].name] is None:
            raise click.UsageError(f"Give --{kind.fields[0].name}.")
        destination = prepare(gallery, name, changes | _secrets(name, (saved.values if saved else {}) | changes))
        turn_on(gallery, name, destination)
        say(f"Events go to {destination.label}. Try it with `sidelong destinations test {name}`.")

    options: list[click.Parameter] = [
        click.Option([f"--{field.name}"], help=field.help + (f" Default: {field.default}." if field.default else ""))
        for field in kind.fields
        if not field.secret
    ]
    asked = [
        f"The {field.label.lower()} is asked for, or taken from {_variable(name, field)}."
        for field in kind.fields
        if field.secret
    ]
    about = f"{kind.about}\n\nOptions that are left out keep their values. {' '.join(asked)}"
    return GalleryCommand(name, callback=set_up, params=options, help=about)


for _name in DESTINATIONS:
    set_destination.add_command(_setter(_name))


@destinations.command("test")
@name_argument
def try_destination(name: str) -> None:
    """Send a test event, which names nobody and opens nothing."""
    gallery = chosen_gallery()
    if (destination := configured(gallery, name)) is None:
        raise SidelongError(f"It is off. Turn it on with `sidelong destinations set {name}`.")
    send_test(gallery, name, destination)
    say(f"{destination.label} took the test event.")


@destinations.command()
@name_argument
@click.option("--yes", is_flag=True, help="Do not ask, though visits are waiting.")
def off(name: str, yes: bool) -> None:
    """Turn a destination off, and forget its secrets and the visits that wait for it."""
    gallery = chosen_gallery()
    if gallery.deliveries.count(name):
        confirm("The visits that are waiting will never be sent. They stay in the visit log. Go on?", yes=yes)
    turn_off(gallery, name)
    say(f"{name}: off")

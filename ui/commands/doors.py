"""`sidelong doors`: who may come in, where and when."""

from datetime import datetime

import click

from core.attendance.local_time import TIME_FORMS, typed_time
from core.errors import SidelongError
from core.gallery import Gallery, clock
from core.gallery.logs import kiosk_name
from core.kiosk.doors import editing
from core.kiosk.doors.policy import RISKS, doors_of
from core.kiosk.doors.rules import WEEKDAYS, Rule, typed_days, typed_hours
from ui.commands.console.options import DAY, GalleryGroup, chosen_gallery, json_option
from ui.commands.console.prompts import confirm
from ui.commands.console.terminal import say, say_json, warn

kiosk_option = click.option("--kiosk", default=kiosk_name, metavar="NAME", help="Default: this machine's.")
kiosk_name_option = click.option(
    "--name",
    callback=lambda _context, _option, name: None if name is None else editing.checked_kiosk(name),
    help="This kiosk's name, in the log, the door rules and the events.  [default: the machine's]",
)
yes_option = click.option("--yes", is_flag=True, help="Do not ask.")


@click.group(cls=GalleryGroup, invoke_without_command=True, subcommand_metavar="[COMMAND]")
@json_option
@click.pass_context
def doors(context: click.Context, as_json: bool) -> None:
    """Say who may enter at which kiosk, and when. Changes are audited.

    Without a command, lists the rules, kiosks and closed days. A door should follow the event `admit`.
    """
    if context.invoked_subcommand is not None:
        return
    gallery = chosen_gallery()
    policy = doors_of(gallery)
    kiosks = {
        name: [each for each in ("depth", *RISKS) if policy.accepts(name, each)]
        for name in editing.known_kiosks(gallery)
    }
    if as_json:
        rules = [_rule_record(number, rule) for number, rule in enumerate(policy.rules, 1)]
        say_json({"rules": rules, "kiosks": kiosks, "closed_days": list(map(str, policy.closed_days))})
    else:
        for number, rule in enumerate(policy.rules, 1):
            say(f"{number}. {'; '.join(rule.in_words)}")
        if not policy.rules and not policy.is_damaged:
            say("There are no rules, so every member may enter at every kiosk, at any hour.")
        for name, proofs in kiosks.items():
            say(f"{name} admits by: {', '.join(proofs) or 'nothing'}")
        for first, last in editing.closed_spans(policy):
            say(f"Closed: {first}" + f" to {last}" * (first != last))
    _warn(gallery)


@doors.command()
@click.option("--kiosk", metavar="NAME", help="Default: every kiosk.")
@click.option("--group", "groups", multiple=True, metavar="GROUP", help="May be repeated. Default: every member.")
@click.option("--days", default="mon-sun", show_default=True, help="Such as mon-fri, or sat,sun.")
@click.option("--hours", default="00:00-24:00", show_default=True, help="22:00-06:00 runs into the next morning.")
@click.option("--on-closed-days", is_flag=True, help="It holds while the site is closed, as for cleaners.")
@click.option("--desk-adds", is_flag=True, help="The desk may put people in these groups, and not only a manager.")
def allow(
    kiosk: str | None, groups: tuple[str, ...], days: str, hours: str, on_closed_days: bool, desk_adds: bool
) -> None:
    """Add a rule. Once there is one, only those whom a rule covers may enter, at any kiosk."""
    gallery, where = chosen_gallery(), "" if kiosk is None else editing.checked_kiosk(kiosk)
    rule = Rule(where, groups, typed_days(days), *typed_hours(hours), on_closed_days, desk_adds)
    editing.add_rule(gallery, rule)
    say(f"Allowed: {'; '.join(rule.in_words)}")
    _warn(gallery)


@doors.command()
@click.argument("number", type=click.IntRange(1))
@yes_option
def remove(number: int, yes: bool) -> None:
    """Remove the rule with this number in the list."""
    gallery = chosen_gallery()
    if number > len(rules := doors_of(gallery).rules):
        raise SidelongError(f"There is no rule {number}. `sidelong doors` lists them.")
    if len(rules) == 1:
        confirm(f"{editing.LAST_RULE} Go on?", yes=yes)
    editing.remove_rule(gallery, rules[number - 1])
    say(f"Removed: {'; '.join(rules[number - 1].in_words)}")
    _warn(gallery)


@doors.command("close")
@click.argument("first", type=DAY, metavar="YYYY-MM-DD")
@click.argument("last", type=DAY, metavar="[LAST]", required=False)
@click.option("--undo", is_flag=True, help="Open on those days after all.")
def close_days(first: datetime, last: datetime | None, undo: bool) -> None:
    """Close the site on a day, or from it to the LAST."""
    days = first.date(), (last or first).date()
    editing.set_closed(chosen_gallery(), *days, closed=not undo)
    say(f"{'Open' if undo else 'Closed'}: {' to '.join(map(str, dict.fromkeys(days)))}")


@doors.command("name")
@click.argument("new")
@kiosk_option
@yes_option
def rename(new: str, kiosk: str, yes: bool) -> None:
    """Give a kiosk a name. Its rules follow."""
    gallery = chosen_gallery()
    if warning := editing.joining_warning(gallery, kiosk, new):
        warn(warning)
        confirm("Go on?", yes=yes)
    editing.rename_kiosk(gallery, kiosk, new)
    say(f"The kiosk is now called {new}.")
    warn(editing.RENAMING)


@doors.command()
@click.argument("proof", type=click.Choice(list(RISKS), case_sensitive=False))
@click.argument("switch", type=click.Choice(["on", "off"], case_sensitive=False))
@kiosk_option
@yes_option
def accept(proof: str, switch: str, kiosk: str, yes: bool) -> None:
    """Let a head turn or a badge admit at one kiosk. A typed number never does."""
    gallery = chosen_gallery()
    if switch == "on":
        warn(RISKS[proof])
        confirm("Go on?", yes=yes)
    editing.set_accepted(gallery, kiosk, proof, accepted=switch == "on")
    say(f"A {proof} {'admits' if switch == 'on' else 'does not admit'} at {doors_of(gallery).name_of(kiosk)}.")
    _warn(gallery)


@doors.command()
@click.argument("who")
@kiosk_option
@click.option("--at", "when", metavar="TIME", help=f"{TIME_FORMS}. Default: now.")
@click.pass_context
def check(context: click.Context, who: str, kiosk: str, when: str | None) -> None:
    """Say whether WHO, an id, ref or name, may enter. Exits with 1 if not."""
    gallery = chosen_gallery()
    if gallery.clock.fault:
        warn(f"Note: {gallery.clock.fault}")
    person, policy, now = gallery.find(who), doors_of(gallery), clock.now().astimezone()
    at, kiosk = now if when is None else typed_time(when, now.date()).astimezone(), policy.name_of(kiosk)
    reason = policy.refusal(person, kiosk, at)
    answer = f"may not enter at {kiosk}: {reason.words}" if reason else f"may enter at {kiosk}"
    say(f"{person.name} {answer}.")
    context.exit(int(reason is not None))


def _warn(gallery: Gallery) -> None:
    for warning in editing.door_warnings(gallery):
        warn(f"Note: {warning}")


def _rule_record(number: int, rule: Rule) -> dict[str, object]:
    when = {"days": [WEEKDAYS[day][:3].lower() for day in rule.days], "hours": rule.hours}
    return {
        "number": number,
        "kiosk": rule.kiosk or None,
        "groups": rule.groups,
        **when,
        "on_closed_days": rule.on_closed_days,
        "desk_adds": rule.desk_adds,
    }

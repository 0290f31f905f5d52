"""The commands for attendance: the visit log, who is here, hours, and corrections by hand."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

import click

from core.attendance.checking import log_by_hand, remove_by_hand
from core.attendance.exporting import export_visits
from core.attendance.hours import Hours
from core.attendance.local_time import TIME_FORMS, period
from core.attendance.payroll import HoursReport, unexported_hours
from core.attendance.periods import Period
from core.attendance.today import export_roll_call, read_today
from core.gallery import Gallery, Person, clock
from core.gallery.logs import Direction, Visit
from core.kiosk.delivery.delivery import send_waiting
from ui.commands.console.options import DAY, FILE, GalleryGroup, chosen_gallery, json_option, replace_option
from ui.commands.console.prompts import confirm, confirm_replacing
from ui.commands.console.terminal import say, say_json, stamp, warn


@click.group(cls=GalleryGroup, invoke_without_command=True)
@click.option("--here", is_flag=True, help="Who is here now.")
@click.option("--hours", is_flag=True, help="Hours for each person.")
@click.option("--by", type=click.Choice(Period, case_sensitive=False), help="With --hours: the period. Default: day.")
@click.option("--since", type=DAY, metavar="YYYY-MM-DD", help="The first day.")
@click.option("--until", type=DAY, metavar="YYYY-MM-DD", help="The last day.")
@click.option(
    "--find", "text", default="", metavar="TEXT", help="Part of a name, ref, group, id or, in the log, a kiosk."
)
@click.option("--group", default="", metavar="GROUP", help="Only the members of exactly this group.")
@click.option("--export", "--csv", "file", type=FILE, help="Write a spreadsheet: xlsx if FILE ends so, or else CSV.")
@replace_option
@json_option
def visits(
    here: bool,
    hours: bool,
    by: Period | None,
    since: datetime | None,
    until: datetime | None,
    text: str,
    group: str,
    file: Path | None,
    yes: bool,
    as_json: bool,
) -> None:
    """The visit log, newest first; who is here; or hours."""
    if command := click.get_current_context().invoked_subcommand:
        if any([here, hours, by, since, until, text, group, file, yes, as_json]):
            raise click.UsageError(f"Options go after `{command}`.")
        return
    if since and until and since > until:
        raise click.UsageError("--since is later than --until.")
    if by and not hours:
        raise click.UsageError("--by goes with --hours.")
    if here and (hours or since or until or text or group):
        raise click.UsageError("--here lists everyone, now. It takes neither --hours nor a filter.")
    gallery, first, last = chosen_gallery(), since and since.date(), until and until.date()
    gallery.refresh()  # stores the visits that an outage left waiting on this machine
    if file is not None:
        confirm_replacing(file, yes=yes)
    if here:
        _report_here(gallery, file, as_json)
    elif hours:
        _report_hours(HoursReport(gallery, first, last, by or Period.DAY, text, group), file, as_json)
    else:
        since, until = period(first, last)
        _report_log(gallery, gallery.visits.search(since=since, until=until, text=text, group=group), file, as_json)


@visits.command()
@click.argument("who")
@click.option("--out", is_flag=True, help="A check-out. Without it, a check-in.")
@click.option("--at", "when", metavar="TIME", help=f"{TIME_FORMS}, perhaps with an offset. Default: now.")
@click.option("--guest", is_flag=True, help="WHO is a guest's name.")
@json_option
def add(who: str, out: bool, when: str | None, guest: bool, as_json: bool) -> None:
    """Check WHO, an id, ref or name, in or out by hand. This is audited."""
    gallery, direction = chosen_gallery(), Direction.OUT if out else Direction.IN
    visit, is_new = log_by_hand(gallery, who if guest else gallery.find(who), direction, when)
    send_waiting(gallery)
    if as_json:
        say_json(_visit_record(visit))
    else:
        say(f"{visit.name} {'is' if is_new else 'was already'} checked {direction} at {stamp(visit.at)}: {visit.id}.")
    if (clock.now() - visit.at).days >= (days := gallery.settings.visit_retention_days):
        warn(f"Note: the next purge deletes this visit, as visit_retention_days is {days}.")


@visits.command()
@click.argument("visit_id", metavar="VISIT")
@click.option("--yes", is_flag=True, help="Do not ask.")
def remove(visit_id: str, yes: bool) -> None:
    """Remove a wrong visit, by the id that `visits --json` gives as `visit`. This is audited."""
    gallery = chosen_gallery()
    visit = gallery.visits.find(visit_id)
    what = f"the check-{visit.direction} of {visit.name} at {stamp(visit.at)}"
    confirm(f"Remove {what}?", yes=yes, otherwise="Nothing was removed. Pass --yes to go on without being asked.")
    remove_by_hand(gallery, visit)
    send_waiting(gallery)
    say(f"Removed {what}.")


def _report_log(gallery: Gallery, found: Iterable[Visit], file: Path | None, as_json: bool) -> None:
    if file is not None:
        say(f"Visits written to {file}: {export_visits(gallery, found, file)}.")
        return
    for visit in found:
        if as_json:
            say_json(_visit_record(visit))
        else:
            say(f"{stamp(visit.at)}  {visit.kiosk}  {visit.direction:3}  {visit.means.words}  {visit.name}")


def _report_hours(report: HoursReport, file: Path | None, as_json: bool) -> None:
    hours, flagged = 0.0, 0
    rows: Iterable[Hours] = (row for each in report.periods() for row in each.rows())
    if file is not None:
        rows = report.export(file)
        say(f"Rows written to {file}: {len(rows)}.")
    for each in rows:
        hours, flagged = hours + each.hours, flagged + each.flagged
        if file is None and as_json:
            say_json(_hours_record(each))
        elif file is None:
            say(_hours_line(each))
    if not as_json:
        warn(f"Total: {hours:,.2f} hours. Stays that are still flagged: {flagged:,}.")
    if warning := unexported_hours(report.gallery):
        warn(f"Note: {warning}")


def _hours_line(each: Hours) -> str:
    span, note = each.span, each.note
    if span.by is not Period.DAY:
        is_whole = (span.first, span.last) == span.by.around(span.first)
        flagged = f"{each.flagged} flagged" if each.flagged else ""
        note = "; ".join(filter(None, [flagged, note, "" if is_whole else f"only {span.first} to {span.last}"]))
    line = f"{span.label}  {each.hours:6.2f} h  {_label(each.person):28}  {each.stays_in_words}"
    return f"{line}  ({note})" if note else line


def _report_here(gallery: Gallery, file: Path | None, as_json: bool) -> None:
    today = read_today(gallery)
    if file is not None:
        say(f"Rows written to {file}: {export_roll_call(gallery, today, file)}.")
        return
    for each in today.here:
        since = stamp(each.in_s)
        if as_json:
            say_json(_identity(each.who) | {"since": since})
        else:
            say(f"{since}  {_label(each.who)}")
    if not as_json:
        warn(f"Here now: {len(today.here):,}.")
        if today.in_doubt:
            warn(f"Not counted, for a missing check-out: {len(today.in_doubt):,}. `sidelong visits --hours` has them.")


def _label(who: Person | str) -> str:
    if isinstance(who, str):
        return f"{who} (guest)"
    return f"{who.name} ({who.ref})" if who.ref else who.name


def _identity(who: Person | str) -> dict[str, object]:
    if isinstance(who, str):
        return {"id": None, "name": who, "ref": None}
    return {"id": who.id, "name": who.name, "ref": who.ref}


def _visit_record(visit: Visit) -> dict[str, object]:
    how = {"kiosk": visit.kiosk, "by_hand": visit.by_hand, "direction": visit.direction, "means": visit.means}
    return {"time": stamp(visit.at), **_identity(visit.who), **how, "visit": visit.id}


def _hours_record(each: Hours) -> dict[str, object]:
    return {
        each.span.by.value: each.span.label,
        "period": each.span.label,
        "first_day": each.span.first.isoformat(),
        "last_day": each.span.last.isoformat(),
        **_identity(each.person),
        "groups": each.person.membership.groups,
        "hours": round(each.hours, 4),
        "flagged": each.flagged,
        "stays": [{"in": in_s and stamp(in_s), "out": out_s and stamp(out_s)} for in_s, out_s in each.stays],
        "missing_check_out": each.missing_check_out,
        "missing_check_in": each.missing_check_in,
        "unconfirmed": each.unconfirmed,
        "still_here": each.still_here,
        "past_retention": each.span.is_purged,
    }

"""`sidelong health`: each kiosk's uptime, visits and faults."""

import click

from core.kiosk.health.kiosks import MEANS, MISHAPS, KioskDay, retire_kiosk
from core.kiosk.health.report import DAYS, Health, read_health
from ui.commands.console.options import GalleryCommand, chosen_gallery, json_option
from ui.commands.console.terminal import say, say_json, stamp


@click.command(cls=GalleryCommand)
@click.option("--days", type=click.IntRange(1, 3650), default=DAYS, show_default=True, help="Today included.")
@click.option("--retire", metavar="KIOSK", help="First note that this kiosk is off on purpose.")
@json_option
@click.pass_context
def health(context: click.Context, days: int, retire: str | None, as_json: bool) -> None:
    """Show how each kiosk has done, day by day. Exits with 1 if something needs attention."""
    gallery = chosen_gallery()
    if retire is not None:
        retire_kiosk(gallery, retire)
    report = read_health(gallery, days)
    if as_json:
        say_json(_record(report))
    else:
        _print(report)
    context.exit(int(bool(report.attention)))


def _print(report: Health) -> None:
    say(*[f"Needs attention: {each}" for each in report.attention] or ["Nothing needs attention."])
    say(report.summary)
    for kiosk in report.kiosks:
        say(f"{kiosk.name}: {kiosk.word}")
    for each in report.days:
        say(f"{each.day:%a %Y-%m-%d}  {each.kiosk}  up {each.up_in_words}")
        visits = ", ".join(f"{means} {each.counts[means]:,}" for means in MEANS if each.counts[means])
        mishaps = [f"{words}: {each.counts[kind]:,}" for kind, words in MISHAPS.items() if each.counts[kind]]
        say("  " + "; ".join([f"visits: {visits or 'none'}", *mishaps]))
        for fault in each.faults_in_words:
            say(f"  fault {fault}")
    for person, by_number, count in report.fallbacks:
        say(f"Capture again: {person.label} typed their number for {by_number:,} of {count:,} visits.")


def _record(report: Health) -> dict[str, object]:
    return {
        "attention": report.attention,
        "kiosks": [
            {"kiosk": each.name, "state": each.word, "last_seen": stamp(each.run.until_s), "fault": each.fault or None}
            for each in report.kiosks
        ],
        "days": [_day_record(each) for each in report.days],
        "fallbacks": [
            {"id": person.id, "name": person.name, "ref": person.ref, "by_number": by_number, "visits": visits}
            for person, by_number, visits in report.fallbacks
        ],
        "last_backup": report.last_backup_at and stamp(report.last_backup_at),
        "waiting": report.waiting,
    }


def _day_record(each: KioskDay) -> dict[str, object]:
    return {
        "kiosk": each.kiosk,
        "day": each.day.isoformat(),
        "up": [{"from": stamp(since_s), "to": stamp(until_s)} for since_s, until_s in each.up],
        "faults": [
            {"from": stamp(since_s), "to": stamp(until_s), "message": why} for since_s, until_s, why in each.faults
        ],
        "visits": {means: each.counts[means] for means in MEANS},
        **{kind: each.counts[kind] for kind in ("admit", *MISHAPS)},
    }

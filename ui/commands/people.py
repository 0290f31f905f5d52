"""`sidelong people`: who is in the gallery, and moving them in and out."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from core.errors import SidelongError
from core.gallery import Gallery, Person, damage_warnings, export_archive, import_archive
from core.gallery.archives.container import check_archive
from core.gallery.archives.importing import ErasedPerson
from core.gallery.attempts import MIN_PASSPHRASE_CHARACTERS
from core.gallery.person import searchable
from core.gallery.search import folded, matches, words_of
from core.members.erasing import WITHDRAWAL, erasure_warning, needs_count_typed
from core.members.filters import Filter, Reasons
from core.members.record import consent_end, record_fields, standing
from ui.commands import members
from ui.commands.console.options import FILE, GalleryGroup, chosen_gallery, json_option, replace_option
from ui.commands.console.prompts import ask_passphrase, confirm, confirm_replacing
from ui.commands.console.terminal import (
    exit_on_problems,
    has_keyboard,
    printable,
    progress_bar,
    say,
    say_json,
    stamp,
    warn,
)
from ui.commands.custody import remind_of_backups

REVIEWS_AT_ONCE = 50  # in one write
HEADINGS = "Name", "Ref", "Groups", "Member until", "Consent until", "Captures", "Note", "Id"
MAX_COLUMN_CHARACTERS = 50  # a longer cell shifts its own row only


@click.group(cls=GalleryGroup)
def people() -> None:
    """List, add, change, merge, withdraw, erase, export and import people.

    WHO is an id, a ref or a name. A member sheet is imported with `sidelong enrol --manifest`.
    """


for command in members.add, members.set_details, members.merge, members.copy:
    people.add_command(command)


@people.command("list")
@click.option("--search", metavar="WORDS", default="", help="In the name, ref and groups, in any order.")
@click.option("--group", metavar="GROUP", help="Only its members.")
@click.option("--filter", "chosen", type=click.Choice([each.value for each in Filter]), help="Only these, and why.")
@json_option
def list_people(search: str, group: str | None, chosen: str | None, as_json: bool) -> None:
    """Everyone, by name."""
    gallery = chosen_gallery()
    everyone, words = gallery.people(), words_of(search)
    reasons = _filter_reasons(gallery, everyone, Filter(chosen)) if chosen else None
    found = [
        person
        for person in everyone
        if (reasons is None or person.id in reasons)
        and (not words or matches(words, searchable(person)))
        and (not group or folded(group) in map(folded, person.membership.groups))
    ]
    if as_json:
        for person in found:
            say_json(_as_json(person) | ({"reason": reasons[person.id]} if reasons else {}))
    elif found:
        _say_table([HEADINGS, *(_cells(each, reasons[each.id] if reasons else standing(each)) for each in found)])
    warn(*damage_warnings(gallery))
    if not everyone and not as_json:
        warn(f"Nobody is enrolled in {gallery.label}. Enrol someone in the window, or with `sidelong enrol`.")


@people.command()
@click.argument("who")
def show(who: str) -> None:
    """One person's record, with the notice that they agreed to."""
    person = chosen_gallery().find(who)
    for label, value in (record_fields(person) | {"Id": person.id}).items():
        say(f"{label + ':':12}{value}")
    if person.consent:
        say("", *person.consent.notice.splitlines())


@people.command()
@click.argument("who")
@click.argument("name")
def rename(who: str, name: str) -> None:
    """Give someone another name."""
    gallery = chosen_gallery()
    person = gallery.find(who)
    say(f"Renamed {person.name} to {gallery.rename(person.id, name).name}.")


@people.command()
@click.argument("who", nargs=-1, required=True)
def renew(who: tuple[str, ...]) -> None:
    """Start a new term of consent to the same notice, attested by you. `set --until` renews a membership."""
    gallery = chosen_gallery()
    chosen = [person.id for person in members.find_all(gallery, who)]
    gallery.renew(*chosen)
    renewed = list(filter(None, map(gallery.person, chosen)))
    for person in renewed:
        if person.consent:
            say(f"The consent of {person.name} now lasts until {consent_end(person)}.")
    exit_on_problems([f"{each.name} has no face, so no consent to renew." for each in renewed if not each.consent])


@people.command()
@click.argument("who", nargs=-1, required=True)
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(who: tuple[str, ...], yes: bool) -> None:
    """Erase people, with their captures, templates and visits. If one of them is not found, nobody is erased."""
    gallery = chosen_gallery()
    labels = {each: f"the damaged record {each}" for each in who if each in gallery.damaged_ids}
    found = members.find_all(gallery, [each for each in who if each not in labels])
    labels |= {person.id: f"{person.name} ({person.id})" for person in found}
    if not yes:
        warn(erasure_warning(gallery, list(labels)))
        question = printable(f"Erase {', '.join(labels.values())}?")
        if not needs_count_typed(gallery, list(labels)):
            click.confirm(question, abort=True, err=True)
        elif click.prompt(f"{question} Type {len(labels)}, their number, to go on", err=True) != str(len(labels)):
            raise SidelongError("Nobody was erased.")
    gallery.erase(*labels)
    for label in labels.values():
        say(f"Erased {label}.")


@people.command()
@click.argument("who", nargs=-1, required=True)
@click.option("--yes", is_flag=True, help="Do not ask first.")
def withdraw(who: tuple[str, ...], yes: bool) -> None:
    """Erase people's faces, and keep their membership and visits. A sheet does not enrol them again unasked."""
    gallery = chosen_gallery()
    found = members.find_all(gallery, who)
    if not yes:
        warn(WITHDRAWAL)
    question = f"Withdraw the face of {', '.join(person.label for person in found)}?"
    confirm(question, yes=yes, otherwise="Nothing was changed. Answer yes, or pass --yes.")
    gallery.withdraw(*(person.id for person in found))
    for person in found:
        say(f"Withdrew the face of {person.label}." if person.has_face else f"{person.label} had no face here.")


@people.command("export")
@click.argument("file", type=FILE)
@click.option("--only", metavar="WHO", help="One person and their visits.")
@replace_option
def export_people(file: Path, only: str | None, yes: bool) -> None:
    """Write everyone, with the logs and settings, to an encrypted archive.

    The passphrase is asked for, or taken from SIDELONG_PASSPHRASE.
    """
    gallery = chosen_gallery()
    person = None if only is None else gallery.find(only)
    confirm_replacing(file, yes=yes)
    passphrase = ask_passphrase(new=True)
    with progress_bar("Exporting") as progress:
        exported = export_archive(gallery, file, passphrase, only=person, progress=progress)
    say(f"Exported {exported.people} {'person' if exported.people == 1 else 'people'} to {file}.")
    if len(passphrase) < MIN_PASSPHRASE_CHARACTERS:
        warn("So short a passphrase can be guessed by anyone who gets the file.")
    exit_on_problems(exported.problems)


@people.command("import")
@click.argument("file", type=FILE)
@click.option("--only", metavar="WHO", multiple=True, help="Only this person, even if erased. May be repeated.")
@click.option("--with-erased", is_flag=True, help="Also bring back the erased. In a terminal, it asks which.")
@click.option("--yes", is_flag=True, help="With --with-erased, bring back all of them without asking.")
@click.option("--salvage", is_flag=True, help="Take what is whole from a damaged archive.")
def import_people(file: Path, only: tuple[str, ...], with_erased: bool, yes: bool, salvage: bool) -> None:
    """Add the people of an archive or a backup who are not here yet, and carry out its erasures.

    The passphrase is asked for, or taken from SIDELONG_PASSPHRASE.
    """
    check_archive(file)  # before the passphrase is asked for, or a gallery made
    gallery, passphrase = chosen_gallery(create=True), ask_passphrase(new=False)
    run = partial(import_archive, gallery, file, passphrase, salvage=salvage)
    with progress_bar("Importing") as progress:
        imported = run(only=only or None, progress=progress)
    try:
        if with_erased and (chosen := _to_bring_back(imported.erased, ask=not yes and has_keyboard())):
            with progress_bar("Bringing back") as progress:
                imported.count_in(run(only=chosen, progress=progress), set(chosen))
            for person in filter(None, map(gallery.person, chosen)):
                say(f"Brought back {person.label}.")
    finally:
        say(imported.summary)
    if imported.erased and not with_erased:
        warn("To bring back people who were erased by mistake, add --with-erased, or name each with --only.")
    remind_of_backups(gallery)
    exit_on_problems(list(dict.fromkeys(imported.problems)))


def _to_bring_back(erased: Sequence[ErasedPerson], *, ask: bool) -> list[str]:
    ordered = sorted(erased, key=lambda each: each.erased_at)
    ids = [each.person.id for each in ordered]
    if not (ids and ask):
        return ids
    for number, (person, erased_at) in enumerate(ordered, 1):
        warn(f"{number:>5}  {person.label}, erased {stamp(erased_at)}")
    answer = click.prompt("Bring back which? Give numbers such as 2 5-9, or all", default="none", err=True)
    chosen = []
    for part in answer.lower().replace("all", f"1-{len(ids)}").replace("none", "").replace(",", " ").split():
        first, _, last = part.partition("-")
        last = last or first
        if not (first.isdecimal() and last.isdecimal() and 1 <= int(first) <= int(last) <= len(ids)):
            raise SidelongError(f"{part!r} is not among the numbers 1 to {len(ids)}. Nobody was brought back.")
        chosen += ids[int(first) - 1 : int(last)]
    return chosen


def _filter_reasons(gallery: Gallery, everyone: list[Person], chosen: Filter) -> Reasons:
    if not chosen.needs_reviews:
        return chosen.reasons(everyone, {})
    from core.enrolment.review import Reviews  # these load the matchers
    from core.recognition.recogniser import Recogniser

    with closing(Recogniser(gallery)) as recogniser, progress_bar("Checking faces") as progress:
        reviews = Reviews(recogniser)
        known, missing = reviews.load(everyone)
        if missing:
            recogniser.refresh(progress)
            for start in range(0, len(missing), REVIEWS_AT_ONCE):
                reviews.make(missing[start : start + REVIEWS_AT_ONCE])
                progress(start, len(missing))
            known, _ = reviews.load(everyone)
    return chosen.reasons(everyone, known)


def _cells(person: Person, remark: str) -> Sequence[str]:
    member, captures = person.membership, str(len(person.capture_ids))
    groups, until = ", ".join(member.groups), str(member.until or "")
    return person.name, person.ref or "", groups, until, consent_end(person), captures, remark, person.id


def _say_table(rows: Sequence[Sequence[str]]) -> None:
    """Prints rows as aligned columns, leaving out those that are empty below their heading."""
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    widths = [min(max(map(len, column)), MAX_COLUMN_CHARACTERS) for column in columns]
    for cells in zip(*columns, strict=True):
        say("  ".join(map(str.ljust, cells, widths)).rstrip())


def _as_json(person: Person) -> dict[str, object]:
    consent = person.consent
    return {
        "id": person.id,
        "name": person.name,
        "ref": person.ref,
        "captures": len(person.capture_ids),
        "enrolled": person.enrolled_at.isoformat(timespec="seconds"),
        "expired": person.expired,
        "groups": person.membership.groups,
        "member_until": person.membership.until and person.membership.until.isoformat(),
        "suspended": person.membership.suspended,
        "may_enter": person.may_enter,
        "badge": person.membership.badge,
        "face_withdrawn": person.face_removed == "withdraw",
        "consent": consent
        and {
            "given": consent.given_at.isoformat(timespec="seconds"),
            "expires": consent.expires_at.isoformat(timespec="seconds"),
            "attested": consent.attested,
            "recorded_by": consent.recorded_by,
            "renewed": consent.renewed_at and consent.renewed_at.isoformat(timespec="seconds"),
            "notice": consent.notice,
        },
    }

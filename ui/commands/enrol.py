"""`sidelong enrol`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from core.enrolment.files import FileEnrolment
from core.gallery import Consent
from core.members.account import Result, RowOutcome, RowResult, summary
from core.members.importing import MemberImport
from core.members.listing import Answer, Listed, MemberList
from core.members.sheet.columns import Meaning
from core.members.sheet.people import MemberSheet
from sensors.files import read_frame, read_sheet
from sensors.files.manifest import people_in_folder
from ui.commands.console.options import GalleryCommand, chosen_gallery, json_option
from ui.commands.console.terminal import say, say_json, warn, with_progress
from ui.commands.console.verdicts import ready_recogniser
from ui.commands.custody import remind_of_backups

Columns = Sequence[tuple[str, Meaning]]
JSON_FIELDS = "row", "name", "ref", "outcome", "id", "changes", "errors", "notes"
DONE = {RowOutcome.ADDED: "Enrolled", RowOutcome.CHANGED: "Updated", RowOutcome.UNCHANGED: "Unchanged"}
FORESEEN = {RowOutcome.ADDED: "Would enrol", RowOutcome.CHANGED: "Would update", RowOutcome.UNCHANGED: "Unchanged"}


def _columns(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> Columns:
    pairs = [text.rpartition("=")[::2] for text in texts]
    if not all(heading and meaning.casefold() in list(Meaning) for heading, meaning in pairs):
        raise click.BadParameter(f"Give HEADING=MEANING, with one of: {', '.join(Meaning)}.")
    return [(heading.strip(), Meaning(meaning.casefold())) for heading, meaning in pairs]


def _statuses(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> dict[str, bool]:
    pairs = [text.casefold().rpartition("=")[::2] for text in texts]
    if not all(word.strip() and meaning in ("active", "suspended") for word, meaning in pairs):
        raise click.BadParameter("Give WORD=active or WORD=suspended.")
    return {word.strip(): meaning == "suspended" for word, meaning in pairs}


@click.command(cls=GalleryCommand)
@click.option("--consent", metavar="TEXT", help="What they consented to. You attest that they did. Needed for a face.")
@click.option("--name", help="Enrol one person from FILE...")
@click.option("--ref", help="With --name: the site's own unique number for them.")
@click.option("--add-to", metavar="WHO", help="Add FILE... to someone who is enrolled: an id, a ref or a name.")
@click.option("--manifest", type=Path, metavar="SHEET", help="Enrol or update many: a workbook, a CSV or a folder.")
@click.option("--photos", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The sheet's photos.")
@click.option(
    "--column",
    "columns",
    metavar="HEADING=MEANING",
    multiple=True,
    callback=_columns,
    help=f"What a column of the sheet holds: {', '.join(Meaning)}.",
)
@click.option(
    "--status",
    "statuses",
    metavar="WORD=active|suspended",
    multiple=True,
    callback=_statuses,
    help="What a word in the sheet's status column means.",
)
@click.option("--accept-renames", is_flag=True, help="A known ref with another name is the same person, renamed.")
@click.option("--someone-new", metavar="REF", multiple=True, help="The held row with this ref, or name, is a newcomer.")
@click.option("--dry-run", is_flag=True, help="With --manifest: say what would happen, and store nothing.")
@json_option
@click.argument("files", metavar="[FILE]...", nargs=-1, type=Path)
def enrol(
    *,
    consent: str | None,
    name: str | None,
    ref: str | None,
    add_to: str | None,
    manifest: Path | None,
    photos: Path | None,
    columns: Columns,
    statuses: dict[str, bool],
    accept_renames: bool,
    someone_new: tuple[str, ...],
    dry_run: bool,
    as_json: bool,
    files: tuple[Path, ...],
) -> None:
    """Enrol people from pictures, RGB-D captures or a member sheet.

    A file with no face, no clear subject or a spoof is refused, as are files of two people under one name. A picture
    joins a person only if it can be shown to be theirs. Carries on past a bad file or row, and then exits with 1.
    """
    is_sheet = manifest is not None and not manifest.is_dir()
    if [name, add_to, manifest].count(None) != 2 or bool(files) == (manifest is not None):
        raise click.UsageError("Give one of: --name NAME FILE..., --add-to WHO FILE..., --manifest SHEET.")
    if ref is not None and name is None:
        raise click.UsageError("--ref goes with --name. A manifest has a ref column instead.")
    if (dry_run and manifest is None) or ((photos or columns or statuses) and not is_sheet):
        raise click.UsageError("--photos, --column, --status and --dry-run go with --manifest SHEET.")
    if name is not None and not files[0].suffix and not files[0].exists():
        raise click.UsageError(f'There is no file {files[0]}. Put a name with spaces in quotes: "{name} {files[0]}".')
    sheet = _chosen_sheet(manifest, columns, statuses, photos) if manifest and is_sheet else None
    if manifest is None:
        listing = MemberList([Listed(name or "", ref, files)], is_typed=True)
    else:
        listing = sheet.listing() if sheet else MemberList(people_in_folder(manifest))
    listing = listing.answered(partial(_answer, accept_renames, {who.strip().casefold() for who in someone_new}))
    if consent is None and not dry_run and listing.has_photos:
        raise click.UsageError("Missing option '--consent': say what these people agreed to.")

    gallery = chosen_gallery(create=add_to is None and not dry_run)
    enrolment = FileEnrolment(ready_recogniser(gallery), read_frame)
    attested = Consent.given(gallery.settings, attested=True, notice=consent)
    results: Iterable[Result]
    if add_to is not None:
        results = [_add_to(enrolment, add_to, files, attested)]
    elif dry_run:
        results = MemberImport(enrolment, listing).preview()
    else:
        results = _with_progress(MemberImport(enrolment, listing).run(attested), len(listing.people))
    rows = [row for result in results for row in _tell(result, sheet, FORESEEN if dry_run else DONE, as_json=as_json)]
    _explain_answers(rows)
    if manifest is not None:
        warn(f"{summary(rows)}.{' Nothing was stored, and no photo was opened.' * dry_run}")
    remind_of_backups(gallery)
    click.get_current_context().exit(int(any(row.errors for row in rows)))


def _chosen_sheet(path: Path, columns: Columns, statuses: dict[str, bool], photos: Path | None) -> MemberSheet:
    sheet = replace(read_sheet(path, statuses), photo_folder=photos)
    for heading, meaning in columns:
        sheet = sheet.meaning(heading, meaning)
    if sheet.unused:
        warn(f"Not used: {', '.join(sheet.unused)}. --column gives a column a meaning.")
    return sheet


def _answer(accept_renames: bool, someone_new: set[str], listed: Listed) -> Answer | None:
    if (listed.ref or listed.name).casefold() in someone_new:
        return Answer.SOMEONE_NEW
    return Answer.RENAMED if accept_renames else None


def _explain_answers(rows: Sequence[RowResult]) -> None:
    answers = {answer for row in rows if row.outcome is RowOutcome.HELD for answer in row.answers}
    if Answer.RENAMED in answers:
        warn("If every held ref is the same person under a new name, pass --accept-renames.")
    if Answer.SOMEONE_NEW in answers:
        warn("For each held row that is someone new, pass --someone-new with its ref, or its name if it has none.")


def _add_to(enrolment: FileEnrolment, who: str, files: Sequence[Path], consent: Consent) -> Result:
    person = enrolment.recogniser.gallery.find(who)
    result = Result(listed=Listed(person.name, person.ref))
    captures = enrolment.captures_in(files, result)
    if captures and (added := enrolment.add_to(person, captures, consent, result)) is not None:
        result.outcome, result.person_id = RowOutcome.CHANGED if added else RowOutcome.UNCHANGED, person.id
    return result


def _with_progress(results: Iterator[Result], count: int) -> Iterator[Result]:
    """Adds a progress bar, unless results are printed to a terminal, where they would tear it."""
    return results if sys.stdout.isatty() or count == 1 else with_progress(results, label="Enrolling", length=count)


def _tell(result: Result, sheet: MemberSheet | None, verbs: dict[RowOutcome, str], *, as_json: bool) -> list[RowResult]:
    name, rows = result.listed.name, result.rows()
    place = f"{sheet.table.place(result.listed.lines[0])}: " if sheet else ""
    for error in result.errors:
        warn(f"{'Held' if result.outcome is RowOutcome.HELD else 'Refused'}: {place}{error}")
    for note in result.notes:
        warn(f"Note: {place}{note}")
    if as_json:
        for row in rows:
            say_json({key: getattr(row, "person_id" if key == "id" else key) for key in JSON_FIELDS})
    elif result.outcome in verbs:
        line = f"{verbs[result.outcome]} {name}{f' ({result.person_id})' if result.person_id else ''}"
        say(f"{line}: {' '.join(result.changes)}" if result.changes else line)
    elif name and result.outcome is RowOutcome.REFUSED:
        warn(f"Not enrolled: {name}")
    return rows

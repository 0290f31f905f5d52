"""`sidelong enrol`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from core.enrolment.files import FileEnrolment
from core.gallery import Consent
from core.members.account import Result, RowOutcome, RowResult, summary
from core.members.importing import MemberImport
from core.members.listing import Listed, MemberList
from core.members.sheet.columns import Meaning
from core.members.sheet.people import MemberSheet
from sensors.files import read_frame, read_manifest, read_sheet
from ui.commands.console.options import chosen_gallery, gallery_option, json_option
from ui.commands.console.terminal import say, say_json, warn, with_progress
from ui.commands.console.verdicts import ready_recogniser
from ui.commands.custody import remind_of_backups

Columns = Sequence[tuple[str, Meaning]]
DONE = {RowOutcome.ADDED: "Enrolled", RowOutcome.CHANGED: "Updated", RowOutcome.UNCHANGED: "Unchanged"}
FORESEEN = {RowOutcome.ADDED: "Would enrol", RowOutcome.CHANGED: "Would update", RowOutcome.UNCHANGED: "Unchanged"}


def _columns(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> Columns:
    pairs = [text.rpartition("=")[::2] for text in texts]
    if not all(heading and meaning.casefold() in list(Meaning) for heading, meaning in pairs):
        raise click.BadParameter(f"Give HEADING=MEANING, with one of: {', '.join(Meaning)}.")
    return [(heading.strip(), Meaning(meaning.casefold())) for heading, meaning in pairs]


@click.command()
@click.option("--consent", metavar="TEXT", help="What they consented to. You attest that they did. Needed for a face.")
@click.option("--name", help="Enrol one person from FILE...")
@click.option("--ref", help="With --name: the site's own unique number for them.")
@click.option("--add-to", metavar="WHO", help="Add FILE... to someone who is enrolled: an id, a ref or a name.")
@click.option("--manifest", type=Path, metavar="SHEET", help="Enrol or update many: an .xlsx, a CSV or a folder.")
@click.option("--photos", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The sheet's photos.")
@click.option(
    "--column",
    "columns",
    metavar="HEADING=MEANING",
    multiple=True,
    callback=_columns,
    help=f"What a column of the sheet holds: {', '.join(Meaning)}.",
)
@click.option("--dry-run", is_flag=True, help="With --manifest: say what would happen, and store nothing.")
@json_option
@gallery_option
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
    if (dry_run and manifest is None) or ((photos or columns) and not is_sheet):
        raise click.UsageError("--photos, --column and --dry-run go with --manifest SHEET.")
    if name is not None and not files[0].suffix and not files[0].exists():
        raise click.UsageError(f'There is no file {files[0]}. Put a name with spaces in quotes: "{name} {files[0]}".')
    sheet = _chosen_sheet(manifest, columns, photos) if manifest and is_sheet else None
    if manifest is None:
        listing = MemberList([Listed(name or "", ref, files)])
    else:
        listing = sheet.listing() if sheet else read_manifest(manifest).listing()
    if consent is None and not dry_run and any(listed.files for listed in listing.people):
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
    if manifest is not None:
        warn(f"{summary(rows)}.{' Nothing was stored, and no photo was opened.' * dry_run}")
    remind_of_backups(gallery)
    click.get_current_context().exit(int(any(row.errors for row in rows)))


def _chosen_sheet(path: Path, columns: Columns, photos: Path | None) -> MemberSheet:
    sheet = replace(read_sheet(path), photo_folder=photos)
    for heading, meaning in columns:
        sheet = sheet.meaning(heading, meaning)
    if sheet.unused:
        warn(f"Not used: {', '.join(sheet.unused)}. --column gives a column a meaning.")
    return sheet


def _add_to(enrolment: FileEnrolment, who: str, files: Sequence[Path], consent: Consent) -> Result:
    person = enrolment.recogniser.gallery.find(who)
    result = Result(listed=Listed(person.name, person.ref))
    captures = enrolment.captures_in(files, result)
    if captures and (added := enrolment.add_to(person, captures, consent, result)) is not None:
        result.outcome, result.person_id = RowOutcome.CHANGED if added else RowOutcome.UNCHANGED, person.id
    return result


def _with_progress(results: Iterator[Result], count: int) -> Iterator[Result]:
    """On a terminal the lines themselves show it, and a bar would be torn by them."""
    return results if sys.stdout.isatty() or count == 1 else with_progress(results, label="Enrolling", length=count)


def _tell(result: Result, sheet: MemberSheet | None, verbs: dict[RowOutcome, str], *, as_json: bool) -> list[RowResult]:
    name, rows = result.listed.name, result.rows()
    place = f"{sheet.table.place(result.listed.lines[0])}: " if sheet else ""
    for error in result.errors:
        warn(f"Refused: {place}{error}")
    for note in result.notes:
        warn(f"Note: {place}{note}")
    if as_json:
        for row in rows:
            say_json({"id" if key == "person_id" else key: value for key, value in row._asdict().items()})
    elif result.outcome in verbs:
        line = f"{verbs[result.outcome]} {name}{f' ({result.person_id})' if result.person_id else ''}"
        say(f"{line}: {' '.join(result.changes)}" if result.changes else line)
    elif name:
        warn(f"Not enrolled: {name}")
    return rows

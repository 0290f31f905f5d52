"""`sidelong enrol`, and the enrolment from files that the window shares with it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from core.enrolment import add_to_person, capture_from, enrol_person, familiar_face
from core.enrolment.likeness import clear_views, other_people
from core.enrolment.repeats import already_enrolled, held_captures, not_yet_held
from core.errors import SidelongError
from core.gallery import MAX_CAPTURES, Consent, OvertakenError, Person, StorageError, checked_name
from core.gallery.person import checked_ref
from core.head.face import Face
from core.recogniser import Recogniser
from sensors.files import Manifest, PersonFiles, read_frame, read_manifest
from sensors.files.access import FileError
from ui.commands.options import chosen_gallery, gallery_option
from ui.commands.terminal import say, warn
from ui.commands.verdicts import ready_recogniser


class Report(NamedTuple):
    """`person_id` is None if nothing was stored. `errors` are refusals, and `notes` are worth knowing."""

    name: str
    person_id: str | None
    errors: list[str]
    notes: list[str]
    is_new: bool = False


@click.command()
@click.option("--consent", metavar="TEXT", required=True, help="What they consented to. You attest that they did.")
@click.option("--name", help="Enrol one person from FILE...")
@click.option("--ref", help="With --name: the site's own unique number for them.")
@click.option("--add-to", metavar="WHO", help="Add FILE... to someone who is enrolled: an id, a ref or a name.")
@click.option("--manifest", type=Path, metavar="CSV", help="Enrol many: name, file and perhaps ref. Or a folder.")
@gallery_option
@click.argument("files", metavar="[FILE]...", nargs=-1, type=Path)
def enrol(
    consent: str, name: str | None, ref: str | None, add_to: str | None, manifest: Path | None, files: tuple[Path, ...]
) -> None:
    """Enrol people from pictures or RGB-D captures.

    A file with no face, two faces or a spoof is refused, as are files of two people under one name; a small, dark or
    familiar face is reported. Carries on past a bad file or row, and then exits with 1.
    """
    if [name, add_to, manifest].count(None) != 2 or bool(files) == (manifest is not None):
        raise click.UsageError("Give one of: --name NAME FILE..., --add-to WHO FILE..., --manifest CSV.")
    if ref is not None and name is None:
        raise click.UsageError("--ref goes with --name. A manifest has a ref column instead.")
    listed = Manifest([], []) if manifest is None else read_manifest(manifest)
    recogniser = ready_recogniser(chosen_gallery(create=add_to is None))
    attested = Consent.given(recogniser.gallery.settings, attested=True, notice=consent)
    reports: Iterable[Report]
    if add_to is not None:
        reports = [add_files(recogniser, recogniser.gallery.find(add_to), files)]
    else:
        people = listed.people() if name is None else [PersonFiles(name, ref, list(files))]
        reports = enrol_files(recogniser, people, attested)
    for fault in listed.faults:
        warn(f"Refused: {fault}")
    clean = [_tell(report) for report in reports]
    click.get_current_context().exit(int(bool(listed.faults) or not all(clean)))


def _tell(report: Report) -> bool:
    for error in report.errors:
        warn(f"Refused: {error}")
    for note in report.notes:
        warn(f"Note: {note}")
    if report.person_id is None:
        warn(f"Not enrolled: {report.name}")
    else:
        say(f"{'Enrolled' if report.is_new else 'Updated'} {report.name} ({report.person_id})")
    return not report.errors


def enrol_files(recogniser: Recogniser, people: Iterable[PersonFiles], consent: Consent) -> Iterator[Report]:
    """One report per person, as each is stored. Only a fault of the gallery itself raises."""
    for person in people:
        report = Report(person.name, None, [], [])
        try:
            report = report._replace(name=checked_name(person.name))
            ref = checked_ref(person.ref)
            if captures := captures_in(recogniser, person.files, report):
                report = _store(recogniser, report, captures, consent, ref)
        except StorageError:
            raise
        except SidelongError as error:
            more = f" and {len(person.files) - 1} more" if len(person.files) > 1 else ""
            report.errors.append(f"{person.files[0]}{more}: {error}")
        yield report


def add_files(recogniser: Recogniser, person: Person, files: Sequence[Path]) -> Report:
    if person.expired:
        raise SidelongError(f"The consent of {person.name} has expired. Renew it with `sidelong people renew`.")
    report = Report(person.name, None, [], [])
    captures = captures_in(recogniser, files, report)
    return _add(recogniser, report, captures, person) if captures else report


def captures_in(recogniser: Recogniser, files: Sequence[Path], report: Report) -> list[Face]:
    """Of one person. Files that show two people are all refused, as nothing says whose the name is."""
    if len(files) > MAX_CAPTURES:
        raise SidelongError(f"{report.name} has {len(files):,} files; a person may have {MAX_CAPTURES}.")
    sources: dict[Face, Path] = {}
    for file in dict.fromkeys(files):
        try:
            capture, notes = capture_from(recogniser, read_frame(file))
        except SidelongError as error:
            report.errors.append(str(error) if isinstance(error, FileError) else f"{file}: {error}")
        else:
            sources[capture] = file
            report.notes.extend(f"{file}: {note}" for note in notes)
    clear = sorted(clear_views(list(sources)), key=lambda face: np.hypot(face.pose.yaw_deg, face.pose.pitch_deg))
    others = other_people(recogniser, clear[:1], clear[1:])
    report.errors.extend(
        f"{sources[other]}: this is not the person in {sources[clear[0]]}. Take one out, or give each a name or ref."
        for other in others
    )
    return [] if others else list(sources)


def _store(recogniser: Recogniser, report: Report, captures: list[Face], consent: Consent, ref: str | None) -> Report:
    """A list can be run twice, even by two processes at once, and nobody on it becomes two people."""
    as_of = recogniser.gallery.store.sequence()
    if (known := already_enrolled(recogniser, report.name, ref, captures)) is not None:
        report.notes.append(f"{known.name} is already enrolled with this face, and stays one person.")
        return _add(recogniser, report, captures, known)
    familiar = familiar_face(recogniser, captures)
    try:
        person_id = enrol_person(recogniser, report.name, captures, consent, ref, as_of=as_of)
    except OvertakenError:
        return _store(recogniser, report, captures, consent, ref)
    if familiar is not None:
        report.notes.append(
            f"{report.name} has a familiar face: it matches {familiar.name} ({familiar.id}), who is already enrolled. "
            f"If they are one person, erase the new entry ({person_id}) and add its pictures to the earlier one."
        )
    return report._replace(person_id=person_id, is_new=True)


def _add(recogniser: Recogniser, report: Report, captures: list[Face], person: Person) -> Report:
    """Whoever a capture shows will be named as this person, so none is added if one shows someone else."""
    if fresh := not_yet_held(recogniser.gallery, person, captures):
        for capture in fresh:
            if (named := recogniser.judge(capture).person) is not None and named.id != person.id:
                raise SidelongError(f"A picture shows {named.name} ({named.id}), so none was added to {person.name}.")
        if other_people(recogniser, held_captures(recogniser.gallery, person), fresh):
            raise SidelongError(
                f"A face is not that of {person.name}, so nothing was added. "
                "If it is, add it from their entry in the window, which shows both faces."
            )
        add_to_person(recogniser, person.id, fresh)
    return report._replace(name=person.name, person_id=person.id)

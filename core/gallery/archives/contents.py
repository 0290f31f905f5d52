"""Checking all of an archive before the gallery is touched.

The passphrase proves only that the file is as its maker wrote it, and anyone can make one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any, TypedDict

import msgspec

from core.errors import SidelongError
from core.gallery.archives.container import ArchiveReader, ArchiveRecord
from core.gallery.attempts import Hashed
from core.gallery.captures import check_capture_count
from core.gallery.decisions import Decision, from_audit_log
from core.gallery.errors import DamagedError
from core.gallery.person import Id, Person, checked_groups, checked_name, checked_ref
from core.gallery.staff import StaffRecord
from core.gallery.storage.packing import unpack_capture
from core.gallery.storage.store import AuditRecord, VisitRecord
from core.head.face import Face
from core.settings import Settings


class _Destination(TypedDict):
    revision: str
    values: dict[str, str]


class _Camera(msgspec.Struct, forbid_unknown_fields=True):
    address: str
    password: str
    authority: str
    fingerprint: str


# The site's records that an archive carries, by the first word of their names.
ARCHIVED_SITE_RECORDS: dict[str, Any] = {
    "settings": dict[str, Any],
    "exported_time": dict[str, dict[str, int]],
    "pin": Hashed,
    "staff": list[StaffRecord],
    "destination": _Destination,
    "doors": dict[str, Any],
    "cameras": dict[str, _Camera],
}
CONTENT_TYPES = {
    "site": dict[str, Any],
    "origins": list[Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{16}\Z")]],
    "decision": list[Decision],
    "erased": list[Id],  # formats 1 and 2
    "visit": list[VisitRecord],
    "audit": list[AuditRecord],
}


@dataclass
class Contents:
    people: list[Person] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    origins: list[str] = field(default_factory=list)  # the ids of its gallery, and of those that were imported into it
    lacks_destinations: bool = False  # the site had some, but formats 1 and 2 left them out
    problems: list[str] = field(default_factory=list)


def read_contents(reader: ArchiveReader) -> Contents:
    contents, erased, audited = Contents(), set[str](), list[dict[str, Any]]()
    for record, _ in valid_records(reader, contents.problems):
        if record.kind == "person":
            contents.people.append(Person.from_record(record.content))
        elif record.kind == "decision":
            contents.decisions += msgspec.convert(record.content, list[Decision])
        elif record.kind == "origins":
            contents.origins = record.content
        elif record.kind == "erased":
            erased.update(record.content)
        elif record.kind == "audit" and reader.version < 3:
            audited += record.content
    contents.decisions += from_audit_log(erased, audited)
    contents.lacks_destinations = any(entry["action"] == "set destination" for entry in audited)
    return contents


def valid_records(reader: ArchiveReader, problems: list[str]) -> Iterator[tuple[ArchiveRecord, list[Face]]]:
    """Yields each valid record with its captures. Damage is reported in `problems`."""
    damaged = 0
    try:
        for record in reader.records():
            if record is not None and (faces := _captures_if_valid(record)) is not None:
                yield record, faces
            else:
                damaged += 1
    except DamagedError as error:
        problems.append(str(error))
    if damaged:
        problems.append(f"{reader.path} has damaged records: {damaged}.")


def _captures_if_valid(record: ArchiveRecord) -> list[Face] | None:
    try:
        if record.kind == "person":
            is_valid = _is_valid_person(Person.from_record(record.content), record)
            return [unpack_capture(packed) for packed in record.attachments] if is_valid else None
        msgspec.convert(record.content, CONTENT_TYPES[record.kind])
        if record.kind == "site":
            for name, value in record.content.items():
                msgspec.convert(value, ARCHIVED_SITE_RECORDS[name.partition(" ")[0]])
            Settings.from_record(record.content.get("settings", {}))
    except (SidelongError, msgspec.ValidationError, KeyError):
        return None
    return []


def _is_valid_person(person: Person, record: ArchiveRecord) -> bool:
    check_capture_count(len(record.attachments))
    is_tidy = (person.name, person.ref) == (checked_name(person.name), checked_ref(person.ref))
    is_tidy &= person.membership.groups == checked_groups(person.membership.groups)
    return is_tidy and len(set(person.capture_ids)) == len(person.capture_ids) == len(record.attachments)

"""A person's record in words, as the window and `people show` give it."""

from datetime import datetime

from core.gallery import Person


def iso_day(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d}"


def record_lines(person: Person) -> list[str]:
    consent = person.consent
    how = "attested by" if consent.attested else "given in person, recorded by"
    lines = [
        f"Name:     {person.name}",
        f"Id:       {person.id}",
        f"Ref:      {person.ref or 'none'}",
        f"Enrolled: {iso_day(person.enrolled_at)}",
        f"Captures: {len(person.capture_ids)}",
        f"Consent:  {iso_day(consent.given_at)} to {iso_day(consent.expires_at)}, {how} {consent.recorded_by}",
    ]
    if consent.renewed_at is not None:
        lines.append(f"Renewed:  {iso_day(consent.renewed_at)}, attested by {consent.renewed_by}")
    return [*lines, "", *consent.notice.splitlines()]

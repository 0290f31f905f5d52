"""A person's record in words, as the window, the commands and their own copy give it."""

from datetime import datetime

from core.gallery import Person

NO_FACE = {"withdraw": "Face withdrawn", "lapse": "Face purged, as consent ran out"}


def iso_day(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d}"


def consent_end(person: Person) -> str:
    return iso_day(person.consent.expires_at) if person.consent else ""


def standing(person: Person) -> str:
    """Why a kiosk would not let them in by their face; empty if it would."""
    if person.membership.suspended:
        return "Suspended"
    if person.membership_ended:
        return "Membership ended"
    if not person.has_face:
        return NO_FACE.get(person.face_removed, "No face")
    return "Consent expired" if person.expired else ""


def record_fields(person: Person) -> dict[str, str]:
    """A record's fields in words, by label. The id and the notice are left for the caller to place."""
    consent, membership = person.consent, person.membership
    term = f"{'ended on' if person.membership_ended else 'until'} {membership.until}" if membership.until else "no end"
    why_no_face = NO_FACE.get(person.face_removed, "no face is kept").lower()
    fields = {
        "Name": person.name,
        "Ref": person.ref or "none",
        **({"Badge": membership.badge} if membership.badge else {}),
        "Groups": ", ".join(membership.groups) or "none",
        "Membership": f"suspended; {term}" if membership.suspended else term,
        "Enrolled": iso_day(person.enrolled_at),
        "Captures": str(len(person.capture_ids)) if person.has_face else f"none: {why_no_face}",
    }
    if consent is not None:
        how = "attested by" if consent.attested else "given in person, recorded by"
        fields["Consent"] = f"{iso_day(consent.given_at)} to {consent_end(person)}, {how} {consent.recorded_by}"
        if consent.renewed_at is not None:
            fields["Renewed"] = f"{iso_day(consent.renewed_at)}, attested by {consent.renewed_by}"
    return fields

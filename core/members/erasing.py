"""What the operator is told before people are erased or their faces withdrawn, in the window and the commands."""

from collections.abc import Sequence

from core.gallery import Gallery
from core.gallery.archives.backups import lasting_backup_at

MANY = 5  # with this many, nobody reads every name in the question
WITHDRAWAL = (
    "This erases their captures and templates from every kiosk, and no backup brings those back. They stay a member, "
    "with their visits, and can check in by badge or number."
)


def needs_count_typed(gallery: Gallery, person_ids: Sequence[str]) -> bool:
    """True if so many are to be erased that the operator must confirm by typing their number."""
    return len(person_ids) >= MANY or 1 < len(person_ids) == len(gallery.everyone)


def erasure_warning(gallery: Gallery, person_ids: Sequence[str]) -> str:
    """Says what an erasure deletes, and whether a backup could undo it."""
    what = "This erases their details, captures, templates, visits and hours from every kiosk."
    if (backed_up_at := lasting_backup_at(gallery)) is None:
        return f"{what} There is no backup, so it cannot be undone."
    newer = sum(person.enrolled_at > backed_up_at for person in filter(None, map(gallery.person, person_ids)))
    if newer == len(person_ids):
        return f"{what} They were added after the last daily backup, so it cannot be undone."
    way_back = (
        f"Restoring a backup leaves them out. Until the backup of {backed_up_at.astimezone():%Y-%m-%d %H:%M} is "
        "rotated out, importing it can bring back those whom you choose, as they were then."
    )
    return f"{what} {way_back}" + (f" Added since, and so gone for good: {newer:,}." if newer else "")

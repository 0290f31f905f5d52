"""The record that is kept whenever an enrolled person's views or mesh leave the gallery."""

from core.gallery import Gallery
from core.gallery.access import Permission, require


def audit_export(gallery: Gallery, person_id: str) -> None:
    """Call it before writing, so that nothing leaves unrecorded."""
    require(Permission.EXPORT)
    gallery.record_act("export views", person_id)

"""The operator window on the user's own gallery, from opening to closing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QByteArray, QSettings

from core.gallery import Gallery
from core.runtime import home
from sensors.catalogue import source_named
from ui.operator.actions.sources import Sources
from ui.operator.assembly import open_desk
from ui.operator.desk import Desk


@contextmanager
def operator_desk(
    gallery: Gallery,
    source_spec: str | None,
    start_demo: Callable[[], object],
    rotation: int | None = None,
    flip: bool | None = None,
) -> Iterator[Desk]:
    """Gives a desk that is playing its source, and has the size and position that it was last closed with."""
    source = None
    if source_spec is not None:
        source = source_named(source_spec, rotation, flip, gallery=lambda: gallery, or_picture=True)
    preferences = QSettings(str(home.config_folder() / "window.ini"), QSettings.Format.IniFormat)
    with open_desk(gallery) as desk:
        sources = Sources(desk, preferences, start_demo)
        if source is None:
            sources.resume(rotation, flip)
        else:
            sources.play(source, spec=str(source_spec))
        if isinstance(geometry := preferences.value("geometry"), QByteArray):
            desk.window.restoreGeometry(geometry)
        yield desk
        preferences.setValue("geometry", desk.window.saveGeometry())
        preferences.sync()

"""The inspector for the window's gallery. It follows the live face, and drops anyone who is erased."""

from PySide6.QtCore import QEvent, QObject

from core.inspection.lineup import GalleryLineup, Member, Probe
from core.recognition.recogniser import Status
from core.recognition.tracks import Scene
from ui.operator.desk import Desk
from ui.operator.inspector.inspector import Inspector

LIVE_GAP_MS = 100


def probe_in(scene: Scene | None, source: str, status: Status) -> Probe | None:
    """The scene's subject as a probe, or None if there is none."""
    if scene is None or (track := scene.subject) is None:
        return None
    return Probe(scene.frame, track.face, track.verdict, source, status.method, status.threshold)


class LiveInspector(Inspector):
    def __init__(self, desk: Desk, member: Member) -> None:
        lineup = GalleryLineup(desk.recogniser)
        super().__init__(desk, desk.window, lineup, member, desk.directory.portrait)
        self._scene: Scene | None = None
        self.dialog.freeze.clicked.connect(self._freeze)
        self.dialog.finished.connect(lineup.close)
        desk.directory.listed.connect(self._refresh)
        desk.directory.portraits_arrived.connect(self.dialog.ranking.update)
        desk.window.installEventFilter(self)
        self._every(LIVE_GAP_MS, self._take_live_face)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Close when the kiosk hides the window, so that its visitors see nobody's head."""
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            self.dialog.close()
        return False

    def _stop(self) -> None:
        super()._stop()
        self._desk.directory.listed.disconnect(self._refresh)

    def _refresh(self) -> None:
        """Drop the name, face and curve of anyone who has been erased."""
        member = self._lineup.member
        if member(self.member.id) is None:
            self.dialog.reject()  # `close` emits no `finished` while the lock hides the dialog
            return
        self._choose(self.member.id)
        self._drop_reasons()
        self._drop_methods()
        self._subjects = {who: each for who, each in self._subjects.items() if member(who.id) == who}
        if self.probe is not None and not all(member(each.id) for each in self.probe.verdict.candidates):
            self.dialog.freeze.setChecked(False)
            self._show_probe(None)

    def _take_live_face(self) -> None:
        if not self.dialog.freeze.isChecked() and self._desk.feed.scene is not self._scene:
            self._scene = self._desk.feed.scene
            self._show_probe(probe_in(self._scene, "Live", self._desk.recogniser.status))

    def _freeze(self, frozen: bool) -> None:
        self._drop("file")
        self._scene = None
        self._show_probe(self.probe._replace(source="Frozen") if frozen and self.probe else None)
        self._take_live_face()

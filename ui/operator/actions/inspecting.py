"""Shows the selected or recognised person in the side panel, and opens the inspector on them."""

import time
from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QCursor

from core.gallery import Person
from core.inspection.display import PORTRAIT_CANVAS, probe_picture
from core.inspection.lineup import Member
from core.recognition.tracks import Scene
from core.views.whole.head import BUST, views_of
from ui.operator.desk import Action, Desk
from ui.operator.inspector.live import LiveInspector, probe_in
from ui.operator.panels.roster.captures import CaptureCard
from ui.operator.panels.roster.views import BACKGROUND, Tile
from ui.widgets.pictures import to_image
from ui.workers.jobs import Job

POINTER_REST_S = 3.0
LIVE_GAP_MS = 200
CANVAS = BUST.finer(1.25)


class Inspecting(Action):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._panel, self._preset = desk.window.person, ""
        self._pointer, self._moved_s = QCursor.pos(), time.monotonic()
        self.window.people.table.chosen.connect(self.choose)
        self.window.matches.ranking.chosen.connect(self.choose)
        self._panel.views.strip.actionTriggered.connect(lambda: self._panel.follow.setChecked(False))
        self._panel.follow.clicked.connect(self._panel.views.unpin)
        self._panel.on_click(self._panel.views.inspect, self._inspect)
        self.window.matches.why.clicked.connect(self._inspect_verdict)
        desk.directory.listed.connect(self._refresh)
        desk.feed.scene_changed.connect(self._follow)
        desk.every(LIVE_GAP_MS, self._look_at_live_face)

    def select(self, person_id: str | None) -> None:
        before, person = self._panel.person, None if person_id is None else self.gallery.person(person_id)
        self._panel.show_person(person)
        if person != before:
            self.window.people.table.mark(person)
        if (before and (before.id, before.capture_ids)) != (person and (person.id, person.capture_ids)):
            self._start_rendering()

    def _start_rendering(self) -> None:
        self._preset = self.desk.recogniser.status.preset
        self._show((), (), "Rendering the views…")
        self.jobs.cancel("views")
        if (person := self._panel.person) is not None and person.has_face:
            work = partial(self._render, person, self._preset)
            self.jobs.run(work, lambda both: self._show(*both), failed=partial(self._show, (), ()), key="views")

    def choose(self, person_id: str) -> None:
        self._panel.follow.setChecked(False)
        self.select(person_id)

    def _refresh(self) -> None:
        self.select(self._panel.person.id if self._panel.person else None)
        if self._panel.person is None:
            self._panel.follow.setChecked(True)

    def _follow(self, scene: Scene | None) -> None:
        track = scene.subject if scene and self.window.isVisible() else None
        named = track.verdict.person if track else None
        selected_id = self._panel.person.id if self._panel.person else None
        free = self._panel.follow.isChecked() and not (selected_id and self._is_pointer_on_its_way())
        if named and named.id != selected_id and free:
            self.select(selected_id := named.id)
        self._panel.views.show_pose(
            track.face.pose.yaw_deg if track else None,
            named.view_yaw_deg if named and named.id == selected_id else None,
        )

    def _is_pointer_on_its_way(self) -> bool:
        """True if the pointer has lately moved on the panel, perhaps towards the selected person's buttons."""
        if (place := QCursor.pos()) != self._pointer:
            self._pointer, self._moved_s = place, time.monotonic()
        return self._panel.underMouse() and time.monotonic() - self._moved_s < POINTER_REST_S

    def _render(self, person: Person, preset: str, job: Job) -> tuple[list[Tile], list[CaptureCard]]:
        captures = self.gallery.captures(person)
        job.report()
        tiles = [Tile(view) for view in views_of(list(captures.values()), preset, CANVAS)]
        cards = [
            CaptureCard(capture_id, to_image(thumbnail), face.pose.yaw_deg, face.fitted_to_depth)
            for capture_id, face in captures.items()
            if (thumbnail := self.gallery.thumbnail(person, capture_id)) is not None
        ]
        return tiles, cards

    def _show(self, tiles: Sequence[Tile], cards: Sequence[CaptureCard], placeholder: str = "") -> None:
        self._panel.views.show_tiles(tiles, placeholder)
        self._panel.captures.show_captures(cards)

    def _look_at_live_face(self) -> None:
        if self.desk.recogniser.status.preset != self._preset:
            self._start_rendering()
        scene, views = self.desk.feed.scene, self._panel.views
        face = scene.subject.face if scene and scene.subject and views.isVisible() else None
        views.show_live(probe_picture(face, PORTRAIT_CANVAS, BACKGROUND.rgb) if face else None)

    def _inspect(self, person: Person) -> None:
        if (tile := self._panel.views.current.tile) is not None:
            self._open_inspector(person).dialog.stage.turn_to(tile.yaw_deg, 0)

    def _inspect_verdict(self) -> None:
        probe = probe_in(self.desk.feed.scene, "Frozen", self.desk.recogniser.status)
        if probe and probe.verdict.candidates and (leader := self.gallery.person(probe.verdict.candidates[0].id)):
            self._open_inspector(leader).hold(probe)

    def _open_inspector(self, person: Person) -> LiveInspector:
        for earlier in self.window.findChildren(LiveInspector):
            earlier.dialog.close()
        return LiveInspector(self.desk, Member(person.id, person.name, person.capture_ids))

"""The controls that choose who stands in front of the simulated camera, and their pose."""

import math
import time

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSlider

from sensors.simulator import CAST, Actor, Attack, SimulatedScene
from ui.operator.wording import angle
from ui.widgets.fields import drop_down
from ui.widgets.layout import Card, row
from ui.widgets.text import PlainLabel
from ui.widgets.timers import every

ENROLLED, VISITORS = CAST[:4], CAST[4:]
COMPANIES = {
    **{person.name: (person,) for person in ENROLLED},
    **{f"{person.name} (visitor)": (person,) for person in VISITORS},
    "Two people": (ENROLLED[0], VISITORS[-1]),
    "Nobody": (),
}
ATTACK_NAMES: dict[Attack | None, str] = {None: "In person", **{attack: attack.value.capitalize() for attack in Attack}}
APART_MM = 400
TURN_DEG, TURN_PERIOD_S, TURN_STEP_MS = 85, 12.0, 66


def _slider(least: int, most: int, value: int) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(least, most)
    slider.setValue(value)
    slider.setSingleStep((most - least) // 36)
    slider.setPageStep((most - least) // 12)
    return slider


class DemoControls(Card):
    scene_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.who, self.attack = drop_down("Who", list(COMPANIES)), drop_down("How", ATTACK_NAMES)
        self.who.setToolTip("Who stands there. A visitor is Unknown until you enrol them.")
        self.attack.setToolTip("Hold up their portrait instead")
        self.yaw, self.distance = _slider(-90, 90, 0), _slider(450, 2000, 620)
        self.distance.setFixedWidth(64)
        self.turning = QCheckBox("Auto")
        self.turning.setToolTip("Keep turning the head")
        self._yaw_label, self._turned_from_s = PlainLabel(role="small"), 0.0
        self._yaw_label.setFixedWidth(64)
        near = PlainLabel("Distance", role="small")
        parts = self.who, self.attack, self._yaw_label, self.yaw, self.turning, near, self.distance
        self.setLayout(row(*parts, grow=self.yaw, margin=(8, 6, 12, 6)))

        every(self, TURN_STEP_MS, self._turn)
        self.turning.toggled.connect(self._turn_from_here)
        self.yaw.actionTriggered.connect(lambda: self.turning.setChecked(False))
        for changed in self.who.currentIndexChanged, self.attack.currentIndexChanged, self.yaw.valueChanged:
            changed.connect(self._emit_scene)
        self.distance.valueChanged.connect(self._emit_scene)
        self._emit_scene()

    @property
    def scene(self) -> SimulatedScene:
        people = COMPANIES[self.who.currentText()]
        return SimulatedScene(
            tuple(
                Actor(
                    person,
                    self.yaw.value(),
                    distance_mm=self.distance.value() + 100 * place + 200 * (len(people) - 1),
                    x_mm=APART_MM * (place - (len(people) - 1) / 2),
                    attack=self.attack.currentData(),
                )
                for place, person in enumerate(people)
            )
        )

    def _emit_scene(self) -> None:
        self._yaw_label.setText(f"Turn {angle(self.yaw.value())}")
        self.scene_wanted.emit(self.scene)

    def _turn_from_here(self) -> None:
        phase = math.asin(max(min(self.yaw.value() / TURN_DEG, 1), -1))
        self._turned_from_s = time.monotonic() - TURN_PERIOD_S * phase / math.tau

    def _turn(self) -> None:
        if self.turning.isChecked():
            phase = math.tau * (time.monotonic() - self._turned_from_s) / TURN_PERIOD_S
            self.yaw.setValue(round(TURN_DEG * math.sin(phase)))

"""The controls under a recording: pause, step and seek."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from sensors.playhead import Playhead
from ui.widgets.layout import Card, button, row
from ui.widgets.text import PlainLabel


class Transport(Card):
    def __init__(self) -> None:
        super().__init__()
        self.pause = button("Pause", tip="Hold the recording on this frame")
        self.pause.setCheckable(True)
        self.slider, self.place = QSlider(Qt.Orientation.Horizontal), PlainLabel(role="small")
        self.slider.setAccessibleName("Frame")
        back = partial(self.slider.triggerAction, QSlider.SliderAction.SliderSingleStepSub)
        forward = partial(self.slider.triggerAction, QSlider.SliderAction.SliderSingleStepAdd)
        self.back = button("", back, role="quiet", picture="left", tip="One frame back")
        self.forward = button("", forward, role="quiet", picture="right", tip="One frame on")
        for step in self.back, self.forward:
            step.setAutoRepeat(True)
        parts = self.pause, self.back, self.forward, self.slider, self.place
        self.setLayout(row(*parts, grow=self.slider, margin=(8, 4, 12, 4)))

    def show_playhead(self, playhead: Playhead | None) -> None:
        """Show where the recording is. The controls hide for a camera, and for a single picture."""
        self.setVisible(playhead is not None and playhead.frame_count > 1)
        if playhead is not None:
            self.pause.setChecked(playhead.paused)
            self.place.setText(f"Frame {playhead.number + 1:,} of {playhead.frame_count:,}")
            if not self.slider.isSliderDown():
                self.slider.setMaximum(max(playhead.frame_count - 1, 0))
                self.slider.setValue(playhead.number)

from types import SimpleNamespace

import numpy as np
import pytest

from sensors.simulator import CAST, Actor, SimulatedScene, SimulatorSource
from sensors.simulator.source import visitors


def test_the_live_source_never_runs_ahead_of_the_clock_and_does_not_wait_for_a_slow_reader(monkeypatch):
    slept_s = []
    clock = SimpleNamespace(monotonic=lambda: sum(slept_s), sleep=slept_s.append)
    monkeypatch.setattr("sensors.simulator.source.time", clock)
    source = SimulatorSource(SimulatedScene())
    assert [source.read().time_s for _ in range(3)] == pytest.approx([0, 1 / 30, 2 / 30])
    assert clock.monotonic() == pytest.approx(2 / 30)
    clock.sleep(0.21)
    assert source.read().time_s == pytest.approx(8 / 30)
    assert not source.is_recording
    assert "Simulated" in source.label


def test_someone_who_stays_turns_gradually_and_a_newcomer_is_there_at_once():
    source = SimulatorSource(SimulatedScene((Actor(CAST[0]),)))
    source.read()
    source.show(SimulatedScene((Actor(CAST[0], yaw_deg=-12),)))
    yaws_deg = []
    for _ in range(4):
        source.read()
        yaws_deg.append(source.shown.subjects[0].yaw_deg)
    assert yaws_deg == [-5, -10, -12, -12]
    newcomer = SimulatedScene((Actor(CAST[1], yaw_deg=60),))
    source.show(newcomer)
    source.read()
    assert source.shown == newcomer


def test_visitors_take_turns_looking_to_both_sides():
    present = [[actor.person for actor in visitors(time_s).subjects] for time_s in (0, 12.5, 13, 78)]
    assert present == [[CAST[0]], [], [CAST[1]], [CAST[0]]]
    yaws_deg = [visitors(time_s).subjects[0].yaw_deg for time_s in np.arange(0, 12, 0.05)]
    assert (yaws_deg[0], min(yaws_deg), max(yaws_deg)) == pytest.approx((0, -80, 80), abs=1)

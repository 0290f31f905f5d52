import math
from itertools import groupby

import numpy as np
import pytest

from core.head.checks.turn import Side
from core.kiosk.challenge import random_side
from core.kiosk.events import Events
from core.kiosk.reception import Reception, Stage
from core.recognition.verdict import Outcome
from tests.support.captures import enrol_noise
from tests.support.kiosk import scene, webcam_track

LEFT = [0, 0, 0, *range(0, 55, 5)]
RIGHT = [-yaw_deg for yaw_deg in LEFT]


class Door:
    """A kiosk that sees ten frames a second."""

    def __init__(self, gallery):
        self.reception, self.told, self.time_s = Reception(gallery), [], 0.0
        self._events = Events(lambda event: self.told.append({k: v for k, v in event.items() if k != "time"}))

    def see(self, who, yaws_deg, track_id=1):
        displays = []
        for yaw_deg in yaws_deg:
            self.time_s += 0.1
            sway_mm = 10 * math.sin(self.time_s)
            tracks = [] if who is None else [webcam_track(track_id, who, yaw_deg=yaw_deg, x_mm=sway_mm)]
            displays.append(self.reception.see(scene(*tracks), self.time_s))
            self._events.follow(displays[-1])
        return displays


@pytest.fixture
def door(gallery, monkeypatch):
    monkeypatch.setattr("core.kiosk.challenge.random_side", lambda: Side.LEFT)
    return Door(gallery)


def test_either_side_may_be_asked_for():
    assert {random_side() for _ in range(100)} == set(Side)


def test_nobody_is_named_until_they_have_turned_and_then_the_greeting_stays(door, ada):
    displays = door.see(ada, LEFT + LEFT[::-1])
    assert [stage for stage, _ in groupby(each.stage for each in displays)] == [Stage.TURN, Stage.GREETING]
    asking = [each for each in displays if each.stage is Stage.TURN]
    assert not any(each.person for each in asking)
    assert np.diff([each.prompt.progress for each in asking]).min() >= 0
    assert asking[-1].prompt.progress > 0.8
    assert door.told == [
        {"event": "turn_requested", "side": "left"},
        {"event": "match", "id": ada.id, "name": "Ada", "ref": "A-1", "live": True, "live_by": "turn"},
    ]


def test_a_turn_to_the_wrong_side_fails_even_if_the_right_one_follows(door, ada):
    assert door.see(ada, RIGHT + RIGHT[:2:-1] + LEFT[3:])[-1].stage is Stage.NOT_TURNED
    assert [event["event"] for event in door.told] == ["turn_requested", "turn_failed"]


def test_visitors_who_keep_turning_the_other_way_suggest_a_mirrored_camera(door, gallery):
    suggested = []
    for number, turn in enumerate([RIGHT, RIGHT, RIGHT, LEFT], 1):
        door.see(enrol_noise(gallery, f"Visitor {number}"), turn, track_id=number)
        suggested.append(door.reception.challenge.seems_mirrored)
    assert suggested == [False, False, True, False]


def test_each_failure_doubles_the_wait_but_holds_up_nobody_else(door, gallery, ada):
    stages = [(stage, len(list(run)) / 10) for stage, run in groupby(each.stage for each in door.see(ada, [0] * 380))]
    assert [seconds for stage, seconds in stages if stage is Stage.NOT_TURNED] == pytest.approx([3, 6, 12], abs=0.21)
    assert door.see(enrol_noise(gallery, "Bo"), LEFT, track_id=2)[-1].stage is Stage.GREETING


def test_leaving_draws_no_new_side_and_counts_as_a_failure(door, ada):
    first = door.see(ada, [0])[0].prompt
    door.see(None, [0] * 10)
    assert door.see(ada, [0], track_id=2)[0].prompt == first
    door.see(None, [0] * 45)
    assert door.see(ada, LEFT, track_id=3)[-1].stage is Stage.NOT_TURNED


@pytest.mark.parametrize("between", ["another track", "no name"])
def test_two_halves_of_a_turn_are_no_turn(door, ada, between):
    door.see(ada, LEFT[:8])
    if between == "no name":
        assert door.see(Outcome.UNDECIDED, [22])[0].stage is Stage.TURN
    assert door.see(ada, LEFT[8:], track_id=1 + (between == "another track"))[-1].stage is Stage.TURN
    assert len(door.told) == 1


def test_a_turn_is_good_for_one_person_on_one_track(door, gallery, ada):
    assert door.see(ada, LEFT)[-1].person == ada
    assert door.see(enrol_noise(gallery, "Bo"), [0])[0].stage is Stage.TURN
    assert door.see(ada, [0], track_id=2)[0].stage is Stage.TURN


def test_someone_who_is_turned_away_is_first_asked_to_face_the_camera(door, ada):
    display = door.see(ada, [50] * 100)[-1]
    assert (display.stage, display.person, display.hint) == (Stage.CHECKING, None, "Look straight at the camera.")


def test_an_attended_desk_can_do_without_it_and_that_is_audited(door, gallery, ada):
    gallery.change_settings(kiosk_asks_for_turn=False)
    assert door.see(ada, [0])[0].person == ada
    assert (door.told[0]["live"], door.told[0]["live_by"]) == (None, None)
    assert gallery.audit(limit=1)[0].detail == "kiosk_asks_for_turn: True to False"

"""Poses a head from its picture, with a small network of our own.

The network is shown a grey patch about a guess. It answers with the way from there to the head's middle, size and lean,
with the yaw and tilt, and with the odds that the patch lay on a face. Each answer is the next guess.
`tests/fitting/pose_network.py` fits it.
"""

import math
from functools import cache

import cv2
import numpy as np

from core.frame import ROTATIONS, Array
from core.head.crops import centred_origin, square_crop
from core.head.pose.placement import NETWORK_FILE, Placement
from core.models.runtime import CompiledGraph, load_network

SIDE_PX, MM_PER_PX = 64, 3.2
# The network is at its best within a step of this length, in millimetres, per cent and degrees together.
SETTLED_STEP, MAX_STEPS = 5.0, 6
# Measured on CFP and FRMDB. 99 faces in 100 reach the first, and few ears; hardly one upside down reaches the second.
MIN_LOG_ODDS, SURE_LOG_ODDS = 4.0, 7.5


def placement_near(colour: Array, guess: Placement, *, any_way_up: bool = False) -> Placement | None:
    """Where the guesses come to rest, or None if the network sees no face there.

    A face upside down can pass for a doubtful one. With `any_way_up`, such a one is tried the other ways up too.
    """
    log_odds, placement = _settled(colour, guess)
    if log_odds < MIN_LOG_ODDS:
        return None
    if any_way_up and log_odds < SURE_LOG_ODDS:
        turned = [_settled(colour, placement.moved(0, 0, 0, turn_deg)) for turn_deg in ROTATIONS[1:]]
        return max((log_odds, placement), *turned, key=lambda each: each[0])[1]
    return placement


def _settled(colour: Array, guess: Placement) -> tuple[float, Placement]:
    for _ in range(MAX_STEPS):
        step = guess.px_per_mm * MM_PER_PX
        patch = square_crop(colour, step, centred_origin(guess.middle_px, step, SIDE_PX), SIDE_PX)
        grey = cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY).astype(np.float32)
        *way, cosine, sine, yaw_deg, tilt_deg, log_odds = _graph()(grey[None, None])[0][0].tolist()
        way.append(math.degrees(math.atan2(sine, cosine)))
        guess = guess.moved(*way)._replace(yaw_deg=yaw_deg, tilt_deg=tilt_deg)
        if math.hypot(*way) < SETTLED_STEP:
            break
    return log_odds, guess


@cache
def _graph() -> CompiledGraph:
    return load_network(NETWORK_FILE, (1, 1, SIDE_PX, SIDE_PX))

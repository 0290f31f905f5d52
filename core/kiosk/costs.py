"""Warnings about running a kiosk without the model files or without depth."""

from typing import NamedTuple

from core.errors import SidelongError
from core.models.files import model_fault


class RunningCost(NamedTuple):
    lack: str
    consequence: str


NO_DEPTH = RunningCost(
    "This source has no depth",
    "Visitors are asked to turn their head. That stops a photograph, but a video or a mask of an enrolled person can "
    "still be greeted and logged as them, as can a photograph if the turn is switched off in Settings. "
    "So a turn opens no door by default. A RealSense camera checks liveness by depth.",
)
NO_MODELS = RunningCost(
    "The model files are missing",
    "Recognition is weaker, above all from the side, so more enrolled people are sent to the desk, and a "
    "photograph held up is ignored rather than reported. Click Download in the operator window, or run "
    '"sidelong models download"; the kiosk then upgrades by itself.',
)


def costs_of(*, has_models: bool, has_depth: bool) -> list[RunningCost]:
    """What to warn the operator of. Raises if both are lacking, as no face could be found at all."""
    if not has_models and not has_depth:
        raise SidelongError(f"This source has no depth, so the kiosk needs the model files. {model_fault()}")
    return [NO_DEPTH] * (not has_depth) + [NO_MODELS] * (not has_models)

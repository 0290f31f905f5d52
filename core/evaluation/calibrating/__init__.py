"""Fitting a method's calibration to people: ours for the shipped one, or a site's own."""

from core.evaluation.calibrating.populations import require_enough
from core.evaluation.calibrating.trials import calibrate

__all__ = ["calibrate", "require_enough"]

"""Whether a face is there in person, judged by its true size and its relief. Masks are not detected."""

from enum import Enum, auto

import numpy as np

from core.head.checks.relief import MIN_SAMPLES, measure_features, measure_roundness, sample_face
from core.head.face import Face

MIN_COVERAGE = 0.5
MIN_PX_PER_MM = 0.2  # a nose is then four pixels long
NEAR_MM = 700.0  # beyond it, coming closer is the best cure for poor depth
HUMAN_SIZES = (0.6, 1.6)  # of the mean head; wide, as a size from the detector's keypoints alone is rough
# Shares of the mean head's relief. Real faces' features measure from 0.24 to over 1, as noses and eye sockets differ
# between people. A nose put through a print measures up to 0.57, so shallow features count only on a round face.
STRONG_FEATURES, SHALLOW_FEATURES, NO_FEATURES = 0.6, 0.2, 0.15
MIN_ROUNDNESS = 0.35
# How far a measurement must lie from what it rules out: when it decides alone, and when two must agree.
ERRORS_ALONE, ERRORS_TOGETHER = 5.0, 4.0


class Liveness(Enum):
    LIVE = auto()
    SPOOF = auto()
    TOO_FAR = auto()
    TOO_LITTLE_DEPTH = auto()
    UNCHECKED = auto()

    @property
    def live(self) -> bool | None:
        """None without depth. On a depth source, a face that cannot be checked is not live."""
        return None if self is Liveness.UNCHECKED else self is Liveness.LIVE

    @property
    def hint(self) -> str:
        """What to tell the person; empty if nothing stands in their way."""
        return _HINTS.get(self, "")


_HINTS = {
    Liveness.SPOOF: "This looks like a photograph or a screen. Stand before the camera in person.",
    Liveness.TOO_FAR: "Too far to check. Come closer to the camera.",
    Liveness.TOO_LITTLE_DEPTH: "Too little depth to check. Face the camera from arm's length, with nothing in the way.",
}


def check_liveness(face: Face) -> Liveness:
    """Judges one frame by its depth. Live and spoof both need evidence well above the noise; the rest get advice."""
    if face.frame.depth_mm is None:
        return Liveness.UNCHECKED
    if face.px_per_mm < MIN_PX_PER_MM:
        return Liveness.TOO_FAR
    samples = sample_face(face.frame, face.pose)
    if len(samples.measured_mm) < MIN_SAMPLES or samples.coverage < MIN_COVERAGE:
        return Liveness.TOO_LITTLE_DEPTH
    size = face.pose.scale * np.median(samples.measured_mm / samples.expected_mm)
    if not HUMAN_SIZES[0] < size < HUMAN_SIZES[1]:
        return Liveness.SPOOF
    features = measure_features(samples, px_per_mm=face.px_per_mm)
    if face.fitted_to_depth and features.exceeds(STRONG_FEATURES, ERRORS_ALONE):
        return Liveness.LIVE
    if face.fitted_to_depth and features.exceeds(SHALLOW_FEATURES, ERRORS_TOGETHER):
        if measure_roundness(samples, px_per_mm=face.px_per_mm).exceeds(MIN_ROUNDNESS, ERRORS_TOGETHER):
            return Liveness.LIVE
    elif features.share < min(NO_FEATURES, 1 - ERRORS_ALONE * features.error):
        return Liveness.SPOOF
    return Liveness.TOO_FAR if np.median(samples.measured_mm) > NEAR_MM else Liveness.TOO_LITTLE_DEPTH

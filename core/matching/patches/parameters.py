"""The method's settings. The defaults are the paper's."""

from dataclasses import dataclass, replace

from core.views.alignment import ALIGNED
from core.views.rendering import VIEW_YAWS_DEG, Canvas

TUNED_CANVAS = replace(ALIGNED, drop_px=6)  # more forehead and less chin, which moves


@dataclass(frozen=True)
class PatchParameters:
    """`descriptors` is `cov+lbp`, `lbp` or `cov`. The λs are those of Eq. 6.

    The paper's experiments vary `descriptors`, `view_yaws_deg`, `nearest_view_only` (its limited poses, chosen by the
    probe's yaw) and `probe_to_front`. `tuned` normalises contrast, counts only the best patches, adds three factors
    to Eq. 6, and replaces the search over views by one view that is registered on the probe.
    """

    descriptors: str = "cov+lbp"
    lambda_covariance: float = 1.0
    lambda_lbp: float = 10.0
    view_yaws_deg: tuple[int, ...] = VIEW_YAWS_DEG
    nearest_view_only: bool = False
    probe_to_front: bool = False
    canvas: Canvas = ALIGNED
    tuned: bool = False

    @property
    def uses_lbp(self) -> bool:
        return "lbp" in self.descriptors

    @property
    def uses_covariance(self) -> bool:
        return "cov" in self.descriptors

    @property
    def has_added_factors(self) -> bool:
        """Whether learnt cells, gradient directions and shape count beside Eq. 6."""
        return self.tuned and self.uses_lbp and self.uses_covariance


def parameters_for(descriptors: str, preset: str) -> PatchParameters:
    if preset == "paper":
        return PatchParameters(descriptors)
    return PatchParameters(descriptors, lambda_covariance=0.55, lambda_lbp=5.0, canvas=TUNED_CANVAS, tuned=True)

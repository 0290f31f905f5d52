"""The method's settings. The defaults are the paper's."""

from dataclasses import dataclass

from core.views.rendering import VIEW_YAWS_DEG


@dataclass(frozen=True)
class Recipe:
    """`descriptors` is `cov+lbp`, `lbp` or `cov`. The λs are those of Eq. 6.

    The paper's experiments vary `descriptors`, `view_yaws_deg`, `nearest_view_only` (its limited poses, chosen by the
    probe's yaw) and `probe_to_front`. `registered` replaces the search over views by one view at the probe's own pose.
    `kept_share` of the patches count, the best ones: the rest are those that a smile, a shadow or hair has changed.
    """

    descriptors: str = "cov+lbp"
    lambda_covariance: float = 1.0
    lambda_lbp: float = 10.0
    view_yaws_deg: tuple[int, ...] = VIEW_YAWS_DEG
    nearest_view_only: bool = False
    probe_to_front: bool = False
    lbp_radius_px: int = 1
    normalise_contrast: bool = False
    kept_share: float = 1.0
    registered: bool = False

    @property
    def uses_lbp(self) -> bool:
        return "lbp" in self.descriptors

    @property
    def uses_covariance(self) -> bool:
        return "cov" in self.descriptors


def recipe_for(descriptors: str, preset: str) -> Recipe:
    if preset == "paper":
        return Recipe(descriptors)
    return Recipe(
        descriptors, lambda_covariance=0.55, lbp_radius_px=2, normalise_contrast=True, kept_share=0.6, registered=True
    )

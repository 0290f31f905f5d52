"""The methods by name."""

from typing import TYPE_CHECKING

from core.errors import SidelongError

if TYPE_CHECKING:
    from core.matching.protocol import Matcher
    from core.model_files import ModelPaths

METHODS = ("fused", "cov+lbp", "lbp", "cov", "p2ca")
PRESETS = ("tuned", "paper")


def default_method(models: "ModelPaths | None") -> str:
    return "cov+lbp" if models is None else "fused"


def make_matcher(method: str, preset: str, models: "ModelPaths | None") -> "Matcher":
    """A matcher with nobody in it. Only the method that is asked for is imported."""
    if method == "fused":
        if models is None:
            raise SidelongError("The fused method needs the model files. Run `sidelong models download`.")
        from core.matching.fused import FusedMatcher

        return FusedMatcher(models)
    if method == "p2ca":
        from core.matching.p2ca import P2caMatcher

        return P2caMatcher(preset)
    from core.matching.patches import PatchMatcher

    return PatchMatcher(descriptors=method, preset=preset)

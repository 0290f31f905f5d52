"""`cov+lbp`: the method of "Face Recognition Robust to Head Pose Changes Based on the RGB-D Sensor"."""

from core.matching.patches.literal import LiteralSearch
from core.matching.patches.matcher import PatchMatcher
from core.matching.patches.recipe import Recipe, recipe_for

__all__ = ["LiteralSearch", "PatchMatcher", "Recipe", "recipe_for"]

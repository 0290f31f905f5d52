"""The default method: learned embeddings of the real and rendered views."""

from core.matching.fused.matcher import FusedMatcher

__all__ = ["FusedMatcher"]

"""A closed, textured head from a person's captures. It is for display: no matcher uses it."""

from core.views.whole.head import BUST, MEAN_PROFILE, HeadView, WholeHead, views_of, whole_head

__all__ = ["BUST", "MEAN_PROFILE", "HeadView", "WholeHead", "views_of", "whole_head"]

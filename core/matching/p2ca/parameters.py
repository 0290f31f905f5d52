"""The settings of the method, and the two presets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class P2caParameters:
    """The defaults are the paper's. Each flag is one of our departures from it."""

    eigenvectors: int = 21
    local_contrast: bool = False  # in place of plain grey levels
    unwrapped: bool = False  # the probe is laid on the cylinder before it slides
    strips: bool = False  # the probe slides in strips, up and down too, and is compared by correlation


PRESETS = {"paper": P2caParameters(), "tuned": P2caParameters(30, local_contrast=True, unwrapped=True, strips=True)}

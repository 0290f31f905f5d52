"""What an operator can set. Settings are kept in the gallery, so its kiosks share them and its backups hold them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any, Self

from core.errors import SidelongError
from resources import RESOURCES

AUTOMATIC = "automatic"  # `fused` once the model files are there, `cov+lbp` until then
METHODS = ("fused", "cov+lbp", "lbp", "cov", "p2ca")
PRESETS = ("tuned", "paper")
MAX_NOTICE_CHARACTERS = 20_000

CHOICES = {"method": (AUTOMATIC, *METHODS), "preset": PRESETS}
RANGES: dict[str, tuple[float, float]] = {
    "false_match_rate": (1e-8, 0.1),
    "consent_term_days": (1, 3650),
    "consent_grace_days": (1, 365),
    "visit_retention_days": (1, 3650),
    "visit_gap_s": (0, 86_400),
    "kiosk_zone_far_mm": (400, 3000),
    "kiosk_zone_width": (0.2, 1.0),
    "offline_minutes": (0, 10_080),
    "backups_kept": (2, 365),
}
LOSSES = {
    "consent_grace_days": "everyone whose consent expired over {} ago",
    "visit_retention_days": "every visit older than {}",
}


def _default_notice() -> str:
    return (RESOURCES / "consent-notice.txt").read_text(encoding="utf-8").strip()


@dataclass(frozen=True)
class Settings:
    method: str = AUTOMATIC
    preset: str = "tuned"
    false_match_rate: float = 0.001  # accepted per attempt by a stranger
    consent_notice: str = field(default_factory=_default_notice)
    consent_term_days: int = 365
    consent_grace_days: int = 30  # from expiry to purge
    visit_retention_days: int = 90
    visit_gap_s: int = 60  # someone who is back at a kiosk sooner is on the same visit
    kiosk_zone_far_mm: int = 1200
    kiosk_zone_width: float = 0.7  # the middle part of the picture's width
    offline_minutes: int = 240  # how long people are still named while the database server is away
    backup_folder: str = ""  # empty for no daily backup
    backups_kept: int = 14

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise SidelongError(f"The setting {name} must be one of: {', '.join(choices)}.")
        for name, (least, most) in RANGES.items():
            if not least <= getattr(self, name) <= most:
                raise SidelongError(f"The setting {name} must be from {least:g} to {most:g}.")
        if not self.consent_notice.strip() or len(self.consent_notice) > MAX_NOTICE_CHARACTERS:
            raise SidelongError(f"The consent notice must have from 1 to {MAX_NOTICE_CHARACTERS:,} characters.")
        # Either system's form will do: a gallery's kiosks need not run the same one.
        folder = self.backup_folder
        if folder and not (PurePosixPath(folder).is_absolute() or PureWindowsPath(folder).is_absolute()):
            raise SidelongError("The backup folder must be given as a full path.")

    def loss_from(self, changes: Mapping[str, Any]) -> str:
        """A warning if the changes shorten how long something is kept, or else nothing."""
        losses = [
            loss.format("a day" if changes[name] == 1 else f"{changes[name]:,} days")
            for name, loss in LOSSES.items()
            if name in changes and changes[name] < getattr(self, name)
        ]
        return f"This erases at once {' and '.join(losses)}. It cannot be undone." if losses else ""

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """Passes over settings that only a later release on the same gallery knows."""
        return cls(**{known.name: record[known.name] for known in fields(cls) if known.name in record})

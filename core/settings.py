"""What an operator can set. Settings are kept in the gallery, so its kiosks share them and its backups hold them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath, PureWindowsPath
from typing import Annotated, Any, Literal, Self, get_args

import msgspec
from msgspec import Meta

from core.errors import SidelongError
from resources import RESOURCES

AUTOMATIC = "automatic"  # the best method that can run here
Preset = Literal["tuned", "paper"]
PRESETS: tuple[str, ...] = get_args(Preset)
KIOSK_DIRECTIONS = {"in": "Entrance", "out": "Exit", "both": "Entrance and exit"}
KIOSK_LANGUAGES = {"en": "English", "es": "Español", "fr": "Français", "de": "Deutsch"}
KIOSK_THEMES = {"dark": "Dark", "light": "Light"}
MAX_SITE_NAME_CHARACTERS = 60  # what one line of the kiosk holds
MAX_NOTICE_CHARACTERS = 20_000  # several pages, and still quick to store with each person
DEFAULT_NOTICE = (RESOURCES / "consent-notice.txt").read_text(encoding="utf-8").strip()

LOSSES = {
    "consent_grace_days": "the face of everyone whose consent expired over {} ago",
    "visit_retention_days": "every visit older than {}",
}


def _one_of(names: Mapping[str, str]) -> Meta:
    return Meta(pattern=rf"\A({'|'.join(names)})\Z", description=f"one of: {', '.join(names)}")


@dataclass(frozen=True)
class Settings:
    """docs/deployment.md says what each is for."""

    # Any name, since a newer Sidelong on the same gallery may know more methods. The recogniser falls back.
    method: Annotated[str, Meta(pattern=r"^\S.{0,199}$", description="a method's name")] = AUTOMATIC
    preset: Annotated[Preset, Meta(description=f"one of: {', '.join(PRESETS)}")] = "tuned"
    false_match_rate: Annotated[float, Meta(ge=1e-8, le=0.1)] = 0.001  # the share of strangers' attempts accepted
    consent_notice: Annotated[
        str,
        Meta(
            pattern=r"\S",
            max_length=MAX_NOTICE_CHARACTERS,
            description=f"a notice of 1 to {MAX_NOTICE_CHARACTERS:,} characters",
        ),
    ] = DEFAULT_NOTICE
    consent_term_days: Annotated[int, Meta(ge=1, le=3650)] = 365
    consent_grace_days: Annotated[int, Meta(ge=1, le=365)] = 30  # from expiry to purge
    visit_retention_days: Annotated[int, Meta(ge=1, le=3650)] = 90
    hours_warning_days: Annotated[int, Meta(ge=0, le=365)] = 14  # before unexported hours are deleted; 0 for never
    visit_gap_s: Annotated[int, Meta(ge=0, le=86_400)] = 60  # someone who is back sooner is on the same visit
    longest_stay_hours: Annotated[int, Meta(ge=1, le=72)] = 16  # a double shift; after it, a check-out is missing
    kiosk_zone_far_mm: Annotated[int, Meta(ge=400, le=3000)] = 1200
    kiosk_zone_width: Annotated[float, Meta(ge=0.2, le=1.0)] = 0.7  # the middle part of the picture's width
    kiosk_asks_for_turn: bool = True  # without depth; off, a photograph is greeted
    kiosk_direction: Annotated[str, _one_of(KIOSK_DIRECTIONS)] = "in"  # for a kiosk that is given none of its own
    kiosk_language: Annotated[str, _one_of(KIOSK_LANGUAGES)] = "en"
    kiosk_theme: Annotated[str, _one_of(KIOSK_THEMES)] = "dark"
    kiosk_colour: Annotated[str, Meta(pattern=r"\A#[0-9a-fA-F]{6}\Z", description="a colour like #62b6f0")] = "#62b6f0"
    kiosk_logo: str = ""  # a picture's file, or empty
    site_name: Annotated[
        str, Meta(max_length=MAX_SITE_NAME_CHARACTERS, description=f"at most {MAX_SITE_NAME_CHARACTERS} characters")
    ] = ""
    time_zone: str = ""  # for machines that are on UTC
    offline_minutes: Annotated[int, Meta(ge=0, le=10_080)] = 240  # how long people are named without the database
    lock_after_minutes: Annotated[int, Meta(ge=1, le=480)] = 5  # without input, at a site with staff
    backup_folder: str = ""  # empty for no daily backup
    backups_kept: Annotated[int, Meta(ge=2, le=365)] = 14

    def __post_init__(self) -> None:
        for name, kind in Settings.__annotations__.items():
            try:
                msgspec.convert(getattr(self, name), kind)
            except msgspec.ValidationError as error:
                wanted = "from {:g} to {:g}".format(*RANGES[name]) if name in RANGES else None
                wanted = wanted or (_RULES[name].description if name in _RULES else f"of another kind: {error}")
                raise SidelongError(f"The setting {name} must be {wanted}.") from None
        # Either system's form will do: a gallery's kiosks need not run the same one.
        for what, path in ("backup folder", self.backup_folder), ("logo", self.kiosk_logo):
            if path and not (PurePosixPath(path).is_absolute() or PureWindowsPath(path).is_absolute()):
                raise SidelongError(f"The {what} must be given as a full path.")

    @property
    def longest_stay_s(self) -> float:
        return 3600.0 * self.longest_stay_hours

    def loss_from(self, changes: Mapping[str, Any]) -> str:
        """A warning if the changes shorten how long something is kept, or else an empty text."""
        losses = [
            loss.format("a day" if changes[name] == 1 else f"{changes[name]:,} days")
            for name, loss in LOSSES.items()
            if name in changes and changes[name] < getattr(self, name)
        ]
        return f"This erases at once {' and '.join(losses)}. It cannot be undone." if losses else ""

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """Reads stored settings, ignoring names and values that only a later release knows."""
        choices = {"preset": PRESETS, "kiosk_language": list(KIOSK_LANGUAGES), "kiosk_theme": list(KIOSK_THEMES)}
        known = {name: value for name, value in record.items() if name not in choices or value in choices[name]}
        return cls(**{name: known[name] for name in cls.__annotations__ if name in known})


_RULES = {name: get_args(kind)[1] for name, kind in Settings.__annotations__.items() if get_args(kind)}
RANGES: dict[str, tuple[float, float]] = {name: (rule.ge, rule.le) for name, rule in _RULES.items() if rule.le}

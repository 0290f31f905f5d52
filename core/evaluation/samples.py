"""The labelled pictures that an evaluation runs on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import Protocol, TypeVar

from core.frame import Frame

Item = TypeVar("Item")

FIGURES_FILE = "evaluation.json"  # marks a folder of results, which may lie among the people's folders


class Role(Enum):
    ENROL = "enrol"
    PROBE = "probe"
    STRANGER = "stranger"  # a probe of someone who is never enrolled
    EITHER = "either"  # of a person's pictures with this role, the most frontal is enrolled and the rest are probes


@dataclass(frozen=True, eq=False)
class Sample:
    """One picture of one person. `yaw_deg` is the set's own label, if it has one."""

    label: str
    person: str
    role: Role
    load: Callable[[], Frame]
    group: str = ""
    yaw_deg: float | None = None
    lighting: str = ""


@dataclass(frozen=True)
class SampleSet:
    """The pictures to evaluate on. `faults` has a message for each listed row that was left out."""

    title: str
    samples: list[Sample]
    simulated: bool = False
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on what is allowed, but may not be meant


class Progress(Protocol):
    """Yields the items unchanged, while showing progress."""

    def __call__(self, items: Iterable[Item], *, label: str) -> Iterable[Item]: ...

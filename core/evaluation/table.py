"""The result of one of the papers' experiments."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.evaluation.rates import Rate


@dataclass(frozen=True)
class Table:
    """`published` holds the paper's own per cents, by row and column. With an `axis` it is drawn as a chart too."""

    title: str
    note: str
    rows: Mapping[str, Mapping[str, Rate | None]]
    published: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    axis: str = ""

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.rows.values() for column in row))

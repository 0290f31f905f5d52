"""The `Matcher` for `cov+lbp` and its two halves."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial

import numpy as np

from core.head.face import Face
from core.matching.patches.all_views import PackedViews, search_all_views
from core.matching.patches.cells import NETWORK_FILE
from core.matching.patches.parameters import PatchParameters, parameters_for
from core.matching.patches.probe import PatchProbe
from core.matching.patches.registered import RegisteredProbe
from core.matching.patches.shortlist import index_entry, likeliest_first, standing_for
from core.matching.patches.template import StoredCapture, nearest_number, packed, stored_capture
from core.matching.protocol import Likeness, Matcher, Statistics, Template
from core.matching.registry import Variant
from core.matching.stamps import stamp_of

TEMPLATE_VERSION = 4
SHORTLISTS = (3, 18)  # the longer one is tried if the shorter has no decisive leader
UNPACKED_CAPTURES = 64  # of 0.4 MB each


class PatchMatcher(Matcher):
    def __init__(self, parameters: PatchParameters) -> None:
        self._parameters = parameters
        self._templates: dict[str, Template] = {}
        self._views: dict[str, PackedViews] = {}
        # A face in view meets the same few people again and again, so their captures are kept unpacked.
        self._capture = lru_cache(UNPACKED_CAPTURES)(partial(_capture_of, self._templates))

    @property
    def stamp(self) -> str:
        return stamp_of(TEMPLATE_VERSION, NETWORK_FILE)

    def describe(self, captures: Sequence[Face]) -> Template:
        template = packed(captures)
        return {**template, "index": index_entry(template)}

    def observe(self, face: Face) -> PatchProbe:
        return (RegisteredProbe if self._parameters.tuned else PatchProbe)(face, self._parameters)

    def update(self, added: Mapping[str, Template], removed: Iterable[str] = ()) -> None:
        for person_id in [*removed, *added]:
            self._templates.pop(person_id, None)
            self._views.pop(person_id, None)
        self._templates.update(added)
        self._capture.cache_clear()

    def compare(self, probe: PatchProbe) -> Iterator[Likeness]:
        if isinstance(probe, RegisteredProbe):
            yield from self._search_shortlists(probe)
            return
        for person_id, template in self._templates.items():
            if person_id not in self._views:
                self._views[person_id] = PackedViews(template, self._parameters)
        yield search_all_views(probe, self._views)

    def _search_shortlists(self, probe: RegisteredProbe) -> Iterator[Likeness]:
        everyone, pose = list(self._templates), probe.face.pose
        order = likeliest_first(probe.surface, pose.yaw_deg, [each["index"] for each in self._templates.values()])

        def nearest(person_id: str) -> StoredCapture:
            return self._capture(person_id, nearest_number(self._templates[person_id], pose.yaw_deg, pose.pitch_deg))

        for length in SHORTLISTS:
            cohort = standing_for(len(order), length)
            people = [everyone[order[place]] for place in np.flatnonzero(cohort)]
            yield probe.likeness_to(people, nearest, cohort[cohort > 0])._replace(is_provisional=True)


def make_matcher(variant: Variant, _statistics: Statistics) -> Matcher:
    return PatchMatcher(parameters_for(variant.method.name, variant.preset))


def _capture_of(templates: Mapping[str, Template], person_id: str, number: int) -> StoredCapture:
    return stored_capture(templates[person_id], number)

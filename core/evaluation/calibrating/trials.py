"""Shows a method strangers before random galleries of every size, and fits its calibration to what it says."""

import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from core.errors import SidelongError
from core.evaluation.calibrating.fitting import Impostors, fit_calibration
from core.evaluation.calibrating.populations import Population, populations_of
from core.evaluation.metrics import grouped
from core.evaluation.samples import Progress
from core.evaluation.study import Study
from core.matching.calibration import Calibration, threshold_for
from core.matching.protocol import Example, Likeness, Matcher, Template
from core.matching.registry import Variant
from core.matching.scorer import Scorer
from core.runtime.parallel import in_parallel
from core.settings import Settings

GALLERY_SIZES = (1, 3, 10, 30, 100)  # and the largest that the population allows
ATTEMPTS_PER_GALLERY = 20
MEMBERS_SHARE = 2 / 3  # of a population that has no strangers of its own
HARD_CASE_CAUTION = 3.0  # the hard cases that are made here stand for many kinds that are not
# Fitted on 52 people of LFW, a calibration passed up to twice the promised share of others; on 100, none passed it.
AMPLE_PEOPLE = 150  # fewer get more caution, in proportion
CHECKED_PROBES = 50
COLLAPSE_SHARE = 0.5  # of those who were named before; a sound set loses a few, and a mislabelled one nearly all


class Fit(NamedTuple):
    """A calibration, and a warning if it names far fewer of its own people than the one before it."""

    calibration: Calibration
    warning: str


class Described(NamedTuple):
    """A population in one method's terms."""

    templates: dict[str, Template]
    probes: list[tuple[str, Any]]
    artefact: str
    is_given: bool

    def among(self, is_wanted: Callable[[str], bool]) -> "Described":
        templates = {person: each for person, each in self.templates.items() if is_wanted(person)}
        return self._replace(templates=templates, probes=[probe for probe in self.probes if is_wanted(probe[0])])

    def half(self, which: int) -> "Described":
        """Half of the people, split by name, so that someone in two populations is in the same half of both."""
        return self.among(lambda person: zlib.crc32(person.encode(errors="replace")) % 2 == which)

    def examples(self) -> list[Example]:
        probes = grouped(self.probes, lambda probe: probe[0])
        return [
            Example(self.templates.get(person), [probe for _, probe in probes.get(person, [])], self.artefact)
            for person in sorted(self.templates.keys() | probes.keys())
        ]


def calibrate(variant: Variant, studies: Iterable[Study], progress: Progress) -> Fit:
    everyone, people, titles = [], set[str](), []
    for population in populations_of(studies, variant.method):
        everyone.append(describe(variant, population.drawn_for(variant.method), progress))
        if population.is_given and not population.artefact:
            people.update(population.captures, (person for person, _ in population.probes))
            titles.append(population.title)
        del population  # before the next is made
    fitted_on = f"{len(people):,} people of {', '.join(titles)}"
    calibration = calibration_from(variant, everyone, progress, fitted_on=fitted_on)
    calibration = calibration.with_caution(max(AMPLE_PEOPLE / len(people), 1))
    return Fit(calibration, _collapse_warning(variant, calibration, everyone))


def _collapse_warning(variant: Variant, calibration: Calibration, everyone: Sequence[Described]) -> str:
    """Compares the names given to the members of the set that has the most pictures of them."""
    sets = (each.among(each.templates.__contains__) for each in everyone if each.is_given and not each.artefact)
    members = max(sets, key=lambda each: len(each.probes))
    members = members._replace(probes=members.probes[:CHECKED_PROBES])
    try:
        named_before = _count_named(variant.scorer(), members)
    except SidelongError:  # the calibration in force is damaged or outdated, and about to be replaced
        return ""
    named = _count_named(Scorer(variant.matcher(calibration.statistics), calibration), members)
    if named >= COLLAPSE_SHARE * named_before:
        return ""
    return (
        f"The fit names {named} of {len(members.probes)} members' pictures, in place of {named_before}. Look for wrong "
        "names, someone under two names, and copies of one picture."
    )


def _count_named(scorer: Scorer, members: Described) -> int:
    """How many probes get a name. Any name counts, so that wrong labels alone do not lower the count."""
    scorer.update(members.templates)
    threshold = threshold_for(Settings.false_match_rate)
    leaders = (scorer.rank_probe(probe, limit=1, threshold=threshold) for _, probe in members.probes)
    return sum(leader.value >= threshold for each in leaders for leader in each)


def calibration_from(
    variant: Variant, everyone: Sequence[Described], progress: Progress, *, fitted_on: str
) -> Calibration:
    """Fits a calibration. Each half of the people comes, as strangers, to a matcher that learnt from the other."""
    plain = variant.matcher({})

    def cells_of(which: int) -> list[Impostors]:
        matcher = variant.matcher(plain.learn([one for each in everyone for one in each.half(1 - which).examples()]))
        # Copies, so that what a probe caches while it is compared is freed before the next population.
        visited = (
            each._replace(probes=[(who, copy(one)) for who, one in each.half(which).probes]) for each in everyone
        )
        return [cell for described in visited for cell in _impostors(variant, matcher, described)]

    halves = in_parallel(cells_of, (0, 1))
    cells = [cell for _ in progress((0, 1), label=f"Comparing strangers by {variant.label}") for cell in next(halves)]
    statistics = plain.learn([one for each in everyone for one in each.examples()])
    return fit_calibration(cells, caution=variant.method.caution, statistics=statistics, fitted_on=fitted_on)


def describe(variant: Variant, population: Population, progress: Progress) -> Described:
    matcher, label = variant.matcher({}), f"Describing for {variant.label}"
    templates = dict(zip(population.captures, in_parallel(matcher.describe, population.captures.values()), strict=True))
    observed = in_parallel(matcher.observe_in_full, (face for _, face in population.probes))
    probes = [(person, next(observed)) for person, _ in progress(population.probes, label=label)]
    return Described(templates, probes, population.artefact, population.is_given)


def _impostors(variant: Variant, matcher: Matcher, described: Described) -> Iterator[Impostors]:
    members = len(described.templates)
    outsiders = sum(person not in described.templates for person, _ in described.probes)
    largest = min(
        members if 4 * outsiders > len(described.probes) else int(MEMBERS_SHARE * members), variant.method.trial_gallery
    )
    hard_case = 1.0 if described.is_given else HARD_CASE_CAUTION
    for size in sorted({size for size in (*GALLERY_SIZES, largest) if 0 < size <= largest}):
        attempts = min(max(4 // size, 1) * len(described.probes), variant.method.trial_probes)
        if likenesses := [each for each in _attempts(matcher, described, size, attempts) if len(each.people)]:
            # The fewer people a gallery has, the less it shows of how its site differs.
            caution = hard_case * (1 + (variant.method.lone_caution - 1) / size)
            yield Impostors(likenesses, weight=members, caution=caution)


def _attempts(matcher: Matcher, described: Described, size: int, attempts: int) -> Iterator[Likeness]:
    rng, each_gallery = np.random.default_rng(size), max(ATTEMPTS_PER_GALLERY, size)
    queue = deque(described.probes[place] for place in rng.permutation(len(described.probes)))
    for _ in range(-(-attempts // each_gallery)):
        gallery = {person: described.templates[person] for person in rng.permutation(list(described.templates))[:size]}
        matcher.update(gallery, described.templates)
        strangers = [probe for person, probe in queue if person not in gallery][:each_gallery]
        queue.rotate(-each_gallery)
        for probe in strangers:
            *_, fullest = matcher.compare(probe)
            yield fullest
    matcher.update({}, described.templates)

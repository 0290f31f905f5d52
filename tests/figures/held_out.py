"""Accuracy and the promised rate, for people who were left out of the calibration.

    python -m tests.figures.held_out DATA [--method M]...

The people are split in two by name. Each half is measured with a calibration that was fitted on the other half alone.
"""

import zlib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

from core.evaluation.calibrating import populations_of
from core.evaluation.calibrating.trials import calibration_from, describe
from core.evaluation.study import begin_study
from core.head.finding.finder import FaceFinder
from core.matching.calibration import threshold_for
from core.matching.registry import Variant
from core.matching.scorer import Scorer
from core.models.files import model_paths
from core.recognition.judgement import judge_face
from core.recognition.verdict import Candidate, Outcome, decide
from core.settings import Settings
from sensors.samples import listed_samples
from ui.commands.calibrate import simulated_study
from ui.commands.console.terminal import logged_progress

SETS = "cfp", "lfw", "frmdb", "london", "pointing04", "rap3df"
GALLERY_SIZES = 1, 3, 30, 300, 800
ATTEMPTS, ATTEMPTS_PER_GALLERY = 8000, 10
PROFILE_DEG = 60
THRESHOLD = threshold_for(Settings.false_match_rate)


class Probe(NamedTuple):
    person: str
    group: str
    is_profile: bool
    observed: Any  # None without a face
    is_nameable: bool


class Crowd(NamedTuple):
    """A set in one method's terms. `people` were meant to be enrolled; the others are strangers."""

    people: list[str]
    templates: dict
    probes: list[Probe]


def fold_of(person):
    return zlib.crc32(person.encode()) // 2 % 2  # the calibration's own halves go by the lowest bit


def studies_in(data):
    finder = FaceFinder.using(model_paths())
    studies = [begin_study(listed_samples(data / name / "single.csv"), finder, logged_progress) for name in SETS]
    for study in studies:
        list(study.find_probes(finder, logged_progress, keep=len(study.to_probe)))
    return [*studies, simulated_study(finder)]


def gather(variant, studies):
    """What the calibration is fitted on, and the same people as crowds to measure on."""
    # Twice as many, so that each half is fitted on galleries as large as the shipped calibration's.
    method = variant.method
    doubled = replace(method, trial_gallery=2 * method.trial_gallery, trial_probes=2 * method.trial_probes)
    populations = [each.drawn_for(doubled) for each in populations_of(studies)]
    described = [describe(variant, each) for each in logged_progress(populations, label="Describing")]
    sample_of = {id(face): sample for study in studies for sample, face in study.probes}
    crowds = {}
    for number, (population, each) in enumerate(zip(populations, described, strict=True)):
        probes = []
        for (person, observed), (_, face) in zip(each.probes, population.probes, strict=True):
            sample = sample_of.get(id(face))
            yaw_deg = face.pose.yaw_deg if sample is None or sample.yaw_deg is None else sample.yaw_deg
            is_nameable = judge_face(face, [], threshold=0).outcome is Outcome.UNKNOWN
            probes.append(
                Probe(person, sample.group if sample else "", abs(yaw_deg) > PROFILE_DEG, observed, is_nameable)
            )
        people = sorted(each.templates)
        if population.is_given:
            people = studies[number].people
            probes += [Probe(s.person, s.group, False, None, False) for s, face in studies[number].probes if not face]
        crowds[SETS[number] if number < len(SETS) else population.title] = Crowd(people, each.templates, probes)
    return described, crowds


def scorers_for(variant, described):
    """For each fold, a scorer that knows nothing of its people."""
    others = [[each.among(lambda person, fold=fold: fold_of(person) != fold) for each in described] for fold in (0, 1)]
    calibrations = [calibration_from(variant, each, logged_progress, fitted_on="") for each in others]
    return [Scorer(variant.matcher(each.statistics), each) for each in calibrations]


def answers(scorer, crowd, enrolled, probes):
    """For each probe: itself, the leader, the leader's score and whether they are named."""
    scorer.update({person: crowd.templates[person] for person in enrolled if person in crowd.templates})
    for probe in probes:
        scores = scorer.rank_probe(probe.observed, limit=2, threshold=THRESHOLD) if probe.observed else []
        verdict = decide([Candidate(each.person_id, "", each.value, 0) for each in scores], threshold=THRESHOLD)
        leader, score = scores[0][:2] if scores else (None, -np.inf)
        yield probe, leader, score, probe.is_nameable and verdict.outcome is Outcome.MATCH
    scorer.update({}, enrolled)


def print_naming(name, crowd, scorers):
    """By the protocol of `sidelong evaluate`: one gallery if the set has strangers, or else each half in turn."""
    has_strangers = any(probe.person not in crowd.people for probe in crowd.probes)
    whole, members, strangers = [], [], []
    for fold, scorer in enumerate(scorers):
        probes = [probe for probe in crowd.probes if fold_of(probe.person) == fold]
        for enrolled in [crowd.people] + ([] if has_strangers else [crowd.people[::2], crowd.people[1::2]]):
            for answer in answers(scorer, crowd, enrolled, probes):
                if answer[0].person not in enrolled:
                    strangers.append(answer)
                    continue
                whole += [answer] * (enrolled is crowd.people)
                members += [answer] * (has_strangers or enrolled is not crowd.people)
    bars = np.quantile([score for _, _, score, _ in strangers], [0.99, 0.999], method="higher")
    false = sum(named for *_, named in strangers)
    wrong = len({id(probe) for probe, leader, _, named in whole + members if named and leader != probe.person})
    print(f"{name}: {false} of {len(strangers)} strangers named, {wrong} wrong names")
    for group in *sorted({probe.group for probe, *_ in whole}), "all":
        firsts = [leader == probe.person for probe, leader, *_ in whole if group in (probe.group, "all")]
        rows = [
            np.array([named, *(score > bars)]) & (leader == probe.person)
            for probe, leader, score, named in members
            if group in (probe.group, "all")
        ]
        figures = 100 * np.array([np.mean(firsts), *np.mean(rows, axis=0)])
        print(f"  {group:8}{len(rows):6} probes; rank-1, named, at 1%, at 0.1%:", *(f"{x:6.1f}" for x in figures))


def print_promise(name, crowd, scorers, attempts=ATTEMPTS):
    """Observed over promised, at 1% and 0.1%, on random galleries."""
    rng, cells = np.random.default_rng(0), defaultdict(list)
    people = list(crowd.templates)
    for size in (size for size in GALLERY_SIZES if size < len(people)):
        each_gallery, scores = max(ATTEMPTS_PER_GALLERY, size), defaultdict(list)
        for turn in range(2 * -(-attempts // each_gallery // 2)):
            enrolled = set(rng.permutation(people)[:size].tolist())
            free = [
                p for p in crowd.probes if p.observed and p.person not in enrolled and fold_of(p.person) == turn % 2
            ]
            probes = [free[place] for place in rng.permutation(len(free))[:each_gallery]]
            for probe, _, score, _ in answers(scorers[turn % 2], crowd, enrolled, probes):
                scores[probe.is_profile].append((probe.person, score if probe.is_nameable else -np.inf))
        for is_profile, values in scores.items():
            if len(values) >= attempts / 8:
                cells[is_profile].append(f"{size}: {over_promise(values, 0.01)} / {over_promise(values, 0.001)}")
    for is_profile, row in sorted(cells.items()):
        print(f"{name + (', profile' if is_profile else ''):32}", " | ".join(row))


def over_promise(attempts, rate):
    """With its 95% interval, from drawing the strangers again. One who has a look-alike brings many matches at once."""
    people, scores = zip(*attempts, strict=True)
    person = np.unique(people, return_inverse=True)[1]
    hits, tries = np.bincount(person, np.array(scores) >= threshold_for(rate)), np.bincount(person)
    drawn = np.random.default_rng(0).integers(len(tries), size=(1000, len(tries)))
    low, high = np.quantile(hits[drawn].sum(axis=1) / tries[drawn].sum(axis=1), [0.025, 0.975]) / rate
    return f"{hits.sum() / tries.sum() / rate:.1f} ({low:.1f}-{high:.1f})"


@click.command()
@click.argument("data", type=Path)
@click.option("--method", "methods", multiple=True, default=["fused"])
@click.option("--attempts", default=ATTEMPTS, help="For each set and size of gallery.")
def main(data, methods, attempts):
    studies = studies_in(data)
    for variant in map(Variant.named, methods):
        described, crowds = gather(variant, studies)
        scorers = scorers_for(variant, described)
        for name in SETS if variant.network else ():  # the papers' methods describe only a sample of each set
            print_naming(name, crowds[name], scorers)
        print(f"{variant.label}: observed over promised false matches, at 1% / at 0.1%, by the gallery's size")
        for name, crowd in crowds.items():
            print_promise(name, crowd, scorers, attempts)


if __name__ == "__main__":
    main()

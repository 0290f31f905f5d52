"""Accuracy and the promised rate, for people and whole sets that were left out of the calibration.

    python -m tests.figures.held_out DATA [MANIFEST]... [--method M]...

Members: the people are split in two by name, and each half meets a calibration that was fitted on the other.
Strangers: each set meets a calibration that was fitted on the other sets, as a new site would.
A MANIFEST, such as a spoilt copy of LFW, is run as it stands, with the calibration that never saw LFW.
"""

import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
from scipy.cluster.vq import kmeans2

from core.evaluation.calibrating.populations import Population, populations_of
from core.evaluation.calibrating.trials import calibration_from, describe
from core.evaluation.metrics import grouped
from core.evaluation.rates import rate
from core.matching.calibration import threshold_for
from core.matching.registry import Variant
from core.matching.scorer import Scorer
from core.recognition.judgement import judge_face
from core.recognition.verdict import Candidate, Outcome, decide
from core.settings import Settings
from sensors.samples import listed_samples
from ui.commands.calibrate import found_study, simulated_people
from ui.commands.console.terminal import logged_progress

FITTED = "cfp", "lfw", "frmdb", "london", "pointing04", "rap3df"
NEVER_FITTED = "infrared"
GALLERY_SIZES = 1, 3, 30, 140, 800
ATTEMPTS, ATTEMPTS_PER_GALLERY = 4000, 10
PROFILE_DEG = 60
CLUSTERS = 6
THRESHOLD = threshold_for(Settings.false_match_rate)


class Probe(NamedTuple):
    person: str
    group: str
    kind: str = ""  # the sex if the set gives it, or else the pose
    observed: Any = None  # None without a face
    is_nameable: bool = False


class Answer(NamedTuple):
    probe: Probe
    leader: str | None
    score: float
    is_named: bool


class Crowd(NamedTuple):
    """A set in one method's terms. `people` were meant to be enrolled; the others are strangers."""

    people: list[str]
    templates: dict
    probes: list[Probe]


def fold_of(person):
    return zlib.crc32(person.encode()) // 2 % 2  # the calibration's own halves go by the lowest bit


def study_of(manifest):
    return found_study(listed_samples(manifest))


def crowd_of(study, population, described):
    sample_of, probes = {face: sample for sample, face in study.probes}, []
    for (person, observed), (_, face) in zip(described.probes, population.probes, strict=True):
        sample = sample_of[face]
        yaw_deg = face.pose.yaw_deg if sample.yaw_deg is None else sample.yaw_deg
        kind = (
            sample.group if sample.group in ("men", "women") else "profile" if abs(yaw_deg) > PROFILE_DEG else "front"
        )
        is_nameable = judge_face(face, [], threshold=0).outcome is Outcome.UNKNOWN
        probes.append(Probe(person, sample.group, kind, observed, is_nameable))
    probes += [Probe(sample.person, sample.group) for sample, face in study.probes if not face]
    return Crowd(study.people, described.templates, probes)


def unfitted_crowd(variant, manifest):
    study = study_of(manifest)
    population = Population("", study.captures, [(sample.person, face) for sample, face in study.probes if face])
    return crowd_of(study, population, describe(variant, population, logged_progress))


def gather(variant, studies):
    """What the calibration is fitted on, and the real sets among it as crowds to measure on."""
    method = variant.method
    if variant.network:  # its members are split, and each half needs galleries as large as the shipped calibration's
        method = replace(method, trial_gallery=2 * method.trial_gallery, trial_probes=2 * method.trial_probes)
    populations = [each.drawn_for(method) for each in populations_of(studies, method)]
    described = [describe(variant, each, logged_progress) for each in populations]
    return described, dict(zip(FITTED, map(crowd_of, studies, populations, described), strict=False))


def scorer_without(variant, described, is_left_out):
    others = [each.among(lambda person: not is_left_out(person)) for each in described]
    calibration = calibration_from(variant, others, logged_progress, fitted_on="")
    return Scorer(variant.matcher(calibration.statistics), calibration)


def answers(scorer, crowd, enrolled, probes):
    scorer.update({person: crowd.templates[person] for person in enrolled if person in crowd.templates})
    for probe in probes:
        scores = scorer.rank_probe(probe.observed, limit=2, threshold=THRESHOLD) if probe.observed else []
        verdict = decide([Candidate(each.person_id, "", each.value, 0) for each in scores], threshold=THRESHOLD)
        leader, score = scores[0][:2] if scores else (None, -np.inf)
        yield Answer(probe, leader, score, probe.is_nameable and verdict.outcome is Outcome.MATCH)
    scorer.update({}, enrolled)


def print_naming(name, crowd, scorers):
    """By the protocol of `sidelong evaluate`: one gallery if the set has strangers, or else each half in turn."""
    has_strangers = bool({probe.person for probe in crowd.probes} - set(crowd.people))
    whole, members, strangers = [], [], []
    for fold, scorer in enumerate(scorers):
        probes = [probe for probe in crowd.probes if fold_of(probe.person) % len(scorers) == fold]
        for enrolled in [crowd.people] + ([] if has_strangers else [crowd.people[::2], crowd.people[1::2]]):
            for answer in answers(scorer, crowd, enrolled, probes):
                if answer.probe.person not in enrolled:
                    strangers.append(answer)
                    continue
                whole += [answer] * (enrolled is crowd.people)
                members += [answer] * (has_strangers or enrolled is not crowd.people)
    bars = np.quantile([each.score for each in strangers], [0.99, 0.999], method="higher")
    wrong = len({id(each.probe) for each in whole + members if each.is_named and each.leader != each.probe.person})
    print(f"{name}: {sum(each.is_named for each in strangers)} of {len(strangers)} strangers named, {wrong} wrong")
    for group in *sorted({each.probe.group for each in whole}), "all":
        firsts = [leader == probe.person for probe, leader, *_ in whole if group in (probe.group, "all")]
        rows = [
            np.array([named, *(score > bars)]) & (leader == probe.person)
            for probe, leader, score, named in members
            if group in (probe.group, "all")
        ]
        figures = 100 * np.array([np.mean(firsts), *np.mean(rows, axis=0)])
        print(f"  {group:8}{len(rows):6} probes; rank-1, named, at 1%, at 0.1%:", *(f"{x:6.1f}" for x in figures))


def strangers_answers(scorer, crowd, size, attempts, *, group=None, in_gallery=0):
    """Before random galleries. With a `group` of people, they are the strangers, and `in_gallery` of the members."""
    rng, each_gallery = np.random.default_rng(size), max(ATTEMPTS_PER_GALLERY, size)
    others = [person for person in crowd.templates if person not in (group or ())]
    for _ in range(-(-attempts // each_gallery)):
        enrolled = {
            *rng.permutation(group or [])[:in_gallery].tolist(),
            *rng.permutation(others)[: size - in_gallery].tolist(),
        }
        visitors = set(group or (probe.person for probe in crowd.probes)) - enrolled
        free = [probe for probe in crowd.probes if probe.observed and probe.person in visitors]
        yield from answers(scorer, crowd, enrolled, [free[at] for at in rng.permutation(len(free))[:each_gallery]])


def print_promise(title, strangers):
    """Per cent who get a name, and who pass the score for 1%, with intervals over people."""
    named = rate((each.probe.person, each.is_named) for each in strangers)
    passing = rate((each.probe.person, each.probe.is_nameable and each.score >= 2) for each in strangers)
    cells = (f"{each.percent:6.2f} ({each.low:.2f}-{each.high:.2f})" for each in (named, passing))
    print(f"{title:40}{named.people:6} people", *cells)


def print_new_site(name, crowd, scorer, attempts):
    people = len(crowd.templates)
    for size in sorted({size for size in GALLERY_SIZES if size < people} | ({people // 2} if people < 60 else set())):
        by_kind = grouped(strangers_answers(scorer, crowd, size, attempts), lambda each: each.probe.kind)
        for kind, strangers in sorted(by_kind.items()):
            print_promise(f"{name}, {kind}, {size} enrolled", strangers)


def print_clusters(crowd, scorer, attempts):
    """Groups of look-alikes, found along the embeddings' leading directions: as a whole gallery, and as a fifth."""
    people = np.array(list(crowd.templates))
    vectors = np.array([each["embeddings"][0] for each in crowd.templates.values()], float)
    leading = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)[0][:, :CLUSTERS]
    labels = kmeans2(leading, CLUSTERS, minit="++", seed=0)[1]
    for cluster in range(CLUSTERS):
        group = people[labels == cluster].tolist()
        for size in 30, 150:
            strangers = strangers_answers(scorer, crowd, size, attempts // 2, group=group, in_gallery=30)
            print_promise(f"lfw, cluster {cluster}, 30 of {size} enrolled", list(strangers))


def print_figures(variant, described, crowds, extras, attempts):
    if variant.network:  # the papers' methods describe only a sample of each set
        scorers = [scorer_without(variant, described, lambda who, fold=fold: fold_of(who) == fold) for fold in (0, 1)]
        for name, crowd in crowds.items():
            print_naming(name, crowd, scorers)
    print(f"{variant.label}, each set left out: per cent of strangers named, and past the score for 1%")
    for name, crowd in crowds.items():
        own = {*crowd.people, *(probe.person for probe in crowd.probes)}
        scorer = scorer_without(variant, described, own.__contains__)
        print_new_site(name, crowd, scorer, attempts)
        if name == "lfw":
            for title, extra in extras.items():
                print_naming(title, extra, [scorer])
            if variant.network:
                print_clusters(crowd, scorer, attempts)


@click.command()
@click.argument("data", type=Path)
@click.argument("manifests", nargs=-1, type=Path)
@click.option("--method", "methods", multiple=True, default=["fused"])
@click.option("--attempts", default=ATTEMPTS, help="For each set and size of gallery.")
@click.option("--set", "names", multiple=True, default=[*FITTED, NEVER_FITTED], help="The sets to measure on.")
def main(data, manifests, methods, attempts, names):
    studies = [study_of(data / name / ("by-sex.csv" if name == "lfw" else "single.csv")) for name in FITTED]
    studies.append(found_study(simulated_people()))
    for variant in map(Variant.named, methods):
        described, crowds = gather(variant, studies)
        crowds[NEVER_FITTED] = unfitted_crowd(variant, data / NEVER_FITTED / "single.csv")
        extras = {manifest.parent.name: unfitted_crowd(variant, manifest) for manifest in manifests}
        print_figures(variant, described, {name: crowds[name] for name in names}, extras, attempts)


if __name__ == "__main__":
    main()

"""The experiments of the P²CA paper (sections 2.3 and 4.2), and what each of our departures adds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from core.evaluation.metrics import by_yaw, grouped
from core.evaluation.rates import Rate, rate
from core.evaluation.samples import Progress
from core.evaluation.study import Probe, Study
from core.evaluation.table import ALL, Hits, Table, accuracies, accuracy
from core.matching.p2ca.index import TextureIndex
from core.matching.p2ca.lookup import NO_CROPPING, POSES_DEG, LookUpTable, pose_class
from core.matching.p2ca.matcher import look_up_table
from core.matching.p2ca.pictures import Picture, Texture, picture_of, texture_of
from core.matching.p2ca.recipe import RECIPES, Recipe
from core.matching.p2ca.table_fit import FITTING_PEOPLE, best_table, crop_gains

EIGENVECTORS = (2, 5, 10, 15, 21, 30, 50)
WHOLE_TEXTURE_VIEWS = 3
DEPARTURES = {
    "As published": Recipe(),
    "+ local contrast": Recipe(local_contrast=True),
    "+ probe unwrapped": Recipe(local_contrast=True, unwrapped=True),
    "+ strips": RECIPES["tuned"],
}
WITHOUT, WITH = "Without the pose step", "With the pose step"


class Bench:
    """A study under one recipe. Its textures and pictures are made once, for any number of eigenvectors."""

    def __init__(self, study: Study, recipe: Recipe) -> None:
        self.recipe = recipe
        self.textures: Mapping[str, Texture] = {
            person: texture_of(captures, recipe) for person, captures in study.captures.items()
        }
        self.pictures: Sequence[tuple[Probe, Picture | None]] = [
            (probe, picture_of(probe.face, recipe) if probe.face else None) for probe in study.known_probes
        ]

    def index(self, people: Iterable[str], eigenvectors: int = Recipe.eigenvectors) -> TextureIndex:
        index = TextureIndex(replace(self.recipe, eigenvectors=eigenvectors))
        index.update({person: self.textures[person] for person in people if person in self.textures})
        return index

    def recognise(self, people: Sequence[str], table: LookUpTable, eigenvectors: int = Recipe.eigenvectors) -> Hits:
        index, tested = self.index(people, eigenvectors), set(people)
        enrolled = list(index.textures)

        def leader(picture: Picture) -> str:
            return enrolled[int(index.compare(picture, table[index.pose_deg(picture)]).distances.min(axis=1).argmin())]

        return [
            (probe, bool(picture and enrolled and leader(picture) == probe.sample.person))
            for probe, picture in self.pictures
            if probe.sample.person in tested
        ]

    def fit_table(self, people: Sequence[str]) -> LookUpTable:
        probes = [(each.sample.person, picture) for each, picture in self.pictures if picture]
        return best_table(crop_gains(self.index(people), probes))


def p2ca_experiments(study: Study, preset: str, progress: Progress) -> list[Table]:
    """The first five people fit a look-up table and are then left out, unless that would leave fewer than five."""
    bench = Bench(study, RECIPES[preset])
    fitting = study.people[:FITTING_PEOPLE] if len(study.people) >= 2 * FITTING_PEOPLE else []
    tested = study.people[len(fitting) :]
    tables = {WITHOUT: NO_CROPPING, WITH: look_up_table(preset)}

    @cache
    def hits(row: str, eigenvectors: int) -> Hits:
        return bench.recognise(tested, tables[row], eigenvectors)

    curve: dict[str, dict[str, Rate | None]] = {WITHOUT: {}, WITH: {}}
    for count in progress(EIGENVECTORS, label="P²CA: eigenvectors"):
        for row, cells in curve.items():
            cells[str(count)] = accuracy(hits(row, count))
    if fitting:
        tables["With a table fitted on the five left out"] = bench.fit_table(fitting)
    results = {row: hits(row, Recipe.eigenvectors) for row in tables}
    left_out = f"The first {len(fitting)} people are left out. " if fitting else ""
    experiments = [
        Table(
            "Rank-1 against the number of eigenvectors",
            f"Fig. 5. {left_out}The paper's figures are for natural light.",
            curve,
            {WITHOUT: {"21": 88.89}, WITH: {"21": 91.91}},
            axis="Eigenvectors",
        ),
        Table(
            "Rank-1 by pose",
            f"Fig. 6. {left_out}The pose step crops the probe by the {preset} preset's look-up table.",
            {row: accuracies(by_yaw(some, lambda hit: hit[0].yaw_deg), some) for row, some in results.items()},
            {WITHOUT: {ALL: 88.89}, WITH: {ALL: 91.91}},
            axis="Yaw (degrees)",
        ),
        _lightings(results),
        _poses(bench, study.people),
        _whole_textures(bench, study),
        _departures(study, progress),
    ]
    return [table for table in experiments if table is not None]


def _lightings(results: Mapping[str, Hits]) -> Table | None:
    rows = {row: accuracies(grouped(some, lambda hit: hit[0].sample.lighting), some) for row, some in results.items()}
    if len(rows[WITH]) <= 2:
        return None
    note = "The paper's set A is natural light, and its set B is all three lightings."
    published = {WITHOUT: {"natural light": 88.89, ALL: 72.22}, WITH: {"natural light": 91.91, ALL: 78.71}}
    return Table("Rank-1 by lighting", note, rows, published)


def _poses(bench: Bench, people: Sequence[str]) -> Table | None:
    index = bench.index(people)
    labelled = [(probe, picture) for probe, picture in bench.pictures if probe.sample.yaw_deg in POSES_DEG]
    if not labelled:
        return None

    def agreement(estimate: Callable[[Picture], int]) -> dict[str, Rate | None]:
        gaps = [
            (probe.sample.person, _classes_apart(estimate(picture), probe) if picture else len(POSES_DEG))
            for probe, picture in labelled
        ]
        slack = {"exact": 0, "within one class": 1}
        return {name: rate((person, gap <= most) for person, gap in gaps) for name, most in slack.items()}

    rows = {
        "From the offset": agreement(index.pose_deg),
        "From the fitted head alone": agreement(lambda picture: pose_class(picture.yaw_deg)),
    }
    note = "Section 2.3, on the probes that are labelled with one of the nine poses."
    if bench.recipe.unwrapped:
        note += " This preset unwraps the probe by the fitted head's pose, so the offset only corrects that pose."
    return Table("Pose accuracy", note, rows, {"From the offset": {"exact": 92.96}})


def _classes_apart(pose_deg: int, probe: Probe) -> int:
    return abs(POSES_DEG.index(pose_deg) - POSES_DEG.index(probe.sample.yaw_deg))


def _whole_textures(bench: Bench, study: Study) -> Table | None:
    index = bench.index(study.people)
    enrolled, outcomes = list(index.textures), []
    for (person, _), probes in grouped(
        study.known_probes, lambda each: (each.sample.person, each.sample.lighting)
    ).items():
        if len(faces := [probe.face for probe in probes if probe.face]) >= WHOLE_TEXTURE_VIEWS:
            outcomes.append((person, enrolled[index.compare_whole(texture_of(faces, bench.recipe)).argmin()] == person))
    note = "Section 2.2. Each person's probes under one lighting are stitched into a texture, which does not slide."
    return Table("The direct match", note, {"Whole textures": {"rank-1": rate(outcomes)}}) if outcomes else None


def _departures(study: Study, progress: Progress) -> Table:
    rows = {}
    for row, recipe in progress(DEPARTURES.items(), label="P²CA: departures"):
        hits = Bench(study, recipe).recognise(study.people, NO_CROPPING)
        rows[row] = accuracies(by_yaw(hits, lambda hit: hit[0].yaw_deg), hits)
    return Table("What each of our departures adds", "Rank-1 by yaw, on everyone, without the pose step.", rows)

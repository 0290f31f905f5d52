"""The experiments of the P²CA paper (sections 2.3 and 4.2), and what each of our departures adds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import inf

from core.evaluation.metrics import by_yaw, grouped
from core.evaluation.papers.table import ALL, Hits, ResultTable, accuracies, accuracy
from core.evaluation.rates import Rate, rate
from core.evaluation.samples import Progress
from core.evaluation.study import FoundProbe, Study
from core.matching.p2ca.index import TextureIndex
from core.matching.p2ca.lookup import NO_CROPPING, PAPER_TABLE, POSES_DEG, TABLES, LookUpTable, pose_class
from core.matching.p2ca.parameters import PRESETS, P2caParameters
from core.matching.p2ca.pictures import Picture, Texture, picture_of, texture_of
from core.matching.p2ca.table_fit import FITTING_PEOPLE, best_table, crop_gains

EIGENVECTORS = (2, 5, 10, 15, 21, 30, 50)
WHOLE_TEXTURE_VIEWS = 3
DEPARTURES = {
    "As published": P2caParameters(),
    "+ local contrast": P2caParameters(local_contrast=True),
    "+ probe unwrapped": P2caParameters(local_contrast=True, unwrapped=True),
    "+ strips and 30 eigenvectors": PRESETS["tuned"],
}
WITHOUT, WITH = "Without the pose step", "With the pose step"
FITTED, TUNED = "With a table fitted here", "Tuned preset"


class Setup:
    """A study's textures and pictures under one set of parameters, for any number of eigenvectors."""

    def __init__(self, study: Study, parameters: P2caParameters) -> None:
        self.parameters = parameters
        self.textures: Mapping[str, Texture] = {
            person: texture_of(captures, parameters) for person, captures in study.captures.items()
        }
        self.pictures: Sequence[tuple[FoundProbe, Picture | None]] = [
            (probe, picture_of(probe.face, parameters) if probe.face else None) for probe in study.known_probes
        ]

    def index(self, people: Iterable[str], eigenvectors: int | None = None) -> TextureIndex:
        index = TextureIndex(replace(self.parameters, eigenvectors=eigenvectors or self.parameters.eigenvectors))
        index.update({person: self.textures[person] for person in people if person in self.textures})
        return index

    def recognise(self, people: Sequence[str], table: LookUpTable, eigenvectors: int | None = None) -> Hits:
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


def p2ca_experiments(study: Study, progress: Progress) -> list[ResultTable]:
    """Run them all. The first five people fit a look-up table and are then left out, if five others remain."""
    paper, tuned = Setup(study, PRESETS["paper"]), Setup(study, PRESETS["tuned"])
    fitting = study.people[:FITTING_PEOPLE] if len(study.people) >= 2 * FITTING_PEOPLE else []
    tested = study.people[len(fitting) :]
    schemes = {WITHOUT: (paper, NO_CROPPING), WITH: (paper, PAPER_TABLE), TUNED: (tuned, TABLES["tuned"])}
    runs = {
        count: {row: setup.recognise(tested, table, count) for row, (setup, table) in schemes.items()}
        for count in progress(EIGENVECTORS, label="P²CA: eigenvectors")
    }
    results = {row: runs[setup.parameters.eigenvectors][row] for row, (setup, _) in schemes.items()}
    note = "All rows but the tuned preset's use the paper's settings."
    if fitting:
        results[FITTED] = paper.recognise(tested, paper.fit_table(fitting))
        note += f" The first {len(fitting)} people fit a table and are left out."
    experiments = [
        ResultTable(
            "Rank-1 against the number of eigenvectors",
            f"Fig. 5. {note}",
            {row: {str(count): accuracy(run[row]) for count, run in runs.items()} for row in schemes},
            {WITHOUT: {"21": 88.89}, WITH: {"21": 91.91}},
            axis="Eigenvectors",
        ),
        ResultTable(
            "Rank-1 by pose",
            f"Fig. 6. {note}",
            {row: _by_pose(hits) for row, hits in results.items()},
            {WITHOUT: {ALL: 88.89}, WITH: {ALL: 91.91}},
            axis="Yaw (degrees)",
        ),
        _lightings(results),
        _poses(paper, tuned, study.people),
        _whole_textures({"The paper's settings": paper, TUNED: tuned}, study),
        _departures(study, progress),
    ]
    return [table for table in experiments if table is not None]


def _by_pose(hits: Hits) -> dict[str, Rate | None]:
    return accuracies(by_yaw(hits, lambda hit: hit[0].yaw_deg), hits)


def _lightings(results: Mapping[str, Hits]) -> ResultTable | None:
    rows = {row: accuracies(grouped(some, lambda hit: hit[0].sample.lighting), some) for row, some in results.items()}
    if len(rows[WITH]) <= 2:
        return None
    note = "The paper's set A is natural light, and its set B is all three lightings."
    published = {WITHOUT: {"natural light": 88.89, ALL: 72.22}, WITH: {"natural light": 91.91, ALL: 78.71}}
    return ResultTable("Rank-1 by lighting", note, rows, published)


def _poses(paper: Setup, tuned: Setup, people: Sequence[str]) -> ResultTable | None:
    rows = {
        "From the offset": _agreement(paper, paper.index(people).pose_deg),
        "From the fitted head": _agreement(tuned, lambda picture: pose_class(picture.yaw_deg)),
        "Tuned preset: the fitted head, corrected by the offset": _agreement(tuned, tuned.index(people).pose_deg),
    }
    note = "Section 2.3, on the probes that are labelled with one of the nine poses."
    published = {"From the offset": {"exact": 92.96}}
    return ResultTable("Pose accuracy", note, rows, published) if rows["From the offset"]["exact"] else None


def _agreement(setup: Setup, estimate: Callable[[Picture], int]) -> dict[str, Rate | None]:
    gaps = [
        (sample.person, abs(POSES_DEG.index(estimate(picture)) - POSES_DEG.index(sample.yaw_deg)) if picture else inf)
        for (sample, _), picture in setup.pictures
        if sample.yaw_deg in POSES_DEG
    ]
    slack = {"exact": 0, "within one class": 1}
    return {name: rate((person, gap <= most) for person, gap in gaps) for name, most in slack.items()}


def _whole_textures(setups: Mapping[str, Setup], study: Study) -> ResultTable | None:
    sittings = grouped(study.known_probes, lambda probe: (probe.sample.person, probe.sample.lighting))
    views = [(person, [face for _, face in probes if face]) for (person, _), probes in sittings.items()]
    if not (views := [(person, faces) for person, faces in views if len(faces) >= WHOLE_TEXTURE_VIEWS]):
        return None
    rows = {}
    for row, setup in setups.items():
        index = setup.index(study.people)
        enrolled = list(index.textures)
        nearest = [
            (person, index.compare_whole(texture_of(faces, setup.parameters)).argmin()) for person, faces in views
        ]
        rows[row] = {"rank-1": rate((person, enrolled[place] == person) for person, place in nearest)}
    note = "Section 2.2. Each person's probes under one lighting are stitched into a texture, which does not slide."
    return ResultTable("The direct match", note, rows)


def _departures(study: Study, progress: Progress) -> ResultTable:
    rows = {
        row: _by_pose(Setup(study, parameters).recognise(study.people, NO_CROPPING))
        for row, parameters in progress(DEPARTURES.items(), label="P²CA: departures")
    }
    return ResultTable("What each of our departures adds", "Rank-1 by yaw, on everyone, without the pose step.", rows)

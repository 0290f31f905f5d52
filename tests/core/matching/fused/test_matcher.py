import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest

from core.errors import SidelongError
from core.evaluation.samples import Role
from core.gallery.storage.packing import pack_arrays, unpack_arrays
from core.head.checks.quality import TO_NAME, Quality
from core.head.face import Face
from core.head.finding.detector import FaceDetector
from core.head.finding.finder import FaceFinder
from core.matching.calibration import threshold_for
from core.matching.protocol import in_brief
from core.matching.registry import Variant
from core.models.files import model_paths
from sensors.files import read_frame
from sensors.samples import listed_samples
from sensors.simulator import CAST, still
from tests.support.live import recogniser_knowing

THRESHOLD = threshold_for(0.001)
PEOPLE = ("001", "002", "003", "004")
STRANGERS = ("006", "007", "008")


@pytest.fixture
def scorer(models):
    return Variant.named("fused").scorer()


@pytest.fixture
def finder(models):
    return FaceFinder(FaceDetector(model_paths().detector))


@pytest.fixture
def london(finder, shared):
    return lambda name: finder.find(read_frame(shared / "data" / "london" / f"{name}.jpg"))[0].head_region()


@pytest.fixture
def simulated(finder):
    return lambda person, yaw_deg=0, seed=0: finder.find(still(person, yaw_deg, seed=seed)[0])[0].head_region()


def test_one_frontal_photograph_names_a_profile_and_no_stranger(scorer, london):
    assert scorer.rank(london("001_03"), limit=3) == []
    scorer.update({person: scorer.matcher.describe([london(f"{person}_03")]) for person in PEOPLE})
    firsts, seconds = zip(*(scorer.rank(london(f"{person}_10"), limit=2) for person in PEOPLE), strict=True)
    assert [(each.person_id, each.view_yaw_deg >= 75) for each in firsts] == [(person, True) for person in PEOPLE]
    assert sum(each.value > THRESHOLD for each in firsts) >= len(PEOPLE) - 1  # nine profiles in ten are named
    assert max(each.value for each in seconds) < THRESHOLD
    for person in STRANGERS:
        assert all(scorer.rank(london(f"{person}_{view}"), limit=1)[0].value < THRESHOLD for view in ("08", "10"))
    scorer.update({}, ["001", "nobody"])
    ranking = scorer.rank(london("001_08"), limit=10)
    assert {score.person_id for score in ranking} == set(PEOPLE[1:])
    assert ranking[0].value < THRESHOLD


def test_a_real_profile_helps_in_any_order_of_captures(scorer, london):
    front, side, probe = london("002_03"), london("002_01"), london("002_10")
    values = []
    for captures in [front], [front, side], [side, front]:
        scorer.update({"002": scorer.matcher.describe(captures)})
        values.append(scorer.rank(probe, limit=1)[0].value)
    assert values[0] + 0.5 < values[1] == pytest.approx(values[2], abs=0.01)


def in_cap_and_sunglasses(face):
    colour = face.frame.colour.copy()
    for corners_mm, paint in (((-75, -52), (75, -18)), (20, 20, 25)), (((-90, -150), (90, -56)), (40, 70, 150)):
        corners_px = face.to_pixels(np.array([(x, y, 35.0) for x, y in corners_mm])).astype(int)
        cv2.rectangle(colour, *corners_px.tolist(), paint, cv2.FILLED)
    return replace(face, frame=replace(face.frame, colour=colour))


def test_a_member_enrolled_in_an_outfit_is_noted_and_attracts_no_stranger_who_wears_it(scorer, london):
    plain = [london(f"{person}_03") for person in (*PEOPLE, *STRANGERS)]
    dressed = list(map(in_cap_and_sunglasses, plain))
    assert not any(map(scorer.matcher.is_indistinct, plain))
    assert all(map(scorer.matcher.is_indistinct, dressed))
    for member in dressed:
        scorer.update({"": scorer.matcher.describe([member])})
        assert max(scorer.rank(face, limit=1)[0].value for face in dressed if face is not member) < THRESHOLD


def test_statistics_from_another_version_are_refused_with_the_remedy(scorer):
    statistics = {name: array for name, array in scorer.calibration.statistics.items() if name != "lengths"}
    with pytest.raises(SidelongError, match="sidelong calibrate"):
        Variant.named("fused").matcher(statistics)


def test_someone_enrolled_twice_leads_twice(scorer, london):
    enrolled = {"first": "001_03", "other": "002_03", "again": "001_08"}
    scorer.update({person: scorer.matcher.describe([london(name)]) for person, name in enrolled.items()})
    ranking = scorer.rank(london("001_04"), limit=3)
    assert {score.person_id for score in ranking if score.value > THRESHOLD} == {"first", "again"}


@pytest.mark.parametrize("blur_mm", [2, 3.5, 5, 8])
def test_blurred_faces_do_not_collapse_into_one_person(scorer, london, blur_mm):
    def blurred(name):
        face = london(name)
        colour = cv2.GaussianBlur(face.frame.colour, (0, 0), blur_mm * face.px_per_mm)
        return replace(face, frame=replace(face.frame, colour=colour))

    def is_named(face):
        return scorer.rank(face, limit=1)[0].value > THRESHOLD and not Quality.of(face).flaws(TO_NAME)

    scorer.update({"001": scorer.matcher.describe([blurred("001_03")])})
    assert not any(is_named(blurred(f"{person}_03")) for person in STRANGERS)
    assert is_named(blurred("001_08")) == (blur_mm < 4)


def test_a_lone_simulated_head_is_known_in_profile_and_its_kind_are_strangers(scorer, simulated):
    stored = pack_arrays(scorer.matcher.describe([simulated(CAST[0])]))
    assert len(stored) < 25_000
    scorer.update({"A": unpack_arrays(stored)})
    assert scorer.rank(simulated(CAST[0], -85, seed=1), limit=1)[0].value > THRESHOLD
    for person, yaw_deg in zip(CAST[1:], (0, 0, 20, 60, -85), strict=True):
        assert scorer.rank(simulated(person, yaw_deg), limit=1)[0].value < THRESHOLD


def test_describing_on_other_threads_changes_no_answer(scorer, london):
    captures, probe = [london(f"{person}_03") for person in PEOPLE[:2]], london("001_05")
    alone = [scorer.matcher.describe([capture]) for capture in captures]
    scorer.update({"001": alone[0]})
    expected = scorer.rank(probe, limit=1)
    with ThreadPoolExecutor(2) as pool:
        together = pool.map(lambda capture: scorer.matcher.describe([capture]), captures)
        assert scorer.rank(probe, limit=1) == expected
    assert list(map(pack_arrays, together)) == list(map(pack_arrays, alone))


def test_fetched_shapes_give_the_same_scores_and_without_them_the_embeddings_decide(scorer, simulated):
    whole = {person.name: scorer.matcher.describe([simulated(person)]) for person in CAST[:2]}
    probe = scorer.matcher.observe(simulated(CAST[0], 20, seed=1))
    scorer.update(whole)
    held = [likeness.values.tolist() for likeness in scorer.matcher.compare(probe)]
    scorer.update({name: in_brief(template) for name, template in whole.items()})
    for reachable, expected in (whole, held), ({CAST[0].name: whole[CAST[0].name]}, held[:-1]):
        scorer.matcher.fetch_details_from(lambda _, reachable=reachable: reachable)
        probe.__dict__.pop("shape")  # which remembers its comparisons
        assert [likeness.values.tolist() for likeness in scorer.matcher.compare(probe)] == expected


def test_in_profile_two_leaders_get_an_early_shape_so_that_a_twin_stays_level(scorer, simulated):
    templates = {person.name: scorer.matcher.describe([simulated(person)]) for person in CAST[:3]}
    scorer.update(templates)
    probe = simulated(CAST[0], -85, seed=1)

    def with_shapes():
        """How many people's shapes have been compared by each answer."""
        observed, compared = scorer.matcher.observe(probe), set()
        compare = observed.shape.likeness_to
        observed.shape.likeness_to = lambda people, *rest: compared.update(people) or compare(people, *rest)
        return [len(compared) for _ in scorer.matcher.compare(observed)]

    assert with_shapes() == [0, 2, 2, 3]
    scorer.update({"twin": templates[CAST[0].name]})
    assert with_shapes() == [0, 2, 2, 4]
    for likeness in scorer.matcher.compare(scorer.matcher.observe(probe)):
        values = dict(zip(likeness.people, likeness.values, strict=True))
        assert values["twin"] == pytest.approx(values[CAST[0].name], abs=1e-3)


def test_the_expected_person_is_among_the_first_whose_shapes_are_compared(scorer, simulated):
    scorer.update({person.name: scorer.matcher.describe([simulated(person)]) for person in CAST[:4]})
    probe = simulated(CAST[0], -85, seed=1)
    plain, shaped, *_ = scorer.matcher.compare(scorer.matcher.observe(probe))
    last = int(plain.values.argmin())
    assert shaped.values[last] == plain.values[last]
    plain, shaped, *_ = scorer.matcher.compare(scorer.matcher.observe_as(probe, plain.people[last]))
    assert shaped.values[last] != plain.values[last]


def test_noisy_frames_match_better_together_than_each_alone(models):
    person, random = CAST[0], np.random.default_rng(0)
    with recogniser_knowing(*CAST[:3]) as recogniser:
        frame, pose = still(person, 20, distance_mm=1400)
        noisy = (np.clip(frame.colour + random.normal(0, 25, frame.colour.shape), 0, 255) for _ in range(3))
        faces = [Face(replace(frame, colour=colour.astype(np.uint8), depth_mm=None), pose) for colour in noisy]
        alone, together = [recogniser.rank(face)[0] for face in faces], recogniser.rank_together(faces)[0]
        assert recogniser.rank_together(faces[:1] * 3)[0].score == pytest.approx(alone[0].score, abs=1e-3)
    assert together.name == person.name
    assert together.score > np.mean([each.score for each in alone])


def test_pixels_that_a_depth_camera_left_black_cost_little(scorer, simulated):
    clean = simulated(CAST[0], 20, seed=1)
    kept = np.random.default_rng(0).random((*clean.frame.colour.shape[:2], 1)) > 0.1
    speckled = replace(clean, frame=replace(clean.frame, colour=clean.frame.colour * kept))
    one, other = (scorer.matcher.observe(face).crops.embedding(1) for face in (clean, speckled))
    assert one @ other > 0.97 * np.linalg.norm(one) * np.linalg.norm(other)


def test_a_photograph_observed_in_full_ranks_the_same_and_keeps_no_picture(scorer, london):
    scorer.update({person: scorer.matcher.describe([london(f"{person}_03")]) for person in PEOPLE})
    face = london("002_10")
    expected, probe = scorer.rank(face, limit=4), scorer.matcher.observe_in_full(face)
    picture = weakref.ref(face.frame.colour)
    del face
    assert picture() is None
    assert np.array_equal(probe.crops.embedding(4), probe.crops.embedding(3))  # its own copy is gone too
    assert scorer.rank_probe(probe, limit=4) == expected


def test_the_first_person_before_an_infrared_camera_is_named_and_few_strangers_are(scorer, finder, shared):
    samples = listed_samples(shared / "data/infrared/single.csv").samples
    portraits = {each.person: finder.find_main(each.load()) for each in samples if each.role is Role.ENROL}
    probed = [each for each in samples if each.role is Role.PROBE][::3]
    probes = [(each.person, scorer.matcher.observe(finder.find_main(each.load()))) for each in probed]
    named = {True: [], False: []}
    for member, portrait in portraits.items():
        scorer.update({member: scorer.matcher.describe([portrait])}, portraits)
        for person, probe in probes:
            named[person == member].append(scorer.rank_probe(probe, limit=1, threshold=THRESHOLD)[0].value > THRESHOLD)
    assert np.mean(named[True]) > 0.9
    assert np.mean(named[False]) < 0.01


@pytest.mark.parametrize(("people", "counts"), [(30, [1, 1, 3, 1]), (29, [3, 3, 3, 3])])
def test_quick_frames_in_a_large_gallery_share_their_further_crops(scorer, simulated, people, counts):
    matcher, template = scorer.matcher, scorer.matcher.describe([simulated(CAST[0])])
    scorer.update({str(number): template for number in range(people)})
    faces = [replace(simulated(CAST[1], yaw_deg), fitted_to_depth=False) for yaw_deg in (0, 5, 10, 15)]
    probes = [matcher.observe_quickly(face) for face in faces]
    for probe in *probes, matcher.observe_together(faces[:3]), matcher.observe_together(faces[1:]):
        list(matcher.compare(probe))
    assert [probe.crops.embedded_count for probe in probes] == counts

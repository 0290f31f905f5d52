"""Any two faces are more alike from one side or one camera, which must not favour the few who were enrolled so."""

import pytest

from core.evaluation.samples import Role
from core.head.finding.finder import FaceFinder
from core.matching.calibration import threshold_for
from core.matching.registry import Variant
from core.models.files import model_paths
from sensors.files import read_frame
from sensors.samples import listed_samples


@pytest.mark.parametrize("method", ["cov+lbp", "p2ca"])
def test_people_enrolled_from_five_sides_do_not_collect_the_others_half_profiles(shared, models, method):
    folder, finder, scorer = shared / "data/london", FaceFinder.using(model_paths()), Variant.named(method).scorer()
    people = sorted(path.name[:3] for path in folder.glob("*_03.jpg"))[:18]

    def faces(person, *numbers):
        return [finder.find_main(read_frame(folder / f"{person}_{number:02}.jpg")) for number in numbers]

    enrolled = {person: faces(person, 1, 2, 3, 4, 5) for person in people[:2]}
    enrolled |= {person: faces(person, 3) for person in people[2:12]}
    scorer.update({person: scorer.matcher.describe(captures) for person, captures in enrolled.items()})
    leaders = [(person, scorer.rank(face, limit=1)[0]) for person in people for face in faces(person, 7, 9)]
    assert max(best.value for person, best in leaders if best.person_id != person) < threshold_for(0.001)
    assert all(best.person_id == person for person, best in leaders[:4])


@pytest.mark.parametrize("method", ["cov+lbp", "p2ca"])
def test_the_one_member_from_the_probes_camera_does_not_collect_its_strangers(shared, models, method):
    finder, scorer = FaceFinder.using(model_paths()), Variant.named(method).scorer()
    others = sorted((shared / "data/london").glob("*_03.jpg"))[:5]
    scorer.update({file.name: scorer.matcher.describe([finder.find_main(read_frame(file))]) for file in others})
    samples = listed_samples(shared / "data/pointing04/single.csv").samples
    frontal = [each for each in samples if each.role is Role.ENROL or each.yaw_deg == 0]
    faces = [(each, finder.find_main(each.load())) for each in frontal]
    scores = []
    for member, capture in faces:
        if member.role is Role.ENROL:
            scorer.update({"member": scorer.matcher.describe([capture])})
            strangers = (face for each, face in faces if each.role is Role.PROBE and each.person != member.person)
            scores += [scorer.rank(face, limit=1)[0].value for face in strangers]
    assert len(scores) > 200
    assert max(scores) < threshold_for(0.001)

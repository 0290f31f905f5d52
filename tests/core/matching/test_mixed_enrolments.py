"""Any two faces are more alike from the same side, which must not favour the few who were enrolled from there."""

import pytest

from core.head.finding.finder import FaceFinder
from core.matching.calibration import threshold_for
from core.matching.registry import Variant
from core.models.files import model_paths
from sensors.files import read_frame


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

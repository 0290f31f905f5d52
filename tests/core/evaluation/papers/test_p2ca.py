from core.evaluation.papers.p2ca import TUNED, WITHOUT, p2ca_experiments
from core.evaluation.samples import Role, Sample
from core.evaluation.study import FoundProbe, Study
from core.head.face import Face
from sensors.simulator import CAST, still


def test_those_who_fit_the_table_are_left_out_of_its_test():
    faces = [Face(*still(person), fitted_to_depth=True).head_region() for person in CAST[:5]]
    people = [str(place) for place in range(10)]
    study = Study("", True, people, {person: [faces[place % 5]] for place, person in enumerate(people)})
    for place, person in enumerate(people):
        study.probes += [FoundProbe(Sample("", person, Role.PROBE, None, yaw_deg=0), faces[place % 5])] * (
            1 + place // 5 * 2
        )

    tables = {table.title: table.rows for table in p2ca_experiments(study, lambda items, label: items)}

    # Each of the first five is the double of one of the rest, and would take their place if left in the gallery.
    by_pose = tables["Rank-1 by pose"]
    assert [row["all"].of for row in by_pose.values()] == [15] * 4
    assert by_pose[TUNED]["all"].count == 15
    assert tables["Rank-1 against the number of eigenvectors"][WITHOUT]["21"] == by_pose[WITHOUT]["all"]
    assert tables["What each of our departures adds"]["+ strips and 30 eigenvectors"]["all"].of == 20
    assert tables["The direct match"][TUNED]["rank-1"].of == 5

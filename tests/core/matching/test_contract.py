"""What every row of the registry must do."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from core.gallery.storage.packing import pack_arrays, unpack_arrays
from core.head.face import Face
from core.head.finding.finder import FaceFinder
from core.matching import stamps
from core.matching.calibration import threshold_for
from core.matching.registry import METHODS, Variant
from core.recognition.judgement import judge_face
from core.recognition.verdict import Candidate
from sensors.simulator import CAST, still

THRESHOLD = threshold_for(0.001)


@cache
def face_of(who, yaw_deg=0, seed=0):
    return FaceFinder(None).find(still(CAST[who], yaw_deg, seed=seed)[0])[0].head_region()


@pytest.fixture(params=[(name, preset) for name, method in METHODS.items() for preset in method.presets], ids="/".join)
def variant(request):
    if METHODS[request.param[0]].needs_network:
        request.getfixturevalue("models")
    return Variant.named(*request.param)


def knowing(variant, **faces):
    scorer = variant.scorer()
    scorer.update({name: unpack_arrays(pack_arrays(scorer.matcher.describe([face]))) for name, face in faces.items()})
    return scorer


def test_it_is_calibrated_ranks_the_right_person_first_and_scores_strangers_low(variant):
    scorer = knowing(variant, a=face_of(0), b=face_of(1), c=face_of(2))
    assert scorer.calibration is not None
    ranking = scorer.rank(face_of(1, seed=1), limit=2)
    assert (len(ranking), ranking[0].person_id) == (2, "b")
    assert ranking[0].value > ranking[1].value
    # The promise is a rate, and says nothing of one pair. One stranger in 100 passes 2, so two of six hardly ever do.
    strangers = sorted(scorer.rank(face_of(who, yaw_deg), limit=1)[0].value for who in (3, 4, 5) for yaw_deg in (0, 80))
    assert strangers[-2] < 2


def test_people_are_replaced_and_forgotten_whole(variant):
    scorer, probe = knowing(variant, a=face_of(0), b=face_of(1), c=face_of(2)), face_of(0, seed=1)
    scorer.rank(probe, limit=5)
    scorer.update({"b": scorer.matcher.describe([face_of(3)])}, ["a", "never enrolled"])
    left, fresh = scorer.rank(probe, limit=5), knowing(variant, b=face_of(3), c=face_of(2)).rank(probe, limit=5)
    assert [each.person_id for each in left] == [each.person_id for each in fresh]
    assert [each.value for each in left] == pytest.approx([each.value for each in fresh], abs=1e-3)
    scorer.update({}, ["b", "c"])
    assert scorer.rank(probe, limit=5) == []


def test_two_black_pictures_are_no_match(variant):
    def black(face):
        return replace(face, frame=replace(face.frame, colour=np.ones_like(face.frame.colour)))

    probe = black(face_of(1))
    ranking = [
        Candidate("a", "a", each.value, 0) for each in knowing(variant, a=black(face_of(0))).rank(probe, limit=1)
    ]
    assert judge_face(probe, ranking, threshold=THRESHOLD).person is None


def test_refitting_a_shared_file_changes_the_stamp(variant, monkeypatch, tmp_path):
    files, seen = stamps.SHARED_DATA, {variant.matcher({}).stamp}
    assert variant.matcher({}).stamp in seen
    for file in files:
        (tmp_path / file.name).write_bytes(file.read_bytes() + b" ")
        monkeypatch.setattr(stamps, "SHARED_DATA", [tmp_path / each.name if each is file else each for each in files])
        seen.add(variant.matcher({}).stamp)
    assert len(seen) == 1 + len(files) == 3


def fingerprint(template):
    """Each entry projected on a few fixed random directions, so that any change of its values shows."""
    rng, arrays = np.random.default_rng(0), (np.ravel(template[name]).astype(float) for name in sorted(template))
    return [(rng.normal(size=(4, each.size)) @ each / (np.linalg.norm(each) or 1)).round(3).tolist() for each in arrays]


def test_a_template_changes_only_with_its_stamp(variant):
    """If this fails after a deliberate change, raise the method's TEMPLATE_VERSION and record the printed values."""
    matcher, (frame, pose) = variant.matcher({}), still(CAST[0])
    made = {"stamp": matcher.stamp, "values": fingerprint(matcher.describe([Face(frame, pose, True).head_region()]))}
    print(json.dumps({variant.label: made}))
    recorded = json.loads(Path(__file__).with_name("templates.json").read_text())[variant.label]
    assert made["stamp"] == recorded["stamp"]
    # The network's integers round differently from one processor to another.
    assert np.array(made["values"]) == pytest.approx(np.array(recorded["values"]), abs=0.4 if variant.network else 0.05)

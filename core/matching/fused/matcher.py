"""The fused method."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from core.frame import Array
from core.head.crops import as_complex, similarity, square_crop
from core.head.face import Face
from core.head.model import KEYPOINTS_MM
from core.matching.calibration import attempt_score, cohort_deviates
from core.matching.fused.sface import SIDE_PX, SFace
from core.matching.protocol import Score, Template

if TYPE_CHECKING:
    from core.model_files import ModelPaths

TRAINING_KEYPOINTS_PX = np.array([38.29 + 51.70j, 73.53 + 51.50j, 56.03 + 71.74j, 41.55 + 92.37j, 70.73 + 92.20j])


class FusedMatcher:
    stamp = "fused-plain"

    def __init__(self, models: "ModelPaths") -> None:
        self._network = SFace(models.embedder)
        self._people: dict[str, Array] = {}

    def _embed(self, face: Face) -> Array:
        keypoints = face.to_pixels(KEYPOINTS_MM) if face.keypoints_px is None else face.keypoints_px
        step, origin = similarity(as_complex(keypoints), TRAINING_KEYPOINTS_PX)
        crop = square_crop(face.frame.colour, 1 / step, -origin / step, SIDE_PX)
        vector = self._network(crop) + self._network(crop[:, ::-1])
        return vector / np.linalg.norm(vector)

    def describe(self, captures: Sequence[Face]) -> Template:
        total = np.sum([self._embed(face) for face in captures], axis=0)
        return {"embedding": total / np.linalg.norm(total)}

    def update(self, added: Mapping[str, Template], removed: Iterable[str] = ()) -> None:
        for person_id in removed:
            self._people.pop(person_id, None)
        self._people.update({person_id: template["embedding"] for person_id, template in added.items()})
        self._matrix = np.array(list(self._people.values()))

    def rank(self, face: Face, *, limit: int) -> list[Score]:
        if not self._people:
            return []
        deviates = cohort_deviates(self._matrix @ self._embed(face), mean=0.12, spread=0.1, weight=4)
        values, ids = attempt_score(deviates, len(deviates)), list(self._people)
        yaw_deg = 5.0 * round(np.clip(face.pose.yaw_deg, -90, 90) / 5)
        return [Score(ids[row], float(values[row]), yaw_deg) for row in np.argsort(-values)[:limit]]

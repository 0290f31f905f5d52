"""Finding and following faces with whatever a frame and the model files allow."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from core.errors import SidelongError
from core.frame import ROTATIONS, Array, Box, Frame
from core.head.checks.liveness import check_liveness
from core.head.face import Face
from core.head.finding.depth_search import head_blobs
from core.head.finding.detector import BOX_HEIGHT_MM, SURE_CONFIDENCE, FaceDetector
from core.head.geometry import HeadPose, about_axes
from core.head.model import KEYPOINTS_MM
from core.head.pose.depth_fit import fit_blob, fit_detected, fit_following
from core.head.subject import main_face, prominence
from core.models.files import REMEDY, ModelPaths, model_fault

START_TURNS_DEG = ((0, 0), (-25, 0), (25, 0), (0, -25), (0, 25))  # yaw and pitch about the detector's pose
MAX_DISAGREEMENT_MM = 35.0  # between the detector's keypoints and the fit's
MAX_DOUBTFUL_YAW_DEG = 45.0  # poor fits in profile mostly lie on hair or a cheek
SAME_FACE_MM = 70.0
SAME_HEAD_MM = 170.0
SHOULDER_REACH_MM = 270.0
SHOULDER_DROPS_MM = (100.0, 450.0)  # below the skull's centre
FACE_MIDDLE_MM = np.array([0.0, 0.0, 35.0])
# Measured on LFW: no face upside down reaches the confidence, and nearly every subject this share of the picture.
UPRIGHT_CONFIDENCE, SUBJECT_SHARE = 0.905, 0.2
TURNED_MARGIN = 1.2  # a head that leans by 45° is found about as well in two turns


class FaceFinder:
    """With a detector, colour finds a face and depth poses it. Without one, depth does both."""

    def __init__(self, detector: FaceDetector | None) -> None:
        self._detector = detector

    @classmethod
    def using(cls, models: ModelPaths | None) -> Self:
        return cls(None if models is None else FaceDetector(models.detector))

    def find(self, frame: Frame, known: Sequence[Face] = (), *, main_only: bool = False) -> list[Face]:
        """The faces other than `known`, most prominent first. With `main_only`, any but the first may be missing.

        A detected face whose depth is not a head's is among them, not fitted to depth, for liveness to judge.
        """
        return sorted(self._find(frame, known, main_only), key=prominence, reverse=True)

    def find_upright(self, frame: Frame, *, main_only: bool = False) -> list[Face]:
        """The faces in a single picture, which is first turned if they lie on their side or upside down."""
        faces = self.find(frame, main_only=main_only)
        upright = next((face for face in faces if face.keypoints_px is not None), None)
        if self._detector is None or (upright and (main_only or _is_plainly_the_subject(upright))):
            return faces
        turned = {turn: main_face(self._detector.detect(frame.rotated(turn))) for turn in ROTATIONS[1:]}
        weights = {turn: prominence(face) for turn, face in turned.items() if face and _outweighs(face, upright)}
        if not weights:
            return faces
        turn_deg = max(weights, key=weights.__getitem__)
        found = self.find(frame.rotated(turn_deg), main_only=main_only)
        # Those who were upright are bystanders, unless they were the subject seen the wrong way up.
        others = [_turned(face, found[0].frame, turn_deg) for face in faces if upright and found]
        return found + [face for face in others if not _is_among(face, found, SAME_HEAD_MM / 2)]

    def find_main(self, frame: Frame) -> Face | None:
        """The most prominent face in a single picture."""
        return main_face(self.find_upright(frame, main_only=True))

    def upright_turn(self, frame: Frame) -> int | None:
        """The clockwise rotation that makes the frame's faces upright, or None if none shows a face."""
        detector = self._detector
        return next((turn for turn in ROTATIONS if detector and detector.detect(frame.rotated(turn))), None)

    def _find(self, frame: Frame, known: Sequence[Face], main_only: bool) -> list[Face]:
        if self._detector is None:
            if frame.depth_mm is None:
                raise SidelongError(f"Finding a face without depth needs the model files. {model_fault() or REMEDY}")
            return _found_in_depth(frame, known)
        detected = [f for f in self._detector.detect(frame, known, main_only=main_only) if not _is_among(f, known)]
        if frame.depth_mm is None:
            return detected
        # The detector misses some profiles, bowed heads and dark faces, which depth still shows.
        if not detected and not known:
            return _found_in_depth(frame, known)
        faces: list[Face] = []
        for face in map(_fitted_to_depth, detected):
            if not _is_among(face, [*known, *faces]):
                faces.append(face)
        return faces

    def follow(self, frame: Frame, previous: Face) -> Face | None:
        """The same head in the next frame, or None if it has gone."""
        has_depth = frame.depth_mm is not None
        if has_depth and previous.fitted_to_depth and (pose := fit_following(frame, previous.pose)):
            return Face(frame, pose, fitted_to_depth=True, confidence=previous.confidence)
        face = self._detector.follow(frame, previous) if self._detector else None
        return _fitted_to_depth(face) if face and has_depth else face


def _is_plainly_the_subject(face: Face) -> bool:
    """False for what may be a bystander beside a subject who lies sideways, or a face that is really upside down."""
    share = BOX_HEIGHT_MM * prominence(face) / max(face.frame.colour.shape[:2])
    return face.confidence >= UPRIGHT_CONFIDENCE and share >= SUBJECT_SHARE


def _outweighs(turned: Face, upright: Face | None) -> bool:
    if upright is None:
        return True
    return turned.confidence >= SURE_CONFIDENCE and prominence(turned) > TURNED_MARGIN * prominence(upright)


def _turned(face: Face, frame: Frame, turn_deg: int) -> Face:
    """The face in its frame after that was turned clockwise."""
    turn, pose = about_axes("z", turn_deg), face.pose
    pose = replace(pose, rotation=turn @ pose.rotation, translation_mm=turn @ pose.translation_mm)
    return replace(face, frame=frame, pose=pose, keypoints_px=None)


def _found_in_depth(frame: Frame, known: Sequence[Face]) -> list[Face]:
    def is_live(pose: HeadPose) -> bool:
        return abs(pose.yaw_deg) < MAX_DOUBTFUL_YAW_DEG and bool(check_liveness(Face(frame, pose, True)).live)

    faces: list[Face] = []
    for blob_mm in head_blobs(frame):
        is_new = not any(_is_part_of(blob_mm, face) for face in [*known, *faces])
        if is_new and (pose := fit_blob(frame, blob_mm, is_live)):
            face = Face(frame, pose, fitted_to_depth=True)
            if not _is_among(face, [*known, *faces]):
                faces.append(face)
    # A bare shoulder can pass for a face, and be found before the head above it.
    return [f for f in faces if not any(_is_on_shoulders(f.pose.skull_centre_mm, other) for other in faces)]


def _is_part_of(blob_mm: Array, face: Face) -> bool:
    return bool(np.linalg.norm(blob_mm - face.pose.skull_centre_mm) < SAME_HEAD_MM) or _is_on_shoulders(blob_mm, face)


def _is_on_shoulders(point_mm: Array, face: Face) -> bool:
    across, below, behind = point_mm - face.pose.skull_centre_mm
    return bool(np.hypot(across, behind) < SHOULDER_REACH_MM and SHOULDER_DROPS_MM[0] < below < SHOULDER_DROPS_MM[1])


def _is_among(face: Face, others: Sequence[Face], reach_mm: float = SAME_FACE_MM) -> bool:
    middle_px = face.to_pixels(FACE_MIDDLE_MM)
    return any(
        np.linalg.norm(other.to_pixels(FACE_MIDDLE_MM) - middle_px) < reach_mm * other.px_per_mm for other in others
    )


def _fitted_to_depth(face: Face) -> Face:
    """The detected face with the pose that depth gives it, or unchanged if no head is there."""
    assert face.frame.depth_mm is not None
    lens, guess = face.frame.intrinsics, face.pose
    keypoints_px = face.to_pixels(KEYPOINTS_MM) if face.keypoints_px is None else face.keypoints_px
    depths_mm = face.frame.depth_mm[Box.around(keypoints_px).within(lens.width, lens.height).slices]
    if not depths_mm.any():
        return face
    # The lower quartile stays on the face when the background shows between a profile's keypoints.
    middle_mm = lens.deproject(keypoints_px.mean(axis=0), float(np.quantile(depths_mm[depths_mm > 0], 0.25)) + 12)
    starts = []
    for yaw_deg, pitch_deg in START_TURNS_DEG:
        angles = guess.yaw_deg + yaw_deg, guess.pitch_deg + pitch_deg, guess.roll_deg
        rotation = HeadPose.from_angles(middle_mm, *angles).rotation
        starts.append(HeadPose(rotation, middle_mm - rotation @ KEYPOINTS_MM.mean(axis=0)))
    pose = fit_detected(face.frame, starts) or _fit_from_cold(face, middle_mm)
    if pose is None:
        return face
    fitted = replace(face, pose=pose, fitted_to_depth=True)
    gap_px = np.linalg.norm(fitted.to_pixels(KEYPOINTS_MM).mean(axis=0) - keypoints_px.mean(axis=0))
    return fitted if gap_px < MAX_DISAGREEMENT_MM * fitted.px_per_mm else face


def _fit_from_cold(face: Face, middle_mm: Array) -> HeadPose | None:
    blobs = (blob_mm for blob_mm in head_blobs(face.frame) if np.linalg.norm(blob_mm - middle_mm) < SAME_HEAD_MM)
    blob_mm = next(blobs, None)
    return None if blob_mm is None else fit_blob(face.frame, blob_mm)

"""One look at a face: its ranking, its liveness and its quality together give the verdict."""

from collections.abc import Sequence

from core.head.face import Face
from core.head.liveness import check_liveness
from core.head.quality import TO_NAME, Quality
from core.verdict import Candidate, Verdict, decide


def liveness_of(face: Face) -> tuple[bool | None, str]:
    """Whether the face is live, and what to tell the person if depth should have shown that and did not."""
    liveness = check_liveness(face)
    return liveness.live, "" if face.frame.depth_mm is None else liveness.hint


def judge_face(face: Face, candidates: Sequence[Candidate], *, threshold: float, doubt: str = "") -> Verdict:
    """A `doubt` from the caller withholds the name, as one about liveness or quality does."""
    live, hint = liveness_of(face)
    return decide(candidates, threshold=threshold, live=live, doubt=hint or doubt or Quality.of(face).advice(TO_NAME))

"""Sentences that say why a probe got a name, or got none."""

from collections.abc import Sequence

from core.head.checks.quality import TO_ENROL_SIDE, Flaw, Quality
from core.head.face import Face
from core.inspection.lineup import Probe
from core.recognition.verdict import CLOSE_LEADERS_HINT, Outcome, Verdict

STAYING = "No name: a face in view gets many tries, so the longer it stays the more it must score."
FAR_DEG = {"turned": 30, "tilted": 20}  # smaller differences of pose seldom cost a name


def score_text(score: float) -> str:
    return f"{score:z.1f}".replace("-", "−")


def reason_for(verdict: Verdict, threshold: float) -> str:
    """The rule that gave this verdict, with its figures."""
    ranking = verdict.candidates
    if verdict.outcome is Outcome.NO_FACE:
        return "No face was found."
    if verdict.outcome is Outcome.SPOOF:
        return "No name: the depth is not that of a head."
    if verdict.person is not None:
        return f"Named: {verdict.name} scores {score_text(verdict.person.score)}, and {threshold:.1f} is enough."
    if verdict.hint == CLOSE_LEADERS_HINT and len(ranking) > 1:
        first, second = (f"{each.name} ({score_text(each.score)})" for each in ranking[:2])
        return f"No name: {first} is not far enough ahead of {second}."
    if verdict.hint:
        return f"No name, whatever the score: {verdict.hint}"
    if not ranking:
        return "No name: there was nobody to compare this face with."
    if ranking[0].score >= threshold:
        return STAYING if verdict.outcome is Outcome.UNKNOWN else "No name yet: a few frames must agree."
    shown = min(ranking[0].score, round(threshold, 1) - 0.1)  # a near miss must not round up to the threshold
    return f"No name: the leader, {ranking[0].name}, scores {score_text(shown)}, and {threshold:.1f} is needed."


def truth_about(probe: Probe, verdict: Verdict, *, is_enrolled: bool) -> str:
    """A sentence on where the right person ranks, or "" if it is not known who that is."""
    if not (who := probe.true_id):
        return ""
    if probe.is_stranger:
        return f"This is {who}, who is not in this gallery."
    if not is_enrolled:
        return f"This is {who}, who could not be enrolled."
    for place, candidate in enumerate(verdict.candidates, 1):
        if candidate.id == who:
            return f"This is {who}, in place {place} with {score_text(candidate.score)}."
    return f"This is {who}" + (f", who is not in the first {len(verdict.candidates)}." if verdict.candidates else ".")


def handicaps_of(face: Face, name: str, captures: Sequence[Face], true_yaw_deg: float | None = None) -> str:
    """Describes what makes this face hard to compare with a person's captures, or returns ""."""
    yaw_deg, sentences = face.pose.yaw_deg, []
    nearest = min(captures, key=lambda capture: abs(capture.pose.yaw_deg - yaw_deg))
    gaps_deg = {
        "turned": abs(nearest.pose.yaw_deg - yaw_deg),
        "tilted": abs(nearest.pose.pitch_deg - face.pose.pitch_deg),
    }
    if gaps := [f"{way} {gap_deg:.0f}°" for way, gap_deg in gaps_deg.items() if gap_deg > FAR_DEG[way]]:
        sentences.append(f"The face is {' and '.join(gaps)} from the nearest capture of {name}.")
    if true_yaw_deg is not None and abs(true_yaw_deg - yaw_deg) > FAR_DEG["turned"]:
        sentences.append(f"Its yaw was found as {yaw_deg:+.0f}°, but the manifest says {true_yaw_deg:+.0f}°.")
    for subject, each in ("The probe", face), ("The capture", nearest):
        if flaws := [flaw.description for flaw in Quality.of(each).flaws(TO_ENROL_SIDE) if flaw is not Flaw.TURNED]:
            sentences.append(f"{subject} is {' and '.join(flaws)}.")
    if face.frame.depth_mm is not None and not face.fitted_to_depth:
        sentences.append("No head could be fitted to the probe's depth.")
    return " ".join(sentences)

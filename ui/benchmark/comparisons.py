"""The live pipeline and single photographs against the peer, and a large gallery against a small one."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median

import cv2

from core.errors import SidelongError
from core.evaluation.samples import Progress
from core.frame import Frame
from core.gallery import temporary_gallery
from core.head.face import Face, most_frontal
from core.models.files import ModelPaths
from core.recognition.recogniser import Recogniser
from sensors.files import read_frame
from sensors.playback import frames_of
from sensors.source import Source
from ui.benchmark.live import WARM_UP_FRAMES, Figures, Laps, enrolment_ms, idle_core_share, warmed_up
from ui.benchmark.peer import Peer, bgr
from ui.benchmark.population import capture_of, enrol, fill_gallery
from ui.benchmark.processes import cold_start, peak_mb
from ui.benchmark.real_inputs import Photographs
from ui.benchmark.simulation import CAST_SIZE, FIRST_STRANGER, Shot, crowd, portrait, stream, stream_length

ENROLMENTS = 3
OTHER_VISITS = 2  # of strangers, and of groups: one turning to each side
LARGE_TO_SMALL = 100  # of the two galleries' sizes
MAX_RECORDED_FRAMES = 60 * 30  # a minute
ENROLMENT_GAP_FRAMES = 10
RECORDED_NAME = "The person in the recording"


@dataclass(frozen=True)
class Rig:
    """The settings that all the comparisons share."""

    models: ModelPaths
    progress: Progress
    people: int
    visits: int

    def stream(self, label: str) -> Iterator[Shot]:
        """The simulated visits, with a progress bar."""
        shots = stream(self.visits)
        return (next(shots) for _ in self.progress(range(stream_length(self.visits)), label=label))

    @contextmanager
    def recogniser(self, people: int) -> Iterator[Recogniser]:
        """A started recogniser on a temporary gallery of this many people."""
        with temporary_gallery() as gallery:
            fill_gallery(gallery, people)
            with closing(Recogniser(gallery)) as recogniser:
                recogniser.refresh()
                recogniser.start()
                yield recogniser

    def peer(self) -> Peer:
        """A peer that is warmed up, with as many people as we have."""
        portraits = [bgr(portrait(person)) for person in range(min(self.people, CAST_SIZE))]
        peer = Peer(self.models, portraits, people=self.people)
        for _ in range(WARM_UP_FRAMES):
            peer.identify(portraits[0])
        return peer

    def costs(self, recogniser: Recogniser) -> Figures:
        """The costs of an enrolment and of a start, with this recogniser's gallery."""
        clicks_ms = [enrolment_ms(recogniser, CAST_SIZE + n) for n in range(ENROLMENTS)]
        start_up_s, start_up_mb = cold_start(recogniser.gallery)
        return {"enrolment_ms": median(clicks_ms), "start_up_s": start_up_s, "start_up_mb": start_up_mb}


def against_peer(rig: Rig) -> Figures:
    """Times the simulated stream against the peer, by the clock. The peer's networks may use every core."""
    with rig.recogniser(rig.people) as recogniser, _opencv_threads(os.cpu_count() or 1):
        peer, peers, run = rig.peer(), Laps(), warmed_up(recogniser)
        for names, frame in rig.stream("Against the peer"):
            run.show(names, frame)
            picture = bgr(frame)
            with peers:
                peer.identify(picture)
        figures = {"people": rig.people, **run.figures(), "peer_frame_ms": peers.mean_ms, **rig.costs(recogniser)}
        figures["idle_core_share"] = idle_core_share(recogniser, duration_s=rig.visits)
    return figures | {"peak_mb": peak_mb()}


def with_strangers(rig: Rig) -> Figures:
    """Times simulated strangers one at a time, and then groups of members and strangers."""
    visits, members = min(rig.visits, OTHER_VISITS), min(rig.people, CAST_SIZE)
    streams = {"strangers": stream(visits, first=FIRST_STRANGER), "crowd": crowd(visits, members=members)}
    with rig.recogniser(rig.people) as recogniser:
        return {
            key: _beside_peer(rig, recogniser, shots, stream_length(visits), key.capitalize())
            for key, shots in streams.items()
        }


def on_recording(rig: Rig, recording: Source) -> Figures:
    """Times a recording against the peer. Its most frontal face is enrolled, and everyone else is a stranger."""
    with rig.recogniser(rig.people) as recogniser:
        enrol(recogniser, RECORDED_NAME, _most_frontal_in(recording))
        shots = (Shot(frozenset([RECORDED_NAME]), frame) for frame in frames_of(recording))
        figures = _beside_peer(rig, recogniser, shots, MAX_RECORDED_FRAMES, recording.label)
    return {"recording": {"title": recording.label, **figures}}


def _beside_peer(rig: Rig, recogniser: Recogniser, shots: Iterator[Shot], most_frames: int, label: str) -> Figures:
    """Times us and the peer in turn on one thread. The peer is timed for its surest face, and for every face."""
    with _opencv_threads(1):
        peer, run, (reading, first_face, other_faces) = rig.peer(), warmed_up(recogniser), (Laps(), Laps(), Laps())
        for _ in rig.progress(range(most_frames), label=label):
            with reading:
                shot = next(shots, None)
            if shot is None:
                break
            run.show(*shot)
            size, rows = _size(shot.frame), peer.identify_each(bgr(shot.frame))
            with first_face:
                next(rows, None)
            with other_faces:
                list(rows)
    return {key: each for key, each in run.figures().items() if key not in ("frames_to_name", "first_verdict_ms")} | {
        "size": size,
        "read_cpu_ms": reading.mean_cpu_ms,
        "peer_frame_ms": first_face.mean_ms,
        "peer_frame_cpu_ms": first_face.mean_cpu_ms,
        "peer_every_face_cpu_ms": first_face.mean_cpu_ms + other_faces.mean_cpu_ms,
    }


def on_photographs(rig: Rig, sets: Sequence[Photographs]) -> Figures:
    """Times us and the peer from each file to its verdict, in processor time on one thread."""
    return {"photographs": [_on_one_set(rig, photographs) for photographs in sets]}


def _on_one_set(rig: Rig, photographs: Photographs) -> Figures:
    with rig.recogniser(rig.people) as recogniser, _opencv_threads(1):
        for name, file in photographs.portraits.items():
            with suppress(SidelongError):  # as at a site, whoever could not be enrolled is a stranger
                enrol(recogniser, name, capture_of(read_frame(file)))

        def identify(file: Path) -> tuple[str, bool]:
            frame = read_frame(file)
            return _size(frame), recogniser.identify(frame)[1].name is not None

        peer, peers, ours, outcomes = rig.peer(), Laps(), Laps(), []
        identify(photographs.probes[0])
        peer.identify_file(photographs.probes[0])
        for file in rig.progress(photographs.probes, label=photographs.title):
            with ours:
                outcomes.append(identify(file))
            with peers:
                peer.identify_file(file)
    sizes, named = zip(*outcomes, strict=True)
    return {
        "title": photographs.title,
        "size": max(sizes, key=sizes.count),
        "count": len(named),
        "named_share": sum(named) / len(named),
        "cpu_ms": ours.mean_cpu_ms,
        "peer_cpu_ms": peers.mean_cpu_ms,
    }


def against_gallery_size(rig: Rig, large_people: int) -> Figures:
    sizes = {"small_gallery": large_people // LARGE_TO_SMALL, "large_gallery": large_people}
    with rig.recogniser(sizes["small_gallery"]) as small, rig.recogniser(large_people) as large:
        runs = [warmed_up(small), warmed_up(large)]
        for number, shot in enumerate(rig.stream("Small and large galleries")):
            for run in runs[:: 1 if number % 2 else -1]:  # whichever goes second finds the frame in the cache
                run.show(*shot)
        return {
            key: {"people": sizes[key], **run.figures(), **rig.costs(recogniser)}
            for key, run, recogniser in zip(sizes, runs, (small, large), strict=True)
        }


def _most_frontal_in(recording: Source) -> Face:
    best: list[Face] = []
    for frame in islice(frames_of(recording), 0, MAX_RECORDED_FRAMES, ENROLMENT_GAP_FRAMES):
        with suppress(SidelongError):
            best = [most_frontal([*best, capture_of(frame)])]
    if not best:
        raise SidelongError(f"{recording.label}: there is no face to enrol in this recording.")
    return best[0]


def _size(frame: Frame) -> str:
    return f"{frame.intrinsics.width}x{frame.intrinsics.height}"


@contextmanager
def _opencv_threads(count: int) -> Iterator[None]:
    """Sets OpenCV's thread count. Idle threads add to the peer's processor time, and too few slow its clock time."""
    before = cv2.getNumThreads()
    cv2.setNumThreads(count)
    try:
        yield
    finally:
        cv2.setNumThreads(before)

"""Files and galleries of any size, for the table of features. The public methods are its placeholders."""

import csv
import json
import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import lru_cache
from itertools import cycle, islice
from pathlib import Path
from tempfile import mkdtemp

import cv2
import numpy as np
from openpyxl import Workbook

from core.frame import Array, Frame
from core.gallery import Consent, Gallery, export_archive, temporary_gallery
from core.head.face import Face
from sensors.simulator import Actor
from ui.benchmark.attendance import fill_log
from ui.benchmark.peer import bgr
from ui.benchmark.population import capture_of, enrol_copies, fill_gallery
from ui.benchmark.processes import PASSPHRASE
from ui.benchmark.simulation import (
    CAST_SIZE,
    FRAMES_PER_S,
    TURN_DEG,
    draw,
    group,
    person,
    portrait,
    stream,
    stream_length,
    visit_of,
)

PROBE_YAWS_DEG = 30, -60
VISITS_PER_MEMBER = 100


class Inputs:
    """Makes inputs of one `size` in `folder`, and gives their paths. A gallery lasts as long as `stack`."""

    def __init__(self, size: int, folder: Path, stack: ExitStack) -> None:
        self.size, self._folder, self._stack = size, folder, stack
        self.gallery: Gallery | None = None  # the last one that was made

    def out(self) -> Path:
        """A fresh path for a command's output."""
        return self._new_folder() / "out"

    def portraits(self, height: str = "480") -> Path:
        """A folder with a JPEG of each of `size` people. A `height` of 3000 makes 12 megapixels."""
        folder = self._new_folder()
        for number in range(self.size):
            _write_picture(folder / f"Person {number}.jpg", _jpeg_of(number, 0), int(height))
        return folder

    def files(self, height: str = "480") -> list[Path]:
        return sorted(self.portraits(height).iterdir())

    def file(self) -> Path:
        """One RGB-D capture."""
        return self._recorded(iter([portrait(0, PROBE_YAWS_DEG[0])])) / "0_color.png"

    def photograph(self) -> Path:
        _write_picture(path := self._new_folder() / "photograph.jpg", _jpeg_of(0, PROBE_YAWS_DEG[0]), 480)
        return path

    def sheet(self) -> Path:
        """A workbook that lists `portraits`."""
        book, files = Workbook(write_only=True), self.files()
        page = book.create_sheet()
        for row in ("name", "ref", "photo"), *((file.stem, ref, file.name) for ref, file in enumerate(files, 1000)):
            page.append(row)
        book.save(path := files[0].with_name("people.xlsx"))
        return path

    def manifest(self) -> Path:
        """A CSV of `size` people, with a portrait and two turned pictures of each."""
        folder, rows = self._new_folder(), [("name", "file")]
        for number in range(self.size):
            for yaw_deg in 0, *PROBE_YAWS_DEG:
                rows.append((f"Person {number}", f"{number}_{yaw_deg}.jpg"))
                (folder / rows[-1][1]).write_bytes(_jpeg_of(number, yaw_deg))
        with (path := folder / "people.csv").open("w", newline="", encoding="utf-8") as table:
            csv.writer(table).writerows(rows)
        return path

    def video(self, faces: str = "1", height: str = "480") -> Path:
        """`size` colour frames as MJPEG, which is what webcams send. Any other `height` is 16:9."""
        pictures = [_widened(bgr(frame), int(height)) for frame in self._visit(int(faces))]
        path, (rows, columns, _) = self._new_folder() / "video.avi", pictures[0].shape
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FRAMES_PER_S, (columns, rows))
        for picture in islice(cycle(pictures), self.size):
            writer.write(picture)
        writer.release()
        return path

    def frames(self, faces: str = "1", count: str = "") -> Path:
        """A folder of `count` RGB-D frames, or else of `size`."""
        folder, length = self._recorded(self._visit(int(faces))), stream_length(1)
        for number in range(length, int(count or self.size)):
            for part in "color", "depth":
                shutil.copy(folder / f"{number % length}_{part}.png", folder / f"{number}_{part}.png")
        return folder

    def empty(self) -> str:
        """An empty gallery."""
        return self._new_gallery().label

    def crowd(self, people: str = "", method: str | None = None) -> str:
        """A gallery of `people`, or else of `size`, with templates but only token captures."""
        fill_gallery(gallery := self._new_gallery(), int(people or self.size), method=method)
        return gallery.label

    def captured(self) -> str:
        """A gallery of `size` people with a whole RGB-D capture each, and no templates."""
        gallery, faces = self._new_gallery(), [capture_of(portrait(number)) for number in range(CAST_SIZE)]
        enrol_copies(gallery, ((face, {}) for face in cycle(faces)), self.size)
        return gallery.label

    def archive(self) -> Path:
        """An export of the gallery that `captured` makes."""
        self.captured()
        assert self.gallery is not None
        export_archive(self.gallery, path := self.out(), PASSPHRASE)
        return path

    def swept(self) -> str:
        """A gallery of one person, Swept, with `size` captures from all sides."""
        captures, gallery = self.captures(), self._new_gallery()
        gallery.enrol("Swept", captures, Consent.given(gallery.settings, attested=True))
        return gallery.label

    def captures(self) -> list[Face]:
        yaws_deg = 0, *np.linspace(-TURN_DEG, TURN_DEG, self.size - 1)
        return [capture_of(portrait(0, yaw_deg)) for yaw_deg in yaws_deg]

    def visited(self) -> str:
        """A gallery whose log has `size` visits."""
        fill_log(gallery := self._new_gallery(), max(self.size // VISITS_PER_MEMBER, 1), self.size)
        return gallery.label

    def _new_gallery(self) -> Gallery:
        self.gallery = self._stack.enter_context(temporary_gallery())
        return self.gallery

    def _new_folder(self) -> Path:
        return Path(mkdtemp(dir=self._folder))

    def _visit(self, faces: int) -> Iterator[Frame]:
        return (shot.frame for shot in (stream(1) if faces == 1 else visit_of(group(range(faces)))))

    def _recorded(self, frames: Iterator[Frame]) -> Path:
        folder = self._new_folder()
        for number, frame in enumerate(frames):
            assert frame.depth_mm is not None
            for part, picture in ("color", bgr(frame)), ("depth", frame.depth_mm.astype(np.uint16)):
                cv2.imencode(".png", picture)[1].tofile(folder / f"{number}_{part}.png")
        (folder / "intrinsics.json").write_text(json.dumps(asdict(frame.intrinsics)), encoding="utf-8")
        return folder


@lru_cache(maxsize=2000)  # a new person is slow to make, and several rows want the same ones
def _jpeg_of(number: int, yaw_deg: int) -> bytes:
    return cv2.imencode(".jpg", bgr(draw(Actor(person(number), yaw_deg), number=number)))[1].tobytes()


def _write_picture(path: Path, jpeg: bytes, height: int) -> None:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert picture is not None
    factor = height / len(picture)
    cv2.imencode(".jpg", cv2.resize(picture, None, fx=factor, fy=factor))[1].tofile(path)


def _widened(picture: Array, height: int) -> Array:
    if (factor := height / len(picture)) == 1:
        return picture
    picture = cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC)
    margin = (height * 16 // 9 - picture.shape[1]) // 2
    return cv2.copyMakeBorder(picture, 0, 0, margin, margin, cv2.BORDER_REFLECT)

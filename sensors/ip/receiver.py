"""Receives a live stream at the camera's pace, and works out when each picture was taken."""

import math
import time
from collections import deque
from contextlib import suppress
from threading import Condition, Event, Thread

from av import FFmpegError, VideoFrame
from av.container import InputContainer
from av.packet import Packet
from av.video.stream import VideoStream

# In other formats, such as Motion JPEG over HTTP, FFmpeg makes the time stamps up. Their time of arrival is used.
TIMED_FORMATS = {"rtsp", "mpegts", "flv", "matroska", "mov"}
MAX_DRIFT = 0.001  # the camera clock's drift against ours: ten times that of a poor crystal
MICROSECONDS = 1_000_000


class CameraClock:
    """Maps a camera's time stamps to `time.monotonic`, taking the packet that came fastest to have had no delay."""

    def __init__(self) -> None:
        self.offset_s, self._arrived_s = math.inf, 0.0

    def note_arrival(self, stamp_s: float, arrived_s: float) -> None:
        drifted_s = self.offset_s + MAX_DRIFT * (arrived_s - self._arrived_s)
        self.offset_s, self._arrived_s = min(drifted_s, arrived_s - stamp_s), arrived_s


class Receiver:
    """A thread takes packets off the network, which is cheap. The reader decodes them, from the newest key frame on.

    So a reader that is too slow skips ahead, and no backlog builds up unseen in the socket.
    """

    def __init__(self, container: InputContainer) -> None:
        self._container, self._stream = container, container.streams.video[0]
        self._is_timed = container.format.name.partition(",")[0] in TIMED_FORMATS
        self._stream.codec_context.thread_count = 1  # On a busy machine, more threads mostly wait for each other.
        self.is_jpeg = self._stream.codec_context.name == "mjpeg"
        self._clock = CameraClock()
        self._packets: deque[Packet[VideoStream]] = deque()
        self._arrived, self._closing = Condition(), Event()
        self._thread = Thread(target=self._receive, name="camera stream", daemon=True)
        self._thread.start()

    @property
    def has_ended(self) -> bool:
        return not (self._thread.is_alive() or self._packets)

    @property
    def pixel_aspect(self) -> float:
        """A pixel's true width over its height, once a picture has been decoded."""
        return float(self._stream.codec_context.sample_aspect_ratio or 1)

    def newest_picture(self, within_s: float) -> tuple[VideoFrame, float] | None:
        """Decode what has arrived, for about this long at most. Gives the last picture, and when it was taken."""
        deadline, newest = time.monotonic() + within_s, None
        while (left_s := deadline - time.monotonic()) > 0:
            with self._arrived:
                if not self._arrived.wait_for(lambda: self._packets, 0 if newest else left_s):
                    break
                packet = self._packets.popleft()
            with suppress(FFmpegError):  # a damaged packet; the next key frame puts things right
                for picture in self._stream.codec_context.decode(packet):
                    if picture.pts is not None and not picture.is_corrupt:
                        newest = picture, picture.pts / MICROSECONDS
        return newest and (newest[0], newest[1] + self._clock.offset_s)

    def close(self) -> None:
        """Returns at the next packet, or when the container's read times out."""
        self._closing.set()
        self._thread.join()

    def _receive(self) -> None:
        with suppress(FFmpegError):  # the reader sees `has_ended`
            for packet in self._container.demux(self._stream):
                if self._closing.is_set() or not packet.size:
                    return
                self._take(packet, time.monotonic())

    def _take(self, packet: "Packet[VideoStream]", arrived_s: float) -> None:
        if not self._is_timed or packet.pts is not None:
            stamp_s = float(packet.pts * packet.time_base) if self._is_timed and packet.pts is not None else arrived_s
            self._clock.note_arrival(stamp_s, arrived_s)
            packet.pts = round(stamp_s * MICROSECONDS)  # the decoder hands it on to the picture
        with self._arrived:
            if packet.is_keyframe:
                self._packets.clear()
            self._packets.append(packet)
            self._arrived.notify()

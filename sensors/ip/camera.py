"""An IP camera as a source. It has no depth."""

import errno
import math
import socket
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from threading import Event

import av
import numpy as np
from av.container import InputContainer
from av.error import HTTPForbiddenError, HTTPNotFoundError, HTTPServerError, HTTPUnauthorizedError, InvalidDataError

from core.frame import Array, Frame, Original
from core.gallery import Gallery
from sensors.files.pictures import LONGEST_SIDE_PX
from sensors.ip.address import Address, may_hold_password
from sensors.ip.receiver import Receiver
from sensors.ip.saved import Connection, saved_camera
from sensors.ip.tunnel import tls_tunnel
from sensors.opencv import MOST_PIXEL_ASPECT
from sensors.source import READ_WAIT_S, SourceError

OPEN_WITHIN_S = 8.0  # A recorder may take seconds to start a channel.
READ_WITHIN_S = 3.0
MAX_FRAME_AGE_S = 1.0  # An older picture could show someone who has left.
DARK = 32  # of 255 levels; video's black is 16
CATCH_UP_WITHIN_S = 0.4  # shorter than a stall, so that the fault is reported with its cause
# Common cameras lock an account for half an hour after about five wrong passwords.
# The first wait is short, since one that is still starting may refuse the right password.
FIRST_REFUSAL_WAIT_S, LATER_REFUSAL_WAIT_S = 60.0, 1900.0


def at_address(spec: str) -> "IpCamera":
    address = Address(spec)
    return IpCamera(str(address), lambda: Connection(address.text))


def saved_in(spec: str, gallery: Callable[[], Gallery]) -> "IpCamera":
    if may_hold_password(name := spec.partition(":")[2].strip()):
        raise SourceError("After camera: comes the name of a saved camera. `sidelong cameras` lists them.")
    return IpCamera(f"Camera “{name}”", lambda: saved_camera(gallery(), name), name)


class IpCamera:
    is_recording = has_depth = False

    def __init__(self, label: str, connection: Callable[[], Connection], saved_name: str = "") -> None:
        """`connection` is asked at each opening, so that a running kiosk takes up a corrected password."""
        self.label, self._connection, self._saved_name = label, connection, saved_name
        self.camera_id: str | None = None
        self._held = ExitStack()
        self._refused: Connection | None = None
        self._retry_at_s = 0.0

    def open(self) -> None:
        self.close()
        connection = self._connection()
        if connection == self._refused and time.monotonic() < self._retry_at_s:
            raise self._refusal()
        container = self._held.enter_context(self._connect(connection))
        if not _is_live_video(container):
            raise self._not_video()
        self.camera_id, self._refused = Address(connection.address).camera_id(self._saved_name), None
        self._receiver = self._held.enter_context(closing(Receiver(container)))
        self._time_s, self._late_since_s = -math.inf, math.inf
        self._previous: Array = np.empty(0)

    def read(self) -> Frame | None:
        """The newest picture, with the time at which it was taken. One that is too old is never given."""
        if (newest := self._receiver.newest_picture(READ_WAIT_S)) is None:
            if self._receiver.has_ended:
                raise self._lost()
            return None
        picture, taken_s = newest
        if (now_s := time.monotonic()) - taken_s > MAX_FRAME_AGE_S:
            self._late_since_s = min(self._late_since_s, now_s)
            if now_s - self._late_since_s > CATCH_UP_WITHIN_S:
                raise SourceError(
                    f"The picture from {self.label} is falling behind: this machine or the network is too slow for it. "
                    "Use the camera's smaller stream."
                )
            return None
        self._time_s, self._late_since_s = max(taken_s, self._time_s + 0.001), math.inf
        frame = self._frame(picture)
        previous, self._previous = self._previous, frame.colour
        # A sensor's noise never repeats, so the same JPEG again has frozen. Darkness and other codecs hide the noise.
        if self._receiver.is_jpeg and np.array_equal(previous, frame.colour) and np.median(previous[::8, ::8]) > DARK:
            return None
        return frame

    def close(self) -> None:
        self._held.close()

    def _connect(self, connection: Connection) -> InputContainer:
        address, redirected = Address(connection.address), Event()
        try:  # FFmpeg gives the same error for this as for a web page.
            socket.getaddrinfo(address.host, address.port)
        except (OSError, UnicodeError):
            raise SourceError(
                f"{self.label} cannot be reached: its host's name was not found. Check the network and the address."
            ) from None
        port = self._held.enter_context(tls_tunnel(connection, redirected)) if address.is_encrypted else None
        url = address.url(connection.password, tunnel_port=port)
        # FFmpeg's errors repeat the address with its password, so none is chained.
        try:
            return av.open(url, "r", container_options=_ffmpeg_options(address), timeout=(OPEN_WITHIN_S, READ_WITHIN_S))
        except (HTTPUnauthorizedError, HTTPForbiddenError):
            wait_s = LATER_REFUSAL_WAIT_S if connection == self._refused else FIRST_REFUSAL_WAIT_S
            self._refused, self._retry_at_s = connection, time.monotonic() + wait_s
            raise self._refusal() from None
        except HTTPNotFoundError:
            raise SourceError(f"{self.label} has no stream at that path. Check the address.") from None
        except HTTPServerError:
            raise SourceError(f"{self.label} answers that it is busy or has a fault; it is tried again.") from None
        except av.FFmpegError as error:
            if redirected.is_set() or error.errno == errno.EINVAL:  # the latter for a protocol outside the whitelist
                raise SourceError(
                    f"{self.label} redirects to or from an encrypted address, and that is not followed. "
                    "Use the address that it leads to."
                ) from None
            is_unreadable = isinstance(error, InvalidDataError) or error.errno == errno.EIO  # the latter has no length
            raise (self._not_video() if is_unreadable and address.scheme.startswith("http") else self._lost()) from None

    def _frame(self, picture: av.VideoFrame) -> Frame:
        """Convert a picture to an RGB frame with square pixels, shrunk to the same limit as a picture file."""
        aspect = self._receiver.pixel_aspect
        aspect = aspect if 1 / MOST_PIXEL_ASPECT <= aspect <= MOST_PIXEL_ASPECT else 1.0
        size = np.array([picture.width * max(aspect, 1), picture.height / min(aspect, 1)])
        width, height = np.rint(size * min(LONGEST_SIDE_PX / size.max(), 1)).astype(int).tolist()
        rgb = picture.to_ndarray(width=width, height=height, format="rgb24", interpolation="AREA")
        frame = Frame.webcam(np.ascontiguousarray(rgb), time_s=self._time_s)
        return replace(frame, original=Original(picture.width, picture.height))

    def _refusal(self) -> SourceError:
        return SourceError(
            f"{self.label} refused the user or the password. Save the right ones with `sidelong cameras add`, or in "
            "the window. These are tried only now and then, so that the camera does not lock the account."
        )

    def _not_video(self) -> SourceError:
        return SourceError(
            f"{self.label} answers, but not with a live video. It may be restarting, and is tried again. "
            "If this is its login page, use the camera's RTSP or Motion JPEG address."
        )

    def _lost(self) -> SourceError:
        return SourceError(
            f"{self.label} gives no picture. Check the network and the address; it reconnects by itself."
        )


def _is_live_video(container: InputContainer) -> bool:
    if not container.streams.video or container.format.name == "hls":
        return False
    # FFmpeg takes whatever is called .jpg for a picture, even a web page.
    return container.format.name != "image2" or container.streams.video[0].codec_context.width > 0


def _ffmpeg_options(address: Address) -> dict[str, str]:
    common = {
        "analyzeduration": "200000",  # In µs. The decoder finds out the rest, and the default takes seconds.
        "protocol_whitelist": "http,rtp,tcp,udp",  # No TLS, which is the tunnel's job, and no local files.
    }
    if address.scheme.startswith("rtsp"):
        transport = {"rtsp_transport": "tcp"} if address.is_encrypted else {"rtsp_flags": "prefer_tcp"}
        return common | transport | {"allowed_media_types": "video"}
    host = {"headers": f"Host: {address.server}\r\n"} if address.is_encrypted else {}  # and not the tunnel's
    return common | host | {"http_proxy": "none"}  # Anything but an http:// address turns off the environment's proxy.

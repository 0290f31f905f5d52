import io
import os
import struct
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms

from core.errors import SidelongError
from sensors.files import pictures, read_frame
from tests.support.files import gradient

PICTURE = Image.fromarray(gradient())
HEIC = Path(__file__).with_name("gradient.heic")
GREY = np.dstack([np.asarray(PICTURE.convert("L"))] * 3)


def difference(path, expected):
    frame = read_frame(path)
    assert (frame.depth_mm, frame.colour.dtype, frame.colour.shape) == (None, np.uint8, np.shape(expected))
    return np.abs(frame.colour.astype(int) - expected).mean()


def oriented(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return exif


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "avif", "tiff", "bmp", "gif", "jp2", "ppm"])
def test_each_format_gives_the_same_picture(tmp_path, suffix):
    PICTURE.save(tmp_path / f"a.{suffix}")
    assert difference(tmp_path / f"a.{suffix}", PICTURE) < 5


def test_a_heic_comes_upright():
    """The file holds `gradient()` on its side, with the turn recorded as a phone records it."""
    assert difference(HEIC, PICTURE) < 5


@pytest.mark.parametrize(
    ("mode", "suffix", "expected"),
    [
        ("L", "jpg", GREY),
        ("LA", "png", GREY),
        ("RGBA", "png", PICTURE),
        ("P", "png", PICTURE.convert("P").convert("RGB")),
        ("CMYK", "jpg", PICTURE),
        ("CMYK", "tiff", PICTURE),
    ],
)
def test_grey_alpha_palette_and_cmyk_become_rgb(tmp_path, mode, suffix, expected):
    PICTURE.convert(mode).save(tmp_path / f"a.{suffix}")
    assert difference(tmp_path / f"a.{suffix}", expected) < 3


@pytest.mark.parametrize("white", [65535, 4095])
def test_deep_grey_is_scaled_not_clipped(tmp_path, white):
    deep = Image.fromarray((GREY[..., 0] * (white / 255)).astype(np.uint16))
    deep.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "a.png", exif=oriented(6))
    assert difference(tmp_path / "a.png", GREY) < 1


def test_what_is_transparent_stays_hidden(tmp_path):
    Image.new("RGBA", (8, 8), (255, 0, 0, 0)).save(tmp_path / "a.png")
    assert difference(tmp_path / "a.png", np.full((8, 8, 3), 255)) == 0


@pytest.mark.parametrize(
    "profile", [ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), b"broken"], ids=["sRGB", "broken"]
)
def test_a_colour_profile_does_not_get_in_the_way(tmp_path, profile):
    PICTURE.save(tmp_path / "a.png", icc_profile=profile)
    assert difference(tmp_path / "a.png", PICTURE) < 1


@pytest.mark.parametrize("suffix", ["jpg", "png", "tiff", "webp"])
@pytest.mark.parametrize(
    ("orientation", "stored"), [(2, "FLIP_LEFT_RIGHT"), (3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270")]
)
def test_exif_orientation_is_applied_once(tmp_path, suffix, orientation, stored):
    PICTURE.transpose(Image.Transpose[stored]).save(tmp_path / f"a.{suffix}", exif=oriented(orientation))
    assert difference(tmp_path / f"a.{suffix}", PICTURE) < 4


@pytest.mark.parametrize(
    ("suffix", "size", "reduced"), [("jpg", (8000, 6000), (2000, 1500)), ("tiff", (2400, 1800), (2048, 1536))]
)
def test_a_large_photograph_is_reduced_and_upright(tmp_path, suffix, size, reduced):
    PICTURE.resize(size, Image.Resampling.NEAREST).save(tmp_path / f"a.{suffix}", exif=oriented(6))
    expected = PICTURE.resize(reduced, Image.Resampling.NEAREST).transpose(Image.Transpose.ROTATE_270)
    assert difference(tmp_path / f"a.{suffix}", expected) < 2


@pytest.mark.parametrize(
    "name", ["Zoë 李雷 [1] %d.JPG", "really a jpeg.png", "no suffix", "-x_color.jpg", "x_depth.jpg"]
)
def test_any_file_name_will_do(tmp_path, name):
    PICTURE.save(tmp_path / name, "JPEG")
    assert difference(tmp_path / name, PICTURE) < 3


def encoded(kind):
    stream = io.BytesIO()
    PICTURE.save(stream, kind)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a picture"),
        (encoded("EPS"), "not a picture"),
        (encoded("JPEG")[:-100], "cut short"),
        (encoded("PNG")[:-60], "cut short"),
        (HEIC.read_bytes()[:-200], "cut short"),
    ],
    ids=["empty", "text", "eps", "cut jpeg", "cut png", "cut heic"],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.jpg").write_bytes(content)
    with pytest.raises(SidelongError, match=f"bad.jpg: .*{cause}"):
        read_frame(tmp_path / "bad.jpg")


def test_what_is_no_file_is_named(tmp_path):
    causes = {"gone/a.jpg": "no such file", ".": "a folder"}
    if os.name == "posix":
        os.mkfifo(tmp_path / "pipe")
        causes |= {"pipe": "not a regular file", "x" * 300: "too long"}
    for name, cause in causes.items():
        with pytest.raises(SidelongError, match=cause):
            read_frame(tmp_path / name)


def test_too_many_pixels_are_refused_from_the_header_alone(tmp_path):
    png = encoded("PNG")
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + png[24:29]
    (tmp_path / "a.png").write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    with pytest.raises(SidelongError, match="60000x60000 is over the limit of 110 megapixels"):
        read_frame(tmp_path / "a.png")


@given(kind=st.sampled_from(["JPEG", "PNG", "WEBP", "BMP"]), lost=st.floats(0, 1))
def test_a_file_cut_anywhere_is_refused_or_whole(tmp_path_factory, kind, lost):
    path, whole = tmp_path_factory.getbasetemp() / "cut", encoded(kind)
    path.write_bytes(whole[: round(len(whole) * (1 - lost))])
    with suppress(SidelongError):
        assert difference(path, PICTURE) < 4


def test_without_its_reader_a_heic_names_the_extra(monkeypatch):
    monkeypatch.setattr(pictures, "FORMATS", [name for name in pictures.FORMATS if name != "HEIF"])
    with pytest.raises(SidelongError, match=r"gradient.heic: .*pip install .*\[heic\]"):
        read_frame(HEIC)


def test_a_heic_with_a_damaged_label_is_still_read(tmp_path):
    (tmp_path / "a.heic").write_bytes(HEIC.read_bytes().replace(b"Exif", b"E\xd3if", 1))
    assert difference(tmp_path / "a.heic", PICTURE) < 5

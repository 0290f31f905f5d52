"""Decoding of colour and depth pictures. The content decides the format, not the file's name."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from core.frame import Array, Frame, Original
from core.runtime.inputs import FileError, opened

MAX_FILE_MB = 500
MAX_MEGAPIXELS = 110
MAX_JPEG_MEGAPIXELS = 210  # A JPEG is decoded at a fraction of its size, so a phone's 200 megapixels cost little.
MAX_CAPTURE_MEGAPIXELS = 16
LONGEST_SIDE_PX = 2048
LEAST_DRAFT_SIDE_PX = 1900  # a little less, so that a phone's 4000 px are decoded at half and need no resampling

# Pillow's other decoders include one that runs Ghostscript.
FORMATS = ["JPEG", "PNG", "AVIF", "WEBP", "TIFF", "BMP", "GIF", "JPEG2000", "PPM"]
HEIF_BRANDS = b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"
HEIC_REMEDY = 'In the folder of Sidelong\'s source, run: pip install ".[heic]"'

with suppress(ImportError):  # It is an extra, since its wheels are under the GPL.
    import pillow_heif

    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    FORMATS.append("HEIF")
Image.MAX_IMAGE_PIXELS = None  # The limits above take its place.


def read_photograph(path: Path) -> Frame:
    """Reads a photograph upright, and reduced to about `LONGEST_SIDE_PX` if it is larger."""
    with _decoding(path) as picture:
        _check_size(path, picture, MAX_JPEG_MEGAPIXELS if picture.format in {"JPEG", "MPO"} else MAX_MEGAPIXELS)
        longer, shorter = sorted(picture.size, reverse=True)
        factor = min(LEAST_DRAFT_SIDE_PX / max(picture.size), 1)
        size = max(round(picture.width * factor), 1), max(round(picture.height * factor), 1)
        picture.draft(None, size)
        picture = _with_8_bit_channels(picture)
        picture.thumbnail((LONGEST_SIDE_PX, LONGEST_SIDE_PX), Image.Resampling.LANCZOS, reducing_gap=1.5)
        colour = _upright_srgb(picture)
    original = Original(longer, shorter) if colour.shape[1] >= colour.shape[0] else Original(shorter, longer)
    return replace(Frame.photograph(colour), original=original)


def read_colour(path: Path) -> Array:
    """The colour half of an RGB-D capture, at its full size."""
    with _decoding(path) as picture:
        _check_size(path, picture, MAX_CAPTURE_MEGAPIXELS)
        return _upright_srgb(_with_8_bit_channels(picture))


def read_depth(path: Path) -> Array:
    """The depth half of an RGB-D capture, in the file's own unit."""
    with _decoding(path) as picture:
        _check_size(path, picture, MAX_CAPTURE_MEGAPIXELS)
        if not picture.mode.startswith("I"):
            kind = {"L": "an 8-bit", "1": "a 1-bit", "F": "a floating-point"}.get(picture.mode, "a colourised")
            raise FileError(path, f"this is {kind} picture of depth. Save the raw depth as a 16-bit grey PNG.")
        return np.asarray(ImageOps.exif_transpose(picture))


@contextmanager
def _decoding(path: Path) -> Iterator[Image.Image]:
    with opened(path, max_mb=MAX_FILE_MB) as stream:
        try:
            header = stream.read(12)
            with Image.open(stream, formats=FORMATS) as picture:
                yield picture
        except UnidentifiedImageError:
            if "HEIF" not in FORMATS and header[4:8] == b"ftyp" and header[8:] in HEIF_BRANDS:
                raise FileError(path, f"HEIC pictures need the heic extra. {HEIC_REMEDY}") from None
            raise FileError(
                path, "this is not a picture (JPEG, PNG, HEIC, AVIF, WebP, TIFF, BMP or GIF), or it is cut short."
            ) from None
        except MemoryError:
            raise FileError(path, "there is not enough memory to read this picture. Save it smaller.") from None
        # Each decoder has its own way to say that the bytes make no sense.
        except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error) as error:
            raise FileError(path, f"the picture is cut short or damaged ({error}). Copy it again.") from error


def _check_size(path: Path, picture: Image.Image, max_megapixels: int) -> None:
    if picture.width * picture.height > max_megapixels * 1e6:
        raise FileError(
            path, f"{picture.width}x{picture.height} is over the limit of {max_megapixels} megapixels. Save it smaller."
        )


def _with_8_bit_channels(picture: Image.Image) -> Image.Image:
    """Converts palettes and deep greys, which Pillow cannot resample. Its own conversion clips deep greys to white."""
    if picture.mode in {"L", "RGB", "CMYK", "LA", "RGBA"}:
        return picture
    if not picture.mode.startswith(("I", "F")):
        return picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    levels = np.asarray(picture)
    # Cameras put 10 or 12 bits into 16, so white is the top of the bits in use.
    brightest = float(np.nanmax(levels))
    white = 1 if picture.mode == "F" and brightest <= 1 else max(2 ** int(brightest).bit_length() - 1, 255)
    scaled = np.nan_to_num(levels * np.float32(255 / white), copy=False)
    grey = Image.fromarray(scaled.round(out=scaled).clip(0, 255, out=scaled).astype(np.uint8))
    grey.info["exif"] = picture.getexif().tobytes()
    return grey


def _upright_srgb(picture: Image.Image) -> Array:
    profile = picture.info.get("icc_profile")
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
        picture = picture.convert("RGB")
    if profile:
        # Viewers show a picture whose profile is broken as if it had none.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            picture = ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb, outputMode="RGB") or picture
    return np.array(picture if picture.mode == "RGB" else picture.convert("RGB"))

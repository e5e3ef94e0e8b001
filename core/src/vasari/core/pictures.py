"""Pictures as people save them, made upright, sRGB and opaque. All of it blocks: call it in a thread."""

import io
import struct
from dataclasses import dataclass
from typing import cast

import structlog
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError
from PIL.TiffImagePlugin import TiffImageFile

from vasari.core.errors import InvalidInput, TooLarge

FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "GIF", "BMP", "JPEG2000", "AVIF")
MAX_BYTES = 1 << 30
MAX_PIXELS = 160_000_000
LONGEST_SIDE = 2048

_SMALLER = "Save a smaller copy; 4,000 pixels on the longer side are plenty."
_DECODING_FAULTS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error)

# Pillow's own limit would call an ordinary museum scan an attack.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS

log = structlog.get_logger()


@dataclass(frozen=True)
class Picture:
    image: Image.Image  # RGB, with no metadata
    original_size: tuple[int, int]  # upright, before shrinking

    @property
    def scale(self) -> tuple[float, float]:
        """Multiply x and y in the upright original by these to get their place in `image`."""
        return self.image.width / self.original_size[0], self.image.height / self.original_size[1]

    def jpeg(self) -> bytes:
        file = io.BytesIO()
        self.image.save(file, "JPEG", quality=90)
        return file.getvalue()


def read_picture(data: bytes, longest_side: int = LONGEST_SIDE) -> Picture:
    """Decode the first frame, and shrink it if it is longer than `longest_side`."""
    if len(data) > MAX_BYTES:
        raise TooLarge(f"The picture's file has {len(data):,} bytes; the limit is {MAX_BYTES:,}. {_SMALLER}")
    too_many_pixels = f"The picture is past the limit of {MAX_PIXELS:,} pixels"
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise TooLarge(f"{too_many_pixels}: it has {image.width:,} x {image.height:,}. {_SMALLER}")
            return _decode(image, longest_side)
    except Image.DecompressionBombError as error:
        raise TooLarge(f"{too_many_pixels}. {_SMALLER}") from error
    except UnidentifiedImageError as error:
        message = f"The file is not a picture that can be read, or is damaged. Save it as one of {', '.join(FORMATS)}."
        raise InvalidInput(message, reason="NOT_A_PICTURE") from error
    except _DECODING_FAULTS as error:
        raise InvalidInput("The picture is cut short or damaged. Copy it again.", reason="DAMAGED_PICTURE") from error


def _decode(image: Image.Image, longest_side: int) -> Picture:
    width, height = image.size
    # Pillow turns a TIFF upright as it loads, and gives the upright size from the start.
    if image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
        width, height = height, width
    factor = min(1, longest_side / max(width, height))
    size = max(1, round(width * factor)), max(1, round(height * factor))
    # A JPEG can be decoded at a fraction of its size, for a fraction of the time and memory.
    image.draft(None, (max(1, round(image.width * factor)), max(1, round(image.height * factor))))
    ImageOps.exif_transpose(image, in_place=True)
    profile = image.info.get("icc_profile")

    image = _eight_bit(image).resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
    upright = Image.new("RGB", size, "white")
    if image.mode in ("RGBA", "LA"):
        upright.paste(_srgb(image.convert(image.mode[:-1]), profile), mask=image.getchannel("A"))
    else:
        upright.paste(_srgb(image, profile))
    return Picture(upright, (width, height))


def _eight_bit(image: Image.Image) -> Image.Image:
    """Give a mode that resizes smoothly. Pillow's own conversion would clip deep greys to white."""
    if image.mode.startswith("I") or image.mode == "F":
        deep = image.convert("F")
        white = _white_level(image, deep)
        return deep.point(lambda value: value * (255 / white) + 0.5).convert("L")
    grey = image.mode in ("1", "L", "LA")
    if image.has_transparency_data:
        return image.convert("LA" if grey else "RGBA")
    return image if image.mode in ("L", "RGB", "CMYK", "LAB") else image.convert("L" if grey else "RGB")


def _white_level(image: Image.Image, deep: Image.Image) -> float:
    if image.mode.startswith("I;16"):
        bits = image.tag_v2[ExifTags.Base.BitsPerSample][0] if isinstance(image, TiffImageFile) else 16
        return float(2**bits - 1)
    # Floating-point and 32-bit files state no range: take the first usual one that holds every value.
    brightest = cast(float, deep.getextrema()[1])
    return next((white for white in (1, 255, 65535) if brightest < white * 1.5), brightest)


def _srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile and image.mode != "LAB":
        try:
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB"
            )
            return converted or image
        except ImageCms.PyCMSError:
            log.warning("a picture's colour profile is unusable; its colours may be off")
    elif image.mode == "CMYK":
        log.warning("a CMYK picture has no colour profile; its colours may be off")
    return image.convert("RGB")

import io
import itertools
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms
from structlog.testing import capture_logs

from vasari.core import pictures
from vasari.core.errors import InvalidInput, TooLarge
from vasari.core.pictures import FORMATS, read_picture

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def colour(data):
    return pytest.approx(read_picture(data).image.getpixel((4, 4)), abs=4)


def noise():
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8))


@pytest.mark.parametrize("kind", FORMATS)
def test_reads_each_format(kind):
    assert colour(saved(Image.new("RGB", (16, 16), RED), kind)) == RED


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF"])
@pytest.mark.parametrize(
    ("orientation", "corner"), list(enumerate([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0), (1, 0), (1, 1), (0, 1)], 1))
)
def test_turns_upright_and_shrinks_with_a_scale_for_boxes(kind, orientation, corner):
    stored = Image.new("RGB", (200, 100), BLUE)
    stored.paste(RED, (0, 0, 40, 40))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    picture = read_picture(saved(stored, kind, exif=exif), longest_side=50)

    assert picture.original_size == ((100, 200) if orientation > 4 else (200, 100))
    assert picture.scale == (0.25, 0.25)
    for place in itertools.product((0, 1), repeat=2):
        point = [(20 + far * (side - 40)) // 4 for far, side in zip(place, picture.original_size, strict=True)]
        assert picture.image.getpixel(point) == pytest.approx(RED if place == corner else BLUE, abs=40)


@given(st.integers(1, 300), st.integers(1, 300), st.integers(1, 300), st.sampled_from(["JPEG", "PNG"]))
def test_never_grows_or_vanishes(width, height, longest, kind):
    picture = read_picture(saved(Image.new("L", (width, height)), kind), longest)
    assert max(picture.image.size) == min(longest, max(width, height))
    assert (width * picture.scale[0], height * picture.scale[1]) == pytest.approx(picture.image.size)


def test_the_jpeg_carries_no_metadata():
    exif = Image.Exif()
    exif[ExifTags.Base.Artist], exif[ExifTags.Base.Orientation] = "private", 6
    jpeg = read_picture(saved(noise(), "JPEG", exif=exif, comment="private")).jpeg()
    assert b"private" not in jpeg
    assert read_picture(jpeg).image.size == (48, 64)


def press_profile():
    """A CMYK profile for a press that prints full cyan as L*a*b* 55, -37, -50."""
    ramp = bytes(range(256))
    black, cyan, white = bytes([0, 128, 128]), bytes([140, 91, 78]), bytes([255, 128, 128])
    corners = b"".join(black if k else cyan if c else white for c, _, _, k in itertools.product((0, 1), repeat=4))
    identity = struct.pack(">9i", *(65536 * (place % 4 == 0) for place in range(9)))
    table = b"mft1" + bytes([0, 0, 0, 0, 4, 3, 2, 0]) + identity + ramp * 4 + corners + ramp * 3
    header = struct.pack(">I4xI12s12x4s88x", 144 + len(table), 0x02100000, b"prtrCMYKLab ", b"acsp")
    return header + struct.pack(">I4sII", 1, b"A2B0", 144, len(table)) + table


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_cmyk_goes_through_its_profile(kind):
    with capture_logs() as logs:
        data = saved(Image.new("CMYK", (16, 16), (255, 0, 0, 0)), kind, icc_profile=press_profile())
        assert read_picture(data).image.getpixel((4, 4)) == pytest.approx((0, 150, 218), abs=8)
    assert not logs


@pytest.mark.parametrize(
    "profile", [None, b"broken", ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()]
)
def test_cmyk_without_a_usable_profile_falls_back_and_warns(profile):
    with capture_logs() as logs:
        assert colour(saved(Image.new("CMYK", (16, 16), (255, 0, 0, 0)), "JPEG", icc_profile=profile)) == (0, 255, 255)
    assert [log["log_level"] for log in logs] == ["warning"]


def test_lab_becomes_srgb():
    assert colour(saved(Image.new("RGB", (16, 16), (200, 60, 40)).convert("LAB"), "TIFF")) == (200, 60, 40)


@pytest.mark.parametrize(
    ("dtype", "grey", "kind"),
    [("<u2", 32768, "TIFF"), (">u2", 32768, "TIFF"), ("<u2", 32768, "PNG"), ("i4", 32768, "TIFF"), ("f4", 0.5, "TIFF")],
)
def test_deep_grey_does_not_clip(dtype, grey, kind):
    assert colour(saved(Image.fromarray(np.full((16, 16), grey, dtype)), kind)) == (128, 128, 128)


@pytest.mark.parametrize(
    ("mode", "fill", "options", "expected"),
    [
        ("RGBA", (0, 0, 0, 0), {}, WHITE),
        ("RGBA", (255, 0, 0, 128), {}, (255, 127, 127)),
        ("LA", (0, 0), {}, WHITE),
        ("P", 0, {"transparency": 0}, WHITE),
        ("RGB", BLUE, {"transparency": BLUE}, WHITE),
        ("1", 0, {}, (0, 0, 0)),
    ],
)
def test_transparency_lies_on_white(mode, fill, options, expected):
    assert colour(saved(Image.new(mode, (16, 16), fill), **options)) == expected


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [13_000, 20_000])
def test_a_huge_scan_is_refused_from_its_header(side):
    data = saved(Image.new("1", (8, 8)), "TIFF")
    for tag in (ExifTags.Base.ImageWidth, ExifTags.Base.ImageLength):
        data = data.replace(struct.pack("<HHII", tag, 4, 1, 8), struct.pack("<HHII", tag, 4, 1, side))
    with pytest.raises(TooLarge, match=r"160,000,000 pixels.*smaller copy"):
        read_picture(data)


def test_a_huge_file_is_refused(monkeypatch):
    monkeypatch.setattr(pictures, "MAX_BYTES", 100)
    with pytest.raises(TooLarge, match="101 bytes; the limit is 100"):
        read_picture(bytes(101))


@pytest.mark.parametrize("data", [b"", b"<html>", b"<svg/>", b"%PDF-1.7", saved(noise(), "EPS"), saved(noise(), "PPM")])
def test_only_ordinary_pictures_are_read(data):
    with pytest.raises(InvalidInput, match=r"not a picture.*JPEG"):
        read_picture(data)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_truncated_file_is_refused(kind):
    data = saved(noise(), kind)
    with pytest.raises(InvalidInput, match="damaged"):
        read_picture(data[: len(data) // 2])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "GIF"])
@given(place=st.integers(0, 200), value=st.integers(0, 255))
def test_a_damaged_file_is_read_or_refused_clearly(kind, place, value):
    data = bytearray(saved(noise(), kind))
    data[place] = value
    try:
        assert read_picture(bytes(data), 64).image.mode == "RGB"
    except InvalidInput as error:
        assert "picture" in str(error)

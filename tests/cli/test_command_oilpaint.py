"""`blockwarp oilpaint` paints what the filter paints, in videos and in stills."""

import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms


@pytest.fixture
def by_filter(ffmpeg, pixels):
    """The samples that ffmpeg makes of a file, which it turns upright first."""

    def paint(name, options="5", pixel_format="rgb24"):
        ffmpeg("-i", name, "-vf", f"gpu_oilpaint={options}", "-c:v", "rawvideo", "filter.nut")
        return pixels("filter.nut", pixel_format)

    return paint


def test_a_video_is_painted_and_keeps_its_times_and_sound(
    blockwarp, make, by_filter, pixels, streams, times
):
    make("in.mkv", "-shortest", before=("-f", "lavfi", "-i", "sine=d=2"), frames=12)
    options = ("--radius", 3, "--levels", 8, "--softness", 0.25)
    result = blockwarp("oilpaint", "in.mkv", *options, "-o", "out.mkv", "--codec", "ffv1")
    assert np.array_equal(pixels("out.mkv", "yuv420p"), by_filter("in.mkv", "3:8:0.25", "yuv420p"))
    assert times("out.mkv") == pytest.approx(times("in.mkv"), abs=0.01)
    assert [stream["codec_type"] for stream in streams("out.mkv")] == ["video", "audio"]
    assert "12 frames in" in result.stderr


@pytest.mark.parametrize("name", ["rgba", "rgba64be", "ya8", "ya16be", "pal8"])
def test_a_png_keeps_its_alpha(blockwarp, ffmpeg, pixels, streams, name):
    picture = np.random.default_rng(1).integers(0, 256, (21, 33, 4), dtype=np.uint8)
    raw = ("-f", "rawvideo", "-s", "33x21", "-pix_fmt", "rgba", "-i", "pipe:")
    palette = "split[a][b];[a]palettegen[p];[b][p]paletteuse"
    convert = ("-vf", palette) if name == "pal8" else ("-pix_fmt", name)
    ffmpeg(*raw, *convert, "in.png", input=picture.tobytes())
    blockwarp("oilpaint", "in.png", "-o", "out.png")

    before, after = (pixels(file, "rgba").reshape(-1, 4) for file in ("in.png", "out.png"))
    assert np.ptp(before[:, 3]) > 200
    assert np.array_equal(after[:, 3], before[:, 3])
    assert abs(after - before)[:, :3].mean() > 20
    assert streams("out.png")[0]["pix_fmt"].endswith("be") == name.endswith("be")


@pytest.mark.parametrize("name", ["rgb24", "gray", "rgb48be"])
def test_a_png_is_painted_exactly(blockwarp, make, by_filter, pixels, streams, name):
    make("in.png", "-pix_fmt", name, frames=1, size="61x35")
    blockwarp("oilpaint", "in.png", "-o", "out.png")
    assert streams("out.png")[0]["pix_fmt"] == name
    assert np.array_equal(pixels("out.png", name), by_filter("in.png", pixel_format=name))


@pytest.mark.parametrize("output", ["out.png", "out.jpg"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_shown_the_same_way_up(blockwarp, make, pixels, streams, orientation, output):
    jpeg = Path(make("plain.jpg", "-q:v", 2, frames=1)).read_bytes()
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, orientation, 0)
    segment = b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif
    Path("in.jpg").write_bytes(jpeg[:2] + segment + jpeg[2:])
    blockwarp("oilpaint", "in.jpg", "--radius", 1, "-o", output)

    assert streams(output)[0]["width"] == (96 if orientation < 5 else 64)
    assert abs(pixels(output) - pixels("in.jpg")).mean() < 12
    assert orientation == 1 or abs(pixels(output) - pixels("plain.jpg")).mean() > 24


@pytest.mark.parametrize(
    ("mode", "space", "kept"), [("RGB", b"RGB ", True), ("CMYK", b"CMYK", False)]
)
def test_a_profile_is_kept_if_it_fits_and_exif_is_not(blockwarp, mode, space, kept):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = profile[:16] + space + profile[20:]
    exif = Image.Exif()
    exif[0x110] = "A camera"
    Image.new(mode, (32, 24), "teal").save("in.jpg", icc_profile=profile, exif=exif)
    blockwarp("oilpaint", "in.jpg", "-o", "out.png")
    with Image.open("out.png") as painted:
        assert painted.info.get("icc_profile") == (profile if kept else None)
        assert not painted.getexif()


@pytest.mark.parametrize("name", ["go_video-001.rgb.jpeg", "wuffs_peacock.s1x3.jpeg"])
def test_a_jpeg_that_ffmpeg_misreads_keeps_its_colours(blockwarp, test_data, name):
    source = next((test_data / "jpeg").rglob(name))
    Image.open(source).save("decoded.png")
    blockwarp("oilpaint", source, "--radius", 1, "-o", "out.png")
    blockwarp("oilpaint", "decoded.png", "--radius", 1, "-o", "expected.png")
    np.testing.assert_array_equal(Image.open("out.png"), Image.open("expected.png"))


def test_a_truncated_photo_and_lost_alpha_are_reported(blockwarp, make):
    whole = Path(make("whole.jpg", "-q:v", 2, frames=1)).read_bytes()
    Path("cut.jpg").write_bytes(whole[: len(whole) * 2 // 3])
    assert "truncated or damaged" in blockwarp("oilpaint", "cut.jpg", "-o", "a.png").stderr
    Image.new("RGBA", (32, 24), (1, 2, 3, 4)).save("in.png")
    assert "has alpha" in blockwarp("oilpaint", "in.png", "-o", "b.jpg").stderr


def test_pipes_carry_y4m(blockwarp, pan, by_filter, pixels):
    Path("in.y4m").write_bytes(pan())
    piped = blockwarp("oilpaint", "-", "-o", "-", input=pan(), text=False).stdout
    Path("out.y4m").write_bytes(piped)
    assert np.array_equal(pixels("out.y4m", "gray"), by_filter("in.y4m", pixel_format="gray"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((), "-o is required"), (("-o", "out.png", "--radius", 65), "radius=65: must be 1 to 64")],
)
def test_bad_usage_is_named_and_writes_nothing(blockwarp, make, files, arguments, message):
    result = blockwarp("oilpaint", make("in.png", frames=1), *arguments, check=False)
    assert result.returncode == 2
    assert message in result.stderr
    assert files() == ["in.png"]

"""The command sees and writes what ffmpeg would, over the inputs of footage.py."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from footage import GAIN_MAP, INPUTS, PHOTOS, box, multi_picture, photo, tiled
from PIL import Image

PLAIN = ("--draw", "none", "--search", "full", "--range", "1", "--goal", "coding")
RARE_MATRICES = ["constant luminance", "YCgCo", "ICtCp"]
FIELDS = {"top field first": 1, "bottom field first": 0, "fields in y4m": 0}
RATES = [
    *("mp4", "bare stream", "no times", "odd rate", "variable rate", "rate that falls"),
    *("rate that rises", "unsteady times", "audio first", "late video", "spliced"),
    *("short overlap", "bare MPEG-2"),
]


@pytest.fixture
def frames(ffprobe):
    """These properties of each frame."""

    def probe(name, *keys):
        text = ffprobe("-select_streams", "V:0", "-show_frames", "-of", "json", name).stdout
        return [tuple(frame.get(key) for key in keys) for frame in json.loads(text)["frames"]]

    return probe


@pytest.mark.parametrize("kind", [kind for kind in INPUTS if kind not in PHOTOS])
def test_the_dump_is_the_filters_byte_for_byte(blockwarp, ffmpeg, kind):
    clip = INPUTS[kind](ffmpeg)
    blockwarp("me", clip, "--range", "8", "--dump", "command.csv")
    ffmpeg("-i", clip, "-vf", "gpu_me=range=8:dump=filter.csv", "-f", "null", "-")
    assert "\n5," in Path("command.csv").read_text()
    assert Path("command.csv").read_text() == Path("filter.csv").read_text()


@pytest.mark.parametrize("kind", PHOTOS)
def test_a_photo_is_one_picture_with_ffmpegs_pixels(blockwarp, ffmpeg, kind):
    name = INPUTS[kind](ffmpeg)
    ffmpeg("-i", name, "theirs.png")
    assert "damaged" not in blockwarp("me", name, *PLAIN, "-o", "ours.png").stderr
    np.testing.assert_array_equal(Image.open("ours.png"), Image.open("theirs.png"))
    blockwarp("oilpaint", name, "-o", "painted.png")
    assert Image.open("painted.png").size == Image.open("theirs.png").size


def test_a_photo_is_turned_once_though_its_tiles_repeat_the_turn(blockwarp, ffmpeg):
    """avifenc writes such files. ffmpeg 9.0 turns each tile as well, so it is no guide here."""
    blockwarp("me", INPUTS["tiles"](ffmpeg), *PLAIN, "-o", "flat.png")
    name = tiled((192, 128), box(b"irot", b"\1"), on_tiles_too=True)(ffmpeg)
    blockwarp("me", name, *PLAIN, "-o", "turned.png")
    expected = np.rot90(np.asarray(Image.open("flat.png"), int))
    assert np.median(np.abs(np.asarray(Image.open("turned.png")) - expected)) <= 1


def test_a_photo_that_lacks_a_tile_is_refused(blockwarp, ffmpeg, files):
    data = bytearray(Path(INPUTS["tiles"](ffmpeg)).read_bytes())
    first_tile = data.index(b"mdat") + 12
    data[first_tile : first_tile + 8] = 8 * b"\xff"
    Path("in.heic").write_bytes(data)
    result = blockwarp("oilpaint", "in.heic", "-o", "out.png", check=False)
    assert (result.returncode, "no frame of it is whole" in result.stderr) == (1, True)
    assert "out.png" not in files()


@pytest.mark.parametrize("name", ["in.jfif", "no extension", "-"])
@pytest.mark.parametrize("size", [(24, 16), (480, 320)])
def test_a_gain_map_is_no_frame_under_any_name(blockwarp, name, size):
    data = Path(multi_picture("in.mpo", GAIN_MAP, size)(None)).read_bytes()
    Path(name).write_bytes(data)
    assert "warning" not in blockwarp("oilpaint", name, "-o", "out.png", input=data).stderr
    assert Image.open("out.png").size == size


def test_photos_in_a_pipe_are_a_frame_each_whatever_they_list(blockwarp):
    whole = Path(multi_picture("in.mpo", GAIN_MAP)(None)).read_bytes()
    stripped = whole[: whole.rindex(b"\xff\xd8\xff")]
    plain = io.BytesIO()
    photo(3).save(plain, "JPEG")
    piped = whole + stripped + plain.getvalue() + whole
    assert "4 frames in" in blockwarp("me", "-", input=piped).stderr


@pytest.mark.parametrize(
    "kind",
    [
        *RATES,
        *FIELDS,
        *RARE_MATRICES,
        *("size change", "odd size", "tilted", "flipped", "clean aperture, rotated", "everything"),
    ],
)
def test_y4m_has_ffmpegs_frames_rate_and_field_order(blockwarp, ffmpeg, kind):
    clip = INPUTS[kind](ffmpeg)
    ffmpeg("-i", clip, "theirs.y4m")
    blockwarp("me", clip, *PLAIN, "-o", "ours.y4m")
    ours, theirs = (
        Path(name).read_bytes().split(b"FRAME\n") for name in ("ours.y4m", "theirs.y4m")
    )
    assert ours[0].split()[:6] == theirs[0].split()[:6]
    assert [hash(frame) for frame in ours[1:]] == [hash(frame) for frame in theirs[1:]]


@pytest.mark.parametrize("extension", ["avi", "ts", "mpg"])
@pytest.mark.parametrize("kind", ["odd rate", "rate that falls", "rate that rises", "late video"])
def test_formats_that_count_in_frames_have_ffmpegs_times(
    blockwarp, ffmpeg, frames, kind, extension
):
    clip = INPUTS[kind](ffmpeg)
    ffmpeg("-i", clip, f"theirs.{extension}")
    blockwarp("me", clip, *PLAIN, "-o", f"ours.{extension}")
    ours, theirs = (
        np.array(frames(f"{name}.{extension}", "best_effort_timestamp_time"), float).ravel()
        for name in ("ours", "theirs")
    )
    # MPEG-PS need not state the last frame's time.
    np.testing.assert_allclose(np.diff(ours[:-1]), np.diff(theirs[:-1]), atol=1e-4)


def test_a_slow_clip_keeps_its_length_in_mpeg_1(blockwarp, make, streams):
    blockwarp("me", make("in.mp4", frames=10), *PLAIN, "-o", "out.mpg")
    assert streams("out.mpg")[0]["nb_read_frames"] == "24"


def test_frames_that_a_fixed_rate_leaves_out_are_counted_in_a_warning(blockwarp, ffmpeg, streams):
    result = blockwarp("me", INPUTS["rate that rises"](ffmpeg), *PLAIN, "-o", "out.y4m")
    lost = 70 - int(streams("out.y4m")[0]["nb_read_frames"])
    assert lost > 0
    assert "warning: the output has a fixed rate of 25 frames/s" in result.stderr
    assert f"leaves out {lost}\n" in result.stderr


@pytest.mark.parametrize("kind", ["no times", "rate that rises", "unsteady times"])
def test_other_formats_keep_every_frame_at_its_time(blockwarp, ffmpeg, times, kind):
    clip = INPUTS[kind](ffmpeg)
    blockwarp("me", clip, *PLAIN, "-o", "out.mkv")
    expected = 0.08 + 0.04 * np.arange(12) if kind == "no times" else times(clip)
    assert times("out.mkv") == pytest.approx(expected)


@pytest.mark.parametrize(
    "output",
    ["out.ts", "out.mp4", "out.mkv --codec ffv1", "out.mov --codec prores", "out.avi"],
)
@pytest.mark.parametrize(
    ("kind", "top_first"), [*FIELDS.items(), ("fields that only the container states", 1)]
)
def test_fields_keep_their_order(blockwarp, ffmpeg, frames, kind, top_first, output):
    blockwarp("me", INPUTS[kind](ffmpeg), *PLAIN, "-o", *output.split())
    flags = frames(output.split()[0], "interlaced_frame", "top_field_first")
    assert flags == 6 * [(1, top_first)]


@pytest.mark.parametrize("pixel_format", ["yuv420p", "yuv422p"])
def test_fields_of_an_odd_height_go_into_h264(blockwarp, make, frames, pixel_format):
    clip = make("in.y4m", "-vf", "setfield=bff", "-pix_fmt", pixel_format, size="96x70")
    blockwarp("me", clip, *PLAIN, "-o", "out.mp4")
    assert frames("out.mp4", "height", "interlaced_frame", "top_field_first") == 6 * [(70, 1, 0)]


@pytest.mark.parametrize("output", ["out.mp4", "out.ts", "out.mov --codec prores"])
@pytest.mark.parametrize("kind", RARE_MATRICES)
def test_a_rare_matrix_keeps_its_samples_and_its_tag(blockwarp, ffmpeg, frames, kind, output):
    clip = INPUTS[kind](ffmpeg)
    blockwarp("me", clip, *PLAIN, "-o", *output.split())
    untagged = ("-vf", "setparams=colorspace=unknown", "-pix_fmt", "yuv420p", "-f", "rawvideo", "-")
    ours, source = (
        np.frombuffer(ffmpeg("-i", name, *untagged, text=False).stdout, np.uint8).astype(int)
        for name in (output.split()[0], clip)
    )
    assert np.abs(ours - source).mean() < 3
    if "prores" not in output:  # It has no names for these.
        assert frames(output, "color_space") == frames(clip, "color_space")


@pytest.mark.parametrize("matrix", ["ycgco", "bt2020c", "ictcp"])
def test_packed_yuv_with_a_rare_matrix_is_read(blockwarp, make, frames, matrix):
    for name, layout in ("packed", "uyvy422"), ("planar", "yuv422p"):
        tagged = f"format=yuv422p,format={layout},setparams=colorspace={matrix}"
        clip = make(f"{name}.mkv", "-vf", tagged, "-c:v", "rawvideo")
        blockwarp("me", clip, "--dump", f"{name}.csv", "-o", f"{name}.mp4")
        assert frames(f"{name}.mp4", "color_space") == frames(clip, "color_space")
    assert Path("packed.csv").read_text() == Path("planar.csv").read_text()


def test_a_matrix_that_cannot_become_rgb_is_named(blockwarp, ffmpeg):
    result = blockwarp("me", INPUTS["YCgCo"](ffmpeg), "-o", "out%d.png", check=False)
    assert (result.returncode, "the matrix ycgco" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("kind", "output"),
    [
        ("premultiplied alpha", "out%d.png"),
        ("premultiplied alpha", "out%d.tiff"),
        ("premultiplied alpha", "out%d.exr"),
        ("straight alpha", "out%d.exr"),
        ("transparent palette", "out%d.png"),
        ("transparent palette", "out.gif"),
    ],
)
def test_alpha_means_in_the_output_what_it_meant_in_the_input(blockwarp, ffmpeg, kind, output):
    clip = INPUTS[kind](ffmpeg)
    blockwarp("me", clip, *PLAIN, "-o", output)
    straight = ("-vf", "format=rgba:alpha_modes=straight", "-f", "rawvideo", "-")
    ours, source = (
        np.frombuffer(ffmpeg("-i", name, *straight, text=False).stdout, np.uint8)
        .reshape(-1, 4)
        .astype(int)
        for name in (output, clip)
    )
    assert np.ptp(source[:, 3]) == 255
    assert np.abs(ours - source)[:, 3].max() <= 1
    assert np.abs(ours - source)[source[:, 3] > 32].mean() < 2


@pytest.mark.parametrize(
    "kind", ["straight alpha", "premultiplied alpha", "transparent palette", *FIELDS]
)
def test_alpha_and_fields_are_painted_as_the_filter_paints_them(blockwarp, ffmpeg, pixels, kind):
    clip = INPUTS[kind](ffmpeg)
    extension = "%d.exr" if kind == "premultiplied alpha" else "%d.png"
    extension = ".y4m" if kind in FIELDS else extension
    blockwarp("oilpaint", clip, "-o", f"ours{extension}")
    ffmpeg("-i", clip, "-vf", "gpu_oilpaint", f"theirs{extension}")
    assert (
        np.abs(pixels(f"ours{extension}", "rgba") - pixels(f"theirs{extension}", "rgba")).max() <= 1
    )


def test_fields_that_only_the_container_states_are_painted_apart(blockwarp, make, pixels):
    stripes = "format=yuv422p,geq=lum='if(mod(Y,2),40,200)':cb=128:cr=128,setfield=tff"
    clip = make("in.mkv", "-vf", stripes, "-c:v", "huffyuv", "-pix_fmt", "yuv422p")
    blockwarp("oilpaint", clip, "-o", "out.y4m")
    assert np.array_equal(pixels("out.y4m", "yuv422p"), pixels(clip, "yuv422p"))


@pytest.mark.parametrize("output", ["out.y4m", "out.mp4 --codec-options qp=0"])
def test_fields_are_painted_apart_before_a_quarter_turn(blockwarp, ffmpeg, make, pixels, output):
    stripes = "geq=lum='if(mod(Y,2),40,200)':cb=128:cr=128,setfield=tff"
    flat = make("flat.mp4", "-vf", stripes, "-flags", "+ildct", "-qp", 0)
    ffmpeg("-display_rotation", 90, "-i", flat, "-c", "copy", "in.mp4")
    blockwarp("oilpaint", "in.mp4", "-o", *output.split())
    assert np.array_equal(pixels(output.split()[0], "yuv420p"), pixels("in.mp4", "yuv420p"))


def test_a_tilt_goes_into_the_pixels_and_not_into_a_tag(blockwarp, ffmpeg, pixels, streams):
    clip = INPUTS["tilted"](ffmpeg)
    blockwarp("me", clip, *PLAIN, "--codec-options", "qp=0", "-o", "out.mp4")
    assert np.array_equal(pixels("out.mp4", "yuv420p"), pixels(clip, "yuv420p"))
    assert "side_data_list" not in streams("out.mp4")[0]


def test_deep_gray_stays_deep_in_h264(blockwarp, make, streams):
    blockwarp("me", make("in%d.png", "-pix_fmt", "gray16be"), "-o", "out.mp4")
    assert streams("out.mp4")[0]["pix_fmt"] == "yuv420p10le"

"""gpu_oilpaint tells the library what a frame's alpha is, and whether it has two fields."""

import numpy as np
import pytest
from synthetic import texture

WIDTH, HEIGHT = 48, 32


@pytest.fixture
def paint(ffmpeg):
    """Runs one raw frame through a graph, and gives it back with four channels."""

    def paint(data, name, graph="gpu_oilpaint", formats=None):
        source = ("-f", "rawvideo", "-s", f"{WIDTH}x{HEIGHT}", "-pix_fmt", name, "-i", "pipe:")
        graph = f"{graph},format={formats or name}"
        result = ffmpeg(*source, "-vf", graph, "-f", "rawvideo", "-", input=data, text=False)
        return np.frombuffer(result.stdout, np.uint8).reshape(HEIGHT, WIDTH, -1)

    return paint


def stroke(colour, ground):
    """A line that is thinner than the brush."""
    picture = np.full((HEIGHT, WIDTH, len(ground)), ground, np.uint8)
    picture[:, 20:23] = colour
    return picture


def test_the_colour_under_transparent_pixels_never_shows(paint):
    painted = paint(stroke((255, 255, 255, 255), (0, 90, 0, 0)).tobytes(), "rgba")
    assert (painted[:, 20:23] == 255).all()


def test_padding_is_not_taken_for_alpha(paint):
    painted = paint(stroke((255, 255, 255, 255), (0, 90, 0, 0)).tobytes(), "rgb0")
    assert (painted[..., :3] == (0, 90, 0)).all()


@pytest.mark.parametrize("graph", ["gpu_oilpaint", "hflip,hflip,gpu_oilpaint", "gpu_me"])
def test_a_palette_keeps_its_transparency(paint, graph):
    palette = np.zeros(256, np.uint32)
    palette[:2] = 0x00005A00, 0xFFFFFFFF
    data = stroke([1], [0]).tobytes() + palette.tobytes()
    painted = paint(data, "pal8", graph, formats="rgb24|rgba")
    assert np.array_equal(painted[..., -1:], stroke([255], [0]))
    assert (painted[:, 20:23] == 255).all()


def test_premultiplied_colours_are_painted_as_the_colours_that_they_stand_for(ffmpeg, paint):
    if "alpha_mode" not in ffmpeg("-h", "filter=setparams").stdout:
        pytest.skip("this FFmpeg's frames have no alpha mode")
    # White everywhere, which painting cannot change.
    picture = np.dstack([texture(WIDTH, HEIGHT)] * 4)
    graph = "setparams=alpha_mode=premultiplied,gpu_oilpaint"
    assert np.array_equal(paint(picture.tobytes(), "rgba", graph), picture)
    assert not np.array_equal(paint(picture.tobytes(), "rgba"), picture)


@pytest.mark.parametrize(("order", "mixed"), [("tff", False), ("bff", False), ("prog", True)])
def test_the_fields_of_an_interlaced_frame_are_not_mixed(paint, order, mixed):
    picture = np.full((HEIGHT, WIDTH, 1), 100, np.uint8)
    picture[1::2] = 102
    painted = paint(picture.tobytes(), "gray", f"setparams=field_mode={order},gpu_oilpaint")
    assert np.array_equal(painted, picture) != mixed


@pytest.mark.parametrize("graph", ["gpu_oilpaint", "gpu_oilpaint,hflip,hflip", "gpu_me"])
def test_a_palette_keeps_its_transparency_in_a_gif(ffmpeg, graph):
    palette = np.zeros(256, np.uint32)
    palette[:2] = 0x00005A00, 0xFFC86432
    data = 3 * (stroke([1], [0]).tobytes() + palette.tobytes())
    source = ("-f", "rawvideo", "-s", f"{WIDTH}x{HEIGHT}", "-pix_fmt", "pal8", "-i", "pipe:")
    ffmpeg(*source, "-vf", graph, "out.gif", input=data, text=False)
    shown = ffmpeg("-i", "out.gif", "-pix_fmt", "rgba", "-f", "rawvideo", "-", text=False).stdout
    frames = np.frombuffer(shown, np.uint8).reshape(3, HEIGHT, WIDTH, 4)
    assert (frames[..., -1:] == stroke([255], [0])).all()
    assert (frames[:, :, 20:23] == (200, 100, 50, 255)).all()


@pytest.mark.parametrize(
    ("order", "graph", "mixed"),
    [
        ("tff", "gpu_oilpaint", False),
        ("bff", "[0][1]blend=all_opacity=1,gpu_oilpaint", False),
        ("tff", "setfield=prog,gpu_oilpaint", True),
        ("prog", "gpu_oilpaint", True),
    ],
)
def test_fields_that_only_the_container_states_are_not_mixed(ffmpeg, order, graph, mixed):
    stripes = f"color=s=48x32:d=0.12,format=yuv422p,geq=100+2*mod(Y\\,2):128:128,setfield={order}"
    ffmpeg("-f", "lavfi", "-i", stripes, "-c:v", "huffyuv", "in.mkv")
    inputs, raw = 2 * ("-i", "in.mkv"), ("-f", "rawvideo", "-")
    painted = ffmpeg(*inputs, "-filter_complex", graph, *raw, text=False).stdout
    assert (painted != ffmpeg("-i", "in.mkv", *raw, text=False).stdout) == mixed

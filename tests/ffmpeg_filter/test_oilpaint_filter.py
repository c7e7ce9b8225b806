"""gpu_oilpaint against NumPy and OpenCV, in every format, and as a member of a graph."""

import re
from pathlib import Path

import numpy as np
import pytest
from synthetic import GRAY, NVDEC, RGB, UNSCALED, YUV, checksums, depth_of, noisy, pan, texture

RAW = ("-f", "rawvideo", "-")
WIDTH, HEIGHT = 45, 27


def paint(colours, bins, radius, softness, opacity):
    """The manual's formula, on an array of (colours, rows, columns)."""
    side = 2 * radius + 1
    members = bins == np.unique(bins)[:, None, None, None]
    weighted = opacity * members * np.concatenate([colours, np.ones_like(colours[:1])])
    padded = np.pad(weighted, [(0, 0), (0, 0), (radius, radius), (radius, radius)])
    squares = np.lib.stride_tricks.sliding_window_view(padded, (side, side), (2, 3)).sum((4, 5))
    counts = squares[:, -1:]
    if s := round(256 * softness):
        total = (np.maximum(0, 256 * counts - (256 - s) * counts.max(0)) * squares).sum(0)
    else:
        total = np.take_along_axis(squares, counts.argmax(0)[None], 0)[0]
    return np.rint(total[:-1] / total[-1]).astype(np.int64)


def split(name, data):
    """The components of a raw frame, alpha last, and the steps (down, across) of its chroma."""
    depth = depth_of(name)
    samples = np.frombuffer(data, "<u2" if depth > 8 else "u1").astype(np.int64)
    if name in GRAY:
        return [samples.reshape(HEIGHT, WIDTH)], (1, 1)
    if name in RGB:
        order = re.match("0?[argb]+0?", name)[0].replace("0", "a")
        planar = "p" in name
        planes = samples.reshape(len(order), -1) if planar else samples.reshape(-1, len(order)).T
        return [planes[order.index(c)].reshape(HEIGHT, WIDTH) for c in "rgba" if c in order], (1, 1)

    semi_planar = {"nv12": "420", "nv21": "420", "nv16": "422", "nv24": "444", "nv42": "444"}
    semi_planar |= {"p0": "420", "p2": "422", "p4": "444"}
    sampling = semi_planar.get(name) or semi_planar.get(name[:2])
    steps = {"444": (1, 1), "422": (1, 2), "420": (2, 2), "440": (2, 1), "411": (1, 4)}
    down, across = steps.get(sampling or re.search(r"4\d\d", name)[0], (4, 4))
    shape = (-(-HEIGHT // down), -(-WIDTH // across))
    if name.startswith("p"):
        samples >>= 16 - depth
    luma, chroma, alpha = np.split(samples, np.cumsum([HEIGHT * WIDTH, 2 * shape[0] * shape[1]]))
    chroma = chroma.reshape(-1, 2).T if sampling else chroma
    planes = [luma.reshape(HEIGHT, WIDTH), *chroma.reshape(2, *shape)]
    return planes + list(alpha.reshape(-1, HEIGHT, WIDTH)), (down, across)


@pytest.mark.parametrize(
    ("name", "softness"),
    [(name, 0) for name in GRAY + YUV + RGB] + [("nv12", 0.3), ("rgb48le", 1), ("gray", 0.5)],
)
def test_every_format_is_painted_as_it_is_at_an_odd_size(run, raw_clip, name, softness):
    picture = np.stack([texture(WIDTH, HEIGHT, seed) for seed in range(4)], axis=-1)
    source = raw_clip(picture[None], name)
    planes, (down, across) = split(name, Path("clip.raw").read_bytes())
    chroma = [plane.repeat(down, 0).repeat(across, 1)[:HEIGHT, :WIDTH] for plane in planes[1:3]]
    colours = np.stack([planes[0], *chroma])
    most = 2 ** depth_of(name) - 1
    bins = colours.sum(0) * 20 // (3 * most + 1) if name in RGB else colours[0] * 20 // (most + 1)
    # The texture is nowhere quite transparent or quite opaque.
    has_alpha = len(planes) == 4 and name not in ("rgb0", "0bgr")
    opacity = planes[3] >> (depth_of(name) - 8) if has_alpha else 1
    first, *others = paint(colours, bins, 3, softness, opacity)
    expected = [first, *(plane[::down, ::across] for plane in others), *planes[3:]]

    painted = run(source, f"gpu_oilpaint=3:20:{softness}", *RAW, text=False).stdout
    for actual, wanted in zip(split(name, painted)[0], expected, strict=True):
        np.testing.assert_array_equal(actual, wanted)


@pytest.mark.parametrize("radius", [1, 5, 20])
def test_gray_at_256_levels_is_opencvs(run, clip, radius):
    xphoto = pytest.importorskip("cv2.xphoto")
    picture = texture(301, 203)
    painted = run(clip([picture]), f"gpu_oilpaint={radius}:256", *RAW, text=False).stdout
    assert painted == xphoto.oilPainting(picture, radius, 1).tobytes()


def test_frames_in_flight_keep_their_order_and_times(run, clip):
    source = clip(pan(frames=9))
    frames = checksums(run(source, "gpu_oilpaint=async_depth=4"))
    assert frames == checksums(run(source, "gpu_oilpaint=backend=reference"))
    assert [frame[:3] for frame in frames] == [f[:3] for f in checksums(run(source, "null"))]


@pytest.mark.parametrize("depth", [1, 4])
def test_enable_leaves_frames_alone_in_their_place(run, clip, depth):
    source = clip(pan(frames=8))
    plain, painted = (checksums(run(source, graph)) for graph in ("null", "gpu_oilpaint"))
    frames = checksums(run(source, f"gpu_oilpaint=async_depth={depth}:enable='lt(mod(n,4),2)'"))
    assert frames == [*painted[:2], *plain[2:4], *painted[4:6], *plain[6:]]
    assert not set(plain) & set(painted)


@pytest.mark.parametrize("depth", [1, 4])
def test_commands_change_the_brush_from_their_frame_on(run, clip, depth):
    source = clip(pan(frames=4))
    Path("commands.txt").write_text(
        "0 gpu_oilpaint radius 2; 0.03 gpu_oilpaint levels 7; 0.07 gpu_oilpaint softness 0.5;"
        "0.11 gpu_oilpaint radius 99, gpu_oilpaint backend reference, gpu_oilpaint levels 3;"
    )
    result = run(source, f"sendcmd=f=commands.txt,gpu_oilpaint=async_depth={depth}")
    brushes = ["2", "2:7", "2:7:0.5", "2:3:0.5"]
    expected = [checksums(run(source, f"gpu_oilpaint={b}"))[n] for n, b in enumerate(brushes)]
    assert checksums(result) == expected
    assert "radius=99: must be 1 to 64" in result.stderr


def test_a_shared_frame_is_left_alone(ffmpeg, run, clip):
    graph = "split[a][b];[a]gpu_oilpaint[painted]"
    for kept, dropped, alone in [("b", "painted", "null"), ("painted", "b", "gpu_oilpaint")]:
        outputs = ("-map", f"[{dropped}]", "-f", "null", "-", "-map", f"[{kept}]", *UNSCALED)
        result = ffmpeg(*clip(), "-filter_complex", graph, *outputs)
        assert checksums(result) == checksums(run(clip(), alone))


@pytest.mark.parametrize("backend", ["cpu", "reference"])
@pytest.mark.parametrize("after", ["reverse", "pad=iw+2:ih", "vflip,pad=iw:ih+1", "negate"])
def test_later_filters_may_keep_and_write_to_painted_frames(run, clip, backend, after):
    """The CPU's frames are the library's own memory, and the reference's are copies."""
    paint = f"format=gbrap,gpu_oilpaint=2:backend={backend}"
    source = clip(pan(40, 24, 40))
    run(source, paint, "-f", "rawvideo", "painted.raw")
    painted = ["-f", "rawvideo", "-s", "40x24", "-pix_fmt", "gbrap", "-i", "painted.raw"]
    expected = run(painted, after, *RAW, text=False).stdout
    assert run(source, f"{paint},{after}", *RAW, text=False).stdout == expected


@pytest.mark.parametrize(("reinit", "depth"), [(1, 1), (1, 4), (0, 1), (0, 4)])
def test_a_change_of_size_loses_no_frame(run, clip, reinit, depth):
    parts = [pan(64, 48, 3), pan(101, 77, 3), pan(33, 20, 2)]
    expected = [f[3] for part in parts for f in checksums(run(clip(part), "gpu_oilpaint"))]
    source = ["-reinit_filter", reinit, *clip([frame for part in parts for frame in part])]
    result = run(source, f"gpu_oilpaint=async_depth={depth}", *UNSCALED)
    assert [frame[3] for frame in checksums(result)] == expected


@pytest.mark.parametrize("depth", [1, 4])
def test_commands_outlast_a_rebuilt_graph(run, clip, depth):
    parts = [pan(64, 48, 3), pan(101, 77, 3)]
    expected = [f[3] for part in parts for f in checksums(run(clip(part), "gpu_oilpaint=2"))]
    expected[-1] = checksums(run(clip(parts[1]), "null"))[-1][3]
    # Only the first graph's sendcmd has a frame in the interval.
    Path("commands.txt").write_text(
        "0-0.01 gpu_oilpaint radius 2, gpu_oilpaint enable 'lt(t,0.19)';"
    )
    graph = f"sendcmd=f=commands.txt,gpu_oilpaint=async_depth={depth}"
    result = run(clip(parts[0] + parts[1]), graph, *UNSCALED)
    assert [frame[3] for frame in checksums(result)] == expected


def test_vectors_survive_painting(side_data):
    source = "testsrc2=s=96x64:d=0.12,gpu_me"
    expected = [vectors.tobytes() for vectors in side_data(source)]
    for graph in (f"{source},gpu_oilpaint", f"{source},loop=1:3,gpu_oilpaint"):
        assert [vectors.tobytes() for vectors in side_data(graph)][:3] == expected
    assert expected[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("0", "radius=0: must be 1 to 64"),
        ("5:257", "levels=257: must be 2 to 256"),
        ("softness=1.5", "softness=1.5: must be a number, 0 to 1"),
    ],
)
def test_a_bad_option_is_named(run, clip, options, message):
    result = run(clip(), f"gpu_oilpaint={options}", check=False)
    assert result.returncode != 0
    assert message in result.stderr


@pytest.mark.gpu
@pytest.mark.parametrize("options", ["5", "9:256:0.5:async_depth=4"])
@pytest.mark.parametrize("name", ["nv12", "p010le", "yuv420p", "yuva420p", "yuv444p16le", "bgra"])
def test_uploaded_frames_equal_the_cpu(run, clip, name, options):
    source, convert = clip(noisy(pan(154, 86, 6))), f"format={name}"
    on_gpu = run(source, f"{convert},hwupload_cuda,gpu_oilpaint={options},hwdownload,{convert}")
    on_cpu = run(source, f"{convert},gpu_oilpaint={options}:backend=cpu")
    assert checksums(on_gpu) == checksums(on_cpu)


@pytest.mark.gpu
@pytest.mark.parametrize("flags", [(), ("-hwaccel_flags", "unsafe_output")])
@pytest.mark.parametrize("before", ["null", "gpu_me=draw=arrows"])
def test_nvdec_frames_stay_on_the_gpu_and_equal_the_cpu(run, encode, before, flags):
    source = encode("in.264")
    graph = f"{before},gpu_oilpaint=async_depth=16,hwdownload,format=nv12"
    on_gpu = run(["-noauto_conversion_filters", *NVDEC, *flags, *source], graph)
    on_cpu = run(source, f"format=nv12,{before},gpu_oilpaint=backend=cpu")
    assert checksums(on_gpu) == checksums(on_cpu)
    assert len(checksums(on_gpu)) == 40

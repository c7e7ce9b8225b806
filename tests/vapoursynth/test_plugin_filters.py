"""The four filters give FFmpeg's frames, however they are asked for."""

import random

import numpy as np
import pytest
from plugin_clips import (
    FILTERS,
    HEIGHT,
    WIDTH,
    bytes_of,
    core,
    frames_of,
    from_planes,
    pictures_of,
    planes_of,
    shot,
    values_of,
    vs,
)

FORMATS = {
    "gray": vs.GRAY8,
    "yuv420p": vs.YUV420P8,
    "yuv422p10le": vs.YUV422P10,
    "yuv444p16le": vs.YUV444P16,
    "yuv440p": vs.YUV440P8,
    "yuv411p": vs.YUV411P8,
    "yuv410p": vs.YUV410P8,
    "gbrp": vs.RGB24,
}
each_filter = pytest.mark.parametrize("name", FILTERS)


def raw(clip):
    """In FFmpeg's order of planes."""
    order = (1, 2, 0) if clip.format.color_family == vs.RGB else range(clip.format.num_planes)
    data = b""
    for frame in clip.frames():
        planes = planes_of(frame)
        alpha = planes_of(frame.props["_Alpha"]) if "_Alpha" in frame.props else []
        data += b"".join(plane.tobytes() for plane in [planes[i] for i in order] + alpha)
    return data


def by_ffmpeg(ffmpeg, clip, pix_fmt, name, tags="null", **options):
    settings = ":".join(f"{key}={value}" for key, value in (FILTERS[name] | options).items())
    source = ("-f", "rawvideo", "-pix_fmt", pix_fmt, "-s", f"{WIDTH}x{HEIGHT}", "-r", 25, "-i", "-")
    graph = f"{tags},gpu_{name.lower()}={settings}"
    return ffmpeg(*source, "-vf", graph, "-f", "rawvideo", "-", input=raw(clip), text=False).stdout


def filtered(plugin, name, clip, **options):
    return getattr(plugin, name)(clip, **FILTERS[name] | options)


@each_filter
@pytest.mark.parametrize("pix_fmt", FORMATS)
def test_frames_equal_ffmpegs(plugin, ffmpeg, name, pix_fmt):
    clip = shot(5, FORMATS[pix_fmt])
    made = raw(filtered(plugin, name, clip))
    assert made == by_ffmpeg(ffmpeg, clip, pix_fmt, name)
    assert made != raw(clip)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Denoise", {"sigma": 4.5, "strength": 0.7, "chroma": 2, "preset": "fast"}),
        ("Interpolate", {"fps": 10}),
        ("Interpolate", {"fps": 29.97, "mi_mode": "blend"}),
        ("Interpolate", {"fps": 40, "repeats": "skip"}),
        ("Stabilize", {"smoothing": 15, "keep": 0.75}),
    ],
)
def test_options_mean_what_ffmpegs_do_across_a_cut(plugin, ffmpeg, name, options):
    clip = shot(6) + shot(5, seed=4)
    made = raw(filtered(plugin, name, clip, **options))
    assert made == by_ffmpeg(ffmpeg, clip, "yuv420p", name, **options)


@pytest.mark.parametrize(
    ("name", "properties", "tags"),
    [
        ("Denoise", {"_FieldBased": 2}, "setfield=tff"),
        ("Stabilize", {"_FieldBased": 1}, "setfield=bff"),
        ("Stabilize", {"_ChromaLocation": 2}, "setparams=chroma_location=topleft"),
    ],
)
def test_properties_count_as_ffmpegs_tags_do(plugin, ffmpeg, name, properties, tags):
    clip = shot(5)
    made = raw(filtered(plugin, name, clip.std.SetFrameProps(**properties)))
    assert made == by_ffmpeg(ffmpeg, clip, "yuv420p", name, tags)
    assert made != raw(filtered(plugin, name, clip))


@each_filter
def test_attached_alpha_is_filtered_as_ffmpegs_is(plugin, ffmpeg, name):
    clip = shot(5).std.ClipToProp(shot(5, vs.GRAY8, seed=4))
    assert raw(filtered(plugin, name, clip)) == by_ffmpeg(ffmpeg, clip, "yuva420p", name)


@pytest.mark.parametrize("name", [*FILTERS, "SceneDetect"])
@pytest.mark.parametrize("count", [1, 3, 16])
@pytest.mark.parametrize("backend", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_any_order_and_any_number_of_threads_give_the_same(plugin, threads, name, count, backend):
    def make(backend):
        return getattr(plugin, name)(clip, **FILTERS.get(name, {}), backend=backend)

    clip = shot(14) + shot(10, seed=4)
    threads(1)
    expected = [(bytes_of(frame), dict(frame.props)) for frame in make("cpu").frames()]
    threads(count)
    numbers = list(range(len(expected)))
    for order in numbers, numbers[::-1], random.Random(count).sample(numbers, len(numbers)):
        result = make(backend)
        requests = {n: result.get_frame_async(n) for n in order}
        frames = [requests[n].result() for n in numbers]
        assert [(bytes_of(frame), dict(frame.props)) for frame in frames] == expected


@pytest.mark.parametrize("name", ["Denoise", "OilPaint", "Stabilize"])
def test_size_and_format_may_change_within_a_clip(plugin, name):
    parts = [shot(4), shot(4).std.Crop(right=16), shot(4, vs.RGBS)]
    made = filtered(plugin, name, core.std.Splice(parts, mismatch=True))
    apart = [frame for part in parts for frame in frames_of(filtered(plugin, name, part))]
    assert frames_of(made) == apart


@each_filter
def test_a_clip_of_one_frame_keeps_its_properties(plugin, name):
    made = filtered(plugin, name, shot(1, _Matrix=[6], Own=["text"]))
    assert set(values_of(made, "_Matrix")) == {6}
    assert set(values_of(made, "Own")) == {"text"}


def test_the_noise_is_in_the_properties(plugin):
    clean = np.array(pictures_of(shot(5, vs.YUV444P8, noise=0)))
    noise = np.random.default_rng(1).normal(0, [[[8]], [[4]], [[2]]], clean.shape)
    clip = from_planes((clean + noise).round().clip(0, 255), vs.YUV444P8)
    properties = plugin.Denoise(clip).get_frame(2).props
    measured = [properties[f"blockwarp_denoise_sigma{plane}"] for plane in ("", "_u", "_v")]
    assert measured == pytest.approx([8, 4, 2], rel=0.25)

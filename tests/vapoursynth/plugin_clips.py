"""Small clips for the plugin's tests. Importing this skips a test file where VapourSynth is not."""

import numpy as np
import pytest

vs = pytest.importorskip("vapoursynth")
if not hasattr(vs, "core"):  # The name has found a folder of ours.
    pytest.skip("needs VapourSynth: see scripts/vapoursynth.sh", allow_module_level=True)
core = vs.core

WIDTH, HEIGHT = 96, 64
# Each filter, with options that keep its window short.
FILTERS = {
    "Denoise": {"radius": 2},
    "Interpolate": {"fps": "60000/1001"},
    "OilPaint": {"radius": 3},
    "Stabilize": {"smoothing": 2},
}


def from_planes(pictures, format_id, **properties):
    """At 25 frames a second. A property's value is a list, with one for each frame."""
    height, width = pictures[0][0].shape
    blank = core.std.BlankClip(None, width, height, format_id, len(pictures), 25, 1)

    def fill(n, f):
        frame = f.copy()
        for index, plane in enumerate(pictures[n]):
            np.asarray(frame[index])[:] = plane
        frame.props.update({key: values[n] for key, values in properties.items()})
        return frame

    return blank.std.ModifyFrame(blank, fill)


def shot(count=8, format_id=vs.YUV420P8, seed=3, noise=0.02, **properties):
    """A shaky, noisy pan over a smooth random texture."""
    rng = np.random.default_rng(seed)
    coarse = rng.uniform(0.1, 0.9, (1, 3, 32, 48))
    ground = from_planes(coarse, vs.RGBS).resize.Bicubic(4 * WIDTH, 4 * HEIGHT)
    ground = np.array(planes_of(ground.get_frame(0)))
    corners = rng.integers(0, 3, (count, 2)) + [(n % 100, 2 * (n % 100)) for n in range(count)]
    pictures = np.array([ground[:, y : y + HEIGHT, x : x + WIDTH] for y, x in corners])
    pictures = (pictures + rng.normal(0, noise, pictures.shape)).clip(0, 1)
    matrix = "rgb" if core.get_video_format(format_id).color_family == vs.RGB else "709"
    converted = from_planes(pictures, vs.RGBS).resize.Bilinear(format=format_id, matrix_s=matrix)
    return from_planes(pictures_of(converted), format_id, **properties)


def planes_of(frame):
    return [np.array(frame[index]) for index in range(frame.format.num_planes)]


def pictures_of(clip):
    return [planes_of(frame) for frame in clip.frames()]


def bytes_of(frame):
    return b"".join(plane.tobytes() for plane in planes_of(frame))


def frames_of(clip):
    return [bytes_of(frame) for frame in clip.frames()]


def values_of(clip, key):
    return [frame.props.get(key) for frame in clip.frames()]


def without_rate(clip, length=None):
    """As mpv gives it: a clip whose frames alone know their durations."""
    blank = core.std.BlankClip(clip, length=length or len(clip), fpsnum=0)
    assert blank.fps == 0
    return blank.std.FrameEval(lambda n: clip)

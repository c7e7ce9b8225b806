"""Float clips, which are filtered as 16-bit integers."""

import numpy as np
import pytest
from plugin_clips import FILTERS, frames_of, from_planes, pictures_of, shot, values_of, vs

each_filter = pytest.mark.parametrize("name", FILTERS)


def samples_of(clip):
    return np.concatenate([plane.ravel() for planes in pictures_of(clip) for plane in planes])


@each_filter
@pytest.mark.parametrize(
    ("integers", "floats"), [(vs.YUV420P16, vs.YUV420PS), (vs.RGB48, vs.RGBS)], ids=["yuv", "rgb"]
)
def test_a_float_clip_comes_out_as_its_16_bit_form_does(plugin, name, integers, floats):
    function, clip = getattr(plugin, name), shot(5, integers)
    made = function(clip.resize.Point(format=floats), **FILTERS[name])
    expected = function(clip, **FILTERS[name]).resize.Point(format=floats)
    assert made.format.id == floats
    np.testing.assert_allclose(samples_of(made), samples_of(expected), atol=1e-6)


@each_filter
def test_half_floats_are_rounded_floats(plugin, name):
    function, halves = getattr(plugin, name), shot(5, vs.YUV444PH)
    made = function(halves, **FILTERS[name])
    expected = function(from_planes(pictures_of(halves), vs.YUV444PS), **FILTERS[name])
    assert made.format.id == vs.YUV444PH
    np.testing.assert_allclose(samples_of(made), samples_of(expected), rtol=2**-11, atol=2**-24)


def test_values_beyond_black_and_white_move_with_the_picture(plugin):
    pictures = np.array(pictures_of(shot(5, vs.GRAYS)))
    pictures[..., :32], pictures[..., 64:] = -0.05, 1.05
    made = np.array(pictures_of(plugin.Stabilize(from_planes(pictures, vs.GRAYS))))
    np.testing.assert_allclose(made[..., :8], -0.05, atol=1e-4)
    np.testing.assert_allclose(made[..., -8:], 1.05, atol=1e-4)


@pytest.mark.parametrize(("value", "clipped"), [(7, 1), (np.inf, 1), (-7, 0), (np.nan, 0)])
def test_values_that_16_bits_cannot_hold_are_clipped_but_survive_denoising(plugin, value, clipped):
    pictures = np.array(pictures_of(shot(5, vs.RGBS)))
    pictures[..., :48] = value
    clip = from_planes(pictures, vs.RGBS)
    moved, denoised = (np.array(pictures_of(f(clip))) for f in (plugin.Stabilize, plugin.Denoise))
    np.testing.assert_allclose(moved[..., :16], clipped, atol=1e-4)
    np.testing.assert_allclose(denoised[..., :16], value, atol=0.01)


def test_frames_that_a_filter_leaves_alone_keep_every_bit(plugin):
    clip = from_planes(3 * np.array(pictures_of(shot(4, vs.RGBS))) - 1, vs.RGBS)
    assert frames_of(plugin.Denoise(clip, strength=0)) == frames_of(clip)
    assert frames_of(plugin.Interpolate(clip, fps=50)[::2]) == frames_of(clip)
    assert frames_of(plugin.SceneDetect(clip)) == frames_of(clip)


def test_float_alpha_moves_as_16_bit_alpha_does(plugin):
    full = {"range_in_s": "full", "range_s": "full"}
    clip, alpha = shot(5, vs.RGB48), shot(5, vs.GRAY16, seed=4)
    floats = clip.resize.Point(format=vs.RGBS)
    floats = floats.std.ClipToProp(alpha.resize.Point(format=vs.GRAYS, **full))
    made = plugin.Stabilize(floats).std.PropToClip()
    expected = plugin.Stabilize(clip.std.ClipToProp(alpha)).std.PropToClip()
    np.testing.assert_allclose(samples_of(made), samples_of(expected) / 65535, atol=1e-6)


def test_the_properties_are_those_of_the_float_clip(plugin):
    clip = shot(3, vs.YUV444PS, _Range=[1, 1, 1])
    assert values_of(plugin.OilPaint(clip), "_Range") == [1, 1, 1]
    assert dict(plugin.Stabilize(clip).get_frame(1).props) == dict(clip.get_frame(1).props)

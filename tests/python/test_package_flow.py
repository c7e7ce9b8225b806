"""Dense flow of pairs and batches."""

import pickle

import blockwarp as bw
import numpy as np
import pytest
from package_inputs import pair, texture

INSIDE = np.s_[..., 8:-8, 8:-8]


def clip(channels=3):
    """Frames of shape (C, H, W). Frame n has moved n * n to the right."""
    picture = np.moveaxis(texture(channels=(channels,)), 2, 0)
    return np.stack([np.roll(picture, n * n, 2) for n in range(4)])


@pytest.mark.parametrize("channels", [(), (1,), (3,), (4,)])
def test_a_pair_gives_planes_of_x_and_y(channels):
    flow, confidence = bw.flow(*pair(channels), confidence=True)
    assert (flow.shape, confidence.shape) == ((2, 96, 128), (1, 96, 128))
    assert flow.dtype == confidence.dtype == np.float32
    np.testing.assert_allclose(flow[0][INSIDE], -3, atol=0.1)
    np.testing.assert_allclose(flow[1][INSIDE], 2, atol=0.1)
    assert 0.5 < confidence[INSIDE].mean() <= confidence.max() <= 1
    np.testing.assert_array_equal(bw.flow(*pair(channels)), flow)


def test_a_batch_gives_each_pairs_flow():
    frames = clip()
    flow, confidence = bw.flow(frames[1:], frames[:-1], confidence=True)
    np.testing.assert_allclose(np.median(flow[:, 0], (1, 2)), [-1, -3, -5], atol=0.05)
    for n in range(3):
        alone = bw.flow(frames[n + 1], frames[n], confidence=True)
        np.testing.assert_array_equal(flow[n], alone[0])
        np.testing.assert_array_equal(confidence[n], alone[1])


def test_a_batch_may_repeat_a_picture_or_be_empty():
    frames = clip(1)
    flow = bw.flow(np.broadcast_to(frames[0], frames.shape), frames)
    np.testing.assert_allclose(np.median(flow[:, 0], (1, 2)), [0, 1, 4, 9], atol=0.05)
    assert bw.flow(frames[:0], frames[:0]).shape == (0, 2, 96, 128)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_floats_count_as_sixteen_bits(dtype):
    frames = clip().astype(np.uint16) * 251
    floats = (frames / 65535).astype(dtype)
    np.testing.assert_array_equal(
        bw.flow(floats[1:], floats[:-1]), bw.flow(frames[1:], frames[:-1])
    )


@pytest.mark.parametrize("value", [255, -1, np.nan, np.inf])
def test_floats_on_another_scale_are_refused(value):
    picture = np.zeros((8, 8), np.float32)
    picture[3, 3] = value
    with pytest.raises(bw.ArgumentError, match="must be 0 to 1"):
        bw.flow(picture, picture)


def test_bad_shapes_types_and_options_are_named():
    frames = clip()
    with pytest.raises(bw.ArgumentError, match=r"\(3, 3, 96, 128\) and \(4, 3, 96, 128\)"):
        bw.flow(frames[1:], frames)
    with pytest.raises(TypeError, match="int64"):
        bw.flow(frames.astype(np.int64), frames)
    with pytest.raises(bw.OptionError, match="block: flow takes only range"):
        bw.flow(frames, frames, block=8)


@pytest.mark.parametrize("view", [np.s_[..., ::-1], np.s_[::-1], np.s_[..., 3:, 5:]])
def test_a_view_gives_what_its_copy_gives(view):
    frames = clip()[view]
    packed = np.moveaxis(np.moveaxis(frames, 1, 3).copy(), 3, 1)
    expected = bw.flow(frames[1:].copy(), frames[:-1].copy())
    for current, reference in (frames, frames), (packed, packed), (packed, frames):
        np.testing.assert_array_equal(bw.flow(current[1:], reference[:-1]), expected)


def test_a_field_has_dense_flow_only_if_asked(tmp_path):
    current, reference = pair()
    expected = np.moveaxis(bw.flow(current, reference), 0, 2)
    field = pickle.loads(pickle.dumps(bw.motion(current, reference, dense=True)))
    np.testing.assert_array_equal(field.flow(), expected)
    assert np.isnan(field.flow(direction="next")).all()
    np.testing.assert_allclose(field.camera, [0, 0, -3, 0, 0, 2], atol=0.05)

    _, streamed = bw.stream_motion([reference, current], dump=tmp_path / "a.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "a.npy")[1], expected[::4, ::4])
    assert (streamed.flow() % 0.25 == 0).all()
    assert not (expected % 0.25 == 0).all()

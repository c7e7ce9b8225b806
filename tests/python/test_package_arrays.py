"""Motion, paint and errors on host arrays."""

import dataclasses
import fcntl
import json
import logging
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import blockwarp as bw
import numpy as np
import pytest
from package_inputs import pair, same_blocks, texture


class Foreign:
    """An array of some other library."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


LAYOUTS = {
    "planar": lambda rgb: np.ascontiguousarray(rgb.transpose(2, 0, 1)),
    "channels first, packed": lambda rgb: rgb.transpose(2, 0, 1),
    "cropped": lambda rgb: np.pad(rgb, ((1, 1), (5, 2), (0, 0)))[1:-1, 5:-2],
    "bottom-up": lambda rgb: rgb[::-1].copy()[::-1],
    "reversed BGR": lambda rgb: rgb[..., ::-1].copy()[..., ::-1],
    "RGB of RGBA": lambda rgb: np.dstack([rgb, rgb[..., 0]])[..., :3],
    "column-major": np.asfortranarray,
    "read-only": lambda rgb: np.frombuffer(rgb.tobytes(), np.uint8).reshape(rgb.shape),
    "foreign": Foreign,
    "mirrored": lambda rgb: rgb[:, ::-1].copy()[:, ::-1],
    "every other column": lambda rgb: rgb.repeat(2, 1)[:, ::2],
    "planar, channels last": lambda rgb: rgb.transpose(2, 0, 1).copy().transpose(1, 2, 0),
}


def channels_last(picture):
    return picture.transpose(1, 2, 0) if picture.shape[0] == 3 else picture


def at_odd_addresses(words):
    records = np.zeros(words.shape, [("flag", "u1"), ("sample", "u2")])
    records["sample"] = words
    return records["sample"]


def test_a_known_shift_is_found_and_the_table_agrees_with_the_dense_array():
    field = bw.motion(*pair())
    flow, blocks = field.flow(), field.blocks
    assert flow.shape == (96, 128, 2)
    assert (flow[16:-16, 16:-16] == (-3, 2)).all()
    assert (blocks["w"] * blocks["h"]).sum() == 96 * 128
    for block in blocks:
        x, y, w, h = block[["x", "y", "w", "h"]]
        assert (flow[y : y + h, x : x + w] == (block["mv_x"], block["mv_y"])).all()
    np.testing.assert_array_equal(field.flow(5), flow[::5, ::5])
    assert np.isnan(field.flow(direction="next")).all()
    assert same_blocks(pickle.loads(pickle.dumps(bw.motion(*pair()))), field)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_of_an_array_changes_nothing(layout):
    pictures = pair(channels=(3,))
    lumas = [((rgb @ [77, 150, 29] + 128) >> 8).astype(np.uint8) for rgb in pictures]
    arranged = [LAYOUTS[layout](rgb) for rgb in pictures]
    assert same_blocks(bw.motion(*arranged), bw.motion(*lumas))
    expected = bw.oilpaint(pictures[0])
    np.testing.assert_array_equal(channels_last(bw.oilpaint(arranged[0])), expected)
    (result,) = bw.run_filter("oilpaint", arranged[:1])
    np.testing.assert_array_equal(result, bw.oilpaint(arranged[0]), strict=True)
    if layout not in ("read-only", "foreign"):
        for source in pictures[0], arranged[0]:
            out = LAYOUTS[layout](np.zeros_like(expected))
            assert bw.oilpaint(source, out=out) is out
            np.testing.assert_array_equal(channels_last(out), expected)


@pytest.mark.parametrize(
    "view",
    [
        lambda gray: np.broadcast_to(gray[..., None], (*gray.shape, 3)),
        lambda gray: np.broadcast_to(gray, (4, *gray.shape)),
        lambda gray: np.broadcast_to(gray[0], gray.shape),
        lambda gray: np.lib.stride_tricks.sliding_window_view(gray.ravel()[:200], 100),
        lambda gray: at_odd_addresses(gray * np.uint16(257)),
    ],
)
def test_samples_may_repeat_or_lie_anywhere(view):
    views = [view(gray) for gray in pair()]
    copies = [one.copy() for one in views]
    assert same_blocks(bw.motion(*views), bw.motion(*copies))
    np.testing.assert_array_equal(bw.oilpaint(views[0]), bw.oilpaint(copies[0]), strict=True)


@pytest.mark.parametrize("place", [np.s_[95::-1], np.s_[3:99]])
def test_out_may_overlap_the_picture_in_any_way(place):
    memory = texture(100)
    expected = bw.oilpaint(memory[:96])
    np.testing.assert_array_equal(bw.oilpaint(memory[:96], out=memory[place]), expected)


@pytest.mark.parametrize(("gain", "offset"), [(1, 0), (4, 0), (2, 30000), (256, 0)])
def test_uint16_needs_no_depth_whatever_part_of_its_range_it_uses(gain, offset):
    field = bw.motion(*(gray.astype(np.uint16) * gain + offset for gray in pair()))
    assert (field.flow()[16:-16, 16:-16] == (-3, 2)).all()


@pytest.mark.parametrize(
    "call",
    [
        lambda picture: bw.motion(picture, picture & 1023, bit_depth=10),
        lambda picture: bw.MotionEstimator()(picture & 1023, picture, bit_depth=10),
        lambda picture: list(bw.stream_motion([picture], bit_depth=10)),
        lambda picture: bw.oilpaint(picture.T, bit_depth=10),
    ],
)
def test_a_sample_above_the_stated_depth_is_refused(call):
    picture = np.full((8, 9), 1023, np.uint16)
    call(picture)
    picture[7, 8] = 1024
    with pytest.raises(bw.ArgumentError, match="bit_depth=10: a sample is 1024"):
        call(picture)


def test_only_a_fourth_channel_that_is_read_must_fit_the_depth():
    picture = np.full((8, 9, 4), (5, 6, 7, 65535), np.uint16)
    assert bw.motion(picture, picture, bit_depth=10).mean_motion == 0
    assert (bw.oilpaint(picture, bit_depth=10, alpha="padding")[..., :3] == (5, 6, 7)).all()
    with pytest.raises(bw.ArgumentError, match="65535"):
        bw.oilpaint(picture, bit_depth=10)


@pytest.mark.parametrize("arrange", [np.asarray, LAYOUTS["planar, channels last"]])
def test_hidden_colour_never_shows_unless_the_fourth_channel_is_padding(arrange):
    picture = np.zeros((16, 16, 4), np.uint8)
    picture[:, 7:9] = 255
    painting = bw.oilpaint(arrange(picture))
    np.testing.assert_array_equal(painting[:, 7:9], picture[:, 7:9])
    np.testing.assert_array_equal(painting[..., 3], picture[..., 3])
    assert not bw.oilpaint(arrange(picture), alpha="padding")[..., :3].any()


def test_a_premultiplied_colour_keeps_its_shade_as_it_fades():
    fade = np.tile(np.arange(255, 0, -15, np.uint8), (8, 1))
    white = np.dstack([fade] * 4)
    np.testing.assert_array_equal(bw.OilPainter()(white, alpha="premultiplied"), white)
    assert (bw.oilpaint(white) != white).any()


def test_the_fields_of_an_interlaced_picture_are_not_mixed():
    picture = np.full((16, 16), 200, np.uint8)
    picture[1::2] = 20
    np.testing.assert_array_equal(bw.oilpaint(picture, interlaced=True), picture)
    assert (bw.oilpaint(picture) != picture).any()


def test_flow_is_the_motion_of_one_frame_whichever_reference_a_block_chose():
    scene = texture(96, 192)
    pictures = [scene[:, 3 * n : 3 * n + 128].copy() for n in range(4)]
    pictures[2][:, :64] = 128  # There the last picture must look further back.
    field = list(bw.stream_motion(pictures, refs=3))[-1]
    assert len(set(field.blocks["ref_frame"])) > 1
    assert (field.flow()[16:-16, 16:-16] == (3, 0)).all(axis=2).mean() > 0.95


def test_a_cut_is_a_score_from_the_threshold_up():
    current, reference = pair()
    moved, replaced = bw.motion(current, reference), bw.motion(current, texture(seed=2) // 2)
    assert 0 <= moved.cut_score < replaced.cut_score <= 1
    assert (moved.scene_cut, replaced.scene_cut) == (False, True)
    assert bw.motion(current, reference, cut_threshold=moved.cut_score).scene_cut


@pytest.mark.parametrize(("dtype", "depth"), [(np.uint8, None), (np.uint16, 10), (np.uint16, None)])
def test_paint_is_the_mean_of_the_fullest_bin(dtype, depth):
    top = 1 << (depth or np.iinfo(dtype).bits)
    picture = np.random.default_rng(2).integers(0, top, (9, 11)).astype(dtype)
    expected = np.empty_like(picture)
    for y, x in np.ndindex(picture.shape):
        square = picture[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3].ravel().astype(int)
        bins = square * 6 // top
        expected[y, x] = round(square[bins == np.bincount(bins).argmax()].mean())
    painter = bw.OilPainter(radius=2, levels=6)
    np.testing.assert_array_equal(painter(picture, bit_depth=depth), expected)
    assert painter(picture, out=picture, bit_depth=depth) is picture
    np.testing.assert_array_equal(picture, expected)


@pytest.mark.parametrize("shape", [(1, 1), (1, 1, 3), (1, 7, 4), (7, 1, 3), (3, 1, 7), (5, 6, 1)])
def test_thin_flat_pictures_stay_flat(shape):
    picture = np.broadcast_to(np.uint8(77), shape)
    for given in picture, picture.copy():
        np.testing.assert_array_equal(bw.oilpaint(given), picture, strict=True)


def test_a_stream_gives_a_field_for_each_picture_and_the_same_as_pairs():
    pictures = [np.roll(texture(), 2 * n, 1) for n in range(7)]
    fields = list(bw.stream_motion(pictures, dir="next", block=16))
    assert [field.frame for field in fields] == list(range(7))
    assert len(fields[-1].blocks) == 0
    assert np.isnan(fields[-1].flow()).all()
    for field, current, later in zip(fields, pictures, pictures[1:], strict=False):
        np.testing.assert_array_equal(field.flow(), bw.motion(current, later, block=16).flow())
        assert (field.blocks["ref_frame"] == field.frame + 1).all()
    assert list(bw.stream_motion([])) == []


def test_a_dump_may_have_any_name(tmp_path):
    dump = tmp_path / "a:b\\c é.npy"
    fields = list(bw.stream_motion(pair(), dump=dump))
    np.testing.assert_array_equal(np.load(dump), [field.flow(4) for field in fields])


def test_a_dump_that_is_left_unfinished_spares_the_old_one(tmp_path, caplog):
    dump = tmp_path / "mv.csv"
    dump.write_text("precious")
    fields = bw.stream_motion(pair() * 4, dump=dump)
    next(fields)
    fields.close()
    assert dump.read_text() == "precious"
    assert (tmp_path / "mv.partial.csv").read_text().startswith("frame,")
    assert "mv.partial.csv" in caplog.text
    list(bw.stream_motion(pair(), dump=dump))
    assert "mv.partial.csv, which is from an unfinished run" in caplog.text


def test_a_replaced_dump_keeps_its_mode_and_its_link(tmp_path):
    dump, link = tmp_path / "mv.csv", tmp_path / "link.csv"
    dump.write_text("precious")
    dump.chmod(0o600)
    link.symlink_to(dump.name)
    for _ in bw.stream_motion(pair(), dump=link):
        assert dump.read_text() == "precious"
        assert (tmp_path / "mv.partial.csv").stat().st_mode & 0o777 == 0o600
    assert link.is_symlink()
    assert dump.read_text().startswith("frame,")
    assert dump.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["mv.csv", "mv.partial.csv"])
def test_a_dump_that_another_is_writing_is_refused(tmp_path, name):
    with open(tmp_path / name, "w") as other:
        fcntl.flock(other, fcntl.LOCK_EX)
        with pytest.raises(bw.WriteError, match="is writing it"):
            list(bw.stream_motion(pair(), dump=tmp_path / "mv.csv"))
    assert (tmp_path / name).read_text() == ""


def test_a_stream_that_cannot_start_leaves_no_working_file(tmp_path):
    dump = tmp_path / "mv.csv"
    dump.write_text("precious")
    with pytest.raises(bw.UnavailableError):
        list(bw.stream_motion(pair(), dump=dump, backend="cpu", device=1))
    assert not (tmp_path / "mv.partial.csv").exists()


def test_a_pickle_names_no_private_module():
    assert b"blockwarp._" not in pickle.dumps((bw.motion(*pair()), bw.devices(), bw.DataError()))


GRAY = texture()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: bw.motion(GRAY, GRAY, range=900), bw.OptionError, "range=900: must be 1 to 512"),
        (lambda: bw.stream_motion([], rnge=1), bw.OptionError, "rnge"),
        (lambda: bw.OilPainter(radius="2:levels=3"), bw.OptionError, "radius"),
        (lambda: bw.OilPainter(radius="2\0"), bw.OptionError, "NUL"),
        (lambda: bw.motion(GRAY, GRAY, dump="mv.csv"), bw.OptionError, "only video_motion"),
        (lambda: bw.motion(GRAY, GRAY, dir="next"), bw.OptionError, "dir: only video_motion"),
        (lambda: bw.MotionEstimator(dir="next"), bw.OptionError, "dir: only video_motion"),
        (lambda: bw.stream_motion([], draw="arrows"), bw.OptionError, "draw: only the filter"),
        (lambda: bw.motion(GRAY, GRAY[1:]), bw.ArgumentError, "128"),
        (lambda: bw.motion(GRAY, GRAY).flow(0), bw.ArgumentError, "step=0"),
        (lambda: bw.oilpaint(GRAY[:0]), bw.Error, "0"),
        (lambda: bw.oilpaint(np.zeros((1, 16385), np.uint8)), bw.LimitError, "16384"),
        (lambda: bw.OilPainter(backend="cuda", device=99), bw.UnavailableError, "CUDA"),
        (
            lambda: list(bw.stream_motion([GRAY], dump="/dev/null/a.csv")),
            OSError,
            r"/dev/null/a\.csv",
        ),
        (lambda: bw.oilpaint(GRAY / 255), TypeError, "float64: must be uint8 or uint16"),
        (lambda: bw.oilpaint(GRAY.astype(">u2")), TypeError, "must be uint8 or uint16"),
        (lambda: bw.oilpaint(GRAY[0]), ValueError, r"shape \(128\)"),
        (lambda: bw.oilpaint(GRAY, bit_depth=10), bw.ArgumentError, "bit_depth=10"),
        (lambda: bw.oilpaint(GRAY.astype("u2"), bit_depth=20), bw.ArgumentError, "bit_depth=20"),
        (lambda: bw.oilpaint(GRAY, out=np.broadcast_to(GRAY, GRAY.shape)), ValueError, "read-only"),
        (lambda: bw.oilpaint(GRAY, alpha=True), bw.ArgumentError, "alpha=True: must be"),
    ],
)
def test_errors_name_their_cause(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_the_choice_of_device_is_logged_and_listed(caplog):
    with caplog.at_level(logging.INFO, "blockwarp"):
        device = bw.MotionEstimator().device
    assert f"backend={device.backend} on {device.name}" in caplog.text
    usable = [(listed.backend, listed.index) for listed in bw.devices() if listed.usable]
    assert (device.backend, device.index) in usable


def test_a_device_has_the_keys_of_the_commands_json(blockwarp):
    listed = json.loads(blockwarp("devices", "--json").stdout)
    assert listed[-1] == dataclasses.asdict(bw.devices()[-1])


def test_other_threads_run_during_a_call():
    # With so long an interval, the GIL changes hands only where its holder lets go.
    painter, picture = bw.OilPainter(backend="reference", radius=20), texture(256, 256)
    interval, finished = sys.getswitchinterval(), []
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=lambda: finished.append(painter(picture)))
        thread.start()
        ran_meanwhile = not finished
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert ran_meanwhile


def test_threads_may_share_an_engine():
    estimator, pictures = bw.MotionEstimator(), [texture(seed=seed) for seed in range(8)]
    with ThreadPoolExecutor(8) as pool:
        fields = list(pool.map(lambda picture: estimator(picture, GRAY), pictures))
    assert all(map(same_blocks, fields, [estimator(picture, GRAY) for picture in pictures]))

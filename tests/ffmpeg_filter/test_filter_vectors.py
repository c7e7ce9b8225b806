"""The vectors are right, and reach side data, metadata and FFmpeg's own tools."""

import json

import numpy as np
import pytest
from synthetic import (
    MATCHING,
    PRINT_METADATA,
    area,
    checksums,
    noisy,
    pan,
    read_csv,
    read_metadata,
    texture,
)

EXHAUSTIVE = "search=full:range=8:subpel=1:goal=coding"
MOVIE = "movie=clip.pgm:f=pgm_pipe"


def interior(rows, width, height, margin):
    return [
        row
        for row in rows
        if margin <= row["x"] <= width - margin - row["w"]
        and margin <= row["y"] <= height - margin - row["h"]
    ]


@pytest.mark.parametrize("options", ["", EXHAUSTIVE])
@pytest.mark.parametrize(("direction", "sign"), [("prev", 1), ("next", -1)])
def test_a_pan_is_found_in_either_direction(rows_of, clip, options, direction, sign):
    rows = rows_of(clip(pan(256, 192, 2)), f"dir={direction}:{options}")
    vectors = {(row["mv_x"], row["mv_y"]) for row in interior(rows, 256, 192, 16)}
    assert vectors == {(3 * sign, -2 * sign)}


def test_a_pan_is_coded_as_whole_ctus(rows_of, clip):
    rows = interior(rows_of(clip(noisy(pan(384, 320, 2), 2)), EXHAUSTIVE), 384, 320, 64)
    assert area(row for row in rows if row["w"] == row["h"] == 64) >= 0.9 * 256 * 192


def test_the_tree_splits_along_an_objects_edge(rows_of, clip):
    before, after, thing = texture(256, 192), texture(256, 192), texture(64, 64, seed=5)
    before[40:104, 84:148] = thing
    after[40:104, 88:152] = thing
    found, true = np.zeros((2, 192, 256))
    true[40:104, 88:152] = -4
    for row in rows_of(clip([before, after]), EXHAUSTIVE):
        x, y, w, h = (int(row[name]) for name in "xywh")
        found[y : y + h, x : x + w] = row["mv_x"]
    # The strip that the object uncovers has no true match.
    found[40:104, 80:88] = 0
    assert np.array_equal(found, true)


def test_back_ends_and_thread_counts_agree(run, clip):
    source, dumps = clip(noisy(pan(96, 72, 3))), []
    for options in ("backend=reference", "backend=cpu:threads=1", "backend=cpu:threads=3"):
        result = run(source, f"gpu_me={options}:range=16:dir=both:draw=arrows+cost:dump=mv.csv")
        dumps.append((read_csv("mv.csv"), checksums(result)))
    assert dumps[0] == dumps[1] == dumps[2]


def test_side_data_holds_the_chosen_blocks_of_the_dump(side_data, clip):
    clip(noisy(pan(150, 70, 4)))
    frames = side_data(f"{MOVIE},gpu_me=dir=both:refs=2:dump_pus=all:dump=mv.csv")
    rows = read_csv("mv.csv")
    assert len(frames) == 4
    for number, mvs in enumerate(frames):
        chosen = [row for row in rows if row["frame"] == number and row["chosen"]]
        column = {name: np.array([row[name] for row in chosen]) for name in rows[0]}
        assert np.array_equal(mvs["source"], column["ref_frame"] - number)
        assert set(mvs["motion_scale"]) == {4}
        assert set(mvs["flags"]) == {0}
        for axis, side in ("xw", "yh"):
            assert np.array_equal(mvs[side], column[side])
            assert np.array_equal(mvs[f"dst_{axis}"], column[axis] + column[side] // 2)
            assert np.array_equal(mvs[f"motion_{axis}"] / 4, column[f"mv_{axis}"])
            whole = np.trunc(mvs[f"motion_{axis}"] / 4)
            assert np.array_equal(mvs[f"src_{axis}"], mvs[f"dst_{axis}"] + whole)


def test_earlier_vectors_are_replaced(side_data, clip):
    clip()
    first, second, *_ = side_data(f"{MOVIE},mestimate=mb_size=8,gpu_me=block=32")
    assert len(first) == 0
    assert list(second["w"]) == [32] * 12


@pytest.mark.parametrize("options", ["method=esa", "method=esa:mb_size=8:search_param=5"])
def test_method_esa_equals_mestimate_away_from_the_edges(side_data, clip, options):
    # Unrelated pictures, so that nothing but the same exhaustive search finds the same minima.
    pictures = [texture(128, 96, seed) for seed in range(4)]
    clip(pictures)
    ours, theirs = (side_data(f"{MOVIE},{name}={options}") for name in ("gpu_me", "mestimate"))

    def matches(number, mvs):
        """Each block's SAD, since equal minima may be broken differently, and its vector."""
        found = {}
        for mv in mvs:
            x, y, side = int(mv["dst_x"]), int(mv["dst_y"]), int(mv["w"])
            if 16 < x < 112 and 16 < y < 80:
                block, match = (
                    picture[cy - side // 2 :, cx - side // 2 :][:side, :side].astype(int)
                    for picture, cx, cy in (
                        (pictures[number], x, y),
                        (pictures[number + mv["source"]], mv["src_x"], mv["src_y"]),
                    )
                )
                found[mv["source"], x, y] = (abs(block - match).sum(), mv["src_x"], mv["src_y"])
        return found

    for number in (1, 2):
        got, expected = matches(number, ours[number]), matches(number, theirs[number])
        assert len(expected) >= 48
        assert {at: m[0] for at, m in got.items()} == {at: m[0] for at, m in expected.items()}
        assert sum(got[at] == expected[at] for at in expected) >= 0.98 * len(expected)


def test_codecview_draws_the_vectors(run, clip):
    plain = checksums(run(clip(), "format=yuv420p"))
    drawn = checksums(run(clip(), "format=yuv420p,gpu_me=block=16,codecview=mv_type=fp+bp"))
    assert [a != b for a, b in zip(plain, drawn, strict=True)] == [False, True, True, True]


def test_ffprobe_lists_side_data_and_metadata(ffprobe, clip):
    clip()
    listing = ffprobe("-f", "lavfi", f"{MOVIE},gpu_me", "-show_frames", "-of", "json").stdout
    frames = json.loads(listing)["frames"]
    kinds = [[item["side_data_type"] for item in f.get("side_data_list", [])] for f in frames]
    assert kinds == [[], *[["Motion vectors"]] * 3]
    assert all("lavfi.gpu_me.mean_motion" in frame["tags"] for frame in frames)


def test_metadata_gives_mean_motion_and_distortion(run, clip):
    still = texture(128, 96)
    frames = [still, still + 5, *pan(128, 96, 2, mv=(3, -4), seed=3)]
    run(clip(frames), f"gpu_me={MATCHING}:range=8:block=32,{PRINT_METADATA}")
    first, brighter, _, moved = read_metadata()
    assert first.pop("camera") == [0] * 6
    assert first == {"mean_motion": 0, "mean_distortion": 0, "cut_score": 0, "scene_cut": 0}
    assert (brighter["mean_motion"], brighter["mean_distortion"]) == (0, 5)
    assert moved["mean_motion"] == pytest.approx(5)


def test_scene_cut_marks_a_shots_first_frame(run, clip):
    frames = pan(320, 192, 3) + pan(320, 192, 3, mv=(-5, 1), seed=9)
    run(clip(frames), f"gpu_me,{PRINT_METADATA}")
    assert [frame["scene_cut"] for frame in read_metadata()] == [0, 0, 0, 1, 0, 0]


def test_cut_threshold_is_the_score_from_which_a_frame_is_a_cut(run, clip):
    source = clip(pan(320, 192, 2) + pan(320, 192, 2, mv=(-5, 1), seed=9))
    for threshold, cuts in [(0.5, [0, 0, 1, 0]), (0, [0, 1, 1, 1])]:
        run(source, f"gpu_me=cut_threshold={threshold},{PRINT_METADATA}")
        frames = read_metadata()
        assert [frame["scene_cut"] for frame in frames] == cuts
        assert [0.5 <= frame["cut_score"] <= 1 for frame in frames] == [False, False, True, False]


def test_the_prediction_of_a_pan_is_the_frame_itself(run, clip):
    inner = "crop=64:32:32:32"
    predicted = run(clip(), f"gpu_me={EXHAUSTIVE}:show=prediction,{inner}")
    assert checksums(predicted)[1:] == checksums(run(clip(), inner))[1:]
    whole = run(clip(), f"gpu_me={EXHAUSTIVE}:show=prediction")
    assert checksums(whole)[1] != checksums(run(clip(), "null"))[1]

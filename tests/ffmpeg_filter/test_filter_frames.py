"""Every frame comes out as it went in, whatever its size and however the stream ends or changes."""

from pathlib import Path

import pytest
from synthetic import area, checksums, pan, read_csv

DELAYS = ["dir=prev", "dir=next", "dir=both:refs=3", "async_depth=4", "dir=next:async_depth=16"]
UNSCALED = ("-noautoscale", "-f", "framemd5", "-")


def two_sizes():
    return pan(96, 64, 3) + pan(64, 48, 4) + pan(96, 64, 2)


def pairs(rows):
    return sorted({(row["frame"], row["ref_frame"]) for row in rows})


@pytest.mark.parametrize("count", [1, 2, 7])
@pytest.mark.parametrize("options", DELAYS)
def test_frames_pass_with_their_pixels_and_timestamps(run, clip, options, count):
    source, uneven = clip(pan(frames=count)), "setpts=N*N+5"
    expected = checksums(run(source, uneven))
    assert len(expected) == count
    assert checksums(run(source, f"{uneven},gpu_me={options}")) == expected


def test_no_frames_give_a_dump_of_just_the_header(run, clip):
    assert checksums(run(clip(), "select=0,gpu_me=dump=mv.csv")) == []
    assert Path("mv.csv").read_text() == (
        "frame,time,ref_frame,x,y,w,h,mv_x,mv_y,distortion,cost,cu_size,part_mode,chosen\n"
    )


@pytest.mark.parametrize("options", ["search=pyramid", "search=full:range=8", "block=16"])
@pytest.mark.parametrize(("width", "height"), [(1, 1), (7, 130), (154, 86)])
def test_blocks_tile_pictures_of_any_size(run, clip, width, height, options):
    graph = f"format=yuv420p,gpu_me={options}:dump=mv.csv:draw=arrows+blocks+flow"
    assert len(checksums(run(clip(pan(width, height, 2)), graph))) == 2
    rows = read_csv("mv.csv")
    assert area(rows) == width * height
    assert all(row["x"] + row["w"] <= width and row["y"] + row["h"] <= height for row in rows)


@pytest.mark.parametrize("reinit", [0, 1])
def test_a_change_of_size_loses_no_frame_and_the_dump_goes_on(run, clip, reinit):
    source = ["-reinit_filter", reinit, *clip(two_sizes())]
    result = run(source, "gpu_me=dump=mv.csv", *UNSCALED)
    assert checksums(result) == checksums(run(source, "null", *UNSCALED))
    assert len(checksums(result)) == 9
    assert "Lost" not in result.stderr
    assert pairs(read_csv("mv.csv")) == [(k, k - 1) for k in (1, 2, 4, 5, 6, 8)]


def test_held_frames_survive_a_change_of_size_inside_the_filter(run, clip):
    source = ["-reinit_filter", 0, *clip(two_sizes())]
    result = run(source, "gpu_me=dir=next:async_depth=3:draw=arrows:dump=mv.csv", *UNSCALED)
    sizes = [int(size) for _, _, size, _ in checksums(result)]
    assert sizes == [frame.size for frame in two_sizes()]
    assert pairs(read_csv("mv.csv")) == [(k, k + 1) for k in (0, 1, 3, 4, 5, 7)]


@pytest.mark.parametrize("dump", ["", ":dump=mv.csv"])
def test_frames_lost_to_a_rebuilt_graph_are_reported(run, clip, dump):
    result = run(clip(two_sizes()), f"gpu_me=dir=next{dump}")
    assert len(checksums(result)) == 7
    assert result.stderr.count("Lost 1 held frame") == 2
    assert "-reinit_filter 0" in result.stderr
    if dump:
        assert pairs(read_csv("mv.csv")) == [(k, k + 1) for k in (0, 1, 3, 4, 5, 7)]


def test_stopping_early_is_not_reported_as_a_loss(run, clip):
    early = ("-frames:v", 3, "-f", "framemd5", "-")
    result = run(clip(pan(frames=12)), "gpu_me=dir=next:dump=mv.csv", *early)
    assert len(checksums(result)) == 3
    assert "Lost" not in result.stderr
    assert pairs(read_csv("mv.csv"))[:3] == [(0, 1), (1, 2), (2, 3)]


def test_drawing_leaves_a_shared_frame_alone(ffmpeg, run, clip):
    graph = "split[a][b];[a]gpu_me=draw=flow[drawn]"
    outputs = ("-map", "[drawn]", "-f", "null", "-", "-map", "[b]", "-f", "framemd5", "-")
    result = ffmpeg(*clip(), "-filter_complex", graph, *outputs)
    assert checksums(result) == checksums(run(clip(), "null"))


def test_bottom_up_frames_are_searched_the_right_way_up(run, clip):
    frames = pan()
    run(clip(frames), "vflip,gpu_me=dump=flipped.csv")
    run(clip([frame[::-1] for frame in frames]), "gpu_me=dump=plain.csv")
    assert read_csv("flipped.csv") == read_csv("plain.csv")

"""Every frame comes out as it went in, whatever its size and however the stream ends."""

from pathlib import Path

import pytest
from synthetic import area, checksums, pairs, pan, read_csv

DELAYS = ["dir=prev", "dir=next", "dir=both:refs=3", "async_depth=4", "dir=next:async_depth=16"]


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
        "frame,time,ref_frame,x,y,w,h,mv_x,mv_y,distortion,cost,cu_size,part_mode,chosen,confidence\n"
    )


@pytest.mark.parametrize("options", ["search=pyramid", "search=full:range=8", "block=16"])
@pytest.mark.parametrize(("width", "height"), [(1, 1), (7, 130), (154, 86)])
def test_blocks_tile_pictures_of_any_size(run, clip, width, height, options):
    graph = f"format=yuv420p,gpu_me={options}:dump=mv.csv:draw=arrows+blocks+flow"
    assert len(checksums(run(clip(pan(width, height, 2)), graph))) == 2
    rows = read_csv("mv.csv")
    assert area(rows) == width * height
    assert all(row["x"] + row["w"] <= width and row["y"] + row["h"] <= height for row in rows)


def test_stopping_early_leaves_the_frames_so_far_in_the_dump(run, clip):
    early = ("-frames:v", 3, "-f", "framemd5", "-")
    result = run(clip(pan(frames=12)), "gpu_me=dir=next:dump=mv.csv", *early)
    assert len(checksums(result)) == 3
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

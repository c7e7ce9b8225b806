"""Dumps written under ffmpeg: their times, their failures, and what an interruption leaves."""

import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from disks import disk_of
from synthetic import MATCHING, area, checksums, frame_numbers, pan, read_csv


def test_time_comes_from_the_timestamps(run, clip):
    run(clip(), "settb=1/10,setpts=N*N+5,gpu_me=dump=mv.csv")
    times = {row["frame"]: row["time"] for row in read_csv("mv.csv")}
    assert times == pytest.approx({1: 0.6, 2: 0.9, 3: 1.4})


def test_a_second_run_replaces_the_dump(rows_of, clip):
    assert rows_of(clip(), "block=32") == rows_of(clip(), "block=32")


@pytest.mark.parametrize("name", ["mv.csv", "mv.jsonl", "mv.npy", "mv%d.flo"])
def test_two_filters_cannot_share_a_dump(run, clip, name):
    result = run(clip(), f"gpu_me=dump={name},gpu_me=block=16:dump=./{name}", check=False)
    assert result.returncode != 0
    assert f"./{name}" in result.stderr
    assert "is writing it" in result.stderr


def test_trim_gives_the_dump_and_the_video_the_same_frames(run, clip):
    result = run(clip(pan(frames=12)), "trim=end_frame=5,gpu_me=dir=next:dump=mv.jsonl")
    assert frame_numbers("mv.jsonl") == list(range(len(checksums(result)))) == [0, 1, 2, 3, 4]


def test_every_format_holds_the_same_motion(run, clip):
    for name in ("mv.npy", "mv%d.flo", "mv.jsonl"):
        run(clip(), f"gpu_me={MATCHING}:range=4:block=16:dump={name}")
    grid = np.load("mv.npy")
    assert grid.shape == (4, 6, 8, 2)
    assert np.isnan(grid[0]).all()
    assert (grid[1:, 1:-1, 1:-1] == (3, -2)).all()
    flow = np.fromfile("mv2.flo", "<f4", offset=12).reshape(96, 128, 2)
    assert np.array_equal(flow[::16, ::16], grid[2])
    assert frame_numbers("mv.jsonl") == [0, 1, 2, 3]


@pytest.mark.parametrize("reinit", [0, 1])
def test_npy_stops_at_a_change_of_size_and_stays_readable(run, clip, reinit):
    source = ["-reinit_filter", reinit, *clip(pan(96, 64, 3) + pan(64, 48, 2))]
    result = run(source, "gpu_me=block=16:dump=mv.npy", check=False)
    assert result.returncode != 0
    assert "size changes to 64x48 at frame 3" in result.stderr
    assert np.load("mv.npy").shape == (3, 4, 6, 2)


def test_an_unwritable_dump_is_an_error(run, clip):
    result = run(clip(), "gpu_me=dump=missing/mv.csv", check=False)
    assert result.returncode != 0
    assert "missing/mv.csv" in result.stderr
    assert "No such file or directory" in result.stderr


def test_a_full_disk_is_an_error(run, clip):
    Path("mv.csv").symlink_to("/dev/full")
    result = run(clip(), "gpu_me=dump=mv.csv", check=False)
    assert result.returncode != 0
    assert "No space left on device" in result.stderr


@pytest.mark.parametrize("options", ["async_depth=1", "async_depth=4", "dir=both:async_depth=16"])
def test_a_disk_that_fills_at_the_last_frame_fails_a_run_that_is_cut_short(ffmpeg, clip, options):
    graph = f"gpu_me=range=2:{options}:dump=mv.csv"
    arguments = (*clip(pan(frames=2)), "-vf", graph, "-frames:v", 2, "-f", "null", "-")
    ffmpeg(*arguments)
    whole = Path("mv.csv").read_bytes()
    result = ffmpeg(*arguments, preexec_fn=disk_of(len(whole) - 1), check=False)
    assert (result.returncode != 0, "File too large" in result.stderr) == (True, True)
    assert Path("mv.csv").read_bytes() == whole


def test_a_write_that_fails_in_the_background_fails_a_run_that_is_cut_short(ffmpeg, clip):
    """Only the header fits, and no frame follows the one whose rows do not."""
    graph = "gpu_me=range=2:dir=next:async_depth=4:dump=mv.csv"
    arguments = (*clip(pan(frames=40)), "-vf", graph, "-frames:v", 1, "-f", "null", "-")
    result = ffmpeg(*arguments, preexec_fn=disk_of(100), check=False)
    assert (result.returncode != 0, "File too large" in result.stderr) == (True, True)


@pytest.mark.parametrize("name", ["mv.csv", "mv.npy"])
def test_ctrl_c_leaves_a_dump_of_whole_frames(ffmpeg, name):
    endless = ("-f", "lavfi", "-i", "testsrc2=size=128x96")
    graph = f"gpu_me=block=16:range=8:async_depth=3:dump={name}"
    command = ffmpeg.command(*endless, "-vf", graph, "-f", "rawvideo", "-")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            process.stdout.read(10 * 128 * 96 * 3 // 2)
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 255

    if name.endswith(".npy"):
        grid = np.load(name)
        assert len(grid) >= 10
        assert np.isfinite(grid[1:]).all()
    else:
        rows = read_csv(name)
        assert rows[-1]["frame"] >= 9
        assert area(rows) == rows[-1]["frame"] * 128 * 96


def test_ctrl_c_abandons_a_slow_search(ffmpeg):
    """The first frame has no reference, and the second would take hours."""
    graph = "gpu_me=search=full:range=512:backend=reference:threads=1:dump=mv.jsonl"
    source = ("-f", "lavfi", "-i", "testsrc2=size=1920x1080")
    command = ffmpeg.command(*source, "-vf", f"showinfo,{graph}", "-f", "null", "-")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            next(line for line in process.stderr if re.search(r"\] n: +1 ", line))
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 255
    assert frame_numbers("mv.jsonl") == [0]

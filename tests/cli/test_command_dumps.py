"""The command's dumps, loaded as users load them and compared with the filter's."""

import csv
import fcntl
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from footage import INPUTS

EXACT = ("--search", "full", "--range", "4", "--subpel", "1", "--goal", "coding", "--block", "8")


def test_every_format_holds_the_known_motion(blockwarp, pan):
    for name in ("mv.csv", "mv.JSONL", "mv.npy", "mv%02d.flo"):
        blockwarp("me", "-", *EXACT, "--dump", name, input=pan())

    with open("mv.csv") as file:
        rows = [row for row in csv.DictReader(file) if (row["x"], row["y"]) == ("16", "16")]
    assert [(r["frame"], r["ref_frame"], float(r["time"])) for r in rows] == [
        ("1", "0", 0.04),
        ("2", "1", 0.08),
        ("3", "2", 0.12),
    ]
    assert {(r["mv_x"], r["mv_y"], r["distortion"]) for r in rows} == {("3", "-2", "0")}

    frames = [json.loads(line) for line in Path("mv.JSONL").read_text().splitlines()]
    assert [(f["version"], len(f["blocks"])) for f in frames] == [(1, 0), *[(1, 9 * 7)] * 3]
    block = next(b for b in frames[1]["blocks"] if (b["x"], b["y"]) == (16, 16))
    assert {key: str(value) for key, value in block.items()}.items() <= rows[0].items()

    grids = np.load("mv.npy")
    assert (grids.dtype, grids.shape) == (np.float32, (4, 7, 9, 2))
    assert np.isnan(grids[0]).all()
    assert (grids[1:, 1:-1, :-1] == (3, -2)).all()

    assert not Path("mv00.flo").exists()
    assert np.fromfile("mv03.flo", "<f4", 1) == 202021.25
    assert list(np.fromfile("mv03.flo", "<i4", 2, offset=4)) == [70, 50]
    flow = np.fromfile("mv03.flo", "<f4", offset=12).reshape(50, 70, 2)
    assert (flow == grids[3].repeat(8, 0).repeat(8, 1)[:50, :70]).all()


@pytest.mark.parametrize(
    ("extension", "options"),
    [
        ("csv", {"dir": "both", "refs": 2, "dump_pus": "all", "range": 4, "metric": "satd"}),
        ("jsonl", {"method": "esa", "mb_size": 8}),
        ("npy", {"dir": "next", "async_depth": 3, "range": 8}),
    ],
)
def test_options_mean_what_they_do_in_the_filter(blockwarp, ffmpeg, make, extension, options):
    clip = make("in.mp4")
    flags = [f"--{name}={value}" for name, value in options.items()]
    blockwarp("me", clip, *flags, "--dump", f"a.{extension}")
    text = ":".join(f"{name}={value}" for name, value in options.items())
    ffmpeg("-i", clip, "-vf", f"gpu_me={text}:dump=b.{extension}", "-f", "null", "-")
    assert Path(f"a.{extension}").read_bytes() == Path(f"b.{extension}").read_bytes()


@pytest.mark.parametrize("clip", ["sparks_10bit.mkv", "street_1080p.264"])
def test_real_clips_give_the_filters_dump(blockwarp, ffmpeg, test_data, clip):
    path = test_data / "video" / clip
    blockwarp("me", path, "--method", "esa", "--range", "1", "--dump", "a.csv")
    ffmpeg("-i", path, "-vf", "gpu_me=method=esa:range=1:dump=b.csv", "-f", "null", "-")
    assert Path("a.csv").read_bytes() == Path("b.csv").read_bytes()


@pytest.mark.gpu
def test_cuda_gives_the_cpus_dump_and_overlay(blockwarp, make):
    clip = make("in.mp4", frames=20)
    for backend in ("cuda", "cpu"):
        blockwarp(
            "me", clip, "--backend", backend, "--dump", f"{backend}.csv", "-o", f"{backend}.y4m"
        )
    for extension in ("csv", "y4m"):
        assert Path(f"cuda.{extension}").read_bytes() == Path(f"cpu.{extension}").read_bytes()


def test_a_pair_fits_a_plain_flo_name_and_a_clip_does_not(blockwarp, pan, files):
    blockwarp("me", "-", *EXACT, "--dir", "next", "--dump", "pair.flo", input=pan(2))
    flow = np.fromfile("pair.flo", "<f4", offset=12).reshape(50, 70, 2)
    assert (flow[:40, 8:] == (-3, 2)).all()

    result = blockwarp("me", "-", "--dump", "clip.flo", input=pan(3), check=False)
    assert result.returncode == 1
    assert "%d" in result.stderr
    assert files() == ["clip.flo", "pair.flo"]


def test_a_size_change_stops_npy_with_its_frames_readable(blockwarp, ffmpeg):
    result = blockwarp("me", INPUTS["size change"](ffmpeg), "--dump", "mv.npy", check=False)
    assert result.returncode == 1
    assert "64x48 at frame 6" in result.stderr
    assert not Path("mv.npy").exists()
    assert np.load("mv.partial.npy").shape == (6, 16, 24, 2)


@pytest.mark.parametrize(("frames", "shape"), [(0, (0, 0, 0, 2)), (1, (1, 13, 18, 2))])
def test_a_clip_without_motion_gives_a_dump_that_opens(blockwarp, pan, frames, shape):
    blockwarp("me", "-", "--dump", "mv.npy", input=pan(frames))
    assert np.load("mv.npy").shape == shape


def test_a_link_to_stdout_streams_the_dump(blockwarp, make):
    clip = make("in.mp4")
    blockwarp("me", clip, "--dump", "file.csv")
    Path("out.csv").symlink_to("/dev/stdout")
    assert blockwarp("me", clip, "--dump", "out.csv").stdout == Path("file.csv").read_text()

    with open("redirected", "w") as file:
        subprocess.run(blockwarp.command("me", clip, "--dump", "out.csv"), stdout=file, check=True)
    assert Path("redirected").read_text() == Path("file.csv").read_text()


@pytest.mark.parametrize("extension", ["csv", "jsonl", "flo", "npy"])
def test_a_link_to_stdout_spares_what_a_log_holds(blockwarp, make, extension):
    clip = make("in.mp4", frames=2)
    blockwarp("me", clip, "--dump", f"file.{extension}")
    Path(f"out.{extension}").symlink_to("/dev/stdout")
    Path("log").write_bytes(b"earlier\n")
    with open("log", "a") as log:
        command = blockwarp.command("me", clip, "-y", "--dump", f"out.{extension}")
        status = subprocess.run(command, stdout=log, check=False).returncode
    refused = extension == "npy"
    added = b"" if refused else Path(f"file.{extension}").read_bytes()
    assert (status, Path("log").read_bytes()) == (int(refused), b"earlier\n" + added)


def test_a_dump_that_a_filter_has_locked_is_not_replaced(blockwarp, pan, files):
    Path("mv.csv").write_text("rows")
    with open("mv.csv", "a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        result = blockwarp("me", "-", "-y", "--dump", "mv.csv", input=pan(), check=False)
    assert result.returncode == 1
    assert "mv.csv: another process is writing it" in result.stderr
    assert (files(), Path("mv.csv").read_text()) == (["mv.csv"], "rows")

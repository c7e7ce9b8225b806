"""Usage, exit statuses, the care of files, and runs that end early."""

import contextlib
import json
import os
import pty
import re
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from disks import disk_of


def test_help_lists_the_filters_options(blockwarp, ffmpeg):
    listing = ffmpeg("-h", "filter=gpu_me").stdout
    names = set(re.findall(r"^ +(\w+) +<", listing, re.MULTILINE))
    assert {"range", "dump_pus", "backend"} <= names
    assert names <= set(re.findall(r"--(\w+)", blockwarp("me", "--help").stdout))


def test_devices_lists_the_cpu_in_both_forms(blockwarp, cuda_problem):
    devices = json.loads(blockwarp("devices", "--json").stdout)
    usable = {device["backend"] for device in devices if device["usable"]}
    assert "cpu" in usable
    assert ("cuda" in usable) == (cuda_problem is None)
    rows = blockwarp("devices").stdout.splitlines()[1:]
    assert [row.split()[0] for row in rows] == [device["backend"] for device in devices]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("", 2, "Usage"),
        ("paint", 2, "paint"),
        ("me", 2, "IN"),
        ("me in.mp4 --speed 1", 2, "--speed"),
        ("me in.mp4 --range 900", 2, "range=900"),
        ("me in.mp4 --range 4:dump=x.csv", 2, "range="),
        ("me in.mp4 --dump mv.txt", 2, ".csv, .jsonl, .npy or .flo"),
        ("me in.mp4 --dump mv.npy --dir both", 2, "dump=mv.npy"),
        ("me in.mp4 -o out.xyz", 2, "out.xyz"),
        ("me in.mp4 -o out.mp3", 2, "out.mp3"),
        ("me in.mp4 -o out.mp4 --codec aac", 2, "--codec aac"),
        ("me in.mp4 -o out.mp4 --codec-options speed=1", 2, "no option speed"),
        ("me missing.mp4 --dump mv.csv", 1, "missing.mp4: No such file"),
        ("me missing%d.png", 1, "missing%d.png"),
        ("me - --dump mv.csv", 1, "the standard input"),
        ("me . --dump mv.csv", 1, "directory"),
        ("me in.mp4 --dump nowhere/mv.csv -o out.mp4", 1, "nowhere/mv.csv"),
        ("me in.mp4 --dump nowhere/%d.flo", 1, "nowhere/"),
        ("me in.mp4 --dump mv.csv -o nowhere/out.mp4", 1, "nowhere/out.mp4"),
        ("me in.mp4 --dump mv.csv --backend cuda --device 63", 1, "cuda"),
        ("me in.mp4 -o one.png", 1, "%05d"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_no_file(
    blockwarp, make, files, arguments, status, words
):
    make("in.mp4")
    result = blockwarp(*arguments.split(), check=False)
    assert result.returncode == status
    assert words.lower() in result.stderr.lower()
    assert files() == ["in.mp4"]


def test_input_without_video_is_refused(blockwarp, ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.1", "song.wav")
    Path("noise.mp4").write_bytes(np.random.default_rng(1).bytes(5000))
    for name, words in (("song.wav", "no video"), ("noise.mp4", "Invalid data")):
        result = blockwarp("me", name, check=False)
        assert (result.returncode, words in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("flag", "name", "existing"),
    [
        ("-o", "out.mp4", "out.mp4"),
        ("-o", "out%d.png", "out4.png"),
        ("--dump", "mv.csv", "mv.csv"),
        ("--dump", "5% %03d.flo", "5% 002.flo"),
    ],
)
def test_an_existing_output_needs_y(blockwarp, make, files, flag, name, existing):
    Path(existing).write_bytes(b"precious")
    result = blockwarp("me", make("in.mp4"), flag, name, check=False)
    assert (result.returncode, "-y" in result.stderr) == (1, True)
    assert Path(existing).read_bytes() == b"precious"
    assert len(files()) == 2

    blockwarp("me", "in.mp4", flag, name, "-y")
    assert Path(existing).read_bytes() != b"precious"


@pytest.mark.parametrize(
    ("clip", "output"),
    [
        ("in.mp4", "./in.mp4"),
        ("in.mp4", "link.mp4"),
        ("file:in.mp4", "in.mp4"),
        ("out.partial.mp4", "out.mp4"),
        ("in%d.png", "in%01d.png"),
    ],
)
def test_an_input_is_never_written(blockwarp, make, files, clip, output):
    make(clip.removeprefix("file:"))
    Path("link.mp4").symlink_to(files()[0])
    before = {name: Path(name).read_bytes() for name in files()}
    result = blockwarp("me", clip, "-o", output, "-y", check=False)
    assert (result.returncode, "is an input" in result.stderr) == (1, True)
    assert {name: Path(name).read_bytes() for name in files()} == before


@pytest.mark.parametrize("stem", ["my clip é", "12:30", "pipe:1", "100%", "a%db", "it's\\"])
def test_any_name_is_just_a_name(blockwarp, make, files, streams, stem):
    blockwarp("me", make(f"{stem}.MP4"), "--dump", f"{stem}.CSV", "-o", f"{stem}.mkv")
    assert files() == [f"{stem}.CSV", f"{stem}.MP4", f"{stem}.mkv"]
    assert streams(f"{stem}.mkv")[0]["nb_read_frames"] == "6"


def test_a_picture_named_like_a_pattern_is_that_picture(blockwarp, make):
    Path(make("one.png", frames=1)).rename("a%d.png")
    make("a%d.png")
    assert "1 frame in" in blockwarp("me", "a%d.png").stderr


@pytest.mark.parametrize("clip", ["in.mp4", "in.mkv", "in.y4m", "in.avi"])
def test_a_truncated_file_gives_what_could_be_read(blockwarp, make, streams, clip):
    make(clip, *(("-movflags", "faststart") if clip == "in.mp4" else ()), frames=30)
    assert "warning" not in blockwarp("me", clip, "--range", "2").stderr
    os.truncate(clip, Path(clip).stat().st_size * 3 // 4)
    result = blockwarp("me", clip, "--range", "2", "--dump", "mv.npy", "-o", "out.mp4")
    assert "truncated" in result.stderr
    assert 5 < len(np.load("mv.npy")) == int(streams("out.mp4")[0]["nb_read_frames"]) < 30


def test_a_named_pipe_among_a_patterns_files_is_refused(blockwarp, make):
    pattern = make("in%d.png", frames=2)
    os.mkfifo("in3.png")
    result = blockwarp("me", pattern, check=False)
    assert (result.returncode, "in3.png: it is a named pipe" in result.stderr) == (1, True)


def test_a_gap_in_a_pattern_is_reported(blockwarp, make):
    assert "warning" not in blockwarp("me", make("in%d.png"), "--range", "2").stderr
    Path("in4.png").unlink()
    assert "stopped before in5.png" in blockwarp("me", "in%d.png", "--range", "2").stderr


def test_a_summary_ends_the_run_unless_it_is_quiet(blockwarp, pan):
    exact = ("--search", "full", "--range", "4", "--goal", "coding", "--block", "64")
    result = blockwarp("me", "-", *exact, "--subpel", "1", input=pan())
    assert re.search(r"4 frames in .* mean motion 3\.61 px.*\n$", result.stderr)
    assert "\r" not in result.stderr
    assert result.stdout == ""
    assert blockwarp("me", "-", "-q", input=pan()).stderr == ""


def test_a_terminal_shows_progress(blockwarp, make):
    ours, theirs = pty.openpty()
    command = blockwarp.command("me", make("in.mp4"))
    subprocess.run(command, stderr=theirs, env={**os.environ, "TERM": "xterm"}, check=True)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):
        while text := os.read(ours, 4096):
            shown += text
    os.close(ours)
    assert re.search(rb"1 frame, [\d.]+ frames/s\r\x1b\[K", shown)


@contextlib.contextmanager
def waiting_for_more_input(blockwarp, clip, *arguments):
    """A run that has dumped some frames to mv.npy, and whose input stays open."""
    command = blockwarp.command("me", "-", "--range", "2", "--dump", "mv.npy", *arguments)
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        try:
            process.stdin.write(clip)
            process.stdin.flush()
            dump = Path("mv.partial.npy")
            while not dump.exists() or dump.stat().st_size < 20 * 13 * 18 * 8:
                assert process.poll() is None
                time.sleep(0.01)
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_partial_files_that_open(blockwarp, pan, files, streams, stop):
    with waiting_for_more_input(blockwarp, pan(60), "-o", "out.mp4") as process:
        process.send_signal(stop)
        assert process.wait(timeout=120) == -stop
    assert files() == ["mv.partial.npy", "out.partial.mp4"]
    frames = int(streams("out.partial.mp4")[0]["nb_read_frames"])
    assert len(np.load("mv.partial.npy")) == frames >= 20


@pytest.mark.parametrize(("flag", "name"), [("--dump", "mv.npy"), ("-o", "out.y4m")])
def test_a_second_run_is_refused_and_the_first_ends_whole(blockwarp, pan, streams, flag, name):
    with waiting_for_more_input(blockwarp, pan(60), "-o", "out.y4m") as first:
        second = blockwarp("me", "-", "-y", flag, name, input=pan(), check=False)
        first.stdin.close()
        assert first.wait(timeout=120) == 0
    assert second.returncode == 1
    assert f"{name}: another process is writing it" in second.stderr
    assert len(np.load("mv.npy")) == int(streams("out.y4m")[0]["nb_read_frames"]) == 60


def test_a_link_that_is_turned_in_mid_run_spares_its_new_file(blockwarp, pan, streams):
    Path("other.y4m").write_bytes(b"precious")
    link = Path("latest.y4m")
    link.symlink_to("first.y4m")
    with waiting_for_more_input(blockwarp, pan(60), "-o", link) as process:
        link.unlink()
        link.symlink_to("other.y4m")
        process.stdin.close()
        assert process.wait(timeout=120) == 0
    assert Path("other.y4m").read_bytes() == b"precious"
    assert streams("first.y4m")[0]["nb_read_frames"] == "60"


def test_a_killed_run_leaves_a_dump_that_opens(blockwarp, pan):
    with waiting_for_more_input(blockwarp, pan(60)):
        pass
    assert len(np.load("mv.partial.npy")) >= 19


@pytest.mark.parametrize(("flag", "name"), [("--dump", "old.npy"), ("-o", "old.y4m")])
def test_a_full_disk_fails_the_run_and_spares_the_old_file(blockwarp, pan, flag, name):
    limit = disk_of(10000)
    Path(name).write_bytes(b"precious")
    result = blockwarp("me", "-", flag, name, "-y", input=pan(20), preexec_fn=limit, check=False)
    assert (result.returncode, "File too large" in result.stderr) == (1, True)
    assert Path(name).read_bytes() == b"precious"


def test_a_closed_pipe_is_an_error_not_a_signal(blockwarp, make):
    reading, writing = os.pipe()
    os.close(reading)
    command = blockwarp.command("me", make("in.mp4"), "-o", "-")
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (result.returncode, b"Broken pipe" in result.stderr) == (1, True)

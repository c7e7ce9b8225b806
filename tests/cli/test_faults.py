"""A full disk, a closed pipe and Ctrl-C, in every command and kind of output."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from disks import disk_of


@pytest.mark.parametrize(
    "arguments",
    [
        *(f"oilpaint in.mp4 -o old.{kind}" for kind in ("mp4", "mkv", "avi", "ts", "gif", "y4m")),
        *(f"oilpaint in.jpg -o old.{kind}" for kind in ("png", "jpg", "bmp", "tiff")),
        *(f"jpeg in.jpg -o old.{kind}" for kind in ("png", "ppm")),
        *(f"me in.mp4 --range 2 --dump old.{kind}" for kind in ("csv", "jsonl", "npy")),
    ],
)
@pytest.mark.parametrize("full", ["early", "at the last byte"])
def test_a_full_disk_is_an_error_that_spares_the_old_file(blockwarp, make, arguments, full):
    _, source, *_, output = arguments = arguments.split()
    make(source, frames=1 if source == "in.jpg" else 6)
    blockwarp(*arguments)
    room = 100 if full == "early" else Path(output).stat().st_size - 1
    Path(output).write_bytes(b"precious")
    result = blockwarp(*arguments, "-y", preexec_fn=disk_of(room), check=False)
    assert (result.returncode, "File too large" in result.stderr) == (1, True), result.stderr
    assert Path(output).read_bytes() == b"precious"


@pytest.mark.parametrize(
    "arguments",
    ["oilpaint 1.jpg -o -", "jpeg 1.jpg 2.jpg 3.jpg -o -", "devices", "generate man", "me --help"],
)
@pytest.mark.parametrize("cause", ["Broken pipe", "No space left"])
def test_a_standard_output_that_fails_is_one_error(blockwarp, make, arguments, cause):
    make("%d.jpg")
    if cause == "Broken pipe":
        reading, writing = os.pipe()
        os.close(reading)
    else:
        writing = os.open("/dev/full", os.O_WRONLY)
    command = blockwarp.command(*arguments.split())
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True, check=False)
    os.close(writing)
    assert (result.returncode, result.stderr.count(cause)) == (1, 1), result.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP])
def test_an_interrupted_painting_opens_and_spares_the_old_one(blockwarp, pan, streams, stop):
    Path("old.mp4").write_bytes(b"precious")
    command = blockwarp.command("oilpaint", "-", "-o", "old.mp4", "-y")
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        # A pipe holds 18 of these frames, so the rest have been read once this returns.
        process.stdin.write(pan(60))
        process.stdin.flush()
        while not Path("old.partial.mp4").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
        assert process.wait(timeout=120) == -stop
    assert Path("old.mp4").read_bytes() == b"precious"
    assert int(streams("old.partial.mp4")[0]["nb_read_frames"]) > 0


def test_a_signal_that_the_caller_ignores_stays_ignored(blockwarp, pan, streams):
    command = ["nohup", *blockwarp.command("oilpaint", "-", "-o", "out.y4m")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        process.stdin.write(pan(60))
        process.stdin.flush()
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 0
    assert streams("out.y4m")[0]["nb_read_frames"] == "60"


@pytest.mark.parametrize("output", ["out.mp4", "out%d.png"])
def test_an_input_without_frames_is_an_error(blockwarp, pan, files, output):
    result = blockwarp("oilpaint", "-", "-o", output, input=pan(0), check=False)
    assert (result.returncode, "no frames" in result.stderr) == (1, True)
    assert files() == []


def test_ctrl_c_ends_a_wait_for_a_pipe_to_open(blockwarp):
    os.mkfifo("idle")
    for arguments in ("me idle", "jpeg idle -o out.ppm"):
        with subprocess.Popen(blockwarp.command(*arguments.split())) as process:
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=120) == -signal.SIGINT


def test_a_file_behind_a_link_is_replaced_only_by_a_whole_one(blockwarp, make, files, streams):
    Path("runs").mkdir()
    old = Path("runs/first")
    old.write_bytes(b"precious")
    old.chmod(0o600)
    Path("runs/last").symlink_to("first")
    Path("latest.mkv").symlink_to("runs/last")
    arguments = ("oilpaint", make("in.mp4"), "-o", "latest.mkv", "-y")
    assert blockwarp(*arguments, preexec_fn=disk_of(1000), check=False).returncode == 1
    assert old.read_bytes() == b"precious"

    blockwarp(*arguments)
    assert streams(old)[0]["nb_read_frames"] == "6"
    assert old.stat().st_mode & 0o777 == 0o600
    assert Path("latest.mkv").is_symlink()
    assert (files(), sorted(os.listdir("runs"))) == (
        ["in.mp4", "latest.mkv", "runs"],
        ["first", "last"],
    )


@pytest.mark.parametrize(("flag", "kind"), [("--dump", "csv"), ("-o", "mp4")])
def test_what_an_interrupted_run_saved_needs_y(blockwarp, make, files, flag, kind):
    saved = Path(f"out.partial.{kind}")
    saved.write_bytes(b"precious")
    result = blockwarp("me", make("in.mp4"), flag, f"out.{kind}", check=False)
    assert (result.returncode, f"{saved} is from an unfinished" in result.stderr) == (1, True)
    assert saved.read_bytes() == b"precious"
    blockwarp("me", "in.mp4", flag, f"out.{kind}", "-y")
    assert files() == ["in.mp4", f"out.{kind}"]


@pytest.mark.parametrize("engine", ["me", "oilpaint"])
@pytest.mark.parametrize("step", ["send", "receive"])
def test_a_lost_gpu_fails_the_run(blockwarp, ffmpeg, make, files, modules, engine, step):
    source = make("in.mp4")
    Path("old.mp4").write_bytes(b"precious")
    fault = os.environ | {
        "LD_PRELOAD": modules("blockwarp-tests-failing-device.so"),
        "BLOCKWARP_FAIL_IN": f"bw_{'me' if engine == 'me' else 'filter'}_{step}",
    }
    for result in (
        blockwarp(engine, source, "-o", "old.mp4", "-y", env=fault, check=False),
        ffmpeg("-i", source, "-vf", f"gpu_{engine}", "-f", "null", "-", env=fault, check=False),
    ):
        assert result.returncode != 0
        assert "the GPU fell off the bus" in result.stderr
    assert (files(), Path("old.mp4").read_bytes()) == (["in.mp4", "old.mp4"], b"precious")

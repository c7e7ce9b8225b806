"""A full disk, a closed pipe and Ctrl-C, in every command and kind of output."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest


def disk_of(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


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

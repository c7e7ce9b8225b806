"""A run whose frames take minutes shows that it is alive, and stops when it is asked to."""

import os
import pty
import signal
import subprocess

import numpy as np
import pytest


def small_then_large(ffmpeg):
    """Four frames that are quick, since the first large one has no reference, and a slow one."""
    for size, first, count in [("16x16", 1, 3), ("3840x2160", 4, 2)]:
        source = ("-f", "lavfi", "-i", f"testsrc2={size}")
        ffmpeg(*source, "-frames:v", count, "-start_number", first, "in%d.jpg")
    return "in%d.jpg"


def interrupt_once_it_shows(text, command):
    ours, theirs = pty.openpty()
    with subprocess.Popen(command, stderr=theirs, env={**os.environ, "TERM": "xterm"}) as process:
        try:
            os.close(theirs)
            shown = b""
            while shown.count(text) < 2:
                shown += os.read(ours, 4096)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == -signal.SIGINT
            return os.read(ours, 65536)
        finally:
            process.kill()
            os.close(ours)


def test_a_slow_search_ends_and_leaves_its_whole_frames(blockwarp, ffmpeg, files):
    slow = "--backend cpu --threads 1 --search full --range 512 --metric satd --dump mv.csv"
    command = blockwarp.command("me", small_then_large(ffmpeg), *slow.split())
    assert b"interrupted after 4 frames" in interrupt_once_it_shows(b"4 frames, ", command)
    assert files()[5:] == ["mv.partial.csv"]
    assert set(np.genfromtxt("mv.partial.csv", delimiter=",", names=True)["frame"]) == {1, 2}


@pytest.mark.parametrize("output", ["out.png", "out.mkv"])
def test_a_slow_painting_ends_before_its_first_frame(blockwarp, ffmpeg, files, output):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=3840x2160", "-frames:v", 1, "in.jpg")
    slow = ("--backend", "reference", "--radius", 64, "-o", output)
    command = blockwarp.command("oilpaint", "in.jpg", *slow)
    said = interrupt_once_it_shows(b"working on the first frame", command)
    assert b"interrupted after 0 frames" in said
    assert b"error" not in said
    assert files() == ["in.jpg"]

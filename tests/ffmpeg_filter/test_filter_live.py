"""A live source gets each frame back before it sends the next, at the default async_depth."""

import select
import subprocess
import time

import pytest

SIDE = 64
HANG_SECONDS = 120


@pytest.mark.gpu
@pytest.mark.parametrize("graph", ["gpu_me=dump=mv.jsonl", "gpu_oilpaint", "gpu_denoise=radius=0"])
def test_a_slow_source_is_not_delayed(ffmpeg, tmp_path, graph):
    raw = ("-f", "rawvideo", "-pix_fmt", "gray", "-s", f"{SIDE}x{SIDE}", "-threads", 1)
    source = ("-probesize", 32, "-fpsprobesize", 0, *raw, "-i", "pipe:")
    output = ("-vf", graph, "-fps_mode", "passthrough", *raw, "-flush_packets", 1, "pipe:")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(ffmpeg.command("-v", "error", *source, *output), **pipes) as process:
        for frame in range(24):
            process.stdin.write(bytes([frame]) * SIDE**2)
            assert select.select([process.stdout], [], [], HANG_SECONDS)[0], f"{frame} is held back"
            assert len(process.stdout.read(SIDE**2)) == SIDE**2
            if "dump" in graph:
                assert len((tmp_path / "mv.jsonl").read_text().splitlines()) == frame + 1
            time.sleep(0.04)
    assert process.returncode == 0

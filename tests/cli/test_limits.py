"""Pictures at and past the limits, with 4 GB of memory at most."""

import os
import resource
import struct
import zlib
from pathlib import Path

import pytest

SIDE = 16384
CPU = ("--backend", "cpu", "--threads", 2)


def cap_memory():
    # AddressSanitizer maps terabytes.
    if "asan" not in os.environ.get("LD_PRELOAD", ""):
        resource.setrlimit(resource.RLIMIT_DATA, (4_000_000_000, 4_000_000_000))


def png(width, height):
    """Gray, and with no more than its first rows."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    rows = zlib.compress(bytes(min((width + 1) * height, 1 << 20)))
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (b"IHDR" + header, b"IDAT" + rows, b"IEND")))


def y4m(width, height):
    frame = b"FRAME\n" + bytes(min(width * height, 1 << 20))
    return f"YUV4MPEG2 W{width} H{height} F25:1 Cmono\n".encode() + 2 * frame


@pytest.mark.parametrize("command", ["me", "oilpaint"])
@pytest.mark.parametrize("form", [png, y4m])
@pytest.mark.parametrize("size", [(SIDE + 1, 8), (8, SIDE + 1), (20000, 10000), (60000, 60000)])
def test_a_command_names_the_limit_and_writes_nothing(blockwarp, files, command, form, size):
    name = f"in.{form.__name__}"
    Path(name).write_bytes(form(*size))
    result = blockwarp(command, name, *CPU, "-o", "out.y4m", check=False, preexec_fn=cap_memory)
    assert result.returncode == 1
    assert "{}x{}".format(*size) in result.stderr
    assert str(SIDE) in result.stderr
    assert files() == [name]


@pytest.mark.parametrize("graph", ["gpu_me=backend=cpu", "gpu_oilpaint=backend=cpu"])
def test_a_filter_names_the_limit(ffmpeg, graph):
    Path("in.y4m").write_bytes(y4m(SIDE + 1, 8))
    result = ffmpeg("-i", "in.y4m", "-vf", graph, "-f", "null", "-", check=False)
    assert result.returncode != 0
    assert str(SIDE) in result.stderr


@pytest.mark.parametrize("command", ["me", "oilpaint"])
@pytest.mark.parametrize("size", [(1, 1), (SIDE, 1), (1, SIDE)])
def test_sizes_at_the_limits_work(blockwarp, streams, command, size):
    Path("in.y4m").write_bytes(y4m(*size))
    blockwarp(command, "in.y4m", *CPU, "-o", "out.y4m", preexec_fn=cap_memory)
    video = streams("out.y4m")[0]
    assert (video["width"], video["height"], video["nb_read_frames"]) == (*size, "2")

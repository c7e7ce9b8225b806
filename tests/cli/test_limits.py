"""Pictures at and past the limits, with 4 GB of memory at most, and a second for a refusal."""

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


def cap_memory_and_time():
    """CPU time, which a busy machine does not stretch. Past it, the kernel kills the process."""
    cap_memory()
    if "asan" not in os.environ.get("LD_PRELOAD", ""):
        resource.setrlimit(resource.RLIMIT_CPU, (1, 1))


REFUSAL = {"check": False, "preexec_fn": cap_memory_and_time}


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
    result = blockwarp(command, name, *CPU, "-o", "out.y4m", **REFUSAL)
    assert result.returncode == 1
    assert "{}x{}".format(*size) in result.stderr
    assert str(SIDE) in result.stderr
    assert files() == [name]


@pytest.mark.parametrize("graph", ["gpu_me=backend=cpu", "gpu_oilpaint=backend=cpu"])
@pytest.mark.parametrize("size", [(SIDE + 1, 8), (8, SIDE + 1)])
def test_a_filter_names_the_limit(ffmpeg, graph, size):
    Path("in.y4m").write_bytes(y4m(*size))
    result = ffmpeg("-i", "in.y4m", "-vf", graph, "-f", "null", "-", **REFUSAL)
    assert result.returncode != 0
    assert str(SIDE) in result.stderr


def progressive_jpeg(width, height, scans):
    """Gray, with tables of one code, and scans that are nearly empty."""

    def segment(marker, body):
        return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body

    header = (
        segment(0xDB, b"\0" + 64 * b"\1")
        + segment(0xC2, struct.pack(">BHHB", 8, height, width, 1) + b"\1\x11\0")
        + segment(0xC4, b"\0\1" + bytes(16))
    )
    return b"\xff\xd8" + header + scans * (segment(0xDA, b"\1\1\0\0\0\0") + b"\0") + b"\xff\xd9"


@pytest.mark.parametrize("program", ["blockwarp", "ffmpeg"])
@pytest.mark.parametrize(
    ("file", "limit"),
    [
        ((65501, 8, 1), "65500"),
        ((60000, 60000, 1), "max_pixels"),
        ((16000, 16000, 1001), "1000 scans"),
    ],
)
def test_the_jpeg_decoder_names_the_limit(request, files, program, file, limit):
    Path("in.jpg").write_bytes(progressive_jpeg(*file))
    arguments = {
        "blockwarp": "jpeg in.jpg --backend cpu -o out.ppm",
        "ffmpeg": "-c:v gpu_jpeg -backend cpu -i in.jpg -f null -",
    }[program]
    result = request.getfixturevalue(program)(*arguments.split(), **REFUSAL)
    assert result.returncode != 0
    assert limit in result.stderr
    assert files() == ["in.jpg"]


@pytest.mark.parametrize("command", ["me", "oilpaint"])
@pytest.mark.parametrize("size", [(1, 1), (SIDE, 1), (1, SIDE)])
def test_sizes_at_the_limits_work(blockwarp, streams, command, size):
    Path("in.y4m").write_bytes(y4m(*size))
    blockwarp(command, "in.y4m", *CPU, "-o", "out.y4m", preexec_fn=cap_memory)
    video = streams("out.y4m")[0]
    assert (video["width"], video["height"], video["nb_read_frames"]) == (*size, "2")

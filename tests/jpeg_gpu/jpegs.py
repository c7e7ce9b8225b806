"""JPEG and AVI files of every kind, and libjpeg-turbo's own programs to judge the decoder by."""

import os
import re
import shutil
import struct
import subprocess

import numpy as np
import pytest

DHT, DQT = 0xC4, 0xDB
SPLIT = ["sequential", "overlapped", "pipelined", "combined"]
# Back end and schedule. `reference` runs the GPU's kernels on the host.
ENGINES = [
    ("auto", "auto"),
    ("cpu", "cpu"),
    *(("reference", schedule) for schedule in ["gpu", *SPLIT]),
    *(pytest.param("cuda", s, marks=pytest.mark.gpu) for s in ["auto", "cpu", "gpu", *SPLIT]),
]
# The stored picture as each EXIF orientation wants it shown.
UPRIGHT = {
    1: lambda p: p,
    2: lambda p: p[:, ::-1],
    3: lambda p: p[::-1, ::-1],
    4: lambda p: p[::-1],
    5: lambda p: p.swapaxes(0, 1),
    6: lambda p: np.rot90(p, -1),
    7: lambda p: p.swapaxes(0, 1)[::-1, ::-1],
    8: lambda p: np.rot90(p),
}


def tool(name, data, *args):
    """A bundle has these programs beside its own."""
    folders = os.pathsep.join([os.environ.get("BLOCKWARP_BIN", ""), os.environ["PATH"]])
    path = shutil.which(name, path=folders)
    assert path, f"{name} is missing: run ./dev test, or install libjpeg-turbo's programs"
    return subprocess.run([path, *map(str, args)], input=data, capture_output=True, check=False)


def to_pnm(pixels):
    height, width = pixels.shape[:2]
    return b"P%d\n%d %d\n255\n" % (5 if pixels.ndim == 2 else 6, width, height) + pixels.tobytes()


def from_pnm(data):
    header = re.match(rb"P([56])\n(\d+) (\d+)\n255\n", data)
    shape = (int(header[3]), int(header[2])) + ((3,) if header[1] == b"6" else ())
    return np.frombuffer(data, np.uint8, offset=header.end()).reshape(shape)


def djpeg(data, *args):
    return from_pnm(tool("djpeg", data, *args).stdout)


def cjpeg(pixels, *args):
    result = tool("cjpeg", to_pnm(pixels), *args)
    assert result.returncode == 0, result.stderr
    return result.stdout


def picture(width=70, height=50, seed=1):
    """Squares of strong colours under noise, so that rounding and upsampling both show."""
    rng = np.random.default_rng(seed)
    squares = rng.integers(0, 256, (height // 11 + 1, width // 11 + 1, 3))
    flat = squares.repeat(11, 0).repeat(11, 1)[:height, :width]
    return np.clip(flat + rng.normal(0, 12, flat.shape), 0, 255).astype(np.uint8)


def jpeg(*args, size=(70, 50), seed=1):
    return cjpeg(picture(*size, seed), *args)


def with_segment(data, marker, payload):
    return data[:2] + struct.pack(">BBH", 0xFF, marker, len(payload) + 2) + payload + data[2:]


def with_orientation(data, orientation):
    tiff = struct.pack("<2sHIHHHIII", b"II", 42, 8, 1, 0x112, 3, 1, orientation, 0)
    return with_segment(data, 0xE1, b"Exif\0\0" + tiff)


def with_icc_parts(data, parts, count):
    """`parts` are pairs of a number and its bytes, in the order in which the file has them."""
    for number, part in reversed(parts):
        data = with_segment(data, 0xE2, b"ICC_PROFILE\0" + bytes([number, count]) + part)
    return data


def without_tables(data, markers=(DHT,)):
    at, kept = 2, data[:2]
    while data[at + 1] != 0xDA:
        end = at + 2 + int.from_bytes(data[at + 2 : at + 4], "big")
        kept += data[at:end] if data[at + 1] not in markers else b""
        at = end
    assert len(kept) < at
    return kept + data[at:]


def with_frame_header(data, marker=0xC0, bits=8, size=None):
    at = data.index(b"\xff\xc0\x00\x11")
    dimensions = struct.pack(">HH", *size[::-1]) if size else data[at + 5 : at + 9]
    return data[:at] + bytes([0xFF, marker, 0, 0x11, bits]) + dimensions + data[at + 9 :]


def avi(packets, width, height, tag=b"MJPG", extradata=b""):
    """Motion JPEG at 25 frames/s. No muxer would take such packets as they are."""

    def chunk(name, *parts):
        body = b"".join(parts)
        return name + struct.pack("<I", len(body)) + body + b"\0" * (len(body) % 2)

    count = len(packets)
    main = struct.pack("<10I16x", 40000, 0, 0, 0x10, count, 0, 1, 0, width, height)
    stream = struct.pack("<4s4s12x4I12x4H", b"vids", tag, 1, 25, 0, count, 0, 0, width, height)
    bitmap = struct.pack("<3I2H4s20x", 40 + len(extradata), width, height, 1, 24, tag)
    streams = chunk(b"LIST", b"strl", chunk(b"strh", stream), chunk(b"strf", bitmap, extradata))
    frames = [chunk(b"00dc", packet) for packet in packets]
    offsets = np.cumsum([4, *map(len, frames)])
    index = (struct.pack("<4s3I", b"00dc", 0x10, offsets[i], len(packets[i])) for i in range(count))
    return chunk(
        b"RIFF",
        b"AVI ",
        chunk(b"LIST", b"hdrl", chunk(b"avih", main), streams),
        chunk(b"LIST", b"movi", *frames),
        chunk(b"idx1", *index),
    )

"""Times the Python package's functions beside the C calls that they make, in microseconds.

The C calls go through ctypes, whose own cost is measured and taken off. Pictures are small, so that
the difference stands out from the noise; the package's work does not depend on their size.
"""

import ctypes
import functools
import importlib.util
import io
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import blockwarp
import numpy as np
import PIL.Image

SIDE = 64
ROUNDS = 2000


class Image(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        *((name, ctypes.c_int32) for name in ("width", "height", "format", "memory")),
        *((name, ctypes.c_int32) for name in ("bit_depth", "bit_shift")),
        ("planes", ctypes.c_void_p * 4),
        ("strides", ctypes.c_ssize_t * 4),
        ("cuda_stream", ctypes.c_void_p),
        *((name, ctypes.c_int32) for name in ("full_range", "matrix")),
    )


class File(ctypes.Structure):
    _fields_ = (("data", ctypes.c_char_p), ("bytes", ctypes.c_size_t))


def loaded_library() -> ctypes.CDLL:
    maps = Path("/proc/self/maps").read_text().splitlines()
    return ctypes.CDLL(next(line.split(None, 5)[5] for line in maps if "/libblockwarp." in line))


def medians(calls: list[Callable[[], object]], settle: Callable[[], object]) -> list[float]:
    """The calls are shuffled, so that warm caches and a change of load meet them all alike."""
    times: list[list[int]] = [[] for _ in calls]
    for _ in range(ROUNDS):
        for call, taken in random.sample(list(zip(calls, times, strict=True)), len(calls)):
            settle()
            start = time.perf_counter_ns()
            call()
            taken.append(time.perf_counter_ns() - start)
    return [statistics.median(taken) / 1000 for taken in times]


def compare(
    name: str,
    backend: str,
    place: Callable[[Any], Any],
    address: Callable[[Any], int],
    settle: Callable[[], object],
) -> None:
    c = loaded_library()
    rgb = np.random.default_rng(1).integers(0, 256, (SIDE, SIDE, 3), np.uint8)
    encoded = io.BytesIO()
    PIL.Image.fromarray(rgb).save(encoded, "JPEG")
    jpeg = encoded.getvalue()
    arrays = place(rgb), place(np.roll(rgb, 2, 0)), place(rgb.copy())
    memory = 2 if backend == "cuda" else 0
    one, other, out = (
        ctypes.byref(Image(ctypes.sizeof(Image), SIDE, SIDE, 12, memory, 8, 0, planes, (3 * SIDE,)))
        for planes in ((address(array),) for array in arrays)
    )
    me, paint, decoder, field = (ctypes.c_void_p() for _ in range(4))
    for kind, handle in ("me", me), ("oilpaint", paint), ("jpeg", decoder):
        create = getattr(c, f"bw_{kind}_create")
        assert create(f"backend={backend}:threads=1".encode(), None, ctypes.byref(handle)) == 0
    file, found = File(jpeg, len(jpeg)), ctypes.byref(field)

    def estimate(engine: object) -> int:
        status: int = c.bw_me_estimate(engine, one, other, found)
        c.bw_field_release(field)
        return status

    rows: dict[str, tuple[Callable[[], object], Callable[[object], int], object]] = {
        "motion": (lambda: blockwarp.motion(*arrays[:2], backend=backend, threads=1), estimate, me),
        "oilpaint": (
            lambda: blockwarp.oilpaint(arrays[0], backend=backend, threads=1),
            lambda engine: c.bw_oilpaint_paint(engine, one, out),
            paint,
        ),
        "decode_jpeg": (
            lambda: blockwarp.decode_jpeg(jpeg, like=arrays[0], backend=backend, threads=1),
            lambda engine: c.bw_jpeg_decode(engine, file, out, None),
            decoder,
        ),
    }
    for function, (ours, bare, engine) in rows.items():
        assert bare(engine) == 0
        idle = functools.partial(c.bw_version, me, one, other, found)
        python, through_ctypes, ctypes_alone = medians(
            [ours, functools.partial(bare, engine), idle], settle
        )
        api = through_ctypes - ctypes_alone
        print(
            f"{name:6} {function:12} Python {python:7.1f}  C {api:7.1f}  adds {python - api:5.1f}"
        )


def main() -> None:
    compare("NumPy", "cpu", np.asarray, lambda array: array.ctypes.data, lambda: None)
    if not any(device.usable and device.backend == "cuda" for device in blockwarp.devices()):
        return
    if importlib.util.find_spec("torch"):
        import torch

        def upload(array: Any) -> Any:
            return torch.from_numpy(array).cuda()

        compare("torch", "cuda", upload, torch.Tensor.data_ptr, torch.cuda.synchronize)
    if importlib.util.find_spec("cupy"):
        import cupy

        compare("CuPy", "cuda", cupy.asarray, lambda a: a.data.ptr, cupy.cuda.Device().synchronize)


if __name__ == "__main__":
    main()

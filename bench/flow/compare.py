#!/usr/bin/env python3
"""Measures the error and the time of dense flow and of OpenCV's methods, on one CPU thread.

The pairs are those in flow/ under BLOCKWARP_TEST_DATA. It prints the JSON that draw.py plots.
"""

import json
import os
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import blockwarp
import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Method = Callable[[Array, Array], Any]  # Gives a flow of shape (H, W, 2).
ONE_THREAD: dict[str, Any] = {"backend": "cpu", "threads": 1}


def read_pairs(folder: Path) -> Iterator[tuple[Array, Array, Array, Array]]:
    """Two gray pictures, their true flow, and where that is known."""

    def read(name: str, mode: int) -> Array:
        return np.asarray(cv2.imread(str(folder / name), mode))

    for first in sorted(folder.glob("*_0.png")):
        name = first.stem.removesuffix("_0")
        current, reference = (read(f"{name}_{n}.png", cv2.IMREAD_GRAYSCALE) for n in (0, 1))
        if (folder / f"{name}.flo").exists():
            truth = np.asarray(cv2.readOpticalFlow(str(folder / f"{name}.flo")))
            yield current, reference, truth, np.abs(truth).max(2) < 1e9
        else:  # KITTI's form, which OpenCV reads as blue, green and red.
            packed = read(f"{name}_flow.png", cv2.IMREAD_UNCHANGED)
            yield current, reference, (packed[..., :0:-1] - 32768.0) / 64, packed[..., 0] > 0


def methods() -> dict[str, Method]:
    opencv: Any = cv2

    def of(algorithm: Any) -> Method:
        return lambda current, reference: algorithm.calc(current, reference, None)

    return {
        "blockwarp.flow": lambda *pair: np.moveaxis(blockwarp.flow(*pair, **ONE_THREAD), 0, 2),
        "blockwarp, blocks": lambda *pair: blockwarp.motion(*pair, **ONE_THREAD).flow(),
        "DIS, fast": of(opencv.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_FAST)),
        "DIS, medium": of(opencv.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)),
        "Farneback": of(opencv.FarnebackOpticalFlow_create()),
        "DeepFlow": of(opencv.optflow.createOptFlow_DeepFlow()),
    }


def main() -> None:
    cv2.setNumThreads(1)
    pairs = list(read_pairs(Path(os.environ["BLOCKWARP_TEST_DATA"]) / "flow"))
    results = {}
    for name, method in methods().items():
        errors, seconds = [], []
        for current, reference, truth, known in pairs:
            start = time.perf_counter()
            flow = method(current, reference)
            seconds.append(time.perf_counter() - start)
            errors.append(float(np.linalg.norm((flow - truth)[known], axis=1).mean()))
        results[name] = {
            "error": round(statistics.geometric_mean(errors), 3),
            "ms": round(1000 * statistics.median(seconds), 1),
        }
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()

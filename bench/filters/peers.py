#!/usr/bin/env python3
"""Measures the filters along motion beside their peers, on one CPU thread, and prints JSON.

It needs OpenCV, VapourSynth with its BM3D and MVTools plugins, an `ffmpeg` with vid.stab on the
PATH, and the clips in video/ under BLOCKWARP_TEST_DATA.
"""

import json
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np
from array_clips import clip_of, lumas_of
from excerpts import HEIGHT, WIDTH, Frames, cpu_seconds, read, through
from mvtools import degrain, flow_fps
from trials import SIGMA, Trial, halved, noisy

import vapoursynth as vs

Method = Callable[[Frames], Frames]
ONE_THREAD = "backend=cpu:threads=1"
EXCERPTS = [
    ("bbb_720p.mp4", 30),
    ("cactus_flower_720p.264", 5),
    ("cockatoo_720p_444.mp4", 5),
    ("street_1080p.264", 30),
    ("tears_of_steel_cuts.webm", 140),
]


def in_vapoursynth(script: Callable[[Any], Any], frames: Frames) -> Frames:
    """On luma alone, which flatters the peer's speed."""
    return lumas_of(script(clip_of(frames, vs.GRAY8)))


def v_bm3d(clip: Any) -> Any:
    """At the sigma that suits it best, which is above the noise's."""
    bm3d, told = vs.core.bm3d, {"sigma": 1.5 * SIGMA, "radius": 3}
    full = {"range_in_s": "full", "range_s": "full"}
    floats = clip.resize.Point(format=vs.GRAYS, **full)
    basic = bm3d.VAggregate(bm3d.VBasic(floats, **told), radius=3, sample=1)
    final = bm3d.VAggregate(bm3d.VFinal(floats, basic, **told), radius=3, sample=1)
    return final.resize.Point(format=vs.GRAY8, **full)


def vid_stab(frames: Frames) -> Frames:
    with tempfile.NamedTemporaryFile() as file:
        through(f"vidstabdetect=result={file.name}", frames, "ffmpeg")
        return through(f"vidstabtransform=input={file.name}", frames, "ffmpeg")


def jitter(frames: Frames) -> float:
    """The mean change of speed at the middles of the four quarters, as OpenCV tracks them."""
    opencv: Any = cv2
    places = np.array([[x * WIDTH, y * HEIGHT, 4] for x in (1, 3) for y in (1, 3)]).T / 4
    moved = []
    for before, after in zip(frames[:-1, :HEIGHT], frames[1:, :HEIGHT], strict=True):
        features = opencv.goodFeaturesToTrack(before, 500, 0.005, 8)
        ends, found, _ = opencv.calcOpticalFlowPyrLK(before, after, features, None, maxLevel=4)
        fit = opencv.estimateAffinePartial2D(features[found > 0], ends[found > 0], method=cv2.LMEDS)
        moved.append(fit[0] @ places)
    return float(np.hypot(*np.diff(moved, axis=0).swapaxes(0, 1)).mean())


def shaky(name: str) -> Trial:
    shake = "rotate=0.006*sin(n*1.9),crop=1140:640:70+14*sin(n*1.1):40+14*sin(n*n):exact=1"
    return through(f"scale=1280:720,{shake},scale={WIDTH}:{HEIGHT}", read(name, 0, 50)), jitter


def compare(trials: list[Trial], methods: dict[str, Method | str]) -> dict[str, Any]:
    rows = {}
    for name, method in methods.items():
        scores, seconds = [], 0.0
        for frames, judge in trials:
            start = cpu_seconds()
            result = through(method, frames) if isinstance(method, str) else method(frames)
            seconds += cpu_seconds() - start
            scores.append(round(judge(result), 2))
        rate = sum(len(frames) for frames, _ in trials) / seconds
        rows[name] = {"scores": scores, "rate": round(rate, 1)}
    return rows


def main() -> None:
    vs.core.num_threads = 1
    denoisers: dict[str, Method | str] = {
        "`gpu_denoise`": f"gpu_denoise={ONE_THREAD}",
        "`gpu_denoise=preset=fast`": f"gpu_denoise=preset=fast:{ONE_THREAD}",
        "V-BM3D": partial(in_vapoursynth, v_bm3d),
        "MVTools' Degrain3": partial(in_vapoursynth, degrain),
        "`nlmeans`": f"nlmeans=s={0.7 * SIGMA}",
    }
    interpolators: dict[str, Method | str] = {
        "`gpu_interpolate`": f"gpu_interpolate=fps=50:{ONE_THREAD}",
        "`minterpolate`": "minterpolate=fps=50:scd=none",
        "MVTools' FlowFPS": partial(in_vapoursynth, flow_fps),
        "Blending": f"gpu_interpolate=fps=50:mi_mode=blend:{ONE_THREAD}",
    }
    stabilisers: dict[str, Method | str] = {
        "`gpu_stabilize`": f"gpu_stabilize={ONE_THREAD}",
        "vid.stab, two passes": vid_stab,
        "`deshake`": "deshake",
        "The input": "null",
    }
    with_noise = [noisy(read(name, first, 9), seed=first) for name, first in EXCERPTS]
    with_gaps = [halved(read(name, first, 17)) for name, first in EXCERPTS]
    results = {
        "denoise": compare(with_noise, denoisers),
        "interpolate": compare(with_gaps, interpolators),
        "stabilize": compare([shaky(EXCERPTS[n][0]) for n in (0, 1, 3)], stabilisers),
    }
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()

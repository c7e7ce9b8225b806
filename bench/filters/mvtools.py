"""MVTools' denoiser and interpolator, with the settings that the benchmarks give them."""

from typing import Any

from trials import SIGMA


def searches(levels: Any, radius: int) -> list[Any]:
    ways = [(delta, isb) for delta in range(1, radius + 1) for isb in (True, False)]
    return [levels.mv.Analyse(blksize=16, overlap=8, delta=delta, isb=isb) for delta, isb in ways]


def degrain(clip: Any) -> Any:
    levels = clip.mv.Super()
    return clip.mv.Degrain3(levels, *searches(levels, 3), thsad=200 * SIGMA, thscd1=200 * SIGMA)


def flow_fps(clip: Any) -> Any:
    levels = clip.mv.Super()
    vectors = [levels.mv.Recalculate(way, blksize=8, overlap=4) for way in searches(levels, 1)]
    return clip.mv.FlowFPS(levels, *vectors, num=50, den=1)

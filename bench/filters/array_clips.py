"""Arrays of frames as VapourSynth's clips, and back."""

from typing import Any

import numpy as np
from excerpts import Frames, luma

import vapoursynth as vs


def clip_of(frames: Frames, format_id: int, length: int | None = None) -> Any:
    """GRAY8 or YUV420P8 at 25 frames a second. To reach `length`, it plays forth and back."""
    height, width = luma(frames).shape[1:]
    blank = vs.core.std.BlankClip(None, width, height, format_id, length or len(frames), 25, 1)
    ready = []
    for picture in frames:
        planes = picture[:height], *picture[height:].reshape(2, height // 2, width // 2)
        frame = blank.get_frame(0).copy()
        for index in range(frame.format.num_planes):
            np.copyto(np.asarray(frame[index]), planes[index])
        ready.append(frame)
    cycle = ready + ready[-2:0:-1]
    return blank.std.ModifyFrame(blank, lambda n, f: cycle[n % len(cycle)])


def lumas_of(clip: Any) -> Frames:
    return np.array([np.array(frame[0]) for frame in clip.frames()])

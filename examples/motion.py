"""Writes a clip that pans over noise, and finds that motion again in the file."""

import sys
import tempfile
from pathlib import Path

import av
import blockwarp
import numpy as np

scene = np.random.default_rng(1).integers(0, 256, (40, 80), np.uint8).repeat(4, 0).repeat(4, 1)

with tempfile.TemporaryDirectory() as folder:
    clip = Path(folder) / "pan.y4m"
    with av.open(str(clip), "w") as output:
        stream = output.add_stream("rawvideo", rate=25)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = 256, 160, "gray"
        for left in range(0, 15, 3):
            frame = av.VideoFrame.from_ndarray(scene[:, left : left + 256].copy(), "gray")
            output.mux(stream.encode(frame))

    fields = list(blockwarp.video_motion(clip))[1:]  # The first frame has no reference.

pans = [float(np.median(field.flow()[..., 0])) for field in fields]
for field, pan in zip(fields, pans, strict=True):
    print(f"frame {field.frame} at {field.time:.2f} s: {len(field.blocks)} blocks, pan {pan} px")
sys.exit(pans != [3, 3, 3, 3])

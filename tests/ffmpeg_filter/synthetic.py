"""Small clips whose motion is known, and what the filter's tests read back."""

import csv
import json
import re
from pathlib import Path

import numpy as np

# Plain block matching, whose results can be worked out with numpy.
MATCHING = "search=full:subpel=1:goal=coding:rate_weight=0"
NVDEC = ["-threads", "2", "-hwaccel", "cuda", "-hwaccel_output_format", "cuda"]
PRINT_METADATA = "metadata=print:file=metadata.txt"
UNSCALED = ("-noautoscale", "-f", "framemd5", "-")

GRAY = ["gray", "gray10le", "gray16le"]
YUV = [
    *("yuv420p", "yuv422p", "yuv444p", "yuv440p", "yuv411p", "yuv410p", "yuvj420p", "yuvj444p"),
    *("yuva420p", "yuva444p10le", "yuv420p9le", "yuv420p10le", "yuv422p12le", "yuv444p14le"),
    *("yuv420p16le", "nv12", "nv21", "nv16", "nv24", "nv42", "p010le", "p012le", "p016le"),
    *("p210le", "p410le"),
]
RGB = [
    *("rgb24", "bgr24", "rgba", "bgra", "argb", "abgr", "rgb0", "0bgr", "rgb48le", "bgra64le"),
    *("gbrp", "gbrap", "gbrp10le"),
]


def depth_of(name):
    if name.endswith(("48le", "64le")):
        return 16
    return int(re.search(r"(9|1[0246])le$", name)[1]) if name.endswith("le") else 8


def texture(width, height, seed=1):
    """Detail at every scale, so that both a full and a pyramid search have something to hold."""
    rng = np.random.default_rng(seed)
    spectrum = np.fft.rfft2(rng.normal(size=(height, width)))
    frequency = np.hypot(np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width))
    picture = np.fft.irfft2(spectrum / (frequency + 0.02), (height, width))
    return np.clip(128 + 40 * picture / picture.std(), 16, 235).astype(np.uint8)


def pan(width=128, height=96, frames=4, mv=(3, -2), seed=1):
    """Frames in which every block matches the previous frame at `mv`."""
    margin = 8 + frames * max(map(abs, mv))
    ground = texture(width + 2 * margin, height + 2 * margin, seed)
    corners = [(margin + k * mv[0], margin + k * mv[1]) for k in range(frames)]
    return [ground[y : y + height, x : x + width] for x, y in corners]


def noisy(frames, sigma=4):
    rng = np.random.default_rng(2)
    return [np.clip(f + rng.normal(0, sigma, f.shape), 0, 255).astype(np.uint8) for f in frames]


def with_rgb_at(frames, numbers):
    """The same pictures, some stored as RGB: ffmpeg rebuilds its graph at each change."""
    return [np.dstack([f] * 3) if n in numbers else f for n, f in enumerate(frames)]


def write_clip(path, frames):
    """Writes gray or RGB pictures of any sizes end to end; returns ffmpeg's input options."""
    headers = [b"P%d %d %d 255\n" % (f.ndim + 3, f.shape[1], f.shape[0]) for f in frames]
    path.write_bytes(b"".join(h + f.tobytes() for h, f in zip(headers, frames, strict=True)))
    return ["-f", "pgm_pipe", "-i", path]


def read_csv(path):
    with open(path, newline="") as file:
        return [
            {name: text if name == "part_mode" else float(text) for name, text in row.items()}
            for row in csv.DictReader(file)
        ]


def frame_numbers(path):
    return [json.loads(line)["frame"] for line in Path(path).read_text().splitlines()]


def pairs(rows):
    return sorted({(row["frame"], row["ref_frame"]) for row in rows})


def area(rows):
    return sum(row["w"] * row["h"] for row in rows)


def checksums(result):
    """The (pts, duration, size, MD5) of each frame that `-f framemd5 -` printed."""
    lines = [line for line in result.stdout.splitlines() if not line.startswith("#")]
    return [tuple(field.strip() for field in line.split(",")[2:6]) for line in lines]


def read_metadata():
    """A dict for each frame that passed PRINT_METADATA."""
    frames = []
    for line in Path("metadata.txt").read_text().splitlines():
        if line.startswith("frame:"):
            frames.append({})
        elif line.startswith("lavfi.gpu_me."):
            name, value = line.removeprefix("lavfi.gpu_me.").split("=")
            frames[-1][name] = [*map(float, value.split())] if " " in value else float(value)
    return frames

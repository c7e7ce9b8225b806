#!/usr/bin/env python3
"""Encodes the fitting clips with the x265 that trace.sh built, and keeps a sample of each trace."""

import argparse
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np
from traces import PRESETS, RECORD, sample

# Three of the benchmark's five clips, mostly in other frames than it takes.
EXCERPTS = {
    "street": ("street_1080p.264", "trim=start_frame=33,crop=960:576"),
    "small-street": ("street_1080p.264", "trim=start_frame=33,scale=640:360"),
    "bunny": ("bbb_720p.mp4", "trim=start_frame=70"),
    "fading-bunny": ("bbb_720p.mp4", "trim=start_frame=100,scale=640:360,fade=in:0:40"),
    "soft-steel": ("tears_of_steel_cuts.webm", "trim=start_frame=270,scale=1600:-2,crop=960:512"),
    "steel": ("tears_of_steel_cuts.webm", "trim=start_frame=150"),
    "late-steel": ("tears_of_steel_cuts.webm", "trim=start_frame=400"),
}
FRAMES = 17
CRFS = (19, 25, 31, 37)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    parser.add_argument("--backend", default="cuda")
    parser.add_argument("clips", type=Path, help="the folder of real clips")
    parser.add_argument("output", type=Path, help="a folder, for one .npz a preset")
    arguments = parser.parse_args()
    build: Path = arguments.build.resolve()
    tracing = str(next((build / "tracing").glob("libx265.so.*")))

    with tempfile.TemporaryDirectory() as scratch:
        for name, (file, filters) in EXCERPTS.items():
            decode = [f"{build}/bin/ffmpeg", "-v", "error", "-i", f"{arguments.clips}/{file}"]
            cut = ["-vf", filters, "-frames:v", str(FRAMES), "-fps_mode", "passthrough"]
            subprocess.run([*decode, *cut, f"{scratch}/{name}.y4m"], check=True)

        def trace(preset: str, name: str, crf: int) -> np.ndarray:
            stream = Path(scratch, f"{preset}-{name}-{crf}.hevc")
            records = stream.with_suffix(".trace")
            command = f"--log-level error --no-progress --pools 1 --preset {preset} --crf {crf}"
            command += f" --gpu-me vectors --gpu-me-backend {arguments.backend}"
            subprocess.run(
                [build / "bin/x265", *command.split(), f"{scratch}/{name}.y4m", "-o", stream],
                env={**os.environ, "LD_PRELOAD": tracing, "BLOCKWARP_TRACE": str(records)},
                check=True,
            )
            return sample(np.fromfile(records, RECORD), 8 * stream.stat().st_size)

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            jobs = {
                preset: [pool.submit(trace, preset, *job) for job in product(EXCERPTS, CRFS)]
                for preset in PRESETS
            }
            arguments.output.mkdir(parents=True, exist_ok=True)
            for preset, traces in jobs.items():
                records = np.concatenate([job.result() for job in traces])
                np.savez_compressed(arguments.output / preset, records=records)


if __name__ == "__main__":
    main()

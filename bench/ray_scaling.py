"""Times blockwarp.ray on the named videos with 1, 2, 4... workers, beside one plain process.

Each worker has one GPU, or one CPU thread. Ray's start is not counted.
"""

import argparse
import os
import tempfile
import time

import blockwarp
import pyarrow.dataset
from blockwarp._cluster import cluster
from blockwarp.ray import extract_motion


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+")
    parser.add_argument("--workers", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--frames-per-task", type=int, default=100)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()

    start = time.perf_counter()
    counts = [
        len(field.blocks)
        for video in args.videos
        for field in blockwarp.video_motion(video, threads=args.threads)
    ]
    print(
        f"one process, writing nothing: {len(counts) / (time.perf_counter() - start):.1f} frames/s"
    )

    with cluster(None, args.workers):
        for workers in (1 << power for power in range(args.workers.bit_length())):
            with tempfile.TemporaryDirectory(dir=".") as output:
                start = time.perf_counter()
                extract_motion(
                    args.videos,
                    output,
                    workers=workers,
                    frames_per_task=args.frames_per_task,
                    threads=args.threads,
                )
                seconds = time.perf_counter() - start
                assert pyarrow.dataset.dataset(output).count_rows() == sum(counts)
            print(f"workers={workers}: {len(counts) / seconds:.1f} frames/s")


if __name__ == "__main__":
    main()

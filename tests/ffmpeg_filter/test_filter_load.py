"""Several filters in one graph, and long runs."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize("graphs", ["one graph", "a graph and a thread each"])
def test_four_filters_at_once_give_what_each_gives_alone(ffmpeg, clip, graphs):
    def filters(run):
        return [
            f"gpu_me=range=8:draw=arrows:dump={run}0.csv",
            f"gpu_me=range=4:search=full:dir=both:show=residual:dump={run}1.csv",
            "gpu_oilpaint=2",
            "gpu_oilpaint=4:8:0.5:async_depth=3",
        ]

    source = clip()
    together = list(enumerate(filters("together")))
    if graphs == "one graph":
        branches = "".join(f";[i{n}]{one}[o{n}]" for n, one in together)
        outputs = [word for n in range(4) for word in ("-map", f"[o{n}]", f"together{n}.y4m")]
        ffmpeg(*source, "-filter_complex", f"split=4[i0][i1][i2][i3]{branches}", *outputs)
    else:
        ffmpeg(*source, *(word for n, one in together for word in ("-vf", one, f"together{n}.y4m")))
    for n, one in enumerate(filters("alone")):
        ffmpeg(*source, "-vf", f"{one}:threads=1", f"alone{n}.y4m")
    for name in ("0.csv", "1.csv", "0.y4m", "1.y4m", "2.y4m", "3.y4m"):
        assert Path(f"together{name}").read_bytes() == Path(f"alone{name}").read_bytes(), name


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="it holds freed memory back")
@pytest.mark.parametrize("program", ["ffmpeg", "blockwarp"])
def test_memory_is_flat_over_100000_frames(request, program):
    arguments = {
        "ffmpeg": "-v error -i - -vf "
        "gpu_me=backend=cpu:threads=1:range=1:search=full:goal=coding:block=8:dump=mv.npy,"
        "gpu_oilpaint=1:backend=cpu:threads=1 -f null -",
        "blockwarp": "me - -q --backend cpu --threads 1 --range 1 --search full --goal coding "
        "--block 8 --dump mv.csv -o out.y4m",
    }[program].split()
    command = request.getfixturevalue(program).command(*arguments)
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:

        def bytes_held_after(frames):
            process.stdin.write(frames * (b"FRAME\n" + bytes(range(64))))
            process.stdin.flush()
            pages = Path(f"/proc/{process.pid}/statm").read_text().split()[1]
            return int(pages) * os.sysconf("SC_PAGE_SIZE")

        process.stdin.write(b"YUV4MPEG2 W8 H8 F25:1 Cmono\n")
        warm = bytes_held_after(10_000)
        growth = bytes_held_after(90_000) - warm
    assert process.returncode == 0
    # The smallest allocation takes 32 bytes, and one for each frame would be twice this.
    assert growth < 16 * 90_000

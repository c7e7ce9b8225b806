"""The filter's options are the library's, and bad ones are refused with the reason."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from option_tables import ME, OILPAINT, check_help, check_manual, library_options

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(not (ROOT / "ffmpeg_filter").is_dir(), reason="a bundle has no sources")
def test_the_generated_tables_are_up_to_date(library):
    script = ROOT / "scripts" / "ffmpeg_tables.py"
    fresh = subprocess.check_output([sys.executable, script, library._name], text=True)
    assert (ROOT / "ffmpeg_filter" / "blockwarp_tables.h").read_text() == fresh, "run ./dev tables"


@pytest.mark.parametrize(("engine", "name"), [(ME, "gpu_me"), (OILPAINT, "gpu_oilpaint")])
def test_help_gives_the_librarys_options_in_order(ffmpeg, library, engine, name):
    text = ffmpeg("-h", f"filter={name}").stdout
    check_help(text, library_options(library, engine))


@pytest.mark.parametrize(("engine", "page"), [(ME, "motion.md"), (OILPAINT, "oilpaint.md")])
def test_the_manual_lists_every_option_with_its_values(library, engine, page):
    check_manual(page, library_options(library, engine))


def test_options_can_be_given_by_position(run, clip):
    run(clip(), "gpu_me=full:4:16:1:coding:dump=short.csv")
    run(clip(), "gpu_me=search=full:range=4:block=16:subpel=1:goal=coding:dump=long.csv")
    assert Path("short.csv").read_text() == Path("long.csv").read_text()


def test_a_dump_name_may_hold_colons_and_spaces(run, clip):
    run(clip(), r"gpu_me=dump='take 1\:2.csv'")
    assert Path("take 1:2.csv").read_text().startswith("frame,")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("range=900", "range=900: must be 1 to 512"),
        ("range=far", "range=far"),
        ("block=12", "block=12: must be one of tree, 4, 8"),
        ("mb_size=12", "mb_size=12"),
        ("draw=arrows+dots", "draw=arrows+dots"),
        ("async_depth=17", "async_depth=17: must be 0 to 16"),
        ("dump=mv.txt", ".csv"),
        ("dump=mv.npy:dir=both", "dir"),
        ("speed=9", "speed"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_written(run, clip, options, message):
    result = run(clip(), f"gpu_me={options}", "out.y4m", check=False)
    assert result.returncode != 0
    assert message in result.stderr
    assert os.listdir() == ["clip.pgm"]


def test_a_graph_that_never_runs_leaves_an_old_dump_alone(run, clip):
    Path("mv.csv").write_text("precious")
    assert run(clip(), "gpu_me=dump=mv.csv,crop=9999:9999", check=False).returncode != 0
    assert Path("mv.csv").read_text() == "precious"


def test_auto_names_its_back_end_once(run, clip):
    lines = [line for line in run(clip(), "gpu_me").stderr.splitlines() if "gpu_me_0 @" in line]
    assert len(lines) == 1
    assert re.search("backend=(cpu|cuda|opencl) on", lines[0], re.I)


def test_cuda_without_a_gpu_is_an_error_not_a_fallback(run, clip):
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": "-1"}
    result = run(clip(), "gpu_me=backend=cuda", check=False, env=hidden)
    assert result.returncode != 0
    assert re.search(r"gpu_me_0 @.*cuda", result.stderr, re.I)

"""The filters along motion in a graph. tests/temporal/ judges their pictures."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from option_tables import check_help, check_manual, filter_options
from synthetic import noisy, pan

FILTERS = ["denoise", "interpolate", "stabilize"]
GRAPHS = ["gpu_denoise=radius=2", "gpu_interpolate=fps=60", "gpu_stabilize=smoothing=3"]


def frames_of(result):
    """Each frame's time in seconds and its checksum, from framemd5."""
    base = Fraction(re.search(r"^#tb 0: (\S+)", result.stdout, re.M)[1])
    rows = [line.split(",") for line in result.stdout.splitlines() if not line.startswith("#")]
    return [(int(row[2]) * base, row[-1].strip()) for row in rows]


@pytest.mark.parametrize("name", FILTERS)
def test_help_and_manual_give_the_librarys_options(ffmpeg, library, name):
    options = filter_options(library, name)
    check_help(ffmpeg("-h", f"filter=gpu_{name}").stdout, options)
    check_manual(f"{name}.md", options)


@pytest.mark.parametrize("name", ["denoise", "stabilize"])
@pytest.mark.parametrize("count", [1, 5])
def test_every_frame_comes_out_at_its_time(run, clip, name, count):
    source = clip(noisy(pan(70, 50, count)))
    before, after = (frames_of(run(source, f"setpts=N*N+N,{f}")) for f in ("null", f"gpu_{name}"))
    assert [time for time, _ in after] == [time for time, _ in before]
    assert not set(before) & set(after)


def test_the_noise_is_in_the_metadata(run, clip):
    graph = "format=yuv420p,noise=c0s=20:c0f=t,gpu_denoise,metadata=print:file=noise.txt"
    run(clip(pan(160, 96, 5)), graph)
    sigmas = re.findall(r"lavfi\.gpu_denoise\.(\w+)=(\S+)", Path("noise.txt").read_text())
    assert [name for name, _ in sigmas] == 5 * ["sigma", "sigma_u", "sigma_v"]
    assert all(9 < float(value) < 14 for _, value in sigmas[::3])
    assert all(float(value) < 1 for _, value in sigmas[1::3])


def test_a_variable_rate_becomes_an_even_one_and_frames_on_the_grid_are_untouched(run, clip):
    source, uneven = clip(pan(70, 50, 5)), "setpts=N*N"
    given = frames_of(run(source, uneven))
    made = frames_of(run(source, f"{uneven},gpu_interpolate=fps=50"))
    assert [time for time, _ in made] == [Fraction(n, 50) for n in range(len(made))]
    assert set(given) <= set(made)


def test_times_that_were_rounded_to_milliseconds_keep_their_frames(run, clip):
    source, rounded = clip(pan(70, 50, 12)), "settb=1/1000,setpts=round(N*1001/24)"
    given = frames_of(run(source, rounded))
    made = frames_of(run(source, f"{rounded},gpu_interpolate=fps=48000/1001"))
    assert [checksum for _, checksum in made[::2]][:12] == [checksum for _, checksum in given]


def test_a_line_written_for_minterpolate_runs_unchanged(run, clip):
    theirs = "fps=ntsc:mi_mode=mci:mc_mode=aobmc:me_mode=bidir:me=epzs:mb_size=8:vsbmc=1:scd=fdiff"
    ours, plain = (run(clip(), f"gpu_interpolate={options}") for options in (theirs, "30000/1001"))
    assert frames_of(ours) == frames_of(plain)


@pytest.mark.parametrize("graph", GRAPHS)
def test_frames_in_flight_change_no_bit(run, clip, graph):
    source = clip(noisy(pan(70, 50, 9)))
    assert run(source, f"{graph}:async_depth=6").stdout == run(source, graph).stdout


@pytest.mark.gpu
@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize("name", ["nv12", "p010le", "yuva420p", "bgra"])
def test_uploaded_frames_equal_the_cpu(run, clip, name, graph):
    source, convert = clip(noisy(pan(154, 86, 9))), f"format={name}"
    on_gpu = run(source, f"{convert},hwupload_cuda,{graph}:async_depth=4,hwdownload,{convert}")
    assert frames_of(on_gpu) == frames_of(run(source, f"{convert},{graph}:backend=cpu"))

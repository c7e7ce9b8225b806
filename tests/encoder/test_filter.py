"""gpu-me-filter in the x265 command. `encode` checks every stream as it is made."""

import math
import os
import re
from statistics import fmean

import numpy as np
import pytest

FILTER = "--gpu-me-filter 1"


def filtered_pictures(log):
    done, wanted = re.search(r"filtered (\d+) of (\d+) reference", log).groups()
    assert done == wanted
    return int(done)


@pytest.fixture(scope="module")
def grainy(ffmpeg, clip, tmp_path_factory):
    path = tmp_path_factory.mktemp("grainy") / "in.y4m"
    source = clip(frames=30)
    ffmpeg("-i", source, "-vf", "trim=start_frame=6:end_frame=26,noise=alls=9:allf=t", path)
    return path


def psnr_of_each_frame(ffmpeg, stream, source):
    graph = "[0]setpts=N/TB[a];[1]setpts=N/TB[b];[a][b]psnr=stats_file=-"
    report = ffmpeg("-i", stream, "-i", source, "-lavfi", graph, "-f", "null", "-").stdout
    return [float(value) for value in re.findall(r"psnr_y:([\d.]+)", report)]


@pytest.mark.parametrize("mode", ["off", "vectors", "prune"])
def test_grain_costs_fewer_bits_in_every_mode(encode, ffmpeg, grainy, tmp_path, mode):
    def psnr_and_log_size(options):
        size = len(encode(grainy, f"--no-info {options}", mode).stream)
        return fmean(psnr_of_each_frame(ffmpeg, tmp_path / "out.hevc", grainy)), math.log(size)

    psnrs, sizes = zip(*(psnr_and_log_size(f"--crf {crf}") for crf in (27, 25, 23)), strict=True)
    psnr, size = psnr_and_log_size(f"--crf 23 {FILTER}")
    assert psnrs[0] < psnr < psnrs[-1]
    assert math.exp(size - np.interp(psnr, psnrs, sizes)) < 0.98


def test_psnr_is_reported_against_the_unfiltered_source(encode, ffmpeg, grainy, tmp_path):
    log = encode(grainy, f"{FILTER} --crf 20 --psnr --ssim --frame-threads 2").log
    assert "PSNR and SSIM are against the unfiltered source" in log
    kinds = re.findall(r"frame [IPB]: +(\d+),.*PSNR Mean: Y:([\d.]+)", log)
    reported = sum(int(count) * float(psnr) for count, psnr in kinds) / 20
    measured = fmean(psnr_of_each_frame(ffmpeg, tmp_path / "out.hevc", grainy))
    assert reported == pytest.approx(measured, abs=0.01)


@pytest.mark.parametrize("options", ["--no-b-pyramid", "--bframes 0", "--b-adapt 0"])
def test_the_references_are_filtered_and_no_others(encode, grainy, tmp_path, options):
    log = encode(grainy, f"{FILTER} {options} --csv frames.csv --csv-log-level 1").log
    kinds = re.findall(r"(\w)-SLICE", (tmp_path / "frames.csv").read_text())
    assert len(kinds) == 20
    assert filtered_pictures(log) == 20 - kinds.count("b")


def test_threads_do_not_change_the_stream(encode, clip):
    options = f"{FILTER} --no-info --weightb --frame-threads 3"
    assert len({encode(clip(), f"{options} --pools {n}").stream for n in (1, 3, 8)}) == 1


@pytest.mark.parametrize(
    ("size", "pixel_format", "options"),
    [
        ("66x70", "yuv420p", "--ctu 16 --frames 1"),
        ("130x67", "yuv422p10le", "--output-depth 10 --psnr"),
        ("131x67", "yuv444p", "--tune zerolatency"),
        ("130x66", "gray", "--qp 51 --gpu-me-filter 2 --ssim"),
        ("200x136", "yuv420p", "--bitrate 100 --vbv-maxrate 100 --vbv-bufsize 80"),
        ("200x136", "yuv420p", "--keyint 4 --no-open-gop --radl 2 --min-keyint 4 --no-scenecut"),
    ],
)
def test_any_format_and_setting(encode, clip, size, pixel_format, options):
    result = encode(clip(size, pixel_format), f"{FILTER} {options}")
    assert filtered_pictures(result.log) > 0
    assert not result.warnings


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--lossless", "lossless"), ("--keyint 1", "no picture"), ("--interlace tff", "the pictures")],
)
def test_a_setting_that_rules_it_out_says_so_and_changes_nothing(encode, clip, options, cause):
    options += " --frames 4 --no-info"
    result = encode(clip(), f"{FILTER} {options}", "off")
    (line,) = result.warnings
    assert f"gpu-me-filter becomes 0: {cause}" in line
    assert result.stream == encode(clip(), options, "off").stream


def test_without_a_gpu_it_warns_and_runs_on_the_cpu(encode, clip, tmp_path):
    hidden = {"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": os.fspath(tmp_path)}
    result = encode(clip(), FILTER, "off", "auto", environment=hidden | {"OCL_ICD_FILENAMES": ""})
    (line,) = result.warnings
    assert "gpu-me-filter runs on the CPU: there is no GPU" in line
    assert b"gpu-me-filter=1.00" in result.stream
    assert result.stream == encode(clip(), FILTER, "off").stream

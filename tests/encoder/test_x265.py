"""gpu-me in the x265 command and under FFmpeg. `encode` checks every stream as it is made."""

import os
import re

import pytest


def assert_all_hinted(log):
    hinted, total = re.search(r"hints for (\d+) of (\d+) ", log).groups()
    assert int(hinted) == int(total) > 0


SETTINGS = [
    "--preset ultrafast --rd 3",
    "--preset medium",
    "--preset slow",
    "--preset veryslow",
    "--preset placebo --frames 4",
    "--qp 0 --frames 4",
    "--qp 51",
    "--bitrate 150",
    "--bitrate 150 --vbv-maxrate 150 --vbv-bufsize 100 --dynamic-rd 2",
    "--no-cutree --aq-mode 0 --bframes 0 --no-wpp",
    "--qg-size 8 --aq-mode 3 --weightb --ref 6 --b-adapt 2 --bframes 8",
    "--hevc-aq --rd 5 --rd-refine --limit-tu 4 --tu-inter-depth 3 --cu-lossless",
    "--frame-threads 3 --pools 4 --merange 4 --ctu 16",
    "--frame-threads 1 --slices 2 --ctu 32",
    "--ctu 32 --rd 6 --min-cu-size 16 --amp",
    "--min-cu-size 32",
    "--intra-refresh --keyint 6 --ctu 32",
    "--tune zerolatency",
    "--keyint 5 --no-open-gop --temporal-layers 3",
    "--bframes 16 --b-adapt 1 --hme --no-weightp",
    "--gpu-me-haste 8 --rskip 2",
    "--gpu-me-haste -8 --rskip 0 --tskip",
    "--scaling-list default --nr-inter 200",
]


@pytest.mark.parametrize("options", SETTINGS)
def test_any_setting_gives_a_valid_stream(encode, clip, options):
    result = encode(clip(), options)
    assert_all_hinted(result.log)
    assert not result.warnings


@pytest.mark.parametrize("mode", ["vectors", "prune"])
@pytest.mark.parametrize(
    ("size", "pixel_format", "options"),
    [
        ("64x64", "yuv420p", ""),
        ("64x200", "yuv420p", ""),
        ("66x70", "yuv420p", "--ctu 16"),
        ("130x66", "yuv420p10le", "--output-depth 10"),
        ("130x67", "yuv422p10le", "--output-depth 10 --preset slower"),
        ("131x67", "yuv444p", ""),
        ("130x66", "gray", ""),
    ],
)
def test_any_size_and_format(encode, clip, mode, size, pixel_format, options):
    assert_all_hinted(encode(clip(size, pixel_format), options, mode).log)


def test_two_passes(encode, clip):
    for number in (1, 2):
        assert_all_hinted(encode(clip(), f"--bitrate 200 --pass {number}").log)


def test_a_second_pass_that_reuses_analysis_does_without_hints(encode, clip):
    options = "--bitrate 200 --multi-pass-opt-analysis --pass"
    assert_all_hinted(encode(clip(), f"{options} 1").log)
    (line,) = encode(clip(), f"{options} 2").warnings
    assert "becomes off: multi-pass-opt-analysis" in line


def test_a_fade_is_coded_with_weights(encode, clip):
    assert re.search(r"Weighted P-Frames: Y:[1-9]", encode(clip(), "--bframes 0").log)


def test_threads_do_not_change_the_stream(encode, clip):
    one, many = (encode(clip(), f"--no-info --frame-threads 2 --pools {n}") for n in (2, 5))
    assert one.stream == many.stream


@pytest.mark.parametrize("preset", ["medium", "slow", "veryslow"])
def test_off_gives_the_bits_of_an_ungrafted_x265(encode, clip, stock_x265, preset):
    options = f"--preset {preset} --no-info --no-asm"
    stock = encode(clip(), options, mode=None, program=stock_x265).stream
    assert encode(clip(), options, mode="off").stream == stock
    assert encode(clip(), options, mode="vectors").stream != stock


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("pixel_format", "options"),
    [
        ("yuv420p", "--frame-threads 3 --gpu-me-filter 1"),
        ("yuv420p", "--preset veryslow"),
        ("yuv422p10le", "--output-depth 10 --preset medium --gpu-me-filter 2"),
    ],
)
def test_cuda_and_the_cpu_give_the_same_stream(encode, clip, pixel_format, options):
    source = clip("424x250", pixel_format)
    on_gpu = encode(source, options, backend="auto")
    assert "prune / cuda" in on_gpu.log
    assert on_gpu.stream == encode(source, options).stream


def test_the_lookahead_decides_much_as_x265s_own_does(encode, clip, tmp_path):
    def decisions(mode):
        options = f"--min-keyint 2 --csv {mode}.csv --csv-log-level 1"
        encode(clip("320x240", frames=30), options, mode)
        rows = re.findall(r"(\w)-SLICE, +(\d+), +([\d.]+)", (tmp_path / f"{mode}.csv").read_text())
        assert len(rows) == 30
        return [(int(poc), kind, float(qp)) for kind, poc, qp in rows]

    ours, stock = decisions("vectors"), decisions("off")
    for pictures in (ours, stock):
        assert sorted(poc for poc, kind, _ in pictures if kind[0] in "Ii")[-1] == 26
    assert abs(sum(qp for *_, qp in ours) - sum(qp for *_, qp in stock)) < 30 * 0.7


def test_haste_changes_the_stream_under_prune_and_says_when_it_cannot(encode, clip):
    def stream(haste, mode):
        result = encode(clip(), f"--no-info --gpu-me-haste {haste}", mode)
        assert len(result.warnings) == (haste != 0 and mode != "prune")
        return result.stream

    assert len({stream(haste, "prune") for haste in (-8, 0, 8)}) == 3
    assert stream(8, "vectors") == stream(0, "vectors")


def test_vectors_follow_a_pan_that_zeros_miss(encode, clip, modules):
    # With no predictors from the lookahead or from earlier pictures, x265 has only the hints.
    source, options = clip(frames=24), "--qp 30 --no-temporal-mvp"
    control = {"LD_PRELOAD": modules("blockwarp-tests-zero-vectors.so")}
    zeroed = len(encode(source, options, "vectors", environment=control).stream)
    searched, stock = (len(encode(source, options, mode).stream) for mode in ("vectors", "off"))
    assert searched < 1.03 * stock
    assert zeroed > 1.05 * searched


@pytest.mark.parametrize(
    ("options", "mode", "cause"),
    [
        ("--keyint 1 --frames 2", "off", "every picture is intra"),
        ("--lossless --frames 6", "vectors", "lossless"),
        ("--preset veryfast", "vectors", "the policy is for rd 3"),
        ("--frame-threads 2 --slices 2 --ctu 32", "vectors", "slices under frame threads"),
    ],
)
def test_a_setting_that_cannot_use_hints_says_so_once(encode, clip, options, mode, cause):
    result = encode(clip(), options)
    (line,) = result.warnings
    assert f"becomes {mode}: {cause}" in line
    if "slices" not in options:  # Under frame threads, not even stock x265 repeats their bits.
        assert result.stream == encode(clip(), options, mode).stream


@pytest.mark.parametrize(
    ("file", "crop", "options"),
    [
        ("bbb_fade_480p.mp4", "384:192", "--preset veryfast --crf 30"),
        ("bbb_720p.mp4", "192:384:300:200", "--qp 30 --slices 3 --frame-threads 2 --frames 13"),
    ],
)
def test_standing_still_stays_cheap(encode, ffmpeg, test_data, tmp_path, file, crop, options):
    source = tmp_path / "in.y4m"
    ffmpeg("-i", test_data / "video" / file, "-vf", f"crop={crop}", "-frames:v", 33, source)
    ours, stock = (encode(source, f"--no-info {options}", mode) for mode in ("prune", "off"))
    assert len(ours.stream) < 1.08 * len(stock.stream)


def test_without_a_gpu_auto_warns_and_cuda_refuses(encode, clip, x265, tmp_path):
    hidden = {"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    result = encode(clip(), backend="auto", environment=hidden)
    (line,) = result.warnings
    assert re.search(r"becomes off: there is no GPU \(.+\)", line)
    assert result.stream == encode(clip(), mode="off").stream

    options = ("--gpu-me", "prune", "--gpu-me-backend", "cuda", clip(), "-o", os.devnull)
    refusal = x265(*options, check=False, env={**os.environ, **hidden})
    assert refusal.returncode != 0
    assert "gpu-me: CUDA cannot be used" in refusal.stderr


@pytest.mark.parametrize(
    "call",
    [
        *("bw_me_prepare", "bw_me_request_hints", "bw_hints_wait"),
        *("bw_lookahead_add", "bw_costs_wait", "bw_me_keep_source", "bw_me_prefilter"),
    ],
)
def test_a_failure_in_mid_encode_warns_once_and_goes_on(encode, clip, modules, call):
    fault = {"LD_PRELOAD": modules("blockwarp-tests-failing-device.so"), "BLOCKWARP_FAIL_IN": call}
    result = encode(clip(), "--frame-threads 3 --gpu-me-filter 1", environment=fault)
    (line,) = result.warnings
    assert "the GPU fell off the bus; x265 searches for itself" in line
    hinted, total = map(int, re.search(r"hints for (\d+) of (\d+) ", result.log).groups())
    assert hinted < total


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("gpu-me", "fast", "gpu-me=fast: must be off, vectors or prune"),
        ("gpu-me-backend", "cpu:range=1", "gpu-me-backend=cpu:range=1: must be one of"),
        ("gpu-me-filter", "2.5", "gpu-me-filter=2.5: must be 0 to 2"),
        ("gpu-me-filter", "nan", "gpu-me-filter=nan: must be 0 to 2"),
        ("gpu-me-haste", "1.5", "gpu-me-haste=1.5: must be a whole number from -8 to 8"),
        ("gpu-me-haste", "264", "gpu-me-haste=264: must be a whole number from -8 to 8"),
        ("gpu-me-device", "-1", "gpu-me-device=-1: must be 0 to"),
    ],
)
def test_a_bad_value_says_what_is_allowed(x265, clip, name, value, message):
    result = x265(f"--{name}", value, clip(), "-o", os.devnull, check=False)
    assert result.returncode != 0
    assert message in result.stderr


@pytest.mark.parametrize("pixel_format", ["yuv420p", "yuv420p10le"])
def test_ffmpeg_passes_the_parameters_on(ffmpeg, clip, tmp_path, pixel_format):
    output = tmp_path / "out.mp4"
    codec = ("-c:v", "libx265", "-x265-params", "gpu-me=prune:gpu-me-backend=cpu:hash=1")
    assert_all_hinted(ffmpeg("-i", clip(pixel_format=pixel_format), *codec, output).stderr)
    # The hashes in the stream are those of x265's reconstruction.
    check = ("-v", "debug", "-err_detect", "crccheck+explode", "-threads", "1")
    log = ffmpeg(*check, "-i", output, "-f", "null", "-").stderr
    assert log.count("plane 0 - correct") >= 14
    assert "mismatch" not in log

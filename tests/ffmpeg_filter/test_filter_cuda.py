"""On a GPU the filter gives the CPU's bytes, for frames in system memory and on the device."""

from pathlib import Path

import pytest
from synthetic import NVDEC, checksums, noisy, pan

pytestmark = pytest.mark.gpu

OPTIONS = [
    "search=full:range=16:subpel=1:goal=coding:dump_pus=all",
    "draw=arrows+blocks",
    "dir=both:refs=2:async_depth=4:draw=flow+cost",
    "goal=coding:dir=next:show=prediction",
]


@pytest.fixture
def outcome(run):
    """The dump and the frames' checksums, with gpu_me between `before` and `after`."""

    def outcome(source, before, options, after="null"):
        graph = f"{before},gpu_me={options}:dump=mv.csv,{after}"
        frames = checksums(run(source, graph, "-noautoscale", "-f", "framemd5", "-"))
        dump = Path("mv.csv").read_bytes()
        assert frames
        assert dump.count(b"\n") > 1
        return dump, frames

    return outcome


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("name", ["yuv420p", "yuv422p10le", "gray", "rgb24"])
def test_cuda_equals_the_cpu_on_frames_in_system_memory(outcome, clip, name, options):
    source, convert = clip(noisy(pan(154, 86, 5))), f"format={name}"
    on_cpu = outcome(source, convert, f"{options}:backend=cpu")
    assert outcome(source, convert, f"{options}:backend=cuda") == on_cpu


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("name", ["nv12", "p010le", "yuv420p", "yuv444p16le", "bgr0"])
def test_uploaded_frames_equal_the_cpu(outcome, clip, name, options):
    source, convert = clip(noisy(pan(154, 86, 5))), f"format={name}"
    on_gpu = outcome(source, f"{convert},hwupload_cuda", options, f"hwdownload,{convert}")
    assert on_gpu == outcome(source, convert, f"{options}:backend=cpu")


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize(("stream", "name"), [("in.264", "nv12"), ("in.265", "p010le")])
def test_nvdec_frames_equal_the_cpu(outcome, encode, stream, name, options):
    source, convert = encode(stream), f"format={name}"
    on_gpu = outcome([*NVDEC, *source], "null", options, f"hwdownload,{convert}")
    assert on_gpu == outcome(source, convert, f"{options}:backend=cpu")


@pytest.mark.parametrize("draw", ["none", "arrows"])
def test_held_frames_do_not_starve_nvdec_of_its_own_surfaces(outcome, encode, draw):
    source, options = encode("in.264"), f"dir=next:refs=4:async_depth=16:draw={draw}"
    mapped = [*NVDEC, "-hwaccel_flags", "unsafe_output", *source]
    on_gpu = outcome(mapped, "null", options, "hwdownload,format=nv12")
    assert on_gpu == outcome(source, "format=nv12", f"{options}:backend=cpu")


def test_nvdec_frames_may_change_size(outcome, encode):
    encode("a.264", frames=5)
    encode("b.264", 256, 144, frames=5)
    Path("in.264").write_bytes(Path("a.264").read_bytes() + Path("b.264").read_bytes())
    on_gpu = outcome([*NVDEC, "-i", "in.264"], "null", "draw=arrows", "hwdownload,format=nv12")
    assert on_gpu == outcome(["-i", "in.264"], "format=nv12", "draw=arrows:backend=cpu")
    assert len(on_gpu[1]) == 10


def test_a_real_clip_gives_the_cpus_dump(outcome, test_data):
    source = ["-i", test_data / "video" / "street_1080p.264"]
    options = "search=full:range=32:subpel=1:goal=coding:draw=arrows"
    on_cpu = outcome(source, "null", f"{options}:backend=cpu")
    assert outcome(source, "null", f"{options}:backend=cuda") == on_cpu


def test_cuda_frames_are_refused_by_the_cpu_back_end(run, clip):
    graph = "format=nv12,hwupload_cuda,gpu_me=backend=cpu,hwdownload,format=nv12"
    result = run(clip(), graph, check=False)
    assert result.returncode != 0
    assert any("gpu_me" in line and "CUDA" in line for line in result.stderr.splitlines())

"""On a GPU the filter gives the CPU's bytes, for frames in system memory and on the device."""

from pathlib import Path

import pytest
from footage import INPUTS
from synthetic import NVDEC, area, checksums, noisy, pairs, pan, read_csv, with_rgb_at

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


@pytest.mark.parametrize("delay", ["dir=prev", "dir=both:refs=2:async_depth=4"])
def test_nvdec_frames_may_change_size(outcome, encode, delay):
    options = f"{delay}:draw=arrows"
    encode("a.264", frames=5)
    encode("b.264", 256, 144, frames=5)
    Path("in.264").write_bytes(Path("a.264").read_bytes() + Path("b.264").read_bytes())
    on_gpu = outcome([*NVDEC, "-i", "in.264"], "null", options, "hwdownload,format=nv12")
    assert on_gpu == outcome(["-i", "in.264"], "format=nv12", f"{options}:backend=cpu")
    assert len(on_gpu[1]) == 10


@pytest.mark.parametrize("options", OPTIONS)
def test_nvdec_frames_keep_their_references_when_their_tags_change(run, outcome, clip, options):
    frames = noisy(pan(320, 180, 10))
    for name, part, matrix in [("a.264", frames[:5], "bt709"), ("b.264", frames[5:], "bt470bg")]:
        run(clip(part), f"format=yuv420p,setparams=range=tv:colorspace={matrix}", name)
    Path("in.264").write_bytes(Path("a.264").read_bytes() + Path("b.264").read_bytes())
    retag = "setparams=colorspace=bt709"
    on_gpu = outcome([*NVDEC, "-i", "in.264"], retag, options, "hwdownload,format=nv12")
    assert on_gpu == outcome(["-i", "in.264"], f"{retag},format=nv12", f"{options}:backend=cpu")
    assert len(on_gpu[1]) == 10
    assert {(4, 5), (5, 4)} & set(pairs(read_csv("mv.csv")))


@pytest.mark.parametrize("options", OPTIONS)
def test_each_rebuilt_graph_may_upload_to_a_context_of_its_own(outcome, clip, options):
    source = clip(with_rgb_at(noisy(pan(154, 86, 6)), {3, 4, 5}) + noisy(pan(96, 64, 3)))
    paint, convert = "gpu_oilpaint=2:async_depth=3", "format=bgr0"
    on_gpu = outcome(source, f"{convert},hwupload_cuda", options, f"{paint},hwdownload,{convert}")
    assert on_gpu == outcome(source, convert, f"{options}:backend=cpu", f"{paint}:backend=cpu")
    assert len(on_gpu[1]) == 9


@pytest.mark.parametrize(
    "crop", ["crop=200:100:0:0", "crop=202:98:38:22", "crop=300:160,crop=90:70"]
)
@pytest.mark.parametrize(("stream", "name"), [("in.264", "nv12"), ("in.265", "p010le")])
def test_cropped_nvdec_frames_equal_the_cpu(outcome, encode, stream, name, crop):
    source, convert = encode(stream, frames=4), f"format={name}"
    on_gpu = outcome([*NVDEC, *source], crop, "draw=arrows", f"hwdownload,{convert}")
    assert on_gpu == outcome(source, f"{convert},{crop}", "draw=arrows:backend=cpu")


def test_nvdec_frames_take_their_decoders_crop(run, ffmpeg, encode):
    crop = "h264_metadata=crop_left=16:crop_top=8"
    ffmpeg(*encode("whole.264", frames=4), "-c", "copy", "-bsf:v", crop, "in.264")
    graph = "gpu_me=draw=arrows:dump={0}.csv,gpu_oilpaint=2,gpu_me=dump={0}_painted.csv"
    run([*NVDEC, "-i", "in.264"], graph.format("gpu"), "-f", "null", "-")
    run(["-i", "in.264"], f"format=nv12,{graph.format('cpu')}", "-f", "null", "-")
    assert area(read_csv("gpu.csv")) == 3 * 304 * 172
    for name in ("{}.csv", "{}_painted.csv"):
        assert read_csv(name.format("gpu")) == read_csv(name.format("cpu"))


@pytest.mark.parametrize("name", ["yuv420p", "yuv444p16le", "bgra"])
def test_cropped_cuda_frames_are_painted_as_on_the_cpu(run, clip, name):
    source, convert, paint = (
        clip(pan(154, 86, 3)),
        f"format={name}",
        "crop=90:50:37:35,gpu_oilpaint",
    )
    on_gpu = run(source, f"{convert},hwupload_cuda,{paint},hwdownload,{convert}")
    assert checksums(on_gpu) == checksums(run(source, f"{convert},{paint}=backend=cpu"))


@pytest.mark.parametrize(
    "turn",
    [
        *(f"-display_rotation {angle}" for angle in (90, 180, 270, 30)),
        *(f"-display_rotation {angle} -display_hflip" for angle in (0, 90, 180, 270)),
        "-display_rotation 90 -noautorotate",
    ],
)
def test_nvdec_frames_are_turned_as_on_the_cpu(outcome, encode, turn):
    source, convert = [*turn.split(), *encode("in.264", frames=4)], "format=nv12"
    paint = "gpu_oilpaint=2"
    on_gpu = outcome([*NVDEC, *source], "null", "draw=arrows", f"{paint},hwdownload,{convert}")
    assert on_gpu == outcome(source, convert, "draw=arrows:backend=cpu", f"{paint}:backend=cpu")


@pytest.mark.parametrize("kind", ["clean aperture", "clean aperture, rotated"])
def test_nvdec_frames_take_their_containers_crop(ffmpeg, outcome, kind):
    source = ["-i", INPUTS[kind](ffmpeg)]
    on_gpu = outcome([*NVDEC, *source], "null", "draw=arrows", "hwdownload,format=nv12")
    assert on_gpu == outcome(source, "format=nv12", "draw=arrows:backend=cpu")
    assert area(read_csv("mv.csv")) == 5 * 80 * 48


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

"""backend=opencl through the programs, its cache, and its kernels under Oclgrind and rusticl."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
OCLGRIND = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
RUSTICL = Path("/etc/OpenCL/vendors/rusticl.icd")
DRAWN_ON_THE_CPU = {"predict_block", "show_no_residual", "composite_bin"}


@pytest.fixture(autouse=True)
def _clip_in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texture = np.random.default_rng(1).integers(0, 256, (3, 60, 90), dtype=np.uint8)
    frames = (b"FRAME\n" + texture[:, n:, 2 * n :][:, :40, :70].tobytes() for n in range(3))
    Path("in.y4m").write_bytes(b"YUV4MPEG2 W70 H40 F25:1 Ip A1:1 C444\n" + b"".join(frames))


def opencl_devices(blockwarp, **options):
    devices = json.loads(blockwarp("devices", "--json", **options).stdout)
    return [device for device in devices if device["backend"] == "opencl"]


@pytest.fixture
def device(blockwarp, missing):
    first = opencl_devices(blockwarp)[0]
    if os.environ.get("BLOCKWARP_REQUIRE_GPU") == "1":
        assert first["is_gpu"], f"BLOCKWARP_REQUIRE_GPU=1, but: {first['detail']}"
    if not first["usable"]:
        missing(f"no OpenCL: {first['detail']}")
    return first


def paint(blockwarp, *args, **options):
    return blockwarp("oilpaint", "in.y4m", "-o", "-", *args, text=False, **options)


@pytest.mark.usefixtures("device")
@pytest.mark.parametrize(
    "graph",
    [
        "gpu_me=dir=both:async_depth=3:draw=arrows+cost",
        "gpu_me=search=full:range=9:goal=coding:show=residual",
        "gpu_oilpaint=radius=3:softness=0.5",
    ],
)
def test_the_filters_give_the_frames_of_the_cpu(ffmpeg, graph):
    def checksums(filters):
        return ffmpeg("-i", "in.y4m", "-vf", filters, "-f", "framemd5", "-").stdout

    on_opencl = checksums(f"{graph}:backend=opencl")
    assert on_opencl == checksums(f"{graph}:backend=cpu")
    assert on_opencl != checksums("null")


@pytest.mark.usefixtures("device")
@pytest.mark.parametrize("goal", ["motion", "coding"])
def test_the_command_dumps_the_rows_of_the_cpu(blockwarp, goal):
    def rows(backend):
        options = ("--backend", backend, "--goal", goal, "--dump-pus", "all")
        blockwarp("me", "in.y4m", "--dump", f"{backend}.csv", *options)
        return Path(f"{backend}.csv").read_text().splitlines()

    on_opencl = rows("opencl")
    assert on_opencl == rows("cpu")
    assert len(on_opencl) > 500


def test_auto_takes_an_opencl_gpu_but_no_other_device(ffmpeg, device, cuda_problem):
    log = ffmpeg("-i", "in.y4m", "-vf", "gpu_oilpaint", "-f", "null", "-").stderr
    without_cuda = "opencl" if device["is_gpu"] else "cpu"
    assert f"backend={without_cuda if cuda_problem else 'cuda'} on " in log


def test_x265_takes_opencl_by_name_and_under_auto_only_a_gpu(ffmpeg, device, cuda_problem):
    def encode(backend):
        source = ("-f", "lavfi", "-i", "testsrc2=size=136x72", "-frames:v", 6, "-preset", "slow")
        params = f"gpu-me=prune:gpu-me-backend={backend}:info=0"
        return ffmpeg(*source, "-c:v", "libx265", "-x265-params", params, "-f", "md5", "-")

    on_opencl = encode("opencl")
    assert "prune / opencl" in on_opencl.stderr
    assert on_opencl.stdout == encode("cpu").stdout
    has_gpu = device["is_gpu"] or not cuda_problem
    assert ("there is no GPU" in encode("auto").stderr) != has_gpu


def test_without_a_driver_only_opencl_by_name_fails(blockwarp, tmp_path):
    env = os.environ | {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    [listed] = opencl_devices(blockwarp, env=env)
    assert not listed["usable"]
    refused = paint(blockwarp, "--backend", "opencl", env=env, check=False)
    assert refused.returncode == 1
    assert f"OpenCL cannot be used: {listed['detail']}" in refused.stderr
    assert paint(blockwarp, env=env).stdout


@pytest.mark.usefixtures("device")
def test_programs_are_built_once_and_again_if_their_file_is_damaged(blockwarp, tmp_path):
    def stored_after_a_run():
        # The trial has programs of its own, which a second run would not open.
        env = os.environ | {"XDG_CACHE_HOME": str(tmp_path), "BLOCKWARP_SKIP_OPENCL_TRIAL": "1"}
        assert paint(blockwarp, "--backend", "opencl", env=env).stdout == expected
        return {path: path.stat().st_ino for path in tmp_path.glob("blockwarp/opencl/*")}

    expected = paint(blockwarp, "--backend", "cpu").stdout
    first = stored_after_a_run()
    assert len(first) >= 2
    assert stored_after_a_run() == first
    damaged, sound, *_ = first
    damaged.write_bytes(damaged.read_bytes()[:-100])
    mended = stored_after_a_run()
    assert mended[sound] == first[sound]
    assert mended[damaged] != first[damaged]


def test_jpeg_says_that_it_has_no_opencl(blockwarp):
    result = blockwarp("jpeg", "in.y4m", "-o", "out.ppm", "--backend", "opencl", check=False)
    assert result.returncode != 0
    assert "JPEG has no OpenCL kernels" in result.stderr


def run_unit_tests(blockwarp, pattern, env):
    """Returns what they print to stderr."""
    program = blockwarp.path.with_name("blockwarp-tests-unit")
    result = subprocess.run(
        [program, f"--gtest_filter={pattern}"], env=env, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr[:4000]
    assert "[       OK ]" in result.stdout
    assert "SKIPPED" not in result.stdout
    return result.stderr


@pytest.fixture
def rusticl(blockwarp, missing):
    """The environment in which Mesa's software device, llvmpipe, is the only one."""
    env = os.environ | {
        "OCL_ICD_VENDORS": str(RUSTICL),
        "OCL_ICD_FILENAMES": "",
        "RUSTICL_ENABLE": "llvmpipe",
        "LP_CL": "1",
    }
    if not RUSTICL.exists() or "llvmpipe" not in opencl_devices(blockwarp, env=env)[0]["name"]:
        missing("Mesa's rusticl is not installed")
    return env


def test_rusticl_gives_the_bits_of_the_reference(blockwarp, rusticl):
    # It takes long to compile, so there are two groups of tests that share few kernels.
    first = "OpenCl*Picture.Paints*:OpenCl*Picture.*Coding:OpenCl*Picture.*Hints*"
    rest = f"OpenClOnASmallPicture.*:OpenClTeam.*:OpenClWideSearch.*:OpenClKernel.Runs*-{first}"
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda group: run_unit_tests(blockwarp, group, rusticl), [first, rest]))


@pytest.mark.parametrize(
    "graph",
    [
        "gpu_me=draw=arrows+cost",
        "gpu_me=search=full:draw=arrows+cost",
        "gpu_me=goal=coding:show=residual",
        "gpu_oilpaint=radius=5",
    ],
)
def test_the_filters_give_the_frames_of_the_cpu_on_rusticl(ffmpeg, rusticl, graph):
    def checksums(backend):
        filters = f"{graph}:backend={backend}"
        return ffmpeg("-i", "in.y4m", "-vf", filters, "-f", "framemd5", "-", env=rusticl).stdout

    assert checksums("opencl") == checksums("cpu")


def test_every_kernel_is_clean_under_oclgrind(blockwarp, missing, tmp_path):
    """Oclgrind counts as a GPU, so here teams and blocks have many lanes, and barriers."""
    if not OCLGRIND.exists():
        missing("Oclgrind is not installed")
    env = os.environ | {
        "OCL_ICD_VENDORS": str(OCLGRIND),
        # It lacks some intrinsics that the optimiser and the inliner leave.
        "OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable -Dalways_inline=",
        "OCLGRIND_CHECK_API": "1",
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_MAX_WGSIZE": "128",
        "BLOCKWARP_SKIP_OPENCL_TRIAL": "1",  # Its pictures are too large for a simulator.
        "XDG_CACHE_HOME": str(tmp_path),
    }
    assert "Oclgrind" in opencl_devices(blockwarp, env=env)[0]["name"]
    assert run_unit_tests(blockwarp, "OpenClOnASmallPicture.*", env)[:4000] == ""

    # A binary holds its kernel's name, which is that of the pass's body.
    built = b"".join(path.read_bytes() for path in tmp_path.glob("blockwarp/opencl/*"))
    engines = ("me_core", "report", "painterly", "temporal")
    passes = "".join(path.read_text() for name in engines for path in ROOT.glob(f"{name}/**/*.h"))
    bodies = set(re.findall(r"^BW_(?:BLOCK_|LOCKSTEP_)?PASS\(\w+,\s+(\w+),", passes, re.MULTILINE))
    assert {body for body in bodies if f"{body}_kernel".encode() not in built} == DRAWN_ON_THE_CPU

"""Intel's and AMD's compilers build every kernel, with their vendor's extensions."""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
OPTIONS = ["-cl-std=CL1.2", "-w", "-DBW_HAVE_SUB_GROUPS"]


@pytest.fixture(scope="module")
def kernels(blockwarp, missing, tmp_path_factory):
    writer = blockwarp.path.with_name("blockwarp-write-kernels")
    if not writer.exists():
        missing(f"{writer.name} is not built")
    folder = tmp_path_factory.mktemp("kernels")
    subprocess.run([writer], cwd=folder, check=True)
    return sorted(folder.glob("*.cl"))


@pytest.fixture(scope="module")
def clang(missing):
    found = sorted(Path("/usr/bin").glob("clang-[2-9][0-9]"))
    return found[-1] if found else missing("clang 20 or later is not installed")


def compile_all(kernels, command_for):
    def compile_one(kernel):
        result = subprocess.run(
            command_for(kernel), cwd=kernel.parent, capture_output=True, text=True, check=False
        )
        definitions = kernel.read_text().partition("#define BW_GROUP")[0]
        assert result.returncode == 0, definitions + result.stdout + result.stderr

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as threads:
        list(threads.map(compile_one, kernels))


def test_the_kernels_cover_every_source_pass_and_packing(kernels):
    text = "".join(kernel.read_text() for kernel in kernels)
    engines = [ROOT / "me_core", ROOT / "painterly"]
    sources = {str(path.relative_to(ROOT)) for engine in engines for path in engine.glob("**/*.cl")}
    assert sources - set(re.findall(r'#line 1 "(.*)"', text)) == set()
    # A kernel's source holds all the passes of its engine.
    defined = re.findall(r"^BW_(?:BLOCK_|LOCKSTEP_)?PASS\(\w+,\s+(\w+),", text, re.MULTILINE)
    assert set(defined) == set(re.findall(r"define BW_BODY (\w+)", text))
    strips = re.findall(r"BW_BODY slide_strip\n.*\n#define BW_VARIANT (\d+)", text)
    packings = int(re.search(r"kPackings, (\d+)", text)[1])
    assert {int(variant) // 2 for variant in strips} == set(range(packings))


def test_no_function_writes_to_a_struct_parameter(kernels, clang):
    """Mesa 22.3 hands a function its caller's struct rather than a copy."""
    one_of_each_source = {re.search("#line 1 .*", k.read_text())[0]: k for k in kernels}.values()
    # With every function kept, the optimiser marks the parameters that are only read.
    keep = ["-O1", "-fno-inline", "-Dstatic=", "-Dinline=", "-fno-discard-value-names"]
    command = [clang, "-target", "spir64", "-S", "-emit-llvm", *keep, *OPTIONS]
    compile_all(one_of_each_source, lambda kernel: [*command, kernel])
    code = "".join(kernel.with_suffix(".ll").read_text() for kernel in one_of_each_source)
    structs = [
        (function, parameter)
        for function, parameters in re.findall(r"^define .*?@(\w+)\((.*)", code, re.MULTILINE)
        for parameter in parameters.split(", ")
        if "byval" in parameter
    ]
    assert len(structs) > 100
    assert [struct for struct in structs if not re.search("readonly|readnone", struct[1])] == []


def test_intels_compiler_builds_them(kernels, missing):
    if not shutil.which("ocloc"):
        missing("ocloc is not installed")
    command = ["ocloc", "compile", "-device", "tgllp", "-options", " ".join(OPTIONS)]
    compile_all(kernels, lambda kernel: [*command, "-file", kernel])
    assert len(list(kernels[0].parent.glob("*.bin"))) == len(kernels)


def test_amds_compiler_builds_them_with_its_packed_sad(kernels, clang, missing):
    libraries = next(Path("/usr/lib").glob("*/amdgcn/bitcode"), None)
    if not libraries:
        missing("rocm-device-libs is not installed")
    target = ["-target", "amdgcn-amd-amdhsa", "-mcpu=gfx1030", "-mcode-object-version=5"]
    command = [clang, *target, f"--rocm-device-lib-path={libraries}", "-O3", "-S", *OPTIONS]
    compile_all(kernels, lambda kernel: [*command, "-DBW_HAVE_AMD_MEDIA_OPS", kernel])
    for kernel in kernels:
        assembly = kernel.with_suffix(".s").read_text()
        # A built-in function that the libraries lack would be left as a call.
        called = set(re.findall(r"(\w+)@(?:gotpc)?rel32", assembly))
        assert called <= set(re.findall(r"^(\w+):", assembly, re.MULTILINE))
        if "#define BW_PACKED 1" in kernel.read_text():
            assert "v_sad_u8" in assembly

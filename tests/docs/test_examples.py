"""Runs the commands that the README and the manual show, word for word, on small files."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))
FILE_NAME = re.compile(r"[\w%]+\.(?:mp4|csv|npy|flo|png|hevc)\b|\w+/(?= |$)")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [command for line in lines if (command := line.split("#")[0].strip())]


def case(page, command):
    marks = [pytest.mark.gpu] if "-hwaccel cuda" in command else []
    return pytest.param(command, id=f"{page.name}: {command}", marks=marks)


def is_self_contained(command):
    """The others build, install or measure, or need another program or an OpenCL device."""
    ours = re.match(r"(build/bin/)?(ffmpeg|x265|blockwarp) (?!tune)", command)
    return ours and not re.search(r"\||opencl", command)


@pytest.fixture(scope="module")
def inputs(ffmpeg, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "photos").mkdir()
    # Two shots, and long enough for the commands that name a time.
    scene = "testsrc2=s=128x96:r=2:d=2[a];mandelbrot=s=128x96:r=2,trim=end=2[b];[a][b]concat"
    ffmpeg("-filter_complex", scene, "-pix_fmt", "yuv420p", folder / "in.mp4")
    ffmpeg(
        *("-i", "in.mp4", "clip.mp4", "in.y4m", "-c:v", "mjpeg", "camera.avi", "photos/%d.jpg"),
        *("-frames:v", 1, "photo.jpg", "-frames:v", 2, "pair_%d.png"),
        cwd=folder,
    )
    return folder


@pytest.fixture
def run(inputs, ffmpeg, tmp_path, monkeypatch):
    """In a folder with the inputs and `build/`, and with the programs on the PATH."""
    programs = ffmpeg.path.parent
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    (tmp_path / "build").symlink_to(programs.parent)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(programs.parent / "python"), prepend=os.pathsep)

    def run(*command):
        result = subprocess.run(
            command, input="", capture_output=True, text=True, timeout=600, check=False
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


@pytest.mark.parametrize(
    "command",
    [case(README, line) for line in commands(README) if not line.startswith(("./dev", "pip "))]
    + [case(page, line) for page in PAGES for line in commands(page) if is_self_contained(line)],
)
def test_a_command_writes_the_files_that_it_names(run, command):
    outputs = [re.sub(r"%\d*d", "*", name) for name in FILE_NAME.findall(command)]
    outputs = [name.replace("/", "/*") for name in outputs if not any(Path().glob(name))]
    printed = run("bash", "-c", command)
    assert outputs or printed
    for name in outputs:
        sizes = [path.stat().st_size for path in Path().glob(name)]
        assert min(sizes, default=0) > 0, name


def test_the_readmes_python_prints_a_line_for_each_frame(run):
    pytest.importorskip("av")
    (program,) = blocks(README, "python")
    lines = run(sys.executable, "-c", program).splitlines()
    assert [float(line.split()[0]) for line in lines] == [n / 2 for n in range(8)]


@pytest.mark.skipif(not (ROOT / "dev").exists(), reason="a bundle has no scripts")
def test_ci_runs_the_readmes_verbs():
    verbs = {line for line in commands(README) if line.startswith("./dev")}
    assert verbs
    assert verbs <= set((ROOT / ".ci" / "run").read_text().splitlines())

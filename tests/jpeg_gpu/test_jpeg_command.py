"""`blockwarp jpeg` and `blockwarp tune`: names, folders, pipes, PNG, and what goes wrong."""

import json
import os
import re
import signal
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from jpegs import cjpeg, djpeg, from_pnm, jpeg, picture, tool, with_frame_header, with_icc_parts

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def put(*names, data=None):
    for seed, name in enumerate(names):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(jpeg(seed=seed) if data is None else data)


def files(folder="."):
    return sorted(str(p.relative_to(folder)) for p in Path(folder).rglob("*") if p.is_file())


def ppm_of(name):
    return tool("djpeg", Path(name).read_bytes()).stdout


def test_a_folder_is_mirrored_without_what_is_hidden_or_no_jpeg(blockwarp):
    put("in/a.jpg", "in/trip 100%/ü.b.JPEG")
    put("in/._a.jpg", "in/notes.txt", "in/.thumbnails/a.jpg", data=b"other")
    Path("in/circle").symlink_to(".")
    result = blockwarp("jpeg", "in", "-o", "new/out")
    assert files("new/out") == ["a.ppm", "trip 100%/ü.b.ppm"]
    assert Path("new/out/trip 100%/ü.b.ppm").read_bytes() == ppm_of("in/trip 100%/ü.b.JPEG")
    assert re.search(r"2 files in .*files/s\): 2 by schedule=", result.stderr)


@pytest.mark.parametrize(
    ("args", "written"),
    [
        ("a.jpg -o out/x.PPM", ["x.PPM"]),
        ("a.jpg -o out", ["a.ppm"]),
        ("a.jpg -o out/new", ["new/a.ppm"]),
        ("a.jpg -o out/v1.2/", ["v1.2/a.ppm"]),
        ("a.jpg -o out/x.dat --format png", ["x.dat"]),
        ("a.jpg ./a.jpg -o out", ["a.ppm"]),
        ("a.jpg a.jpeg f01.jpg -o out", ["a.jpeg.ppm", "a.jpg.ppm", "f01.ppm"]),
        ("f%02d.jpg -o out --format png", ["f01.png", "f03.png"]),
    ],
)
def test_outputs_are_named_as_the_manual_says(blockwarp, args, written):
    put("a.jpg", "a.jpeg", "f01.jpg", "f03.jpg")
    os.mkdir("out")
    blockwarp("jpeg", *args.split())
    assert files("out") == written


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("a.jpg", "-o"),
        ("a.jpg -o x.bmp", "must end in"),
        ("a.jpg -o x.png --format ppm", "contradicts"),
        ("a.jpg -o x --format gif", "gif"),
        ("a.jpg sub/a.jpg -o x.ppm", "need a folder"),
        ("a.jpg sub/a.jpg -o out", "would both be written to out/a.jpg.ppm"),
        ("sub -o out%d.png", "name a folder"),
        ("a.jpg -o x.ppm --schedule fast", "schedule=fast: must be one of"),
        ("a.jpg -o x.ppm --output native", "gpu_jpeg"),
    ],
)
def test_bad_usage_is_explained_and_writes_nothing(blockwarp, args, message):
    put("a.jpg", "sub/a.jpg")
    result = blockwarp("jpeg", *args.split(), check=False)
    assert result.returncode == 2
    assert message in result.stderr
    assert sorted(os.listdir()) == ["a.jpg", "sub"]


def test_a_gray_file_stays_gray_unless_rgb_is_asked_for(blockwarp):
    data = jpeg("-grayscale")
    for ours, theirs in [((), ()), (("--output", "rgb"), ("-rgb",))]:
        result = blockwarp("jpeg", "-", "-o", "-", *ours, input=data, text=False)
        assert result.stdout == tool("djpeg", data, *theirs).stdout


@pytest.mark.parametrize("kind", ["-baseline", "-grayscale"])
def test_png_holds_the_same_pixels(blockwarp, ffmpeg, kind):
    put("a.jpg", data=jpeg(kind))
    blockwarp("jpeg", "a.jpg", "-o", "a.png")
    assert Path("a.png").read_bytes().startswith(PNG_SIGNATURE)
    raw = ffmpeg("-i", "a.png", "-f", "rawvideo", "-", text=False).stdout
    assert raw == djpeg(jpeg(kind)).tobytes()


@pytest.mark.parametrize(
    ("space", "numbers", "kept"),
    [
        (b"RGB ", [1, 2], True),
        (b"RGB ", [2, 1], True),
        (b"RGB ", [1], False),
        (b"RGB ", [1, 1], False),
        (b"CMYK", [1, 2], False),
    ],
)
def test_png_keeps_an_icc_profile_that_is_whole_and_fits(blockwarp, space, numbers, kept):
    parts = {1: bytes(16) + space + bytes(range(200)), 2: b"the rest"}
    data = with_icc_parts(jpeg(), [(number, parts[number]) for number in numbers], 2)
    png = blockwarp("jpeg", "-", "-o", "-", "--format", "png", input=data, text=False).stdout
    chunk = re.search(rb"iCCP[^\0]+\0\0(.*)", png, re.S)
    profile = chunk and zlib.decompressobj().decompress(chunk[1])
    assert profile == (parts[1] + parts[2] if kept else None)


def test_each_bad_file_is_named_with_its_cause_and_the_rest_are_written(blockwarp):
    causes = {
        "deep.jpg": (with_frame_header(jpeg(), bits=12), "12-bit"),
        "lossless.jpg": (with_frame_header(jpeg(), marker=0xC3), "lossless"),
        "vast.jpg": (with_frame_header(jpeg(), size=(60000, 60000)), "max_pixels"),
        "png.jpg": (PNG_SIGNATURE + bytes(99), "PNG"),
        "empty.jpg": (b"", "empty"),
        "missing.jpg": (None, "No such file"),
        "/dev/zero": (None, "not a JPEG"),
        "bare": (None, "no JPEG files"),
    }
    for name, (data, _) in causes.items():
        if data is not None:
            put(name, data=data)
    os.mkdir("bare")
    put("good.jpg")
    result = blockwarp("jpeg", *causes, "good.jpg", "-o", "out", check=False)
    assert result.returncode == 1
    assert files("out") == ["good.ppm"]
    for name, (_, cause) in causes.items():
        assert len(re.findall(f"error: {name}: .*{cause}", result.stderr)) == 1, name
    assert result.stderr.count("error") == len(causes)


def test_damage_is_one_warning_or_with_strict_an_error(blockwarp):
    put("cut.jpg", data=jpeg()[:-300])
    result = blockwarp("jpeg", "cut.jpg", "-o", "lax.ppm", "-q")
    assert re.fullmatch("blockwarp: warning: cut.jpg: .*Premature end.*\n", result.stderr)
    result = blockwarp("jpeg", "cut.jpg", "-o", "strict.ppm", "-q", "--strict", 1, check=False)
    assert result.returncode == 1
    assert re.fullmatch("blockwarp: error: cut.jpg: .*Premature end.*\n", result.stderr)
    assert files() == ["cut.jpg", "lax.ppm"]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("cut.jpg -o a.ppm --strict", 1),
        ("--strict cut.jpg -o a.ppm", 1),
        ("cut.jpg --strict -o a.ppm", 1),
        ("--strict 1 cut.jpg -o a.ppm", 1),
        ("--strict=1 cut.jpg -o a.ppm", 1),
        ("--strict true cut.jpg -o a.ppm", 1),
        ("--strict 0 cut.jpg -o a.ppm", 0),
        ("--strict --strict=false --orient false cut.jpg -o a.ppm", 0),
    ],
)
def test_a_boolean_flag_takes_a_digit_a_word_or_nothing(blockwarp, line, status):
    put("cut.jpg", data=jpeg()[:-30])
    result = blockwarp("jpeg", *line.split(), check=False)
    assert result.returncode == status
    assert "Premature end" in result.stderr


@pytest.mark.parametrize("word", ["no", "off", "False", "2"])
def test_a_boolean_flag_refuses_another_word(blockwarp, word):
    put("a.jpg")
    result = blockwarp("jpeg", "a.jpg", "--orient", word, "-o", "out/", check=False)
    assert result.returncode == 2
    assert f"orient={word}: must be" in result.stderr
    assert not Path("out").exists()


def test_an_existing_output_needs_y_and_an_input_is_never_written(blockwarp):
    put("a.jpg", "b.jpg", "jpeg.png")
    put("out/a.ppm", data=b"precious")
    result = blockwarp("jpeg", "a.jpg", "b.jpg", "-o", "out", check=False)
    assert (result.returncode, "add -y" in result.stderr) == (1, True)
    assert Path("out/a.ppm").read_bytes() == b"precious"
    assert Path("out/b.ppm").read_bytes() == ppm_of("b.jpg")
    blockwarp("jpeg", "a.jpg", "-o", "out", "-y")
    assert Path("out/a.ppm").read_bytes() == ppm_of("a.jpg")
    result = blockwarp("jpeg", "jpeg.png", "-o", ".", "--format", "png", "-y", check=False)
    assert "is an input" in result.stderr
    assert Path("jpeg.png").read_bytes() == jpeg(seed=2)


def test_a_full_disk_is_an_error(blockwarp):
    put("a.jpg", data=jpeg(size=(8, 8)))
    result = blockwarp("jpeg", "a.jpg", "-o", "/dev/full", check=False)
    assert result.returncode == 1
    assert "No space left" in result.stderr


def test_pipes_and_devices_are_read_only_when_they_are_named(blockwarp):
    put("in/f1.jpg", "in/f4.jpg")
    os.mkfifo("in/f2.jpg")
    Path("in/f3.jpg").symlink_to("/dev/zero")
    for source in "in", "in/f%d.jpg":
        log = blockwarp("jpeg", source, "-o", "out", "-y").stderr
        assert re.findall(r"warning: (\S+): passed over", log) == ["in/f2.jpg", "in/f3.jpg"]
        assert files("out") == ["f1.ppm", "f4.ppm"]

    os.mkfifo("out/stdin.ppm")
    result = blockwarp("jpeg", "-", "-o", "out", "-y", input=jpeg(), check=False)
    assert (result.returncode, "is a named pipe" in result.stderr) == (1, True)


def peak_megabytes(blockwarp, *args):
    """Of a child of a small process, since a child starts with its parent's peak."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", script, *blockwarp.command("jpeg", *args)]
    return int(subprocess.check_output(command)) * 1024 / 1e6


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="it holds freed memory back")
@pytest.mark.parametrize(("limit", "kind"), [(24, "png"), (60, "ppm")])
def test_max_memory_bounds_the_whole_command(blockwarp, limit, kind):
    """A picture has 9 MB of pixels, and a progressive one as much again in coefficients."""
    pixels = picture(250, 200).repeat(8, 0).repeat(8, 1)[:1500]
    put("small.jpg", "in/small.jpg")
    put(*(f"in/b{i}.jpg" for i in range(5)), data=cjpeg(pixels))
    put(*(f"in/p{i}.jpg" for i in range(3)), data=cjpeg(pixels, "-progressive"))
    options = ("-o", "out", "--backend", "cpu", "--format", kind, "--threads", 8, "-y")
    idle = peak_megabytes(blockwarp, "small.jpg", *options)
    peak = peak_megabytes(blockwarp, "in", *options, "--max-memory", limit)
    assert len(files("out")) == 9
    assert 9 < peak - idle < limit


def test_a_picture_past_max_memory_fails_alone_and_names_what_it_needs(blockwarp):
    put("in/a.jpg", "in/c.jpg")
    put("in/b.jpg", data=jpeg("-progressive", size=(1000, 1000)))
    result = blockwarp("jpeg", "in", "-o", "out", "--max-memory", 5, check=False)
    assert (result.returncode, files("out")) == (1, ["a.ppm", "c.ppm"])
    needed = int(re.search(r"b.jpg: .*needs max_memory=(\d+).* is max_memory=5", result.stderr)[1])
    names = ["in/a.jpg", "in/b.jpg", "in/c.jpg"]
    piped = blockwarp("jpeg", *names, "-o", "-", "--max-memory", needed, text=False).stdout
    assert piped == b"".join(map(ppm_of, names))
    endless = b"\xff\xd8" + bytes(5_000_000)
    result = blockwarp("jpeg", "-", "-o", "x.ppm", "--max-memory", 4, input=endless, check=False)
    assert "too large for max_memory=4" in result.stderr


def test_an_interrupted_run_keeps_whole_files_only(blockwarp):
    put("a.jpg", "c.jpg")
    os.mkfifo("b.jpg")
    command = blockwarp.command("jpeg", "a.jpg", "b.jpg", "c.jpg", "-o", "out", "--threads", 1)
    with subprocess.Popen(command) as process:
        with open("b.jpg", "wb"):
            process.send_signal(signal.SIGINT)
        assert process.wait(timeout=120) == -signal.SIGINT
    assert files("out") == ["a.ppm"]


def test_cuda_without_a_gpu_is_an_error_not_a_fallback(blockwarp):
    put("a.jpg")
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": "-1"}
    for args in [("jpeg", "a.jpg", "-o", "a.ppm"), ("tune", "--profile-file", "p.json")]:
        result = blockwarp(*args, "--backend", "cuda", check=False, env=hidden)
        assert result.returncode == 1
        assert "CUDA" in result.stderr
    assert files() == ["a.jpg"]


def test_a_file_after_output_is_pointed_to_o(blockwarp):
    put("a.jpg")
    result = blockwarp("jpeg", "a.jpg", "--output", "a.png", check=False)
    assert result.returncode == 2
    assert "--output picks the kind of pixels, rgb or gray, and -o the file" in result.stderr


def test_tune_offers_nothing_that_it_refuses(blockwarp):
    offers = blockwarp("tune", "--help").stdout
    for flag, value in ("--profile-file", "none"), ("--backend", "opencl"):
        assert blockwarp("tune", flag, value, check=False).returncode == 2
        assert value not in offers


def test_tune_replaces_nothing_but_a_profile(blockwarp):
    def refuses(content, path=Path("precious"), named=True):
        """Tuning that does begin ends at once, for want of a GPU."""
        path.write_bytes(content)
        hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": "-1"}
        args = ("--profile-file", path) if named else ()
        log = blockwarp("tune", "--backend", "cuda", *args, check=False, env=hidden).stderr
        assert path.read_bytes() == content
        refused = f"{path}: it is there, and is not a blockwarp JPEG profile" in log
        assert refused != ("CUDA" in log)
        return refused

    assert refuses(jpeg())
    assert refuses(b'{"format": "mine"}')
    assert refuses(b'Notes on the "blockwarp JPEG profile"')
    assert not refuses(b"")
    assert not refuses(b'{\n "chunk_bytes": 10')
    assert not refuses(b'{"version": 99, "format": "blockwarp JPEG profile"}')

    default = Path(os.environ["XDG_CACHE_HOME"], "blockwarp", "jpeg-profile.json")
    default.parent.mkdir(exist_ok=True)
    assert not refuses(jpeg(), default)
    assert not refuses(jpeg(), default, named=False)


def test_tune_stores_a_profile_that_later_runs_use(blockwarp):
    path = Path(re.search(r"stored (\S+) after", blockwarp("tune").stderr)[1])
    assert path.is_relative_to(os.environ["XDG_CACHE_HOME"])
    assert json.loads(path.read_text())["version"] >= 1
    data = jpeg(size=(1500, 1100))
    args = ("jpeg", "-", "-o", "-", "-q")
    result = blockwarp(*args, input=data, text=False)
    assert result.stderr == ""
    assert np.array_equal(from_pnm(result.stdout), djpeg(data))

    path.write_text(path.read_text()[:100])
    result = blockwarp(*args, input=data, text=False)
    assert str(path) in result.stderr
    assert np.array_equal(from_pnm(result.stdout), djpeg(data))

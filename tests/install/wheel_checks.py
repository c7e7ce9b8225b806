"""Uses the installed wheel as someone with nothing else would. It needs only NumPy and pytest.

scripts/check-wheel.sh runs this file, with --noconftest. BLOCKWARP_REQUIRE_GPU=1 and
BLOCKWARP_REQUIRE_OPENCL=1 add those back ends. BLOCKWARP_REQUIRE_VAPOURSYNTH=1 forbids that skip.
"""

import importlib.metadata
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import blockwarp as bw
import numpy as np
import pytest

PACKAGE = Path(bw.__file__).resolve().parent
WHEEL = importlib.metadata.distribution("blockwarp")
# What manylinux lets a wheel expect of any system.
SYSTEM = re.compile(r"ld-linux.*|lib(c|m|mvec|dl|rt|pthread|z|gcc_s|stdc\+\+)\.so.*")
BACKENDS = ["cpu"] + [
    backend
    for backend, variable in (("cuda", "GPU"), ("opencl", "OPENCL"))
    if os.environ.get(f"BLOCKWARP_REQUIRE_{variable}") == "1"
]
on_each_backend = pytest.mark.parametrize("backend", BACKENDS)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*arguments, status=0):
    result = subprocess.run(
        ["blockwarp", *map(str, arguments)], capture_output=True, text=True, timeout=600
    )
    assert result.returncode == status, result.stderr
    return result


def pan(frames=8, width=160, height=96):
    """Luma. Each frame shows what was 3 pixels to the right and 2 below in the one before."""
    texture = np.random.default_rng(1).normal(size=(256, 256))
    for axis in 0, 1, 0, 1:
        texture = sum(np.roll(texture, shift, axis) for shift in range(4))
    texture = (128 + 30 * texture / texture.std()).clip(16, 235).astype(np.uint8)
    return np.stack([texture[2 * n :, 3 * n :][:height, :width] for n in range(frames)])


def noisy(frames):
    noise = np.random.default_rng(2).normal(0, 10, frames.shape)
    return (frames + noise).round().clip(0, 255).astype(np.uint8)


def psnr(first, second, peak=255):
    return 10 * np.log10(peak**2 / max(np.mean((np.float64(first) - second) ** 2), 1e-9))


def write_y4m(name, frames):
    """4:2:0 without colour: 8 bits from bytes, and 10 from words."""
    _, height, width = frames.shape
    kind, gray = ("420jpeg", 128) if frames.dtype == np.uint8 else ("420p10", 512)
    chroma = np.full((2, (height + 1) // 2, (width + 1) // 2), gray, frames.dtype).tobytes()
    header = f"YUV4MPEG2 W{width} H{height} F25:1 Ip A1:1 C{kind}\n".encode()
    Path(name).write_bytes(header + b"".join(b"FRAME\n" + y.tobytes() + chroma for y in frames))


def luma_of(name):
    command("me", name, "--draw", "none", "-y", "-o", "decoded.y4m")
    header, *frames = Path("decoded.y4m").read_bytes().split(b"\nFRAME\n", 1)
    width, height = map(int, re.search(rb"W(\d+) H(\d+)", header).groups())
    kind = np.dtype(np.uint16 if b"p10" in header else np.uint8)
    frames = frames[0].split(b"FRAME\n")
    return np.stack([np.frombuffer(y, kind, width * height).reshape(height, -1) for y in frames])


def test_it_is_a_manylinux_wheel_on_the_stable_abi():
    abi = "cp312-abi3" if sys.version_info >= (3, 12) else "cp311-cp311"
    assert f"Tag: {abi}-manylinux_" in WHEEL.read_text("WHEEL")
    assert bw.__version__ == WHEEL.version == command("--version").stdout.split()[1]


def test_every_library_comes_from_the_wheel():
    site = PACKAGE.parent
    binaries = [PACKAGE / "bin" / "blockwarp", *PACKAGE.glob("*.so*")]
    binaries += site.glob("vapoursynth/plugins/blockwarp*.so")
    assert len(binaries) == 4
    listing = subprocess.run(["ldd", *binaries], capture_output=True, text=True, check=True).stdout
    found = re.findall(r"(\S+) => (\S+)", listing)
    own = {Path(path).resolve() for name, path in found if not SYSTEM.fullmatch(name)}
    assert {path.parent for path in own} == {PACKAGE, site / "blockwarp.libs"}
    assert [path.parent for path in own if "libblockwarp" in path.name] == [PACKAGE]


def test_it_carries_its_licences_and_none_is_the_gpl():
    licences = WHEEL.metadata["License-Expression"].split(" AND ")
    assert {"MIT", "LGPL-2.1-or-later"} <= set(licences)
    assert not [name for name in licences if name.startswith("GPL")]
    names = WHEEL.metadata.get_all("License-File")
    assert {"LICENSE", "NOTICE", "FFmpeg", "OpenH264"} <= set(names)
    assert all(WHEEL.read_text(f"licenses/{name}") for name in names)
    assert "--enable-gpl" not in WHEEL.read_text("licenses/NOTICE")


@on_each_backend
def test_motion_and_flow_find_a_pan(backend):
    reference, current = pan(2)
    blocks = bw.motion(current, reference, backend=backend).flow()
    assert np.median(blocks, axis=(0, 1)).tolist() == [3, 2]
    dense = bw.flow(current, reference, backend=backend)
    assert np.median(dense, axis=(1, 2)) == pytest.approx([3, 2], abs=0.05)


@on_each_backend
def test_the_filters_do_their_jobs(backend):
    frames = pan()
    clean = np.stack(list(bw.denoise(noisy(frames), backend=backend)))
    assert psnr(clean, frames) > psnr(noisy(frames), frames) + 5

    doubled = list(bw.interpolate(frames[::2], source_fps=25, fps=50, backend=backend))
    assert psnr(doubled[3][16:-16, 16:-16], frames[3][16:-16, 16:-16]) > 35

    steady = np.stack(list(bw.stabilize(frames[[0, 1] * 4], backend=backend)))
    assert psnr(steady[3], steady[4]) > psnr(frames[0], frames[1]) + 10

    speck = np.full((32, 32), 40, np.uint8)
    speck[16, 16] = 200
    assert np.all(bw.oilpaint(speck, backend=backend) == 40)


@pytest.mark.parametrize("backend", [name for name in BACKENDS if name != "opencl"])
def test_jpeg_is_written_and_read(backend):
    write_y4m("in.y4m", pan(1))
    command("me", "in.y4m", "--draw", "none", "-o", "photo.jpg")
    gray = bw.decode_jpeg("photo.jpg", output="gray", backend=backend)
    assert psnr(gray, (pan(1)[0] - 16.0) * 255 / 219) > 38
    command("jpeg", "photo.jpg", "--output", "gray", "--backend", backend, "-o", "photo.ppm")
    assert Path("photo.ppm").read_bytes().endswith(gray.tobytes())


def test_a_filter_reads_subsampled_rgb_as_libjpeg_does():
    write_y4m("in.y4m", pan(1))
    command("me", "in.y4m", "--draw", "none", "-o", "yuv.jpg")
    yuv = Path("yuv.jpg").read_bytes()
    marked_as_rgb = b"\xff\xd8\xff\xee\0\x0eAdobe\0\x64" + bytes(5)
    Path("rgb.jpg").write_bytes(marked_as_rgb + yuv[yuv.index(b"\xff\xdb") :])
    command("denoise", "rgb.jpg", "--strength", 0, "-o", "out.ppm")
    pixels = bw.decode_jpeg("rgb.jpg")
    assert np.all(pixels[..., 1:] == 128)
    assert Path("out.ppm").read_bytes().endswith(pixels.tobytes())


@on_each_backend
def test_the_command_denoises_an_mp4_into_h264(backend):
    write_y4m("noisy.y4m", noisy(pan()))
    command("me", "noisy.y4m", "--draw", "none", "-o", "noisy.mp4")
    command("denoise", "noisy.mp4", "--backend", backend, "-o", "clean.mp4")
    assert b"avcC" in Path("clean.mp4").read_bytes()
    assert psnr(luma_of("clean.mp4"), pan()) > psnr(luma_of("noisy.mp4"), pan()) + 5


@pytest.mark.parametrize(
    "output",
    ["out.mp4", "out.mkv", "out.mov", "out.webm", "out.mp4 --codec libsvtav1"],
)
@pytest.mark.parametrize("kind", ["plain", "10 bits", "odd"])
def test_a_video_keeps_its_size_depth_and_picture(output, kind):
    if kind == "odd" and "svt" in output:
        pytest.skip("SVT-AV1 takes even sizes only")
    frames = {"plain": pan(), "10 bits": pan().astype(np.uint16) * 4, "odd": pan(8, 159, 95)}[kind]
    write_y4m("in.y4m", frames)
    command("me", "in.y4m", "--draw", "none", "-o", *output.split())
    decoded = luma_of(output.split()[0])
    assert decoded.shape == frames.shape
    if "mov" in output and kind == "odd":  # ProRes has 10 bits.
        frames = frames.astype(np.uint16) * 4
    assert decoded.dtype == frames.dtype
    assert psnr(decoded, frames, 255 if frames.dtype == np.uint8 else 1023) > 38


@pytest.mark.parametrize("output", ["out.mp4", "out.mkv", "out.mov"])
def test_a_video_stays_interlaced(output):
    write_y4m("in.y4m", pan())
    Path("in.y4m").write_bytes(Path("in.y4m").read_bytes().replace(b" Ip ", b" It ", 1))
    command("me", "in.y4m", "--draw", "none", "-o", output)
    assert psnr(luma_of(output), pan()) > 38
    assert b" It " in Path("decoded.y4m").read_bytes()[:80]


def test_a_format_that_takes_only_h264_warns_of_the_bits_that_are_lost():
    write_y4m("in.y4m", pan().astype(np.uint16) * 4)
    assert "cannot keep 160x96 yuv420p10le" in command("me", "in.y4m", "-o", "out.m4v").stderr


def test_svt_av1_is_quiet_too():
    write_y4m("in.y4m", pan())
    assert not command("me", "in.y4m", "-q", "--backend", "cpu", "-o", "out.avif").stderr


def test_an_encoder_that_it_lacks_is_answered_with_those_that_it_has():
    write_y4m("in.y4m", pan())
    refusal = command("denoise", "in.y4m", "--codec", "libx264", "-o", "out.mp4", status=2).stderr
    assert "libopenh264, libsvtav1, libvpx-vp9" in refusal


def test_the_launcher_leaves_no_python_between_a_signal_and_the_command():
    write_y4m("in.y4m", pan())
    with subprocess.Popen(["blockwarp", "denoise", "-", "-o", "-"], stdin=-1, stdout=-1) as process:
        process.stdin.write(Path("in.y4m").read_bytes()[:100_000])  # More than a pipe holds.
        process.stdin.flush()
        assert Path(f"/proc/{process.pid}/exe").resolve() == PACKAGE / "bin" / "blockwarp"
        process.terminate()
        process.communicate(timeout=600)
    assert process.returncode == -signal.SIGTERM


@on_each_backend
def test_vapoursynth_finds_the_plugin(backend):
    import vapoursynth as vs  # Without VapourSynth, this is only the folder of our plugin.

    if not hasattr(vs, "core") and os.environ.get("BLOCKWARP_REQUIRE_VAPOURSYNTH") != "1":
        pytest.skip("VapourSynth is not installed")

    frames = noisy(pan())

    def fill(n, f):
        frame = f.copy()
        np.asarray(frame[0])[:] = frames[n]
        return frame

    blank = vs.core.std.BlankClip(width=160, height=96, format=vs.GRAY8, length=len(frames))
    clean = vs.core.blockwarp.Denoise(blank.std.ModifyFrame(blank, fill), backend=backend)
    results = np.stack([np.array(frame[0]) for frame in clean.frames()])
    assert psnr(results, pan()) > psnr(frames, pan()) + 5

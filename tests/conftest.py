"""Fixtures of the end-to-end tests: the built programs, real clips and the GPU.

BLOCKWARP_BIN names the folder of the programs (build/bin by default), BLOCKWARP_TEST_DATA that of
the real data, and BLOCKWARP_REQUIRE_GPU=1 turns the skip of a test marked `gpu` into a failure.
"""

import ctypes
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(os.environ.get("BLOCKWARP_BIN", ROOT / "build" / "bin")).resolve()
HANG_SECONDS = 600

# Under nohup or in the background, the programs would inherit a deafness to the tests' signals.
for number in signal.SIGHUP, signal.SIGINT:
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


class Program:
    """A built program. Calling it runs it to its end, and by default asserts that it succeeded."""

    def __init__(self, name, *leading):
        self.path = BIN / name
        self.leading = leading
        if not self.path.exists():
            pytest.fail(f"{self.path} is missing: run ./dev build", pytrace=False)

    def command(self, *args):
        return [str(arg) for arg in (self.path, *self.leading, *args)]

    def __call__(self, *args, check=True, text=True, **options):
        """With text=False stdout stays bytes; stderr is always text."""
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        result = subprocess.run(
            self.command(*args), capture_output=True, timeout=HANG_SECONDS, check=False, **options
        )
        result.stderr = result.stderr.decode(errors="replace")
        if text:
            result.stdout = result.stdout.decode(errors="replace")
        report = f"{' '.join(result.args)}\n{result.stderr}"
        assert result.returncode >= 0, f"killed by signal {-result.returncode}: {report}"
        assert not check or result.returncode == 0, f"exit status {result.returncode}: {report}"
        return result


@pytest.fixture(scope="session")
def ffmpeg():
    return Program("ffmpeg", "-hide_banner", "-nostdin", "-nostats", "-y")


@pytest.fixture(scope="session")
def ffprobe():
    return Program("ffprobe", "-hide_banner", "-v", "error")


@pytest.fixture(scope="session")
def blockwarp():
    return Program("blockwarp")


@pytest.fixture(scope="session")
def bench():
    return Program("blockwarp-bench")


@pytest.fixture(scope="session")
def blockwarp_scene():
    return Program("blockwarp-scene")


@pytest.fixture(scope="session")
def x265():
    return Program("x265", "--no-progress")


@pytest.fixture(scope="session")
def stock_x265():
    if not (BIN / "x265-stock").exists():
        pytest.skip("only ./dev test builds the ungrafted x265")
    return Program("x265-stock", "--no-progress")


@pytest.fixture(scope="session")
def modules():
    """Gives the LD_PRELOAD that adds one of the built modules."""
    return lambda name: f"{os.environ.get('LD_PRELOAD', '')} {BIN.parent / 'lib' / name}"


@pytest.fixture(scope="session")
def test_data():
    """The folder of real data, which holds video/ and flow/."""
    folder = os.environ.get("BLOCKWARP_TEST_DATA")
    if not folder:
        pytest.skip("BLOCKWARP_TEST_DATA is not set")
    assert Path(folder).is_dir(), f"BLOCKWARP_TEST_DATA={folder} is not a folder"
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def library():
    """The libblockwarp that the programs load."""
    return ctypes.CDLL(str(BIN.parent / "lib" / "libblockwarp.so"))


@pytest.fixture(scope="session")
def cuda_problem(library):
    """Why CUDA cannot be used, or None if it can."""
    engine = ctypes.c_void_p()
    if library.bw_me_create(b"backend=cuda", None, ctypes.byref(engine)) == 0:
        library.bw_me_destroy(engine)
        return None
    library.bw_error_message.restype = ctypes.c_char_p
    return library.bw_error_message().decode()


@pytest.fixture(autouse=True)
def _gpu_if_marked(request):
    if request.node.get_closest_marker("gpu"):
        problem = request.getfixturevalue("cuda_problem")
        if problem and os.environ.get("BLOCKWARP_REQUIRE_GPU") == "1":
            pytest.fail(f"BLOCKWARP_REQUIRE_GPU=1, but: {problem}", pytrace=False)
        if problem:
            pytest.skip(f"no GPU: {problem}")

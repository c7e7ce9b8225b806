"""The plugin in the real VapourSynth. `scripts/vapoursynth.sh python -m pytest` has one."""

import pytest


@pytest.fixture(scope="session")
def plugin(ffmpeg):
    """The build's, unless a wheel has installed one."""
    from vapoursynth import core

    if not hasattr(core, "blockwarp"):
        path = ffmpeg.path.parents[1] / "lib" / "blockwarp-vapoursynth.so"
        assert path.exists(), "the build has no plugin: see vapoursynth/CMakeLists.txt"
        core.std.LoadPlugin(str(path))
    return core.blockwarp


@pytest.fixture
def threads():
    """Sets VapourSynth's number of threads for one test."""
    from vapoursynth import core

    before = core.num_threads
    yield lambda count: setattr(core, "num_threads", count)
    core.num_threads = before

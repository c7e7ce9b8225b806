"""The functions' arguments, their errors and their log, and the manual's example."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from option_tables import filter_options
from plugin_clips import FILTERS, core, frames_of, shot, vs

each_function = pytest.mark.parametrize("name", [*FILTERS, "SceneDetect"])


def test_there_is_a_function_for_each_filter_with_the_librarys_options(plugin, library):
    signatures = {function.name: function.signature for function in plugin.functions()}
    assert set(signatures) == {*FILTERS, "SceneDetect"}
    for name in FILTERS:
        arguments = re.findall(r"(\w+):\w+:opt", signatures[name])
        arguments.remove("threads")
        assert arguments == list(filter_options(library, name.lower()))


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("Denoise", {"radius": 9}, "radius=9.*0 to 8"),
        ("Denoise", {"strength": float("nan")}, "strength=nan"),
        ("Denoise", {"preset": "best"}, "preset=best.*good"),
        ("Denoise", {"sigma": "3:radius=0"}, "sigma=3:radius=0"),
        ("Interpolate", {"fps": 0}, "fps=0"),
        ("SceneDetect", {"cut_threshold": 2}, "cut_threshold=2.*0 to 1"),
        ("OilPaint", {"backend": "cuda", "device": 200}, "CUDA cannot be used"),
    ],
)
def test_a_bad_option_is_named_at_the_call(plugin, name, options, words):
    with pytest.raises(vs.Error, match=rf"^blockwarp\.{name}: .*{words}"):
        getattr(plugin, name)(shot(1), **options)


@each_function
def test_a_format_that_cannot_be_filtered_is_refused_at_the_call(plugin, name):
    with pytest.raises(vs.Error, match="32-bit integers"):
        getattr(plugin, name)(core.std.BlankClip(format=vs.GRAY32))
    with pytest.raises(vs.Error, match="every 8x1 pixels"):
        getattr(plugin, name)(core.std.BlankClip(format=core.query_video_format(vs.YUV, 0, 8, 3)))


@each_function
def test_a_frame_that_is_too_large_is_an_error(plugin, name):
    clip = core.std.BlankClip(width=16400, height=2, format=vs.GRAY8, length=3)
    with pytest.raises(vs.Error, match=rf"blockwarp\.{name}: .*16384"):
        getattr(plugin, name)(clip).get_frame(1)


def test_alpha_of_another_depth_is_an_error(plugin):
    clip = shot(1).std.ClipToProp(shot(1, vs.GRAY16), "Mask")
    clip = clip.std.ModifyFrame(clip, lambda n, f: with_alpha(f, f.props["Mask"]))
    with pytest.raises(vs.Error, match="_Alpha must be a gray frame of the clip's size and depth"):
        plugin.OilPaint(clip).get_frame(0)


def with_alpha(frame, alpha):
    frame = frame.copy()
    frame.props["_Alpha"] = alpha
    return frame


def test_an_error_of_the_source_is_passed_on_and_harms_no_other_frame(plugin):
    def spoil(n, f):
        assert n != 0, "a damaged frame"
        return f

    clip = shot(6)
    made = plugin.Denoise(clip.std.ModifyFrame(clip, spoil), radius=1)
    with pytest.raises(vs.Error, match="a damaged frame"):
        made.get_frame(1)
    assert frames_of(made[2:]) == frames_of(plugin.Denoise(clip, radius=1)[2:])


@each_function
def test_the_log_says_which_back_end_was_chosen(plugin, name):
    log = []
    handler = core.add_log_handler(lambda _, line: log.append(line))
    getattr(plugin, name)(shot(1))
    core.remove_log_handler(handler)
    assert any(re.match(rf"blockwarp\.{name}: backend=\w+ on ", line) for line in log)


def test_the_manuals_scripts_run_and_the_process_ends_cleanly(plugin):
    page = Path(__file__).parents[2] / "docs" / "vapoursynth.md"
    scripts = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S)
    assert scripts
    setting = f"""
import vapoursynth
core = vapoursynth.core
if not hasattr(core, "blockwarp"):
    core.std.LoadPlugin({plugin.plugin_path!r})
clip = core.std.BlankClip(width=64, height=48, format=vapoursynth.YUV420P8, length=24)
video_in = core.std.BlankClip(clip, fpsnum=0, length=10**8).std.FrameEval(lambda n, c=clip: c)
"""
    ending = "print(len(list(vapoursynth.get_output().clip[:9].frames())))"
    for script in scripts:
        program = [sys.executable, "-c", setting + script + ending]
        assert subprocess.run(program, stdout=subprocess.PIPE, check=True).stdout == b"9\n"

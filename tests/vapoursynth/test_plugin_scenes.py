"""SceneDetect, and the cuts that a script has marked."""

import re

import pytest
from plugin_clips import FILTERS, HEIGHT, WIDTH, core, frames_of, shot, values_of, vs

PREV, NEXT = "_SceneChangePrev", "_SceneChangeNext"


def three_shots(format_id=vs.YUV420P8):
    return shot(3, format_id) + shot(1, format_id, seed=4) + shot(2, format_id, seed=5)


@pytest.mark.parametrize("format_id", [vs.YUV420P8, vs.GRAY16, vs.RGBS])
def test_the_first_and_the_last_frame_at_each_cut_are_marked(plugin, format_id):
    clip = three_shots(format_id)
    marked = plugin.SceneDetect(clip.std.SetFrameProps(**{PREV: 1, NEXT: 1}))
    assert values_of(marked, PREV) == [0, 0, 0, 1, 1, 0]
    assert values_of(marked, NEXT) == [0, 0, 1, 1, 0, 0]
    assert frames_of(marked) == frames_of(clip)


def test_the_scores_are_ffmpegs(plugin, ffmpeg):
    clip = three_shots()
    source = ("-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", f"{WIDTH}x{HEIGHT}", "-i", "-")
    graph = ("-vf", "gpu_me,metadata=print", "-f", "null", "-")
    log = ffmpeg(*source, *graph, input=b"".join(frames_of(clip))).stderr
    expected = [float(score) for score in re.findall(r"cut_score=(\S+)", log)]
    assert values_of(plugin.SceneDetect(clip), "blockwarp_cut_score") == pytest.approx(expected)


def test_the_threshold_is_the_least_score_of_a_cut(plugin):
    assert values_of(plugin.SceneDetect(three_shots(), cut_threshold=0), PREV) == [0, 1, 1, 1, 1, 1]


def test_frames_of_different_sizes_are_not_compared(plugin):
    clip = core.std.Splice([shot(1), shot(1).std.Crop(right=16)], mismatch=True)
    assert values_of(plugin.SceneDetect(clip), "blockwarp_cut_score") == [0, 0]


@pytest.mark.parametrize("name", ["Denoise", "Interpolate", "Stabilize"])
@pytest.mark.parametrize("marks", [{PREV: [0, 0, 0, 0, 1, 0, 0]}, {NEXT: [0, 0, 0, 1, 0, 0, 0]}])
def test_a_marked_cut_parts_a_clip_in_two(plugin, name, marks):
    def filtered(clip):
        options = {"fps": 50} if name == "Interpolate" else FILTERS[name]
        return frames_of(getattr(plugin, name)(clip, **options))

    clip = shot(7)
    assert filtered(shot(7, **marks)) == filtered(clip[:4]) + filtered(clip[4:]) != filtered(clip)


def test_interpolation_marks_each_cut_once(plugin):
    made = plugin.Interpolate(plugin.SceneDetect(shot(2) + shot(2, seed=4)), fps=75)
    assert values_of(made, PREV) == [n == 6 for n in range(12)]
    assert values_of(made, NEXT) == [n == 5 for n in range(12)]

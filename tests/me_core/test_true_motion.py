"""True motion and scene cuts on real pictures, through ffmpeg."""

import re

import numpy as np
import pytest

# Model-labelled: the first frames of the clip's shots.
CUTS = [46, 77, 89, 127, 188, 221, 273, 315, 368, 414, 461, 493, 532]
# Cuts do not depend on the search, so this quick one serves.
QUICK = "search=full:goal=coding:range=1:subpel=1:block=64"


def read_flo(path):
    width, height = np.fromfile(path, "<i4", 2, offset=4)
    return np.fromfile(path, "<f4", offset=12).reshape(height, width, 2)


def cuts_of(ffmpeg, clip, before=""):
    graph = f"{before}gpu_me={QUICK},metadata=print:key=lavfi.gpu_me.scene_cut:file=-"
    text = ffmpeg("-i", clip, "-vf", graph, "-f", "null", "-").stdout
    flags = re.findall(r"frame:(\d+).*\n.*scene_cut=(\d)", text)
    assert len(flags) > 1
    return [int(frame) for frame, flag in flags if flag == "1"]


def test_the_error_on_sintel_is_under_that_of_nvidias_slowest_setting(ffmpeg, test_data, tmp_path):
    pair = test_data / "flow" / "sintel_cave2"
    graph = "format=gray,gpu_me=search=pyramid:goal=motion:dir=next:dump=%d.flo"
    ffmpeg("-i", f"{pair}_%d.png", "-vf", graph, "-f", "null", "-", cwd=tmp_path)
    mask = ffmpeg("-i", f"{pair}_occ.png", "-pix_fmt", "gray", "-f", "rawvideo", "-", text=False)
    errors = np.linalg.norm(read_flo(tmp_path / "0.flo") - read_flo(f"{pair}.flo"), axis=2)
    assert errors.ravel()[np.frombuffer(mask.stdout, np.uint8) < 128].mean() <= 1.03


@pytest.mark.parametrize("before", ["", "pad=800:450:0:58,"], ids=["as it is", "letterboxed"])
def test_cuts_are_found_among_flashes_and_fast_action(ffmpeg, test_data, before):
    assert cuts_of(ffmpeg, test_data / "video" / "tears_of_steel_cuts.webm", before) == CUTS


@pytest.mark.parametrize("clip", ["bbb_fade_480p.mp4", "cockatoo_720p_444.mp4", "sparks_10bit.mkv"])
def test_a_fade_a_shaken_camera_and_a_welding_flash_are_no_cuts(ffmpeg, test_data, clip):
    assert cuts_of(ffmpeg, test_data / "video" / clip) == []

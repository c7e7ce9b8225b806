"""Real clips, through real decoders and into a real encoder."""

from pathlib import Path

import pytest
from synthetic import PRINT_METADATA, checksums, read_metadata

CLIPS = [
    "bbb_720p.mp4",
    "bbb_fade_480p.mp4",
    "cockatoo_720p_444.mp4",
    "sparks_10bit.mkv",
    "street_1080p.264",
    "tears_of_steel_cuts.webm",
]


@pytest.mark.parametrize("name", CLIPS)
def test_a_real_clip_passes_unchanged_with_its_motion(run, test_data, name):
    source, opening = ["-i", test_data / "video" / name], "trim=end_frame=12"
    expected = checksums(run(source, opening))
    result = run(["-noauto_conversion_filters", *source], f"{opening},gpu_me,{PRINT_METADATA}")
    assert checksums(result) == expected
    frames = read_metadata()
    assert len(frames) == len(expected) >= 5
    assert any(frame["mean_distortion"] > 0 for frame in frames)


def test_the_exhaustive_search_is_drawn_dumped_and_encoded(ffprobe, run, test_data):
    options = "search=full:range=32:subpel=1:goal=coding:dump=mv.csv:draw=arrows"
    source = ["-i", test_data / "video" / "street_1080p.264"]
    run(source, f"trim=end_frame=3,gpu_me={options}", "-preset", "ultrafast", "out.mp4")
    entries = ("-count_frames", "-show_entries", "stream=codec_name,nb_read_frames")
    assert ffprobe(*entries, "-of", "csv=p=0", "out.mp4").stdout.strip() == "h264,3"
    assert Path("mv.csv").read_text().splitlines()[-1].startswith("2,")

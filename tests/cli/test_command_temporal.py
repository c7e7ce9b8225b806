"""blockwarp denoise, interpolate and stabilize."""

import json
from pathlib import Path

import numpy as np
import pytest

SUBTITLE = "1\n00:00:00,200 --> 00:00:00,500\nHello\n"


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [("denoise", "sigma", "6"), ("interpolate", "fps", "25"), ("stabilize", "keep", "0.8")],
)
def test_the_pictures_are_the_filters(blockwarp, ffmpeg, make, pixels, name, option, value):
    make("in.y4m")
    blockwarp(name, "in.y4m", f"--{option}", value, "-o", "ours.y4m")
    ffmpeg("-i", "in.y4m", "-vf", f"gpu_{name}={option}={value}", "theirs.y4m")
    np.testing.assert_array_equal(pixels("ours.y4m", "yuv420p"), pixels("theirs.y4m", "yuv420p"))


@pytest.mark.parametrize("slow", [4, 2.5, 1])
def test_slow_motion_keeps_the_rate_and_stretches_the_sound(
    blockwarp, ffmpeg, make, streams, times, slow
):
    make("in.mkv", "-c:a", "flac", frames=10, before=("-f", "lavfi", "-i", "sine=440:d=1"))
    blockwarp("interpolate", "in.mkv", "--slow", slow, "-o", "out.mkv")
    assert times("out.mkv") == pytest.approx(np.arange(10 * slow) / 10, abs=0.03)
    assert [stream["codec_type"] for stream in streams("out.mkv")] == ["video", "audio"]
    raw = ffmpeg("-i", "out.mkv", "-ar", 8000, "-f", "s16le", "-", text=False).stdout
    sound = np.frombuffer(raw, np.int16)
    assert len(sound) / 8000 == pytest.approx(slow, rel=0.1)
    assert np.abs(np.fft.rfft(sound)).argmax() * 8000 / len(sound) == pytest.approx(440, abs=5)


def test_slow_motion_moves_subtitles_with_their_frames(blockwarp, ffprobe, make):
    Path("in.srt").write_text(SUBTITLE)
    make("in.mkv", frames=10, before=("-i", "in.srt"))
    blockwarp("interpolate", "in.mkv", "--slow", 4, "-o", "out.mkv")
    text = ffprobe("-select_streams", "s", "-show_packets", "-of", "json", "out.mkv").stdout
    (packet,) = json.loads(text)["packets"]
    assert (float(packet["pts_time"]), float(packet["duration_time"])) == (0.8, 1.2)


@pytest.mark.parametrize("slow", ["0.5", "-2", "nan", "1e9"])
def test_an_impossible_slowness_is_bad_usage(blockwarp, make, files, slow):
    result = blockwarp(
        "interpolate", make("in.y4m"), f"--slow={slow}", "-o", "out.mp4", check=False
    )
    assert result.returncode == 2
    assert "--slow" in result.stderr
    assert files() == ["in.y4m"]

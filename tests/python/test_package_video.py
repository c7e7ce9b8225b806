"""video_motion, held against the command's dumps."""

import blockwarp as bw
import numpy as np
import pytest
from package_inputs import assert_rows_are_the_dumps, make_clip

pytest.importorskip("av")

CLIPS = {
    "a:b é 100%.MP4": ("-c:v", "libx264"),
    "bare.264": ("-c:v", "libx264"),
    "b-frames.avi": ("-c:v", "libx264"),
    "late start.ts": ("-c:v", "libx264"),
    "variable rate.mkv": ("-vf", "setpts=N*N*2", "-fps_mode", "vfr", "-c:v", "libx264"),
    "ten bits.mkv": ("-c:v", "ffv1", "-pix_fmt", "yuv422p10le"),
    "odd.mkv": ("-vf", "scale=157:93", "-c:v", "ffv1", "-pix_fmt", "yuv444p"),
    "deep rgb.mkv": ("-c:v", "ffv1", "-pix_fmt", "gbrp12le"),
    "packed.avi": ("-c:v", "rawvideo", "-pix_fmt", "yuyv422"),
    "rgb.avi": ("-c:v", "rawvideo", "-pix_fmt", "bgr24"),
    "full range.avi": ("-c:v", "mjpeg"),
    "palette.gif": (),
}


@pytest.fixture
def assert_as_command(blockwarp, tmp_path):
    def check(clip, **options):
        flags = [word for name, value in options.items() for word in (f"--{name}", value)]
        blockwarp("me", clip, "--dump", tmp_path / "mv.csv", *flags)
        rows = np.concatenate([field.blocks for field in bw.video_motion(clip, **options)])
        assert_rows_are_the_dumps(rows, tmp_path / "mv.csv")

    return check


@pytest.mark.parametrize("name", CLIPS)
def test_rows_are_the_commands(ffmpeg, assert_as_command, tmp_path, name):
    assert_as_command(make_clip(ffmpeg, tmp_path / name, *CLIPS[name]), dir="both", refs=2)


@pytest.mark.parametrize(
    "turn",
    [("-display_rotation", angle) for angle in (90, 180, 270)]
    + [("-display_hflip",), ("-display_vflip",), ("-display_rotation", 90, "-display_hflip")],
)
def test_phone_video_is_turned_upright(ffmpeg, assert_as_command, tmp_path, turn):
    stored = make_clip(ffmpeg, tmp_path / "stored.mp4", frames=3)
    ffmpeg(*turn, "-i", stored, "-c", "copy", tmp_path / "turned.mp4")
    assert_as_command(tmp_path / "turned.mp4")


@pytest.mark.filterwarnings("error")
def test_longer_audio_in_front_is_no_damage(ffmpeg, assert_as_command, tmp_path):
    video, both = make_clip(ffmpeg, tmp_path / "video.mp4"), tmp_path / "both.mkv"
    ffmpeg("-f", "lavfi", "-i", "sine=d=3", "-i", video, "-map", 0, "-map", 1, "-c:a", "flac", both)
    assert_as_command(both)


@pytest.mark.parametrize("name", ["cut.mkv", "cut.mp4", "cut.y4m"])
@pytest.mark.parametrize("threads", [1, 4])
def test_a_truncated_file_gives_what_it_has_with_a_warning(
    ffmpeg, assert_as_command, tmp_path, name, threads
):
    clip = make_clip(ffmpeg, tmp_path / name, "-movflags", "faststart", frames=100)
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size * 3 // 5 + 100])
    with pytest.warns(bw.DamageWarning, match=name):
        assert_as_command(clip, threads=threads, range=4)


def test_of_two_videos_the_larger_is_searched(ffmpeg, assert_as_command, tmp_path):
    clip, both = make_clip(ffmpeg, tmp_path / "video.mp4", frames=3), tmp_path / "both.mkv"
    ffmpeg("-i", clip, "-map", 0, "-map", 0, "-s:0", "64x48", "-disposition", 0, both)
    assert_as_command(both)


def test_a_crop_at_the_left_is_exact(ffmpeg, assert_as_command, tmp_path):
    crop = ("-c:v", "libx264", "-bsf:v", "h264_metadata=crop_left=6")
    assert_as_command(make_clip(ffmpeg, tmp_path / "cropped.264", *crop, frames=3))


def test_what_is_no_video_is_refused_at_the_call(ffmpeg, tmp_path):
    (tmp_path / "text.mp4").write_text("not a video")
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.1", tmp_path / "sound.wav")
    with pytest.raises(FileNotFoundError, match="missing"):
        bw.video_motion(tmp_path / "missing.mp4")
    with pytest.raises(bw.DataError, match=r"text\.mp4"):
        bw.video_motion(tmp_path / "text.mp4")
    with pytest.raises(bw.UnsupportedError, match="no video"):
        bw.video_motion(tmp_path / "sound.wav")

"""video_motion, held against the command's dumps."""

import json
import os
import threading
from pathlib import Path

import blockwarp as bw
import numpy as np
import pytest
from footage import INPUTS
from package_inputs import assert_rows_are_the_dumps, make_clip, same_blocks

av = pytest.importorskip("av")

from blockwarp._video import Video  # noqa: E402

CLIPS = {
    "a:b é 100%.MP4": ("-c:v", "libx264"),
    "b-frames.avi": ("-c:v", "libx264"),
    "variable rate.mkv": ("-vf", "setpts=N*N*2", "-fps_mode", "vfr", "-c:v", "libx264"),
    "odd.mkv": ("-vf", "scale=157:93", "-c:v", "ffv1", "-pix_fmt", "yuv444p"),
    "deep rgb.mkv": ("-c:v", "ffv1", "-pix_fmt", "gbrp12le"),
    "rgb.avi": ("-c:v", "rawvideo", "-pix_fmt", "bgr24"),
    "full range.avi": ("-c:v", "mjpeg"),
    "five-six-five.nut": ("-c:v", "rawvideo", "-pix_fmt", "rgb565le"),
    "two planes.nut": ("-c:v", "rawvideo", "-pix_fmt", "nv12"),
    "tags in latin-1.mkv": ("-metadata", os.fsdecode(b"title=caf\xe9")),
}


@pytest.fixture
def assert_as_command(blockwarp, tmp_path):
    def check(clip, **options):
        flags = [word for name, value in options.items() for word in (f"--{name}", value)]
        blockwarp("me", clip, "--dump", tmp_path / "mv.csv", *flags)
        rows = np.concatenate([field.blocks for field in bw.video_motion(clip, **options)])
        assert_rows_are_the_dumps(rows, tmp_path / "mv.csv")

    return check


@pytest.mark.filterwarnings("ignore::blockwarp.DamageWarning")
@pytest.mark.parametrize("kind", INPUTS)
def test_every_kind_of_footage_gives_the_commands_fields(
    ffmpeg, blockwarp, tmp_path, monkeypatch, kind
):
    monkeypatch.chdir(tmp_path)
    name = INPUTS[kind](ffmpeg)
    blockwarp("me", name, "--dump", "theirs.jsonl", check=False)
    list(bw.video_motion(name, dump="ours.jsonl"))
    ours, theirs = (
        list(map(json.loads, Path(f"{whose}.jsonl").read_text().splitlines()))
        for whose in ("ours", "theirs")
    )
    assert [field.pop("time") for field in ours] == pytest.approx(
        [field.pop("time") for field in theirs], abs=1e-6
    )
    assert ours == theirs


@pytest.mark.parametrize("kind", [kind for kind in INPUTS if kind.startswith("tiles")])
def test_a_tiled_photo_has_the_pixels_that_ffmpeg_shows(ffmpeg, tmp_path, monkeypatch, kind):
    """One picture has no motion to tell by, so it is searched in ffmpeg's."""
    monkeypatch.chdir(tmp_path)
    name = INPUTS[kind](ffmpeg)
    ffmpeg("-i", name, "shown.y4m")
    (ours, _), (theirs, _) = (next(Video(one).frames()) for one in (name, "shown.y4m"))
    field = bw.MotionEstimator()._estimate(ours, theirs)
    assert (field.mean_motion, field.mean_distortion) == (0, 0)


@pytest.mark.skipif(av.__version__.startswith("18."), reason="PyAV 18 cannot tell")
def test_a_containers_crop_holds_in_a_pipe(ffmpeg, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ffmpeg("-i", INPUTS["clean aperture"](ffmpeg), "-c", "copy", "cropped.mkv")
    os.mkfifo("pipe")
    content = Path("cropped.mkv").read_bytes()
    threading.Thread(target=Path("pipe").write_bytes, args=[content], daemon=True).start()
    assert {(field.width, field.height) for field in bw.video_motion("pipe")} == {(80, 48)}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", ["png", "mp4"])
def test_a_file_that_exists_is_no_pattern(ffmpeg, tmp_path, suffix):
    make_clip(ffmpeg, tmp_path / "a%d.png", frames=2)
    make_clip(ffmpeg, tmp_path / f"one.{suffix}", frames=1).rename(tmp_path / f"a%d.{suffix}")
    assert len(list(bw.video_motion(tmp_path / f"a%d.{suffix}"))) == 1


def test_colour_tags_that_ffmpegs_scaler_refuses_change_nothing(ffmpeg, tmp_path):
    def second_field(name, tags):
        packed = "-c:v", "rawvideo", "-vf", f"format=yuyv422,{tags}"
        return list(bw.video_motion(make_clip(ffmpeg, tmp_path / name, *packed, frames=2)))[1]

    rare = second_field("rare.mkv", "setparams=colorspace=ycgco:color_trc=log100")
    assert same_blocks(rare, second_field("plain.mkv", "null"))


def test_a_matroska_crop_is_applied(ffmpeg, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ffmpeg("-i", INPUTS["clean aperture"](ffmpeg), "-c", "copy", "cropped.mkv")
    assert {(field.width, field.height) for field in bw.video_motion("cropped.mkv")} == {(80, 48)}


def test_a_cut_that_only_colour_shows_is_found(ffmpeg, tmp_path):
    cards = "color=s=64x64:r=4:d=1,geq=lum=100:cb='if(lt(N,2),60,190)':cr='if(lt(N,2),190,60)'"
    ffmpeg("-f", "lavfi", "-i", cards, tmp_path / "cards.y4m")
    cuts = [field.scene_cut for field in bw.video_motion(tmp_path / "cards.y4m")]
    assert cuts == [False, False, True, False]


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize("name", ["mv.csv", "mv.partial.csv"])
def test_the_input_is_never_written_by_any_name(ffmpeg, tmp_path, link, name):
    clip = make_clip(ffmpeg, tmp_path / "in.mp4", frames=3)
    content = clip.read_bytes()
    link(clip, tmp_path / name)
    with pytest.raises(bw.WriteError, match="input"):
        list(bw.video_motion(clip, dump=tmp_path / "mv.csv"))
    assert clip.read_bytes() == content


def test_a_file_behind_a_playlist_is_never_written(ffmpeg, tmp_path):
    clip = make_clip(ffmpeg, tmp_path / "in.mp4", frames=3)
    content = clip.read_bytes()
    (tmp_path / "list.ffconcat").write_text("ffconcat version 1.0\nfile in.mp4\n")
    (tmp_path / "mv.csv").symlink_to(clip)
    with pytest.raises(bw.WriteError, match="is an input"):
        list(bw.video_motion(tmp_path / "list.ffconcat", dump=tmp_path / "mv.csv"))
    assert clip.read_bytes() == content


def test_a_name_reaches_the_terminal_escaped(tmp_path):
    file = tmp_path / os.fsdecode(b"\x1b[2J\xe9.mp4")
    file.write_text("not a video")
    for read in bw.video_motion, bw.decode_jpeg:
        with pytest.raises(bw.Error, match=r"/\\x1b\[2J\\xe9\.mp4"):
            read(file)


@pytest.mark.parametrize("name", CLIPS)
def test_rows_are_the_commands(ffmpeg, assert_as_command, tmp_path, name):
    assert_as_command(make_clip(ffmpeg, tmp_path / name, *CLIPS[name]), dir="both", refs=2)


@pytest.mark.parametrize(
    "turn",
    [("-display_rotation", angle) for angle in (270, 1, -1, 45.5, 200)]
    + [("-display_rotation", 90, "-display_hflip")],
)
def test_video_is_turned_upright(ffmpeg, assert_as_command, tmp_path, turn):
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


@pytest.mark.parametrize("name", ["short.gif", "short.mkv"])
def test_a_file_that_lacks_only_its_last_tenth_gives_a_warning(ffmpeg, tmp_path, recwarn, name):
    clip = make_clip(ffmpeg, tmp_path / name)
    list(bw.video_motion(clip))
    assert not recwarn
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size * 9 // 10])
    with pytest.warns(bw.DamageWarning, match=name):
        list(bw.video_motion(clip))


@pytest.mark.filterwarnings("error")
def test_a_live_recording_that_states_no_size_is_whole(ffmpeg, tmp_path):
    assert len(list(bw.video_motion(make_clip(ffmpeg, tmp_path / "live.mkv", "-live", 1)))) == 12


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

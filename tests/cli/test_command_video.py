"""What the command keeps of its input when it writes a video or pictures."""

from pathlib import Path

import numpy as np
import pytest

PLAIN = ("--draw", "none", "--range", "2")
LOSSLESS = (*PLAIN, "--codec", "libx264", "--codec-options", "qp=0")


def sine(seconds=0.6):
    return ("-f", "lavfi", "-i", f"sine=440:d={seconds}")


def test_an_output_gets_the_arrows_that_the_filter_draws(blockwarp, ffmpeg, make, pixels):
    clip = make("in.mp4", size="192x128")
    blockwarp("me", clip, "-o", "command.y4m")
    ffmpeg("-i", clip, "-vf", "gpu_me=draw=arrows", "filter.y4m")
    assert np.array_equal(pixels("command.y4m", "yuv420p"), pixels("filter.y4m", "yuv420p"))
    assert not np.array_equal(pixels("command.y4m", "yuv420p"), pixels(clip, "yuv420p"))


@pytest.mark.parametrize("pixel_format", ["yuv420p", "yuv444p10le", "gray"])
def test_y4m_pipes_pass_frames_untouched(blockwarp, make, pixel_format):
    clip = Path(make("in.y4m", "-pix_fmt", pixel_format, "-strict", "-1")).read_bytes()
    piped = blockwarp("me", "-", *PLAIN, "--dir", "both", "-o", "-", input=clip, text=False).stdout
    assert piped.split()[:6] == clip.split()[:6]
    assert piped.partition(b"\n")[2] == clip.partition(b"\n")[2]


@pytest.mark.parametrize("extension", ["mp4", "MKV", "mov", "avi", "ts", "gif", "y4m"])
@pytest.mark.parametrize("clip", ["in.mp4", "in.gif"])
def test_containers_show_every_frame_in_its_colours(blockwarp, make, pixels, clip, extension):
    blockwarp("me", make(clip), *PLAIN, "-o", f"out.{extension}")
    reference = pixels(clip, "gray")
    assert np.abs(pixels(f"out.{extension}", "gray") - reference).mean() < 4
    means = [pixels(name).reshape(-1, 3).mean(0) for name in (clip, f"out.{extension}")]
    assert means[1] == pytest.approx(means[0], abs=4)


def test_audio_is_copied_with_its_language(blockwarp, ffmpeg, make, streams):
    tags = ("-metadata:s:a:1", "language=fra")
    clip = make("in.mp4", "-map", "0", "-map", "0", "-map", "1", *tags, before=sine())
    blockwarp("me", clip, "-o", "out.mp4")
    before, after = (
        ffmpeg("-i", name, "-map", "0:a", "-c", "copy", "-f", "framecrc", "-").stdout
        for name in (clip, "out.mp4")
    )
    assert after == before
    assert streams("out.mp4")[2]["tags"]["language"] == "fra"


def test_audio_that_the_container_cannot_hold_is_converted(blockwarp, ffmpeg, make, streams):
    clip = make("in.mkv", "-c:a", "pcm_u8", before=sine(1), frames=10)
    assert "converting" in blockwarp("me", clip, "-o", "out.mp4").stderr
    assert streams("out.mp4")[1]["codec_name"] == "aac"
    raw = ffmpeg("-i", "out.mp4", "-f", "f32le", "-", text=False).stdout
    second = np.frombuffer(raw, "<f4")[:44100]
    assert second.size == 44100
    assert np.abs(np.fft.rfft(second)).argmax() == 440


@pytest.mark.parametrize("extension", ["mp4", "mkv"])
def test_a_variable_frame_rate_is_kept(blockwarp, make, times, extension):
    clip = make("in.mkv", "-vf", "setpts=N*N", "-fps_mode", "vfr")
    blockwarp("me", clip, "-o", f"out.{extension}")
    assert times(f"out.{extension}") == [0, 0.1, 0.4, 0.9, 1.6, 2.5]


@pytest.mark.parametrize("degrees", [90, 180, 270])
@pytest.mark.parametrize("mirror", [(), ("-display_hflip",)])
def test_rotation_is_kept(blockwarp, ffmpeg, make, pixels, streams, degrees, mirror):
    ffmpeg("-display_rotation", degrees, *mirror, "-i", make("flat.mp4"), "-c", "copy", "in.mp4")
    for name in ("out.mp4", "out.y4m"):
        blockwarp("me", "in.mp4", *(LOSSLESS if name == "out.mp4" else PLAIN), "-o", name)
        assert np.array_equal(pixels(name, "yuv420p"), pixels("in.mp4", "yuv420p"))
    assert streams("out.mp4")[0]["side_data_list"] == streams("in.mp4")[0]["side_data_list"]


def test_depth_colour_tags_aspect_and_duration_are_kept(blockwarp, make, streams):
    tags = "setparams=range=pc:color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc"
    clip = make("in.mp4", "-vf", f"format=yuv420p10le,setsar=4/3,{tags}")
    blockwarp("me", clip, "-o", "out.mp4")
    expected = {
        "pix_fmt": "yuv420p10le",
        "color_range": "pc",
        "color_primaries": "bt2020",
        "color_transfer": "smpte2084",
        "color_space": "bt2020nc",
        "sample_aspect_ratio": "4:3",
        "duration": "0.600000",
    }
    assert expected.items() <= streams("out.mp4")[0].items()


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
def test_hdr_levels_that_only_the_bitstream_holds_are_kept(blockwarp, make, streams, codec):
    display = "G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,1)"
    hdr10 = ("-c:v", "libx265", "-x265-params", f"max-cll=1000,400:master-display={display}")
    clip = make("in.mp4", "-pix_fmt", "yuv420p10le", *hdr10)
    assert "side_data_list" not in streams(clip)[0]
    blockwarp("oilpaint", clip, "--codec", codec, "-o", "out.mp4")
    kept = {
        name: value
        for data in streams("out.mp4")[0]["side_data_list"]
        for name, value in data.items()
    }
    assert (kept["max_content"], kept["max_average"]) == (1000, 400)
    assert kept["max_luminance"] == "10000000/10000"


def test_alpha_is_reported_as_lost_only_if_a_frame_uses_it(blockwarp, make):
    assert "warning" not in blockwarp("oilpaint", make("in.gif"), "-o", "gif.mp4").stderr
    fading = make("in.mkv", "-vf", "format=yuva420p,fade=out:2:4:alpha=1", "-c:v", "ffv1")
    assert blockwarp("oilpaint", fading, "-o", "fading.mp4").stderr.count("has alpha") == 1


def test_interlacing_is_kept(blockwarp, make, streams):
    clip = make("in.mp4", "-vf", "setfield=tff", "-flags", "+ildct+ilme")
    blockwarp("me", clip, "-o", "out.mp4")
    assert streams("out.mp4")[0]["field_order"] == "tt"


@pytest.mark.parametrize(("width", "height"), [(77, 45), (76, 45), (1, 1)])
def test_odd_sizes_go_into_mp4_as_they_are(blockwarp, make, streams, width, height):
    blockwarp("me", make("in.y4m", "-vf", f"scale={width}:{height}"), "-o", "out.mp4")
    video = streams("out.mp4")[0]
    assert (video["width"], video["height"], video["nb_read_frames"]) == (width, height, "6")


def test_rgb_pictures_become_a_video_that_any_player_takes(blockwarp, make, streams):
    blockwarp("me", make("in%d.png", "-start_number", "100"), "-o", "out.mp4")
    video = streams("out.mp4")[0]
    assert (video["pix_fmt"], video["nb_read_frames"]) == ("yuv420p", "6")


def test_a_size_change_is_scaled_to_the_first_size(blockwarp, make, streams):
    parts = (make("a.264"), make("b.264", size="64x48"))
    Path("in.264").write_bytes(b"".join(Path(part).read_bytes() for part in parts))
    blockwarp("me", "in.264", "--dir", "next", "-o", "out.mp4")
    video = streams("out.mp4")[0]
    assert (video["width"], video["height"], video["nb_read_frames"]) == (96, 64, "12")


def test_pictures_are_numbered_from_zero_and_keep_their_pixels(blockwarp, make, pixels, files):
    clip = make("in%d.png", "-pix_fmt", "rgba", frames=3)
    blockwarp("me", clip, *PLAIN, "-o", "out%02d.png")
    assert files()[3:] == ["out00.png", "out01.png", "out02.png"]
    assert np.array_equal(pixels("out%02d.png", "rgba"), pixels(clip, "rgba"))


def test_a_jpeg_has_the_colours_of_a_bt709_video(blockwarp, make, pixels):
    clip = make("in.mp4", "-vf", "setparams=colorspace=bt709", frames=1)
    blockwarp("me", clip, *PLAIN, "-o", "out.jpg")
    assert np.median(np.abs(pixels("out.jpg") - pixels(clip))) <= 2

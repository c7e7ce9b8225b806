"""All that an input holds beside its video is kept, or named in a warning."""

import json
from pathlib import Path

import pytest
from footage import INPUTS

ALL = {"video", "audio", "subtitle", "second video", "attachment", "cover art", "chapter", "title"}


@pytest.fixture
def contents(ffprobe):
    def probe(name):
        return json.loads(
            ffprobe("-show_streams", "-show_chapters", "-show_format", "-of", "json", name).stdout
        )

    return probe


@pytest.fixture
def parts(contents):
    """Those of ALL that a file has."""

    def probe(name):
        file = contents(name)
        found = set()
        for stream in file["streams"]:
            kind = "cover art" if stream["disposition"]["attached_pic"] else stream["codec_type"]
            found.add("second video" if kind == "video" and kind in found else kind)
        found |= {"chapter"} if file["chapters"] else set()
        return (found | {key.lower() for key in file["format"].get("tags", {})}) & ALL

    return probe


@pytest.mark.parametrize(
    ("output", "lost"),
    [
        ("out.mkv", set()),
        ("out.mp4", {"attachment"}),
        ("out.mov", {"attachment", "cover art"}),
        ("out.ts", {"attachment", "cover art", "subtitle", "chapter", "title"}),
        ("out.avi", ALL - {"video", "audio", "title"}),
        ("out.gif", ALL - {"video"}),
        ("out.y4m", ALL - {"video"}),
        ("out%d.png", ALL - {"video"}),
    ],
)
def test_each_part_is_kept_or_else_named_once(blockwarp, ffmpeg, parts, output, lost):
    clip = INPUTS["everything"](ffmpeg)
    assert parts(clip) == ALL
    warnings = blockwarp("oilpaint", clip, "-q", "-o", output).stderr
    assert parts(output) == ALL - lost
    words = {"second video": "h264 video", "title": "tag title"}
    named = {part: warnings.count(words.get(part, part)) for part in ALL - {"video"}}
    assert named == {part: int(part in lost) for part in named}


def test_all_comes_back_from_mp4_as_it_was(blockwarp, ffmpeg, contents, parts):
    blockwarp("oilpaint", INPUTS["everything"](ffmpeg), "-o", "between.mp4")
    assert blockwarp("oilpaint", "between.mp4", "-q", "-o", "out.mkv").stderr == ""
    assert parts("out.mkv") == ALL - {"attachment"}

    def extracted(name, stream, *form):
        return ffmpeg("-i", name, "-map", stream, *form, "-", text=False).stdout

    for part in (
        ("0:s", "-f", "srt"),
        ("0:V:1", "-f", "rawvideo"),
        ("0:disp:attached_pic", "-c", "copy", "-f", "image2pipe"),
    ):
        assert extracted("out.mkv", *part) == extracted("in.mkv", *part) != b""
    file = contents("out.mkv")
    assert file["streams"][2]["tags"]["language"] == "deu"
    assert [(c["tags"]["title"], float(c["start_time"])) for c in file["chapters"]] == [
        ("One", 0),
        ("Two", pytest.approx(0.3, abs=0.01)),
    ]


def test_a_second_video_that_states_no_times_is_kept(blockwarp, ffmpeg, streams):
    ffmpeg("-i", INPUTS["no times"](ffmpeg), "-map", "0", "-map", "0", "-c", "copy", "two.avi")
    blockwarp("me", "two.avi", "-o", "out.mkv")
    assert [stream["nb_read_frames"] for stream in streams("out.mkv")] == ["12", "12"]


def test_a_font_keeps_its_bytes(blockwarp, ffmpeg):
    blockwarp("me", INPUTS["everything"](ffmpeg), "-o", "out.mkv")
    ffmpeg("-dump_attachment:t", "again.ttf", "-i", "out.mkv", "-f", "null", "-")
    assert Path("again.ttf").read_bytes() == Path("font.ttf").read_bytes()


def test_a_cameras_timecode_and_tags_are_kept(blockwarp, make, contents):
    tags = ("-metadata", "com.apple.quicktime.model=A phone", "-movflags", "use_metadata_tags")
    clip = make("in.mov", "-r", "25", "-timecode", "01:02:03:04", *tags)
    assert blockwarp("me", clip, "-q", "-o", "out.mov").stderr == ""
    file = contents("out.mov")
    assert [stream["tags"]["timecode"] for stream in file["streams"]] == 2 * ["01:02:03:04"]
    assert file["format"]["tags"]["com.apple.quicktime.model"] == "A phone"


def test_a_timecode_beside_cover_art_gives_no_warning(blockwarp, ffmpeg, make, contents, parts):
    inputs = ("-i", make("plain.mp4", "-r", "25"), "-i", make("cover.png", frames=1))
    streams = ("-map", 0, "-map", 1, "-c", "copy", "-disposition:v:1", "attached_pic")
    ffmpeg(*inputs, *streams, "-timecode", "01:02:03:04", "in.mp4")
    assert "warning" not in blockwarp("me", "in.mp4", "-o", "out.mp4").stderr
    assert contents("out.mp4")["streams"][0]["tags"]["timecode"] == "01:02:03:04"
    assert "cover art" in parts("out.mp4")


def test_a_pipe_names_the_sound_that_it_leaves_out(blockwarp, ffmpeg):
    result = blockwarp("me", INPUTS["audio first"](ffmpeg), "-o", "-", text=False)
    assert "audio of stream 0 is left out" in result.stderr

"""Files as people have them: each works in both filters and both commands, and they agree."""

import csv
import os
from pathlib import Path

import numpy as np
import pytest

SOUND = ("-f", "lavfi", "-i", "sine=d=0.6")
HDR = "format=yuv420p10le,setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc"
PALETTE = "split[a][b];[a]palettegen[p];[b][p]paletteuse"
PLAIN_KINDS = {
    "variable-rate": ("in.mkv", "-vf", "setpts=N*N", "-fps_mode", "vfr"),
    "interlaced": ("in.ts", "-vf", "setfield=tff", "-flags", "+ildct+ilme"),
    "full-range": ("in.mov", "-vf", "scale=out_range=pc", "-color_range", "pc"),
    "motion-jpeg": ("in.avi", "-c:v", "mjpeg", "-pix_fmt", "yuvj422p"),
    "hdr": ("in.mp4", "-vf", HDR, "-c:v", "libx265", "-preset", "ultrafast"),
    "4:4:4": ("in.mp4", "-pix_fmt", "yuv444p"),
    "palette": ("in.gif", "-vf", PALETTE),
    "odd-size": ("in.mkv", "-vf", "scale=77:45", "-c:v", "ffv1"),
    "awkward-name": ("é 12:30 100%.MKV",),
}


@pytest.fixture
def ordinary(ffmpeg, make):
    """Makes a file of a kind, which has six frames that can be decoded."""

    def joined(*parts):
        Path("in.ts").write_bytes(b"".join(parts))
        return "in.ts"

    def rotated():
        ffmpeg("-display_rotation", 90, "-i", make("flat.mp4"), "-c", "copy", "in.mp4")
        return "in.mp4"

    def cover_first():
        cover = make("cover.png", size="200x200", frames=1)
        tags = ("-c", "copy", "-disposition:v:0", "attached_pic")
        ffmpeg("-i", cover, "-i", make("film.mp4"), "-map", 0, "-map", 1, *tags, "in.mp4")
        return "in.mp4"

    def between_key_frames():
        whole = make("whole.ts", "-c:v", "libx264", "-g", 6, "-sc_threshold", 0, frames=12)
        ffmpeg("-i", whole, "-c", "copy", "-bsf:v", r"noise=drop=lt(n\,2)", "in.ts")
        return "in.ts"

    def size_change():
        first = make("a.ts", "-c:v", "libx264", frames=3)
        later = make("b.ts", "-c:v", "libx264", "-output_ts_offset", 0.5, size="64x48", frames=3)
        return joined(Path(first).read_bytes(), Path(later).read_bytes())

    recipes = {
        "rotated": rotated,
        "sound-first": lambda: make("in.mkv", "-map", 0, "-map", 1, before=SOUND),
        "cover-first": cover_first,
        "between-key-frames": between_key_frames,
        "size-change": size_change,
    }
    return lambda kind: recipes[kind]() if kind in recipes else make(*PLAIN_KINDS[kind])


KINDS = (*PLAIN_KINDS, "rotated", "sound-first", "cover-first", "between-key-frames", "size-change")
AS_THEY_COME = ("-an", "-fps_mode", "passthrough")


@pytest.mark.parametrize("kind", KINDS)
def test_motion_is_the_same_in_the_filter_and_the_command(
    blockwarp, ffmpeg, ordinary, streams, kind
):
    name = ordinary(kind)
    graph = "gpu_me=range=8:block=16:draw=arrows:dump=filter.csv"
    ffmpeg("-i", f"file:{name}", "-vf", graph, *AS_THEY_COME, "-f", "null", "-")
    blockwarp("me", name, "--range", 8, "--block", 16, "--dump", "command.csv", "-o", "out.mp4")
    assert Path("command.csv").read_text() == Path("filter.csv").read_text()
    assert streams("out.mp4")[0]["nb_read_frames"] == "6"

    with open("command.csv") as dump:
        rows = list(csv.DictReader(dump))
    assert {int(row["frame"]) for row in rows} == {1, 2, 3, 4, 5} - (
        {3} if "change" in kind else {0}
    )


@pytest.mark.parametrize("kind", KINDS)
def test_paint_is_the_same_in_the_filter_and_the_command(blockwarp, ffmpeg, ordinary, pixels, kind):
    name = ordinary(kind)
    own_range = ("-color_range", "pc") if kind in ("full-range", "motion-jpeg") else ()
    lossless = (*own_range, "-c:v", "ffv1", "filter.mkv")
    ffmpeg("-i", f"file:{name}", "-vf", "gpu_oilpaint=3", *AS_THEY_COME, *lossless)
    blockwarp("oilpaint", name, "--radius", 3, "--codec", "ffv1", "-o", "command.mkv")
    by_command, by_filter = pixels("command.mkv"), pixels("filter.mkv")
    assert by_command.size == by_filter.size
    # Each scales the frames of a second size in its own way.
    compared = slice(by_filter.size // 2 if kind == "size-change" else None)
    assert np.array_equal(by_command[compared], by_filter[compared])
    assert not np.array_equal(by_command, pixels(f"file:{name}"))


@pytest.mark.parametrize("name", ["in.mp4", "in.mkv", "in.avi"])
def test_the_filters_take_what_the_command_takes_of_a_truncated_file(
    blockwarp, ffmpeg, make, streams, name
):
    make(name, *(("-movflags", "faststart") if name == "in.mp4" else ()), frames=30)
    graph = "gpu_me=range=2:dump=filter.npy,gpu_oilpaint=1"
    filtering = ("-v", "warning", "-i", name, "-vf", graph, *AS_THEY_COME, "out.mkv")
    assert ffmpeg(*filtering).stderr == ""
    os.truncate(name, Path(name).stat().st_size * 3 // 4)
    assert ffmpeg(*filtering).stderr != ""
    blockwarp("me", name, "--range", 2, "--dump", "command.npy")
    by_filter = np.load("filter.npy")
    assert 5 < len(by_filter) == int(streams("out.mkv")[0]["nb_read_frames"]) < 30
    np.testing.assert_array_equal(by_filter, np.load("command.npy"))


def test_the_filter_takes_an_awkward_name_for_its_dump(blockwarp, ffmpeg, make):
    graph = r"gpu_me=range=2:dump='é 12\:30 100%.CSV'"
    ffmpeg("-i", make("in.mp4"), "-vf", graph, "-f", "null", "-")
    blockwarp("me", "in.mp4", "--range", 2, "--dump", "mv.csv")
    assert Path("é 12:30 100%.CSV").read_text() == Path("mv.csv").read_text()

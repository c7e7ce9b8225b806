"""What the command makes of its outputs' names, and of older files that have them."""

from pathlib import Path

import pytest
from disks import disk_of


def snapshot(pattern):
    return {path.name: path.read_bytes() for path in Path().glob(pattern)}


@pytest.mark.parametrize("stem", ["my%20dog", "100%", "%5d", "%s%n"])
def test_a_percent_sign_that_is_no_number_stands_for_itself(blockwarp, make, pan, files, stem):
    blockwarp("oilpaint", make("in.jpg", frames=1), "-o", f"{stem}.png")
    blockwarp("jpeg", "in.jpg", "-o", f"{stem}.ppm")
    blockwarp("me", "-", "--dump", f"{stem}.flo", "-o", f"{stem}%%_%02d.bmp", input=pan(2))
    endings = (".png", ".ppm", ".flo", "%_00.bmp", "%_01.bmp")
    assert set(files()) == {"in.jpg", *(stem + ending for ending in endings)}


@pytest.mark.parametrize("flag", ["-o %d_%d.png", "--dump %d_%d.flo", "-o %021d.png"])
def test_a_pattern_that_cannot_name_files_is_bad_usage(blockwarp, pan, files, flag):
    assert blockwarp("me", "-", *flag.split(), input=pan(), check=False).returncode == 2
    assert files() == []


def test_a_percent_sign_in_a_folder_stands_for_itself(blockwarp, pan):
    Path("50%discount").mkdir()
    blockwarp("me", "-", "--dump", "50%discount/a.flo", "-o", "50%discount/%d.png", input=pan(2))
    assert snapshot("50%discount/*").keys() == {"a.flo", "0.png", "1.png"}


@pytest.mark.parametrize(("flag", "kind"), [("-o", "png"), ("--dump", "flo")])
def test_a_longer_runs_files_are_left_and_named(blockwarp, make, pan, flag, kind):
    blockwarp("me", make("long.mp4"), flag, f"%d.{kind}")
    before = snapshot(f"*.{kind}")
    result = blockwarp("me", "-", "-q", "-y", flag, f"%d.{kind}", input=pan(3))
    after = snapshot(f"*.{kind}*")
    assert f"warning: an earlier run's 3 files from 3.{kind} to 5.{kind}" in result.stderr
    assert after.keys() == before.keys()
    assert {name for name in after if after[name] == before[name]} == {f"{n}.{kind}" for n in "345"}
    assert blockwarp("me", "long.mp4", "-q", "-y", flag, f"%d.{kind}").stderr == ""


@pytest.mark.parametrize("output", [("-o", "%d.png"), ("--dump", "%d.flo")])
def test_a_failed_run_leaves_older_numbered_files_whole(blockwarp, make, pan, output):
    pattern = output[1].replace("%d", "*")
    blockwarp("me", make("old.mp4", frames=2), *output)
    before = snapshot(pattern)
    other = ("--dump", "mv.jsonl") if output[0] == "-o" else ("-o", "out.y4m")
    limit = disk_of(60000)
    arguments = ("me", "-", "-y", "--block", 8, *output, *other)
    result = blockwarp(*arguments, input=pan(40), preexec_fn=limit, check=False)
    assert (result.returncode, "File too large" in result.stderr) == (1, True)
    assert snapshot(pattern) == before
    assert f"{output[1].replace('%d', '')}.partial" in result.stderr


@pytest.mark.parametrize(
    ("clip", "listing"),
    [
        ("concat:a.ts|b c.ts", ""),
        ("cache:b c.ts", ""),
        ("in.ffconcat", "ffconcat version 1.0\nfile a.ts\n  file 'link.ts'\n"),
        ("in.ffconcat", "ffconcat version 1.0\rfile a.ts\rfile link.ts\r"),
        ("in.ffconcat", "ffconcat version 1.0\r\nfile a.ts\r\nfile link.ts"),
        ("in.m3u8", "#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\nparts.m3u8\n"),
    ],
)
def test_a_file_behind_a_protocol_or_a_playlist_is_an_input(blockwarp, make, clip, listing):
    parts = "".join(f"#EXTINF:0.6,\n{make(name)}\n" for name in ("a.ts", "b c.ts"))
    Path("parts.m3u8").write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n{parts}#EXT-X-ENDLIST\n")
    Path("link.ts").symlink_to("b c.ts")
    if listing:
        Path(clip).write_text(listing)
    before = snapshot("*")
    result = blockwarp("me", clip, "-y", "-o", "b c.ts", check=False)
    assert (result.returncode, "b c.ts is an input" in result.stderr) == (1, True), result.stderr
    assert snapshot("*") == before
    blockwarp("me", clip, "--range", 2, "-o", "out.ts")


HOSTILE = "x\x1b[2J\x9b\nblockwarp: done"


@pytest.mark.parametrize(
    "arguments",
    [
        ("me", f"{HOSTILE}.jpg"),
        ("me", "-v", f"{HOSTILE}%d.png"),
        ("me", "-", "--dump", f"{HOSTILE}/mv.csv"),
        ("me", "-", "--dir", HOSTILE),
        ("me", "-", f"--{HOSTILE}"),
        ("oilpaint", "-", "-o", f"{HOSTILE}.jpg"),
        ("jpeg", ".", "-o", "out/"),
    ],
)
def test_users_text_reaches_the_terminal_escaped(blockwarp, pan, arguments):
    Path(f"{HOSTILE}.jpg").write_text("junk")
    shown = blockwarp(*arguments, input=pan(), check=False).stderr
    assert r"x\x1b[2J\xc2\x9b\nblockwarp" in shown
    assert not any(raw in shown for raw in ("\x1b", "\x9b", "\nblockwarp: done"))

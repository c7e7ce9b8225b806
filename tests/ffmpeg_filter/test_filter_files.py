"""A dump destroys nothing: not an input, not under -n, and not an older dump if the run fails."""

import copy
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from disks import disk_of
from synthetic import frame_numbers, pan, write_clip

NULL = ("-f", "null", "-")
DUMPS = [("mv.csv", "mv.csv"), ("mv.npy", "mv.npy"), ("mv.flo", "mv.flo"), ("mv%d.flo", "mv1.flo")]
# Where a graph can stand on ffmpeg's command line.
PLACES = {
    "vf": lambda graph: ("-f", "pgm_pipe", "-i", "clip.pgm", "-vf", graph),
    "filter_complex": lambda graph: ("-f", "pgm_pipe", "-i", "clip.pgm", "-filter_complex", graph),
    "lavfi": lambda graph: ("-f", "lavfi", "-i", f"movie=clip.pgm:f=pgm_pipe,{graph}"),
}


@pytest.fixture(params=PLACES)
def place(request, clip):
    clip(pan(frames=2))
    return PLACES[request.param]


@pytest.mark.parametrize(("name", "file"), DUMPS)
def test_n_writes_a_new_dump_and_refuses_an_old_one(ffmpeg, place, name, file):
    careful = copy.copy(ffmpeg)
    careful.leading = ("-nostdin", "-n")
    arguments = (*place(f"gpu_me=dump={name}"), *NULL)
    careful(*arguments)
    assert Path(file).stat().st_size > 0
    Path(file).write_text("precious")
    result = careful(*arguments, check=False)
    assert result.returncode != 0
    assert any(file in line and "leave out -n" in line for line in result.stderr.splitlines())
    assert Path(file).read_text() == "precious"


@pytest.mark.parametrize(("name", "file"), DUMPS)
def test_only_a_run_that_succeeds_replaces_an_older_dump(ffmpeg, place, name, file):
    Path(file).write_text("precious")
    source = place(f"gpu_me=dump={name}")
    assert ffmpeg(*source, "-f", "rawvideo", "/dev/full", check=False).returncode != 0
    assert Path(file).read_text() == "precious"
    ffmpeg(*source, *NULL)
    assert Path(file).read_bytes() != b"precious"
    assert sorted(os.listdir()) == ["clip.pgm", file]


def test_no_dump_is_published_if_another_fails(ffmpeg, clip):
    Path("small.jsonl").write_text("precious")
    small, large = "gpu_me=block=64:dump=small.jsonl", "gpu_me=block=4:async_depth=4:dump=large.csv"
    outputs = ("-vf", small, *NULL, "-vf", large, "-frames:v", 2, *NULL)
    assert ffmpeg(*clip(), *outputs, preexec_fn=disk_of(20_000), check=False).returncode != 0
    assert Path("small.jsonl").read_text() == "precious"


def test_ctrl_c_keeps_both_the_older_dump_and_the_new_frames(ffmpeg):
    Path("mv.jsonl").write_text("precious")
    endless = ("-f", "lavfi", "-i", "testsrc2=size=128x96")
    command = ffmpeg.command(*endless, "-vf", "gpu_me=dump=mv.jsonl", "-f", "rawvideo", "-")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            process.stdout.read(3 * 128 * 96 * 3 // 2)
            process.send_signal(signal.SIGINT)
            _, log = process.communicate(timeout=120)
        finally:
            process.kill()
    assert Path("mv.jsonl").read_text() == "precious"
    assert frame_numbers("mv.partial.jsonl")[:3] == [0, 1, 2]
    assert b"mv.partial.jsonl" in log


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    "source",
    [
        "-f pgm_pipe -i in2.pgm",
        "-f pgm_pipe -i file:in2.pgm",
        "-f pgm_pipe -i -",
        "-f pgm_pipe -i concat:in1.pgm|in2.pgm",
        "-f concat -i list.txt",
        "-i in%d.pgm",
        "-pattern_type glob -i in*.pgm",
        "-f lavfi -i movie=in2.pgm:f=pgm_pipe",
        "-i in1.pgm -i in2.pgm",
    ],
)
def test_an_input_is_refused_by_any_name(ffmpeg, source, link):
    for number, frame in enumerate(pan(frames=3)):
        write_clip(Path(f"in{number}.pgm"), [frame])
    # The file is far enough down that the demuxer has not yet opened it.
    Path("list.txt").write_text(100 * "file in1.pgm\n" + "file 'in2.pgm'\n")
    before = Path("in2.pgm").read_bytes()
    link("in2.pgm", "mv.csv")
    with open("in2.pgm" if source.endswith(" -") else os.devnull) as stdin:
        result = ffmpeg(
            *source.split(), "-vf", "gpu_me=dump=mv.csv", *NULL, stdin=stdin, check=False
        )
    assert result.returncode != 0
    assert "mv.csv is an input" in result.stderr
    assert Path("in2.pgm").read_bytes() == Path("mv.csv").read_bytes() == before


@pytest.mark.parametrize("playlist", ["-i main.m3u8", "-f concat -safe 0 -i lists/outer.txt"])
def test_a_file_behind_nested_playlists_is_refused(ffmpeg, playlist):
    for name in "first.ts", "it's last.ts":
        ffmpeg("-f", "lavfi", "-i", "testsrc2=s=64x64:d=0.2", name)
    parts = 30 * "#EXTINF:0.2,\r\nfirst.ts\r\n" + "#EXTINF:0.2,\r\nit's last.ts\r\n"
    Path("parts.m3u8").write_text(f"#EXTM3U\r\n#EXT-X-TARGETDURATION:1\r\n{parts}#EXT-X-ENDLIST")
    Path("main.m3u8").write_text("#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\nparts.m3u8\n")
    Path("lists").mkdir()
    Path("lists/outer.txt").write_text("# Clips\n\n" + 30 * "file ../first.ts\n" + "file inner")
    Path("lists/inner").write_text("ffconcat version 1.0\nfile '../it'\\''s last.ts'\n")
    Path("mv.csv").symlink_to("it's last.ts")
    before = Path("mv.csv").read_bytes()
    result = ffmpeg(*playlist.split(), "-vf", "gpu_me=dump=mv.csv", *NULL, check=False)
    assert result.returncode != 0
    assert "mv.csv is an input" in result.stderr
    assert Path("mv.csv").read_bytes() == before


def test_a_dump_cannot_be_ffmpegs_own_output(run, clip):
    result = run(clip(), "gpu_me=dump=./out.csv", "-f", "framemd5", "out.csv", check=False)
    assert result.returncode != 0
    assert "./out.csv is an output of ffmpeg" in result.stderr


def test_a_dump_may_go_to_the_standard_output(run, clip):
    Path("mv.jsonl").symlink_to("/dev/stdout")
    lines = run(clip(), "gpu_me=dump=mv.jsonl", *NULL).stdout.splitlines()
    assert [json.loads(line)["frame"] for line in lines] == [0, 1, 2, 3]


def test_an_older_runs_higher_numbers_are_left_and_named(run, clip):
    Path("mv7.flo").write_text("older")
    assert "mv7.flo" in run(clip(), "gpu_me=dump=mv%d.flo").stderr
    assert Path("mv7.flo").read_text() == "older"


@pytest.mark.parametrize("name", ["missing/a\x1b[2J\rb\x9b.csv", "a\x1b[2J\rb\x9b.txt"])
def test_a_dumps_name_reaches_the_terminal_escaped(run, clip, name):
    result = run(["-v", "error", *clip()], f"gpu_me=dump='{name}'", check=False)
    [line] = [line for line in result.stderr.split("\n") if "gpu_me_0 @" in line]
    assert r"a\x1b[2J" in line
    assert line.isprintable()


@pytest.mark.parametrize("stop_after", [2, None])
def test_under_another_program_each_graph_writes_its_own_dump(side_data, clip, stop_after):
    clip()
    side_data("testsrc2=s=64x64:d=1,gpu_me=dir=next:dump=mv.jsonl", stop_after)
    assert frame_numbers("mv.jsonl") == list(range(3 if stop_after else 25))
    side_data("movie=clip.pgm:f=pgm_pipe,gpu_me=dump=mv.jsonl")
    assert frame_numbers("mv.jsonl") == [0, 1, 2, 3]
    assert sorted(os.listdir()) == ["clip.pgm", "mv.jsonl"]

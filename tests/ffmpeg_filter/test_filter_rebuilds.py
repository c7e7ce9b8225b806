"""When ffmpeg rebuilds its graph, no frame is lost and no frame loses a reference of its size."""

from pathlib import Path

import pytest
from synthetic import UNSCALED, checksums, frame_numbers, noisy, pairs, pan, read_csv, with_rgb_at

DELAYS = ["dir=prev", "dir=next", "dir=both:refs=4", "async_depth=4", "dir=next:async_depth=16"]
FRAMES = noisy(pan(96, 64, 9))
# The frames that are stored as RGB. In the second, several graphs wait for one reference.
CHANGES = [pytest.param({4, 5, 6, 7, 8}, id="once"), pytest.param({1, 3, 4, 6, 8}, id="often")]


def two_sizes():
    return pan(96, 64, 3) + pan(64, 48, 4) + pan(96, 64, 2)


@pytest.mark.parametrize("options", DELAYS)
@pytest.mark.parametrize("reinit", [0, 1])
def test_a_change_of_size_loses_no_frame(run, clip, reinit, options):
    source = ["-reinit_filter", reinit, *clip(two_sizes())]
    frames = checksums(run(source, f"gpu_me={options}", *UNSCALED))
    assert frames == checksums(run(source, "null", *UNSCALED))
    assert len(frames) == 9


@pytest.mark.parametrize("reinit", [0, 1])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("dir=prev", [(k, k - 1) for k in (1, 2, 4, 5, 6, 8)]),
        ("dir=next:async_depth=3:draw=arrows", [(k, k + 1) for k in (0, 1, 3, 4, 5, 7)]),
    ],
)
def test_references_end_at_a_change_of_size_and_numbers_go_on(run, clip, reinit, options, expected):
    run(["-reinit_filter", reinit, *clip(two_sizes())], f"gpu_me={options}:dump=mv.csv", *UNSCALED)
    assert pairs(read_csv("mv.csv")) == expected


@pytest.mark.parametrize("options", DELAYS)
@pytest.mark.parametrize("changes", CHANGES)
def test_a_rebuild_at_one_size_changes_neither_dump_nor_drawing(run, clip, changes, options):
    def outcome(frames):
        result = run(clip(frames), f"format=rgb24,gpu_me={options}:draw=arrows:dump=mv.jsonl")
        return result.stderr.count("Reconfiguring"), checksums(result), Path("mv.jsonl").read_text()

    rebuilds, *rebuilt = outcome(with_rgb_at(FRAMES, changes))
    assert rebuilds > 0
    assert outcome(FRAMES) == (0, *rebuilt)


def test_the_dump_is_blockwarp_mes_when_tags_format_and_size_change(run, blockwarp, clip):
    parts = [
        (FRAMES[:3], "format=yuv420p,setparams=colorspace=bt709"),
        (FRAMES[3:5], "format=yuv420p,setparams=colorspace=bt470bg"),
        (FRAMES[5:], "format=yuv444p"),
        (pan(64, 48, 3), "format=yuv420p"),
    ]
    h264 = ("-c:v", "libx264", "-bf", 0, "-f", "h264", "-")
    streams = [run(clip(frames), graph, *h264, text=False).stdout for frames, graph in parts]
    Path("in.264").write_bytes(b"".join(streams))
    for options in DELAYS:
        result = run(["-i", "in.264"], f"gpu_me={options}:dump=filter.csv")
        assert (result.stderr.count("Reconfiguring"), len(checksums(result))) == (3, 12)
        flags = [f"--{option}".replace("_", "-") for option in options.split(":")]
        blockwarp("me", "in.264", *flags, "--dump", "command.csv", "-y")
        assert Path("filter.csv").read_text() == Path("command.csv").read_text(), options


@pytest.mark.parametrize("changes", CHANGES)
@pytest.mark.parametrize(
    "graph",
    [
        "gpu_me@x=dir=next:draw=arrows,gpu_oilpaint=2:async_depth=3,gpu_me@x=dir=both:refs=2:{dump}",
        "split[a][b];[a]gpu_me=dir=next:refs=3:draw=flow:{dump}[c];[b][c]hstack",
        "split[a][b];[a]gpu_me=dir=next:draw=flow[c];[b]gpu_me=dir=next:refs=4:draw=cost[d];"
        "[c][d]hstack,gpu_me=dir=both:draw=arrows:{dump}",
        "select='not(between(t,0.1,0.21))',gpu_me=dir=both:draw=arrows:{dump}",
        "gpu_me=dir=next:refs=4:draw=arrows:{dump},select='lt(t,0.15)'",
    ],
    ids=["chain", "bypass", "two branches", "graphs with no frames", "no frames at the end"],
)
def test_a_rebuild_changes_nothing_in_a_larger_graph(ffmpeg, clip, changes, graph):
    def outcome(frames):
        description = f"format=rgb24,{graph.format(dump='dump=mv.csv')}"
        output = ("-fps_mode", "passthrough", "-f", "framemd5", "-")
        result = ffmpeg(*clip(frames), "-filter_complex", description, *output)
        return checksums(result), Path("mv.csv").read_text()

    assert outcome(with_rgb_at(FRAMES, changes)) == outcome(FRAMES)


def test_each_output_of_a_graph_gets_its_own_held_frames(ffmpeg, clip):
    def outcome(frames):
        graph = (
            "format=rgb24,split=3[a][b][o2];[a]gpu_me=dir=next:draw=flow[o0];[b]gpu_oilpaint[o1]"
        )
        outputs = [w for n in range(3) for w in ("-map", f"[o{n}]", "-f", "framemd5", f"{n}.md5")]
        ffmpeg(*clip(frames), "-filter_complex", graph, *outputs)
        return [Path(f"{n}.md5").read_text() for n in range(3)]

    assert outcome(with_rgb_at(FRAMES, {1, 3, 4})) == outcome(FRAMES)


@pytest.mark.parametrize("join", ["overlay", "overlay=shortest=1", "hstack"])
def test_held_frames_do_not_wait_for_ever_for_another_input(ffmpeg, clip, join):
    """The change comes late, since ffmpeg garbles one that precedes the other input's start."""
    other = ("-f", "lavfi", "-i", "color=s=32x32")
    graph = f"[0]format=rgb24,gpu_me=dir=next:refs=4[a];[a][1]{join}"
    source = clip(with_rgb_at(pan(32, 32, 110, mv=(1, 0)), range(100, 110)))
    output = ("-fps_mode", "passthrough", "-frames:v", 100, "-f", "framemd5", "-")
    frames = checksums(ffmpeg(*source, *other, "-filter_complex", graph, *output))
    assert [int(frame[0]) for frame in frames] == list(range(100))


def test_an_output_that_ends_at_a_held_frame_stays_ended(run, clip):
    source = clip(with_rgb_at(FRAMES, {4, 5, 6, 7, 8}))
    assert len(checksums(run(source, "gpu_me=dir=next:refs=3,trim=end_frame=2"))) == 2


def test_a_rebuilt_graph_whose_times_start_over_keeps_the_dump(run, clip):
    source = clip(pan(96, 64, 3) + pan(64, 48, 2))
    run(source, "setpts=PTS-STARTPTS,scale=64:48,gpu_me=dump=mv.jsonl", "-f", "null", "-")
    assert frame_numbers("mv.jsonl") == [0, 1, 2, 3, 4]


def test_numbered_flo_files_go_on_after_a_rebuilt_graph(run, clip):
    run(clip(pan(96, 64, 3) + pan(64, 48, 2)), "gpu_me=dump=mv%d.flo")
    assert sorted(path.name for path in Path().glob("mv*")) == ["mv1.flo", "mv2.flo", "mv4.flo"]

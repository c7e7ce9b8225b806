"""Rates and lengths, and mpv's conditions: no rate, a huge length, and a one-way source."""

import time
from fractions import Fraction

import pytest
from plugin_clips import FILTERS, bytes_of, frames_of, shot, values_of, vs, without_rate

MPV_LENGTH = (2**31 - 1) // 16
each_function = pytest.mark.parametrize("name", [*FILTERS, "SceneDetect"])


def watched(clip, requests):
    def note(n, f):
        requests.append(n)
        return f

    return clip.std.ModifyFrame(clip, note)


def with_a_late_frame(clip, number):
    """As when the system sets aside the thread that fetches it."""

    def dawdle(n, f):
        time.sleep(0.2)
        return f

    return clip[:number] + clip.std.ModifyFrame(clip, dawdle)[number] + clip[number + 1 :]


@pytest.mark.parametrize(
    ("fps", "rate", "length"),
    [
        (50, 50, 14),
        ("120/2", 60, 17),
        (12.5, Fraction(25, 2), 4),
        (Fraction(60000, 1001), Fraction(60000, 1001), 17),
        (1, 1, 1),
    ],
)
def test_interpolation_sets_rate_length_and_durations(plugin, fps, rate, length):
    made = plugin.Interpolate(shot(7, _AbsoluteTime=7 * [1.5]), fps=fps)
    assert (made.fps, len(made)) == (rate, length)
    durations = map(Fraction, values_of(made, "_DurationNum"), values_of(made, "_DurationDen"))
    assert list(durations) == length * [1 / Fraction(rate)]
    assert values_of(made, "_AbsoluteTime") == length * [None]


def test_a_rate_may_have_terms_beyond_32_bits(plugin):
    clip = shot(5)
    made = plugin.Interpolate(clip.std.AssumeFPS(fpsnum=25 * 10**11 + 1, fpsden=10**11), fps=40)
    assert frames_of(made[:5]) == frames_of(plugin.Interpolate(clip, fps=40)[:5])


def test_the_last_frame_of_the_longest_clip_can_be_made(plugin):
    clip = shot(1) * (2**31 - 1)
    doubled = plugin.Interpolate(clip, fps=50)
    assert len(doubled) == len(clip)
    for made in doubled, plugin.Denoise(clip, strength=0), plugin.SceneDetect(clip):
        assert frames_of(made[-1]) == frames_of(clip[0])


@pytest.mark.parametrize("rate", [Fraction(25), Fraction(24000, 1001)], ids=str)
@pytest.mark.parametrize("count", [1, 8])
def test_durations_stand_in_for_an_unknown_rate(plugin, threads, rate, count):
    threads(count)
    clip = shot(14).std.AssumeFPS(fpsnum=rate.numerator, fpsden=rate.denominator)
    expected = frames_of(plugin.Interpolate(clip, fps=60))
    made = plugin.Interpolate(without_rate(clip), fps=60)
    assert made.fps == 60
    assert bytes_of(made.get_frame(29)) == expected[29]
    assert frames_of(made[: len(expected)]) == expected
    with pytest.raises(vs.Error, match=f"past the end.*trim the result to {len(expected)} frames"):
        made.get_frame(len(expected))


def test_frames_of_a_variable_rate_come_out_at_their_times(plugin):
    # A duration of 0 is that of the frame before.
    clip = shot(5, _DurationNum=[1, 3, 0, 2, 1], _DurationDen=5 * [50])
    made = frames_of(plugin.Interpolate(without_rate(clip), fps=50)[:10])
    assert [made.index(frame) for frame in frames_of(clip)] == [0, 1, 4, 7, 9]
    assert len(set(made)) == 10


def test_a_clip_with_neither_rate_nor_durations_is_refused(plugin):
    clip = without_rate(shot(3).std.RemoveFrameProps(["_DurationNum", "_DurationDen"]))
    with pytest.raises(vs.Error, match=r"blockwarp\.Interpolate: .*no frame rate.*AssumeFPS"):
        plugin.Interpolate(clip).get_frame(0)


@each_function
@pytest.mark.parametrize("count", [1, 2, 8])
def test_mpvs_source_is_read_once_and_only_during_play(plugin, threads, name, count):
    threads(count)
    requests = []
    clip = shot(100, _DurationNum=100 * [41708], _DurationDen=100 * [10**6])
    source = without_rate(with_a_late_frame(clip, 1), MPV_LENGTH)
    made = getattr(plugin, name)(watched(source, requests))
    assert requests == []
    # By default mpv asks for one frame ahead for each thread, and keeps four for each.
    durations = [f.props["_DurationDen"] for f in made[:60].frames(prefetch=count, backlog=count)]
    assert durations == 60 * [60 if name == "Interpolate" else 10**6]
    assert sorted(requests) == list(range(len(requests)))
    assert all(n > max(requests[: i + 1]) - 4 * count for i, n in enumerate(requests))
    assert len(requests) <= {"Interpolate": 28, "Stabilize": 90}.get(name, 63)

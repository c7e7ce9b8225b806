"""Any filter over a series of pictures, with oil paint standing for them all."""

import inspect
import itertools
import pickle
import weakref
from fractions import Fraction

import blockwarp as bw
import numpy as np
import pytest
from blockwarp._filters import filter_function
from package_inputs import texture

CLIP = [texture(24, 32, (4,), seed) for seed in range(9)]


def assert_same(results, expected):
    for result, picture in zip(results, expected, strict=True):
        np.testing.assert_array_equal(result, picture, strict=True)


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"radius": 2, "levels": 8, "softness": 0.5},
        {"alpha": "padding"},
        {"alpha": "premultiplied"},
        {"interlaced": True},
        {"async_depth": 1},
    ],
    ids=str,
)
def test_each_result_is_the_painting_of_its_picture(keywords):
    expected = [bw.oilpaint(picture, **keywords) for picture in CLIP]
    assert_same(list(bw.run_filter("oilpaint", CLIP, **keywords)), expected)


def test_deep_samples_keep_their_depth():
    deep = [picture * np.uint16(4) for picture in CLIP]
    expected = [bw.oilpaint(picture, bit_depth=10) for picture in deep]
    assert_same(bw.run_filter("oilpaint", deep, bit_depth=10), expected)


def test_shapes_and_types_may_change_between_pictures():
    mixed = [CLIP[0], texture(8, 12), CLIP[1].transpose(2, 0, 1).copy(), texture() * np.uint16(257)]
    assert_same(bw.run_filter("oilpaint", mixed), map(bw.oilpaint, mixed))


def test_no_pictures_give_no_results():
    assert list(bw.run_filter("oilpaint", [])) == []


def test_one_colour_picture_is_not_taken_for_a_series_of_its_rows():
    with pytest.raises(bw.ArgumentError, match=r"\(24, 32, 4\) is that of one picture"):
        bw.denoise(CLIP[0])
    grays = np.stack([picture[..., 0] for picture in CLIP])
    assert_same(bw.run_filter("oilpaint", grays), map(bw.oilpaint, grays))


def test_one_buffer_may_carry_every_picture():
    def through(buffer):
        for buffer[...] in CLIP:
            yield buffer

    results = list(bw.run_filter("oilpaint", through(np.empty_like(CLIP[0]))))
    assert_same(results, map(bw.oilpaint, CLIP))


def test_an_endless_series_is_read_as_needed_and_its_pictures_are_let_go():
    read = []

    def endless():
        while True:
            picture = CLIP[0].copy()
            read.append(weakref.ref(picture))
            yield picture

    results = bw.run_filter("oilpaint", endless(), async_depth=2)
    assert len(list(itertools.islice(results, 30))) == 30
    assert len(read) <= 32
    assert sum(reference() is not None for reference in read) <= 4


@pytest.mark.parametrize("rate", [25, 29.97, 30000 / 1001, Fraction(30000, 1001), "30000/1001"])
def test_numbers_may_be_fractions_and_a_rate_changes_no_painting(rate):
    results = bw.run_filter(
        "oilpaint", CLIP, radius=Fraction(3), softness=Fraction(1, 4), source_fps=rate
    )
    assert_same(results, [bw.oilpaint(picture, radius=3, softness=0.25) for picture in CLIP])


@pytest.mark.parametrize(
    ("name", "keywords", "error", "words"),
    [
        ("oil", {}, bw.ArgumentError, "no filter 'oil': must be one of .*oilpaint"),
        ("oilpaint", {"radius": 65}, bw.OptionError, "radius=65: must be 1 to 64"),
        *(
            ("oilpaint", {"source_fps": rate}, bw.ArgumentError, "source_fps=.*: must be a frame")
            for rate in (0, -25, "1/0", float("nan"), 1e10)
        ),
    ],
)
def test_a_mistake_is_named_before_any_picture_is_asked_for(name, keywords, error, words):
    with pytest.raises(error, match=words):
        bw.run_filter(name, CLIP, **keywords)


def test_a_filters_own_function_has_its_help_and_can_be_pickled(monkeypatch):
    function = filter_function("oilpaint")
    assert_same(function(CLIP, radius=2), [bw.oilpaint(picture, radius=2) for picture in CLIP])
    assert "\nradius=5: size of the brush" in inspect.getdoc(function)
    assert next(iter(inspect.signature(function).parameters)) == "pictures"
    monkeypatch.setattr(bw, "oilpaint", function)
    assert pickle.loads(pickle.dumps(function)) is function


def test_denoise_brings_noisy_pictures_nearer_to_the_clean_one():
    clean = texture(48, 64, (3,)) // 2 + 64
    noisy = np.random.default_rng(1).normal(clean, 8, (5, *clean.shape)).round().astype(np.uint8)
    errors = [np.std(result - clean.astype(int)) for result in bw.denoise(noisy)]
    assert len(errors) == 5
    assert max(errors) < 5


def test_interpolate_needs_the_sources_rate_and_keeps_its_pictures():
    doubled = list(bw.interpolate(CLIP, source_fps="24000/1001", fps=Fraction(48000, 1001)))
    assert_same(doubled[::2], CLIP)
    assert len(doubled) == 2 * len(CLIP)
    with pytest.raises(bw.ArgumentError, match="source_fps"):
        bw.interpolate(CLIP)


def test_stabilize_holds_a_view_that_shakes():
    whole = texture(100, 132)
    views = [whole[n % 2 :, n % 3 :][:96, :128] for n in range(24)]

    def flicker(pictures):
        return np.abs(np.diff(np.array(list(pictures), int), axis=0)).mean()

    assert flicker(bw.stabilize(views)) < 0.25 * flicker(views)

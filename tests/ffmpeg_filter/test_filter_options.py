"""The filter's options are the library's, and bad ones are refused with the reason."""

import ctypes
import os
import re
from pathlib import Path

import pytest

INTEGER, REAL = 0, 1


class Option(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        ("name", ctypes.c_char_p),
        ("help", ctypes.c_char_p),
        ("type", ctypes.c_int),
        ("default_value", ctypes.c_char_p),
        ("min", ctypes.c_double),
        ("max", ctypes.c_double),
        ("choice_count", ctypes.c_size_t),
        ("choices", ctypes.POINTER(ctypes.c_char_p)),
        ("choice_help", ctypes.POINTER(ctypes.c_char_p)),
        ("alias_of", ctypes.c_char_p),
    )


@pytest.fixture(scope="module")
def library_options(library):
    library.bw_option_at.restype = ctypes.POINTER(Option)
    options = []
    while option := library.bw_option_at(0, ctypes.c_size_t(len(options))):
        options.append(option[0])
    # `threads` is every filter's generic option.
    return {option.name.decode(): option for option in options if option.name != b"threads"}


@pytest.fixture(scope="module")
def filter_help(ffmpeg):
    """For each option, in order, its help and that of each of its values."""
    options = {}
    for indent, name, text in re.findall(
        r"^( +)(\w+) +(?:<\w+> +)?\.\.FV\.+ *(.*)$", ffmpeg("-h", "filter=gpu_me").stdout, re.M
    ):
        if len(indent) == 3:
            values = {}
            options[name] = (text, values)
        else:
            values[name] = text
    return options


def test_help_lists_the_librarys_options_in_order(filter_help, library_options):
    assert list(filter_help) == list(library_options)
    assert len(filter_help) >= 20


def test_help_gives_the_librarys_values_ranges_and_defaults(filter_help, library_options):
    for name, option in library_options.items():
        text, values = filter_help[name]
        if option.alias_of:
            assert f"name for {option.alias_of.decode()}" in text
            continue
        assert list(values) == [choice.decode() for choice in option.choices[: option.choice_count]]
        assert text, name
        assert all(values.values()), name
        if option.type in (INTEGER, REAL):
            assert f"(from {option.min:.0f} to {option.max:.0f})" in text, name
        if name == "async_depth":
            assert '(default "1")' in text
        elif option.default_value:
            assert f"(default {option.default_value.decode()})" in text, name


def test_the_manual_lists_every_option_with_its_values(library_options):
    manual = Path(__file__).parents[2] / "docs" / "motion.md"
    rows = dict(re.findall(r"^\| `(\w+)` \|(.*?)\|", manual.read_text().split("\n## ")[1], re.M))
    assert [name for name in rows if name != "threads"] == list(library_options)
    for name, option in library_options.items():
        if option.alias_of:
            continue
        choices = [option.choices[i].decode() for i in range(option.choice_count)]
        if choices:
            assert re.findall(r"`(\w+)`", rows[name]) == choices
        if option.default_value:
            assert re.findall(r"\w+", rows[name])[0] == option.default_value.decode()


def test_options_can_be_given_by_position(run, clip):
    run(clip(), "gpu_me=full:4:16:1:coding:dump=short.csv")
    run(clip(), "gpu_me=search=full:range=4:block=16:subpel=1:goal=coding:dump=long.csv")
    assert Path("short.csv").read_text() == Path("long.csv").read_text()


def test_a_dump_name_may_hold_colons_and_spaces(run, clip):
    run(clip(), r"gpu_me=dump='take 1\:2.csv'")
    assert Path("take 1:2.csv").read_text().startswith("frame,")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("range=900", "range=900: must be 1 to 512"),
        ("range=far", "range=far"),
        ("block=12", "block=12: must be one of tree, 4, 8"),
        ("mb_size=12", "mb_size=12"),
        ("draw=arrows+dots", "draw=arrows+dots"),
        ("async_depth=0", "async_depth=0: must be 1 to 16"),
        ("dump=mv.txt", ".csv"),
        ("dump=mv.npy:dir=both", "dir"),
        ("speed=9", "speed"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_written(run, clip, options, message):
    result = run(clip(), f"gpu_me={options}", "out.y4m", check=False)
    assert result.returncode != 0
    assert message in result.stderr
    assert os.listdir() == ["clip.pgm"]


def test_a_graph_that_never_runs_leaves_an_old_dump_alone(run, clip):
    Path("mv.csv").write_text("precious")
    assert run(clip(), "gpu_me=dump=mv.csv,crop=9999:9999", check=False).returncode != 0
    assert Path("mv.csv").read_text() == "precious"


def test_auto_names_its_back_end_once(run, clip):
    lines = [line for line in run(clip(), "gpu_me").stderr.splitlines() if "gpu_me_0 @" in line]
    assert len(lines) == 1
    assert re.search("cpu|cuda", lines[0], re.I)


def test_cuda_without_a_gpu_is_an_error_not_a_fallback(run, clip):
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": "-1"}
    result = run(clip(), "gpu_me=backend=cuda", check=False, env=hidden)
    assert result.returncode != 0
    assert re.search(r"gpu_me_0 @.*cuda", result.stderr, re.I)

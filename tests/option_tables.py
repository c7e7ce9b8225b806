"""Holds FFmpeg's help and the manual to the library's tables of options.

scripts/ffmpeg_tables.py generates that help, so the tables are read here without its code.
"""

import ctypes
import itertools
import re
from pathlib import Path

ME, OILPAINT, JPEG = range(3)
INTEGER, REAL = 0, 1
SHARED = ("backend", "device", "async_depth")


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


class FilterInfo(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        ("name", ctypes.c_char_p),
        ("help", ctypes.c_char_p),
        ("options", ctypes.POINTER(ctypes.POINTER(Option))),
        ("option_count", ctypes.c_size_t),
    )


def by_name(options):
    """In order. `threads` is left out: under FFmpeg it is a generic option."""
    assert options
    return {option.name.decode(): option for option in options if option.name != b"threads"}


def filter_options(library, name):
    library.bw_filter_at.restype = ctypes.POINTER(FilterInfo)
    infos = (library.bw_filter_at(ctypes.c_size_t(index))[0] for index in itertools.count())
    info = next(info for info in infos if info.name.decode() == name)
    return by_name([option[0] for option in info.options[: info.option_count]])


def library_options(library, engine):
    library.bw_option_at.restype = ctypes.POINTER(Option)
    options = []
    while option := library.bw_option_at(engine, ctypes.c_size_t(len(options))):
        options.append(option[0])
    return by_name(options)


def choices_of(option):
    return [choice.decode() for choice in option.choices[: option.choice_count]]


def read_help(text):
    """For each option that `ffmpeg -h` lists, in order, its help and that of each of its values."""
    options = {}
    for indent, name, words in re.findall(
        r"^( +-?)(\w+) +(?:<\w+> +)?(?:\.\.F|\.D\.)V[.T]+ *(.*)$", text, re.M
    ):
        if len(indent) == 3:
            values = {}
            options[name] = (words, values)
        else:
            values[name] = words
    options.pop("enable", None)
    return options


def check_help(text, options, **own_defaults):
    """`own_defaults` are the words for those that differ under FFmpeg."""
    listed = read_help(text)
    assert list(listed) == list(options)
    for name, option in options.items():
        words, values = listed[name]
        if option.alias_of:
            assert f"name for {option.alias_of.decode()}" in words
            continue
        assert list(values) == choices_of(option), name
        assert words, name
        assert all(values.values()), name
        if option.type in (INTEGER, REAL):
            assert f"(from {option.min:.15g} to {option.max:.15g})" in words, name
        if name in own_defaults:
            assert own_defaults[name] in words, name
        elif option.default_value:
            assert f"(default {option.default_value.decode()})" in words, name


def check_manual(page, options):
    """The options that all engines share stand once, in devices.md."""
    shared = [name for name in SHARED if (page, name) != ("motion.md", "async_depth")]
    check_table(page, {name: option for name, option in options.items() if name not in shared})
    check_table(
        "devices.md", {name: options[name] for name in shared}, is_whole=shared == [*SHARED]
    )


def check_table(page, options, is_whole=True):
    """The table is in the page's section "Options"."""
    text = (Path(__file__).parents[1] / "docs" / page).read_text()
    section = text.split("\n## Options\n")[1].split("\n## ")[0]
    rows = dict(re.findall(r"^\| `(\w+)` \|(.*?)\|", section, re.M))
    assert not is_whole or [name for name in rows if name != "threads"] == list(options)
    for name, option in options.items():
        if option.alias_of:
            continue
        if option.choice_count:
            assert re.findall(r"`(\w+)`", rows[name]) == choices_of(option), name
        if option.default_value:
            assert re.findall(r"\w+(?:\.\d+)?", rows[name])[0] == option.default_value.decode(), (
                name
            )

"""Prints ffmpeg_filter/blockwarp_tables.h: the library's filters and options, as FFmpeg needs them.

FFmpeg lists its filters and their options when it is compiled, which is before the library is.
"""

import ctypes
import itertools
import json
import sys
from collections.abc import Callable, Iterator
from typing import Any

ME, OILPAINT, JPEG = range(3)
INTEGER, REAL, RATE = 0, 1, 6

# FFmpeg has these already, for every filter or decoder.
GENERIC = {"threads"}
GENERIC_IN_DECODERS = GENERIC | {"strict", "max_pixels"}
# Where FFmpeg's default is not the library's.
DECODER_DEFAULTS = {"output": "native"}
# Switches, on by default, that the decoder acts on in place of the library.
DECODER_SWITCHES = {"orient": "export EXIF orientation as a display matrix"}

OPENING = """\
/*
 * The library's filters and options. `./dev tables` writes this file: do not edit it.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef BLOCKWARP_TABLES_H
#define BLOCKWARP_TABLES_H

#include "blockwarp_av.h"
"""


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
        ("adjustable", ctypes.c_int32),
    )


class FilterInfo(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        ("name", ctypes.c_char_p),
        ("help", ctypes.c_char_p),
        ("options", ctypes.POINTER(ctypes.POINTER(Option))),
        ("option_count", ctypes.c_size_t),
    )


class Timing(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        ("window", ctypes.c_int32 * 2),
        ("rate", ctypes.c_int32 * 2),
    )


def listed(entry_at: Callable[[ctypes.c_size_t], Any]) -> list[Any]:
    pointers = (entry_at(ctypes.c_size_t(index)) for index in itertools.count())
    return [pointer[0] for pointer in itertools.takewhile(bool, pointers)]


def engine_options(library: ctypes.CDLL, engine: int) -> list[Option]:
    library.bw_option_at.restype = ctypes.POINTER(Option)
    return listed(lambda index: library.bw_option_at(engine, index))


def filters(library: ctypes.CDLL) -> list[FilterInfo]:
    library.bw_filter_at.restype = ctypes.POINTER(FilterInfo)
    return listed(library.bw_filter_at)


def filter_options(info: FilterInfo) -> list[Option]:
    return [option[0] for option in info.options[: info.option_count]]


def may_set_rate(library: ctypes.CDLL, info: FilterInfo) -> bool:
    timing = Timing(ctypes.sizeof(Timing))
    if library.bw_filter_describe(info.name, None, ctypes.byref(timing)) != 0:
        sys.exit(f"the filter {info.name.decode()} refuses its own defaults")
    return timing.rate[0] != 0 or any(option.type == RATE for option in filter_options(info))


def quoted(text: str | bytes) -> str:
    return json.dumps(text if isinstance(text, str) else text.decode(), ensure_ascii=False)


def option_rows(index: int, option: Option, flags: str, own_default: str | None) -> Iterator[str]:
    name, words = quoted(option.name), option.help.decode()
    if option.type in (INTEGER, REAL, RATE) and not option.alias_of:
        words += f" (from {option.min:.15g} to {option.max:.15g})"
    # FFmpeg itself shows a default that is in its table.
    if option.default_value and not option.alias_of and not own_default:
        words += f" (default {option.default_value.decode()})"
    default = quoted(own_default) if own_default else "NULL"
    yield f"BLOCKWARP_OPTION({index}, {name}, {quoted(words)}, {default}, {flags}),"
    for n in range(0 if option.alias_of else option.choice_count):
        value, meaning = quoted(option.choices[n]), quoted(option.choice_help[n])
        yield f"    BLOCKWARP_VALUE({name}, {value}, {meaning}, {flags}),"


def table(name: str, options: list[Option], is_decoder: bool = False) -> str:
    generic = GENERIC_IN_DECODERS if is_decoder else GENERIC
    defaults = DECODER_DEFAULTS if is_decoder else {}
    own = [option for option in options if option.name.decode() not in generic]
    rows = []
    for index, option in enumerate(own):
        key = option.name.decode()
        kind = "DECODING" if is_decoder else "RUNTIME" if option.adjustable else "FILTERING"
        if is_decoder and key in DECODER_SWITCHES:
            words = quoted(DECODER_SWITCHES[key])
            rows.append(f"BLOCKWARP_SWITCH({index}, {quoted(key)}, {words}, BLOCKWARP_{kind}),")
        else:
            rows += option_rows(index, option, f"BLOCKWARP_{kind}", defaults.get(key))
    body = "".join(f"    {row}\n" for row in rows)
    return (
        f"static const AVOption gpu_{name}_options[] = {{\n{body}    {{ NULL }}\n}};\n"
        f'_Static_assert({len(own)} <= BLOCKWARP_MAX_OPTIONS, "no room for the values");\n'
    )


def header(library: ctypes.CDLL) -> str:
    listing = ["#define BLOCKWARP_FILTERS(FILTER)"]
    tables = [
        table("me", engine_options(library, ME)),
        table("jpeg", engine_options(library, JPEG), is_decoder=True),
    ]
    for info in filters(library):
        flags = "0" if may_set_rate(library, info) else "AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL"
        listing.append(f"    FILTER(gpu_{info.name.decode()}, {quoted(info.help)}, {flags})")
        tables.append(table(info.name.decode(), filter_options(info)))
    parts = (OPENING, " \\\n".join(listing) + "\n", *tables, "#endif /* BLOCKWARP_TABLES_H */\n")
    return "\n".join(parts)


if __name__ == "__main__":
    sys.stdout.write(header(ctypes.CDLL(sys.argv[1])))

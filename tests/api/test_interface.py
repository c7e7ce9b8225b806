"""Holds the library, the command and the package to interface.txt: what users rely on.

BLOCKWARP_RECORD_INTERFACE=1 adds what is new to the record, and never removes a line.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from option_tables import JPEG, ME, OILPAINT, choices_of, library_options

RECORD = Path(__file__).with_name("interface.txt")
INCLUDE = Path(__file__).parents[2] / "include"

pytestmark = pytest.mark.skipif(not INCLUDE.is_dir(), reason="a bundle has no headers")


def output_of(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def declared(include, folder):
    """A line for each function, field and constant of the headers, as the C compiler sees them."""
    source = "#include <blockwarp/blockwarp.h>\n"
    cc = ("cc", f"-I{include}", "-x", "c", "-")
    text = " ".join(output_of(*cc, "-E", "-P", input=source).split())
    macros = output_of(*cc, "-E", "-dM", input=source)

    numbers = {}
    for name in re.findall(r"\bBW_(?!API|VERSION|ME_CUTS_ONLY)\w+", text + macros):
        numbers[f"constant {name} is"] = name
    for body, name in re.findall(r"typedef struct bw_\w+ \{(.*?)\} (\w+);", text):
        # One that begins with its size may grow.
        if not body.startswith(" size_t size;"):
            numbers[f"struct {name} has size"] = f"sizeof({name})"
        for declaration in body.split(";")[:-1]:
            kind, fields = re.fullmatch(r" (.*?) ?(\w+(?:\[.*|,.*)?)", declaration).groups()
            for field, extent in re.findall(r"(\w+)([^,]*)", fields):
                numbers[f"field {name}.{field} is {kind}{extent} at"] = f"offsetof({name}, {field})"

    calls = (f'printf("{words} %ld\\n", (long)({value}));' for words, value in numbers.items())
    program = f"{source}#include <stdio.h>\nint main(void) {{{''.join(calls)}}}"
    output_of(*cc, "-o", folder / "print", input=program)
    lines = set(output_of(folder / "print").splitlines())

    exported = r'visibility\("default"\)\)\) ([^(]*?) ?(bw_\w+)\((.*?)\);'
    callback = r"typedef (\w+) \(\*(bw_\w+)\)\((.*?)\);"
    for noun, pattern in (("function", exported), ("callback", callback)):
        for result, name, parameters in re.findall(pattern, text):
            types = (re.sub(r"(?<=[ *])\w+$", "", one).strip() for one in parameters.split(", "))
            lines.add(f"{noun} {name} takes ({', '.join(types)}) and gives {result}")
    return lines


def options(library):
    for name, engine in (("me", ME), ("oilpaint", OILPAINT), ("jpeg", JPEG)):
        table = library_options(library, engine)
        for position, (key, option) in enumerate(table.items()):
            yield f"option {name}.{key} exists"
            # FFmpeg takes an engine's own options by position too. New ones go after them.
            if position < list(table).index("backend"):
                yield f"option {name}.{key} is number {position}"
            if option.default_value:
                yield f"option {name}.{key} defaults to {option.default_value.decode()}"
            yield from (f"option {name}.{key} takes {choice}" for choice in choices_of(option))


def flags(blockwarp):
    for command in ("me", "oilpaint", "jpeg", "tune", "devices", "generate"):
        for names in re.findall(
            r"^ +(-[-\w]+(?:, *-[-\w]+)*)", blockwarp(command, "-h").stdout, re.M
        ):
            yield from (f"flag {command} {name}" for name in re.split(", *", names))


def python_names(folder):
    script = Path(__file__).with_name("python_interface.py")
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return output_of(sys.executable, script, env=environment).splitlines()


def test_the_record_is_the_interface(library, blockwarp, tmp_path):
    present = {*declared(INCLUDE, tmp_path), *options(library), *flags(blockwarp)}
    present.update(python_names(blockwarp.path.parents[1] / "python"))
    recorded = set(RECORD.read_text().splitlines())
    assert sorted(recorded - present) == [], "lost or changed"
    if os.environ.get("BLOCKWARP_RECORD_INTERFACE") == "1":
        RECORD.write_text("".join(f"{line}\n" for line in sorted(present)))
    else:
        assert sorted(present - recorded) == [], "new: set BLOCKWARP_RECORD_INTERFACE=1"


def test_no_struct_that_may_grow_ends_in_padding():
    """A field that was added there would not change its size."""
    headers = "".join(header.read_text() for header in INCLUDE.glob("blockwarp/*.h"))
    text = re.sub(r"/\*.*?\*/", "", headers, flags=re.S)
    sized = re.findall(r"\{\s*size_t size;[^}]*?(\w+)(?:\[[^;]*)?;\s*\} (\w+);", text)
    assert len(sized) == text.count("size_t size;") > 0
    checks = (
        f"_Static_assert(offsetof({name}, {last}) + sizeof(({name} *)0)->{last} == sizeof({name}),"
        f' "{name}");'
        for last, name in sized
    )
    source = "#include <blockwarp/blockwarp.h>\n" + "\n".join(checks)
    output_of("cc", f"-I{INCLUDE}", "-fsyntax-only", "-x", "c", "-", input=source)


def test_the_library_exports_the_declared_functions_and_nothing_else(library, tmp_path):
    lines = declared(INCLUDE, tmp_path)
    functions = {line.split()[1] for line in lines if line.startswith("function")}
    symbols = output_of("nm", "--dynamic", "--defined-only", "--format=posix", library._name)
    assert {line.split()[0] for line in symbols.splitlines()} == functions


@pytest.mark.parametrize(
    ("header", "old", "new", "lost"),
    [
        ("image.h", "width, height;", "height, width;", "field bw_image.width"),
        ("image.h", "int32_t full_range", "float full_range", "field bw_image.full_range"),
        ("image.h", "BGR = 13", "BGR = 19", "constant BW_FORMAT_BGR"),
        ("motion.h", "int16_t x, y;", "int16_t x, y, z;", "struct bw_vector"),
        ("dump.h", "int64_t frame", "int32_t frame", "function bw_dump_write"),
        ("dump.h", "int64_t frame", "int64_t number", None),
        ("image.h", "} bw_image;", "int64_t more; } bw_image;", None),
    ],
)
def test_a_break_is_noticed_and_growth_is_not(tmp_path, header, old, new, lost):
    edited = shutil.copytree(INCLUDE, tmp_path / "include")
    file = edited / "blockwarp" / header
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    missing = declared(INCLUDE, tmp_path) - declared(edited, tmp_path)
    assert any(line.startswith(f"{lost} ") for line in missing) if lost else not missing

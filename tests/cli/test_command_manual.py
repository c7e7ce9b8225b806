"""The man page and the completion script."""

import re
import subprocess

import pytest


@pytest.mark.parametrize(
    "command", ["me", "shots", "interpolate", "oilpaint", "jpeg", "tune", "devices"]
)
def test_the_man_page_has_every_word_of_the_help(blockwarp, command):
    page = blockwarp("generate", "man").stdout
    section = page.split(f".SS blockwarp {command}\n")[1].split("\n.S")[0]
    plain = re.sub(r"\\(f.|&)?", "", section)
    listing = blockwarp(command, "--help").stdout.split("Print this help message and exit")[1]
    missing = set(re.findall(r"[-\w]+", listing)) - set(re.findall(r"[-\w]+", plain))
    assert {word.lower() for word in missing} <= {"engine", "options", "needs", "required"}


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("oil", "oilpaint"),
        ("me --ran", "--range"),
        ("me in.mp4 --search ", "pyramid full"),
        ("me in.mp4 --metric = sa", "sad satd"),
        ("me in.mp4 --dump ", ""),
        ("shots in.mp4 --cut-", "--cut-threshold"),
        ("oilpaint --ra", "--radius"),
        ("jpeg --format p", "ppm png"),
        ("jpeg --output ", "rgb gray"),
        ("jpeg ", ""),
        ("generate ", "man bash"),
    ],
)
def test_bash_completes_commands_flags_and_values(blockwarp, line, offers):
    script = blockwarp("generate", "bash").stdout
    script += """COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
                 _blockwarp blockwarp "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
                 echo "${COMPREPLY[@]}" """
    command = ("bash", "-c", script, "bash", "blockwarp", *line.split(" "))
    assert subprocess.check_output(command, text=True).split() == offers.split()

"""Prints what to install for one end of the declared versions: Python, then pip's requirements.

usage: version_ends.py oldest|newest|newest-for-ray
"""

import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Ray has wheels for a new Python later than the others do. docs/ray.md names it too.
NEWEST_PYTHON_FOR_RAY = "3.14"
TEST_TOOLS = ["pillow", "pytest>=9,<10"]


def pinned(requirement: str, end: str) -> str:
    """The first release of a range, or its last series, so that a range cannot outrun the test."""
    match = re.fullmatch(r"([\w-]+)>=([\d.]+),<((?:\d+\.)?)(\d+)", requirement)
    if not match:
        sys.exit(f"{requirement}: must have both ends, as in numpy>=2,<2.7")
    name, first, major, beyond = match.groups()
    return f"{name}=={first}" if end == "oldest" else f"{name}=={major}{int(beyond) - 1}.*"


def main(end: str) -> None:
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())
    project = declared["project"]
    extra = "video" if end == "newest" else "ray"
    ranges = [
        *declared["build-system"]["requires"],
        *project["dependencies"],
        *project["optional-dependencies"][extra],
    ]
    python = pinned(f"python{project['requires-python']}", end).removesuffix(".*")
    if end == "newest-for-ray":
        python = f"python=={NEWEST_PYTHON_FOR_RAY}"
    (oldest_cmake,) = re.findall(
        r"required\(VERSION ([\d.]+)", (ROOT / "CMakeLists.txt").read_text()
    )
    cmake = {"oldest": [f"cmake=={oldest_cmake}.*"], "newest": ["cmake>=4"]}.get(end, [])
    print(f"{python}.*", *(pinned(one, end) for one in ranges), *cmake, *TEST_TOOLS, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])

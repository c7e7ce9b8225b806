"""Under every schedule, `blockwarp jpeg` has djpeg's bytes, warnings and refusals."""

import re

import numpy as np
import pytest
from jpegs import (
    ENGINES,
    UPRIGHT,
    cjpeg,
    djpeg,
    from_pnm,
    jpeg,
    picture,
    tool,
    with_frame_header,
    with_orientation,
    with_segment,
    without_tables,
)

pytestmark = pytest.mark.parametrize(("backend", "schedule"), ENGINES)

CLEAN, REFUSED, DAMAGED = 0, 1, 2  # djpeg's exit statuses.


def regular_files():
    files = {}
    for sampling in ["1x1", "2x1", "1x2", "2x2", "4x1", "4x2", "3x1", "1x3", "2x2,2x1,1x2"]:
        for width, height in [(1, 1), (17, 33), (203, 301)]:
            name = f"{sampling}_{width}x{height}"
            files[name] = jpeg("-sample", sampling, size=(width, height))
    for options in [
        "-quality 100",
        "-quality 3",
        "-optimize",
        "-restart 1",
        "-restart 5B",
        "-grayscale",
        "-rgb",
        "-progressive",
        "-arithmetic",
        "-progressive -arithmetic -restart 2",
    ]:
        files["with" + options.replace(" ", "")] = jpeg(*options.split(), size=(333, 257))
    plain = jpeg(size=(333, 257))
    files["large"] = jpeg("-quality", 95, size=(1500, 1100))
    files["widest"] = jpeg(size=(65500, 3))
    files["no_tables"] = without_tables(plain)
    files["thumbnail"] = with_segment(plain, 0xE1, b"Exif\0\0" + jpeg(seed=2))
    files["second_picture"] = plain + jpeg(seed=2)
    return files


def damaged_files():
    rng = np.random.default_rng(1)
    files = {}
    for kind in ["-baseline", "-restart 7B", "-progressive", "-arithmetic"]:
        whole = jpeg(*kind.split(), size=(333, 257))
        name = "in" + kind.split()[0]
        files[f"{name}_no_end"] = whole[:-2]
        for trial in range(4):
            at = rng.integers(700, len(whole) - 50)
            files[f"{name}_cut{trial}"] = whole[:at]
            files[f"{name}_gap{trial}"] = whole[:at] + whole[at + 40 :]
            files[f"{name}_noise{trial}"] = whole[:at] + rng.bytes(3) + whole[at + 3 :]
    files["header_only"] = jpeg()[:200]
    files["twelve_bits"] = with_frame_header(jpeg(), bits=12)
    files["empty"] = b""
    return files


def judged(folder, files):
    """Writes the files, and gives the folder and what djpeg makes of each."""
    for name, data in files.items():
        (folder / f"{name}.jpg").write_bytes(data)
    return folder, {name: tool("djpeg", data) for name, data in files.items()}


@pytest.fixture(scope="module")
def regular(tmp_path_factory):
    return judged(tmp_path_factory.mktemp("regular"), regular_files())


@pytest.fixture(scope="module")
def damaged(tmp_path_factory):
    return judged(tmp_path_factory.mktemp("damaged"), damaged_files())


@pytest.fixture(scope="module")
def real(tmp_path_factory, test_data):
    paths = [path for path in (test_data / "jpeg").iterdir() if path.suffix not in (".txt", ".tsv")]
    return judged(tmp_path_factory.mktemp("real"), {path.name: path.read_bytes() for path in paths})


@pytest.fixture
def decode(blockwarp, backend, schedule):
    engine = ("--backend", backend, "--schedule", schedule)
    return lambda *args, **options: blockwarp("jpeg", *engine, *args, **options)


@pytest.fixture
def agrees_with_djpeg(decode, tmp_path):
    def check(folder, outcomes):
        result = decode(folder, "--orient", 0, "-o", tmp_path, check=False)
        said = re.findall(r"(warning|error): .*?/([^/]+)\.jpg: ", result.stderr)
        ours = {name: DAMAGED if kind == "warning" else REFUSED for kind, name in said}
        theirs = {name: run.returncode for name, run in outcomes.items() if run.returncode != CLEAN}
        # djpeg also fails for what follows a whole picture, which here is only damage.
        whole = {name for name, run in outcomes.items() if is_whole(run.stdout)}
        assert ours == {name: DAMAGED if name in whole else REFUSED for name in theirs}
        assert result.returncode == (whole != outcomes.keys())
        written = {path.stem: path.read_bytes() for path in tmp_path.iterdir()}
        assert written.keys() == whole
        assert [name for name in whole if written[name] != outcomes[name].stdout] == []
        return result, set(theirs.values())

    return check


def is_whole(pnm):
    try:
        return bool(pnm) and from_pnm(pnm).size > 0
    except ValueError:
        return False


def test_regular_files_of_every_kind(agrees_with_djpeg, regular, schedule):
    result, statuses = agrees_with_djpeg(*regular)
    assert not statuses
    # A schedule that passed its files on to libjpeg-turbo would be right too, but not be tested.
    if schedule != "auto":
        count = int(re.search(rf"(\d+) by schedule={schedule}", result.stderr)[1])
        assert count >= len(regular[1]) - 3  # Progressive or arithmetic.


def test_damaged_files(agrees_with_djpeg, damaged):
    assert agrees_with_djpeg(*damaged)[1] == {DAMAGED, REFUSED}


def test_real_files(agrees_with_djpeg, real):
    assert agrees_with_djpeg(*real)[1] == {DAMAGED, REFUSED}


def test_gray_output_is_djpegs(decode, tmp_path):
    files = [jpeg(*kind.split()) for kind in ["-sample 2x2", "-sample 1x1,2x2", "-rgb", "-gray"]]
    for index, data in enumerate(files):
        (tmp_path / f"{index}.jpg").write_bytes(data)
    expected = b"".join(tool("djpeg", data, "-grayscale").stdout for data in files)
    assert decode(tmp_path, "--output", "gray", "-o", "-", text=False).stdout == expected


def test_pictures_are_turned_upright(decode, tmp_path):
    data = jpeg(size=(203, 301))
    for orientation in UPRIGHT:
        (tmp_path / f"{orientation}.jpg").write_bytes(with_orientation(data, orientation))
    decode(tmp_path, "-o", tmp_path)
    for orientation, turn in UPRIGHT.items():
        ours = from_pnm((tmp_path / f"{orientation}.ppm").read_bytes())
        assert np.array_equal(ours, turn(djpeg(data))), orientation


@pytest.mark.parametrize("kind", ["black", "rgb"])
def test_codes_that_never_resynchronise(decode, backend, kind):
    side = 6000 if backend == "cuda" and kind == "black" else 1000
    if kind == "black":
        data = cjpeg(np.zeros((side, side, 3), np.uint8))
    else:
        data = cjpeg(picture(side, side), "-rgb")  # Its components share their tables.
    same = decode("-", "-o", "-", input=data, text=False).stdout == tool("djpeg", data).stdout
    assert same

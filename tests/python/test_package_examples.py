"""Runs the Python that the README and the manual show, word for word."""

import blockwarp as bw
import numpy as np
import pytest
from package_inputs import ROOT, examples_of, make_clip, pair

pytest.importorskip("av")


@pytest.fixture(autouse=True)
def _in_a_folder_with_the_files(ffmpeg, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make_clip(ffmpeg, "clip.mp4", frames=3)
    ffmpeg("-i", "clip.mp4", "in.mp4", "-frames:v", 1, "a.jpg", "-frames:v", 1, "b.jpg")


def run(program, **names):
    exec(program, names)
    return names


def test_the_readme_prints_a_line_for_each_frame(capsys):
    (program,) = examples_of("README.md")
    run(program)
    times = [float(line.split()[0]) for line in capsys.readouterr().out.splitlines()]
    assert times == [0, 0.04, 0.08]


def test_the_first_example_of_the_packages_page(capsys):
    current, reference = pair()
    program = examples_of("docs/python.md")[0]
    names = run(program, current=current, reference=reference, picture=current)
    assert len(capsys.readouterr().out.splitlines()) == 3
    np.testing.assert_array_equal(names["paintings"][0], names["painting"])
    assert names["painting"].shape == current.shape
    assert [picture.shape for picture in names["pictures"]] == [(96, 160, 3)] * 2


def test_the_examples_read_each_kind_of_dump():
    first = np.roll(pair()[0], 12, 1)
    for dump in "mv.csv", "mv.jsonl", "mv.npy", "pair.flo":
        list(bw.stream_motion([first, pair()[0]], dump=dump))
    names = run("\n".join(examples_of("docs/dumps.md")))
    assert len(names["fast"]) > 0
    assert names["cuts"] == []
    assert np.median(names["speed"]) == np.median(names["flow"][..., 0]) == 12


@pytest.mark.skipif(not (ROOT / "examples").exists(), reason="a bundle has no examples")
def test_the_whole_program_finds_its_pan():
    with pytest.raises(SystemExit) as ended:
        run((ROOT / "examples" / "motion.py").read_text())
    assert not ended.value.code

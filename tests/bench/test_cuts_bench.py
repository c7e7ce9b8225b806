"""The arithmetic behind the table of scene cuts, and that the page shows the stored results."""

import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[2] / "bench" / "cuts"


def test_a_cut_is_found_once_and_within_a_frame(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    from tally import count, f1

    tally = {"found": 0, "missed": 0, "false": 0}
    count(tally, cuts=[20, 40, 60], flagged=[20, 21, 39, 62])
    assert tally == {"found": 2, "missed": 1, "false": 2}
    assert f1(tally) == pytest.approx(4 / 7)


def test_the_page_shows_the_stored_results():
    if not (FOLDER.parent / "results").exists():
        pytest.skip("a bundle has no results")
    subprocess.run([sys.executable, FOLDER / "tally.py", "--check"], check=True)

"""The arithmetic behind x265's tables, and that their page shows the stored results."""

import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[2] / "bench" / "encoder"


def test_bd_rate_is_the_gap_in_size_at_equal_psnr(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    from comparison import compare

    def curve(setting, psnrs, factor, seconds):
        return [
            {"clip": "a", "setting": setting, "psnr_y": psnr, "cpu_seconds": seconds}
            | {"bytes": factor * 2 ** (psnr / 3 + psnr**2 / 900)}
            for psnr in psnrs
        ]

    encodes = curve("old", (30, 33, 37, 41), 1, 6) + curve("new", (29, 34, 36, 40), 1.1, 2)
    result = compare(encodes, "a", "new", "old")
    assert (result.speed_up, result.bd_rate) == pytest.approx((3, 10))


def test_the_policy_is_fitted_on_none_of_the_measured_clips(monkeypatch):
    fitting = FOLDER.parents[1] / "encoder" / "fitting"
    if not fitting.exists():
        pytest.skip("a bundle has no graft")
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.syspath_prepend(fitting)
    from clips import unseen_clips
    from material import EXCERPTS

    measured = {str(clip.source) for clip in unseen_clips(Path("video")) if clip.source}
    fitted = {source for source, _ in EXCERPTS.values() if source.startswith("video/")}
    assert len(measured) == len(fitted) == 5
    assert not measured & fitted


def test_the_page_shows_the_stored_results():
    if not (FOLDER.parent / "results").exists():
        pytest.skip("a bundle has no results")
    subprocess.run([sys.executable, FOLDER / "summarise.py", "--check"], check=True)

"""blockwarp-bench and the script that turns its rows into tables. No test judges a speed."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

REPORT = Path(__file__).parents[2] / "bench" / "report.py"


@pytest.fixture(scope="module")
def clip(ffmpeg, tmp_path_factory):
    path = tmp_path_factory.mktemp("bench") / "pattern.y4m"
    ffmpeg("-f", "lavfi", "-i", "testsrc2=size=160x96", "-frames:v", 3, path)
    return path


def report(folder, *args, script=REPORT):
    command = [sys.executable, script, "--results", folder, "--page", folder / "page.md", *args]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_row_names_its_input_and_its_ratio_favours_the_shorter_time(bench, clip):
    [row] = json.loads(bench("--json", "--filter", "cpu/serial", "--clip", clip).stdout)
    assert row["name"] == "cpu/serial/block 16, range 16"
    assert row["input"] == "pattern.y4m at 1920x1080"
    assert row["unit"] == "ms/search"
    assert row["ratio"] == pytest.approx(row["peer"] / row["ours"])


def test_the_prediction_psnr_is_what_ffmpeg_measures(bench, ffmpeg, clip):
    [row] = json.loads(bench("--json", "--filter", "prediction", "--clip", clip).stdout)
    pairs = "select=between(n\\,1\\,4)"
    search = "gpu_me=search=full:range=64:goal=coding:show=prediction"
    graph = f"split[a][b];[a]{search},{pairs}[x];[b]{pairs}[y];[x][y]psnr"
    log = ffmpeg("-i", clip, "-lavfi", graph, "-f", "null", "-").stderr
    assert row["peer"] == pytest.approx(float(log.split("PSNR y:")[1].split()[0]), abs=1e-3)


def test_a_failure_gives_its_cause_and_the_next_benchmark_still_runs(bench, tmp_path):
    path = tmp_path / "notes.mp4"
    path.write_text("no video")
    result = bench("--json", "--filter", "cpu/serial", "cpu/sweep", "--clip", path, check=False)
    rows = json.loads(result.stdout)
    assert result.returncode == 1
    assert [row["name"] for row in rows] == ["cpu/serial", "cpu/sweep"]
    assert all("notes.mp4" in row["failed"] and row["ours"] is None for row in rows)


@pytest.mark.parametrize(
    ("required", "outcome", "status"), [("0", "skipped", 0), ("1", "failed", 1)]
)
def test_a_missing_gpu_is_a_skip_unless_one_is_required(bench, required, outcome, status):
    env = os.environ | {"CUDA_VISIBLE_DEVICES": "", "BLOCKWARP_REQUIRE_GPU": required}
    result = bench("--json", "--filter", "cuda/kernels", env=env, check=False)
    [row] = json.loads(result.stdout)
    assert row[outcome]
    assert result.returncode == status


def test_a_filter_that_matches_nothing_is_refused(bench):
    result = bench("--filter", "vulkan", check=False)
    assert result.returncode == 2
    assert "'vulkan'" in result.stderr


def test_the_report_replaces_only_the_tables(tmp_path):
    blank = dict.fromkeys(["ours", "peer", "unit", "ratio", "device"])
    timed = {
        "name": "cpu/a",
        "ours": 2.5,
        "peer": 1250,
        "unit": "ms",
        "ratio": 500,
        "device": "Z80",
    }
    rows = [
        timed | {"against": "rival", "input": "clip", "target": "ratio >= 600", "met": False},
        blank | {"name": "cpu/b", "skipped": "one core"},
        blank | {"name": "cuda/c", "skipped": "no driver"},
    ]
    (tmp_path / "desk.json").write_text(json.dumps(rows))
    page = tmp_path / "page.md"
    page.write_text("before\n<!-- results: cpu/ -->\nstale\n<!-- end -->\nafter\n")

    assert report(tmp_path, "--check").returncode == 1
    assert report(tmp_path).returncode == 0
    assert report(tmp_path, "--check").returncode == 0
    assert [line for line in page.read_text().splitlines() if line] == [
        "before",
        "<!-- results: cpu/ -->",
        "`desk`: Z80",
        "| Benchmark | Input | blockwarp | Peer | Ratio | Target |",
        "|---|---|--:|---|--:|---|",
        "| cpu/a | clip | 2.50 ms | 1,250 (rival) | 500 | ratio >= 600: **missed** |",
        "`desk` skipped cpu/b: one core",
        "<!-- end -->",
        "after",
    ]


def test_a_grid_sets_rows_side_by_side_and_marks_the_fastest(tmp_path):
    timed = {"peer": 8, "unit": "ms", "ratio": 1, "device": "Z80", "against": "rival"}
    times = {"8x8/cpu": 1, "8x8/gpu": 2, "64x64/cpu": 4, "64x64/gpu": 3}
    rows = [timed | {"name": f"jpeg/a/{name}", "ours": time} for name, time in times.items()]
    (tmp_path / "desk.json").write_text(json.dumps(rows))
    page = tmp_path / "page.md"
    page.write_text("<!-- grid: jpeg/a/ -->\n<!-- end -->")
    assert report(tmp_path).returncode == 0
    assert [line for line in page.read_text().splitlines() if line][1:-1] == [
        "`desk`: Z80",
        "| ms | rival | `cpu` | `gpu` |",
        "|---|--:|--:|--:|",
        "| 8x8 | 8.00 | **1.00** | 2.00 |",
        "| 64x64 | 8.00 | 4.00 | **3.00** |",
    ]


def test_the_study_joins_a_gpu_and_a_cpu_of_two_machines(tmp_path):
    row = {"peer": None, "unit": "ms", "ratio": None, "input": "clip"}
    gpu = row | {"name": "opencl/published/8x8", "ours": 2, "peer": 3, "ratio": 1.5, "device": "G"}
    skipped = row | {"name": "opencl/cpu", "ours": None, "device": None, "skipped": "no driver"}
    cpu = row | {"name": "opencl/cpu/8x8", "ours": 500, "device": "Z80"}
    (tmp_path / "a.json").write_text(json.dumps([gpu, skipped]))
    (tmp_path / "b.json").write_text(json.dumps([cpu]))
    page = tmp_path / "page.md"
    page.write_text("<!-- study -->\nstale\n<!-- end -->")
    assert report(tmp_path, script=REPORT.with_name("report_study.py")).returncode == 0
    assert [line for line in page.read_text().splitlines() if line][3:-1] == [
        "| 8x8 | 3.00 | 2.00 | 1.50 | 500 | 250 |",
        "- GPU: G, on clip",
        "- CPU: Z80, on clip",
    ]


def test_a_comparison_takes_each_row_from_the_first_machine_that_measured_it(monkeypatch):
    monkeypatch.syspath_prepend(REPORT.parent)
    from report_comparisons import comparison, measured_rows

    timed = {"ours": 2.5, "peer": 1250, "unit": "ms", "ratio": 500, "against": "loops"}
    alone = {"ours": 40, "peer": None, "unit": "frames/s", "ratio": None}
    rows = measured_rows(
        {
            "desk": [
                dict.fromkeys(timed) | {"name": "a", "device": None, "skipped": "no driver"},
                alone | {"name": "b", "device": "Z80", "target": ">= 50", "met": False},
            ],
            "rack": [timed | {"name": "a", "device": "G"}, timed | {"name": "b", "device": "G"}],
        }
    )
    table, devices = comparison({"Search": "a", "Stream": "b"}, rows)
    assert table.splitlines()[2:] == [
        "| Search | 2.50 ms | 1,250 (loops) |",
        "| Stream | 40.00 frames/s |  |",
    ]
    assert devices == "On G; Z80."
    with pytest.raises(SystemExit, match="lack c"):
        comparison({"Other": "c"}, rows)


@pytest.mark.parametrize("content", ["", '{"name": "a"}', '[{"name": "a"}]'])
def test_the_report_refuses_other_files_and_keeps_the_page(tmp_path, content):
    (tmp_path / "desk.json").write_text(content)
    page = tmp_path / "page.md"
    page.write_text("<!-- results: a -->\nkept\n<!-- end -->")
    result = report(tmp_path)
    assert result.returncode == 1
    assert "desk.json" in result.stderr
    assert "kept" in page.read_text()


@pytest.mark.parametrize(
    ("script", "page"),
    [
        ("report.py", "bench/results/README.md"),
        ("report_study.py", "bench/results/cuda-and-opencl.md"),
        ("report_comparisons.py", "docs/performance.md"),
        ("report_headlines.py", "README.md"),
    ],
)
def test_a_page_shows_the_stored_results(tmp_path, script, page):
    if not REPORT.with_name("results").exists():
        pytest.skip("a bundle has no results")
    text = (REPORT.parents[1] / page).read_text()
    blank, tables = re.subn(r"(?s)(<!-- (?!end)[^>]+ -->\n).*?(<!-- end -->)", r"\1\2", text)
    assert tables > 0
    copy = tmp_path / "page.md"
    copy.write_text(blank)
    subprocess.run([sys.executable, REPORT.with_name(script), "--page", copy], check=True)
    assert copy.read_text() == text

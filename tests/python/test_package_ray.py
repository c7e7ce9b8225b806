"""blockwarp.ray on a real Ray of this machine's, with two workers."""

import contextlib
import functools
import ipaddress
import json
import os
import shutil
import subprocess
import sys
import urllib.parse
from concurrent.futures import ThreadPoolExecutor, wait

import blockwarp as bw
import numpy as np
import pytest
from footage import INPUTS
from package_inputs import examples_of, make_clip

pytest.importorskip("av")
ray = pytest.importorskip("ray")
parquet = pytest.importorskip("pyarrow.parquet")
psutil = pytest.importorskip("psutil")  # Ray brings it.

from blockwarp._cluster import WorkerPool, pool_for, private_ray  # noqa: E402
from blockwarp._dataset import claimed  # noqa: E402
from blockwarp._workers import WorkerError, run  # noqa: E402
from blockwarp.ray import Report, extract_motion  # noqa: E402

H264 = ("-c:v", "libx264", "-g", 10)
CUTTABLE = {
    "a:b é=.mp4": H264,
    "_open gop.mkv": (*H264, "-x264-params", "open-gop=1"),
    "hevc.mp4": ("-c:v", "libx265", "-x265-params", "keyint=10:log-level=none"),
    "broadcast.ts": H264,
    "intra.avi": ("-c:v", "mjpeg"),
}


def extract(videos, output, **options):
    return extract_motion(
        videos, output, workers=2, frames_per_task=8, **{"backend": "cpu", **options}
    )


def pieces(output):
    return {path: path.stat().st_mtime_ns for path in sorted(output.glob("*/*.parquet"))}


def assert_rows_are_one_processs(output, videos, **options):
    table = parquet.read_table(output)
    files = np.array(table["file"].to_pylist())
    assert set(files) == set(map(str, videos))
    for video in videos:
        expected = np.concatenate([field.blocks for field in bw.video_motion(video, **options)])
        assert table.column_names == ["file", *expected.dtype.names]
        rows = table.filter(files == str(video))
        for name in expected.dtype.names:
            assert rows[name].to_pylist() == expected[name].tolist(), (video.name, name)


@pytest.fixture(scope="module")
def clip(ffmpeg, tmp_path_factory):
    return make_clip(ffmpeg, tmp_path_factory.mktemp("clip") / "clip.mp4", *H264, frames=45)


def test_the_manuals_example_on_a_ray_of_its_own(clip, tmp_path, monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "videos").mkdir()
    video = shutil.copy(clip, tmp_path / "videos" / "clip.mp4")
    (program,), names = examples_of("docs/ray.md"), {}
    exec(program, names)
    assert names["report"] == Report(done=[str(video)])
    assert not ray.is_initialized()
    assert_rows_are_one_processs(tmp_path / "motion", [video], block=16)


@pytest.mark.gpu
@pytest.mark.parametrize("backend", ["auto", "cuda"])
def test_a_gpu_worker_writes_the_rows_of_the_cpu(clip, tmp_path, monkeypatch, backend):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    assert extract(clip, tmp_path, backend=backend) == Report(done=[str(clip)])
    assert_rows_are_one_processs(tmp_path, [clip], backend="cpu")


class TestWithThreeGpusThatAreNotThere:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def _ray():
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("CUDA_VISIBLE_DEVICES", "97,98,99")
            patch.setattr(ray, "init", functools.partial(ray.init, num_gpus=3))
            with private_ray(cpus=3):
                yield

    @staticmethod
    def results_of(works, pool, check=bool):
        def job():
            results.extend((yield works))

        results = []
        run(iter([job()]), pool, check)
        return results

    def test_a_worker_keeps_to_one_gpu_of_its_own(self):
        def place():
            return os.getpid(), os.environ["CUDA_VISIBLE_DEVICES"]

        def job(size):
            places.update((yield [place] * size))

        places = set()
        run(map(job, [6, 1, 1, 80, 1, 1, 90, 2, 5]), WorkerPool(3, 1, 1))
        processes, gpus = map(set, zip(*places, strict=True))
        assert len(processes) == len(gpus) == len(places)

    @pytest.mark.parametrize("fault", ["at the start", "in a task", "kills its worker"])
    def test_a_broken_gpu_takes_no_more_tasks_and_fails_none(self, fault, caplog, tmp_path):
        def gpu():
            # Ray's first choice is the broken one.
            with contextlib.suppress(FileExistsError):
                (tmp_path / "broken").symlink_to(os.environ["CUDA_VISIBLE_DEVICES"])
            broken = os.readlink(tmp_path / "broken") == os.environ["CUDA_VISIBLE_DEVICES"]
            return "broken" if broken else "sound"

        def check():
            if gpu() == "broken" and fault == "at the start":
                raise bw.DeviceError("it fell off the bus")

        def work():
            if gpu() == "broken" and fault == "kills its worker":
                os._exit(1)
            return WorkerError("it fell off the bus") if gpu() == "broken" else "done"

        assert self.results_of([work] * 20, WorkerPool(1, 1, 1, spares=2), check) == ["done"] * 20
        if fault != "kills its worker":  # Ray may give the next worker another GPU anyway.
            assert caplog.text.count("takes no more pieces: it fell off the bus") == 1

    def test_a_task_that_fails_on_every_gpu_fails_alone(self):
        works = [functools.partial(WorkerError, "too large"), int, int]
        assert sorted(map(str, self.results_of(works, WorkerPool(2, 1, 1)))) == [
            "0",
            "0",
            "too large",
        ]

    def test_with_no_gpu_left_auto_takes_the_cpu_and_cuda_fails_the_run(
        self, clip, tmp_path, caplog
    ):
        with pytest.raises(bw.UnavailableError, match="no worker can search: cuda: "):
            extract(clip, tmp_path, backend="cuda")
        assert extract(clip, tmp_path, backend="auto") == Report(done=[str(clip)])
        assert "going on with backend=cpu" in caplog.text
        assert_rows_are_one_processs(tmp_path, [clip], backend="cpu")


@pytest.mark.parametrize(
    ("nodes", "backend", "workers", "pool"),
    [
        (
            [{"CPU": 4}, {"CPU": 64, "GPU": 8}, {"CPU": 12, "GPU": 2}],
            "auto",
            None,
            WorkerPool(10, 6, 1),
        ),
        ([{"CPU": 16, "GPU": 2}], "cuda", 5, WorkerPool(2, 8, 1)),
        ([{"CPU": 16, "GPU": 4}], "cuda", 1, WorkerPool(1, 4, 1, spares=3)),
        ([{"CPU": 16, "GPU": 2}], "cpu", None, WorkerPool(16, 1, 0)),
        ([{}, {"CPU": 6}, {"CPU": 6}], "auto", 3, WorkerPool(3, 3, 0)),
        ([{"CPU": 6}, {"CPU": 6}], "opencl", None, WorkerPool(2, 6, 0)),
    ],
)
def test_workers_fit_the_machines(nodes, backend, workers, pool):
    assert pool_for(nodes, backend, workers) == pool


class TestOnARunningRay:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def _ray():
        with private_ray(cpus=2):
            yield

    def test_ranges_of_frames_give_the_rows_of_one_process(self, ffmpeg, tmp_path):
        videos = [make_clip(ffmpeg, tmp_path / n, *CUTTABLE[n], frames=45) for n in CUTTABLE]
        ffmpeg("-ss", 0.15, "-i", videos[0], "-c", "copy", tmp_path / "edit list.mp4")
        videos.append(tmp_path / "edit list.mp4")
        report = extract(videos, tmp_path / "out", dir="both", refs=2)
        assert sorted(report.done) == sorted(map(str, videos))
        assert_rows_are_one_processs(tmp_path / "out", videos, dir="both", refs=2)
        folders = [path.parent.name for path in pieces(tmp_path / "out")]
        assert all(folders.count(name) >= 4 for name in folders if not name.startswith("edit"))

    @pytest.mark.filterwarnings("ignore::blockwarp.DamageWarning")
    def test_bad_files_are_reported_and_the_rest_go_on(self, ffmpeg, clip, tmp_path):
        text, missing, holed = tmp_path / "text.mp4", tmp_path / "gone.mp4", tmp_path / "holed.mp4"
        text.write_text("not a video")
        # The container still lists a frame that the decoder refuses.
        content = bytearray(clip.read_bytes())
        with pytest.importorskip("av").open(str(clip)) as container:
            packet = list(container.demux())[14]
            content[packet.pos : packet.pos + packet.size] = b"\xff" * packet.size
        holed.write_bytes(content)
        bare = make_clip(ffmpeg, tmp_path / "bare.264", *H264, frames=30)

        report = extract([text, clip, missing, holed, bare, clip], tmp_path / "out")
        assert sorted(report.done) == sorted(map(str, [clip, holed, bare]))
        assert report.damaged == [str(holed)]
        assert extract(holed, tmp_path / "out") == Report(
            skipped=[str(holed)], damaged=[str(holed)]
        )
        assert report.failed.keys() == {str(text), str(missing)}
        assert "Invalid data" in report.failed[str(text)]
        assert_rows_are_one_processs(tmp_path / "out", [clip, holed, bare])

    @pytest.mark.filterwarnings("ignore::blockwarp.DamageWarning")
    def test_crops_turns_and_splices_give_the_rows_of_one_process(
        self, ffmpeg, tmp_path, monkeypatch
    ):
        videos = []
        for kind in "clean aperture, rotated", "rotated in the bitstream", "spliced", "no times":
            (tmp_path / kind).mkdir()
            monkeypatch.chdir(tmp_path / kind)
            videos.append(tmp_path / kind / INPUTS[kind](ffmpeg))
        (tmp_path / "photo").mkdir()
        monkeypatch.chdir(tmp_path / "photo")
        assert len(extract([*videos, INPUTS["tiles"](ffmpeg)], tmp_path / "out").done) == 5
        assert_rows_are_one_processs(tmp_path / "out", videos)

    def test_names_stay_distinct_and_are_logged_escaped(self, ffmpeg, tmp_path, caplog):
        clip = make_clip(ffmpeg, tmp_path / "clip.mp4", frames=2)
        names = b"caf\xe9", b"caf\xe8", rb"caf\xe9", b"caf%E9", "café\x1b[2J".encode()
        videos = [shutil.copy(clip, tmp_path / os.fsdecode(name)) for name in names]
        os.mkfifo(pipe := tmp_path / "pipe\x1b")
        with caplog.at_level("INFO", "blockwarp"):
            report = extract([*videos, pipe], tmp_path / "out")
        assert sorted(report.done) == sorted(map(str, videos))
        assert "not a regular file" in report.failed[str(pipe)]
        assert all(record.getMessage().isprintable() for record in caplog.records)
        found = {
            urllib.parse.unquote_to_bytes(file[7:]) if file.startswith("file://") else file.encode()
            for file in parquet.read_table(tmp_path / "out")["file"].to_pylist()
        }
        assert found == set(map(os.fsencode, videos))

    def test_a_second_run_does_only_what_is_missing(self, ffmpeg, clip, tmp_path):
        output, copy = tmp_path / "out", shutil.copy(clip, tmp_path / "copy.mp4")
        extract([clip, copy], output)
        before = pieces(output)
        assert extract([clip, copy], output, threads=1) == Report(skipped=[str(clip), str(copy)])
        assert pieces(output) == before

        lost = list(before)[2]
        lost.unlink()
        assert extract([clip, copy], output) == Report(done=[str(clip)], skipped=[str(copy)])
        assert [path for path, time in pieces(output).items() if time != before[path]] == [lost]

        make_clip(ffmpeg, copy, *H264, frames=15)
        assert extract([clip, copy], output).done == [str(copy)]
        assert_rows_are_one_processs(output, [clip, copy])

    def test_pieces_of_two_releases_are_not_mixed(self, clip, tmp_path):
        extract(clip, tmp_path)
        (record,) = tmp_path.glob("*/_video.json")
        record.write_text(record.read_text().replace(f'"{bw.__version__}"', '"0.0.1"'))
        assert extract(clip, tmp_path) == Report(skipped=[str(clip)])
        before = pieces(tmp_path)
        next(iter(before)).unlink()
        extract(clip, tmp_path)
        assert all(pieces(tmp_path)[path] != time for path, time in before.items())

    def test_a_task_that_always_kills_its_worker_fails_alone(self):
        results = []

        def job(work):
            results.extend((yield [work]))

        run(map(job, [functools.partial(os._exit, 1), int]), WorkerPool(2, 1, 0))
        results.remove(0)
        assert list(map(type, results)) == [ray.exceptions.ActorDiedError]

    def test_a_killed_worker_loses_nothing(self, clip, tmp_path):
        def writers():
            for process in psutil.Process().children(recursive=True):
                try:
                    if any(f.path.startswith(f"{tmp_path}/_partial") for f in process.open_files()):
                        yield process
                except psutil.Error:
                    continue

        slow = {"search": "full", "range": 3}
        with ThreadPoolExecutor(1) as pool:
            extraction = pool.submit(extract, clip, tmp_path, backend="reference", **slow)
            victim = None
            while not victim and not wait([extraction], 0.005).done:
                victim = next(writers(), None)
            assert victim, extraction.result()
            victim.kill()
            assert extraction.result() == Report(done=[str(clip)])
        assert_rows_are_one_processs(tmp_path, [clip], **slow)
        assert not list(tmp_path.rglob("*.partial*"))

    def test_another_process_joins_by_address(self, clip, tmp_path):
        script = """if True:
            import sys, blockwarp.ray
            blockwarp.ray.extract_motion(*sys.argv[1:3], address=sys.argv[3], backend="cpu")
        """
        address = ray.get_runtime_context().gcs_address
        command = [sys.executable, "-c", script, clip, tmp_path, address]
        result = subprocess.run(command, capture_output=True, text=True, timeout=600, check=True)
        assert "Connected to Ray cluster" in result.stderr
        assert_rows_are_one_processs(tmp_path, [clip])

    def test_what_would_spoil_a_dataset_is_refused(self, clip, tmp_path):
        extract([], tmp_path / "out", block=32)  # With no rows, it is not bound to these.
        extract(clip, tmp_path / "out", block=16)
        with pytest.raises(bw.ArgumentError, match="was written with"):
            extract(clip, tmp_path / "out", block=8)
        with pytest.raises(bw.ArgumentError, match="holds other files"):
            extract(clip, tmp_path)
        with pytest.raises(bw.OptionError, match="range=900"):
            extract(clip, tmp_path / "new", range=900)
        with claimed(tmp_path / "busy", {}), pytest.raises(bw.WriteError, match="another run"):
            extract(clip, tmp_path / "busy")
        with pytest.raises(bw.UnavailableError, match="no GPU"):
            pool_for([{"CPU": 2}], "cuda", None)

    def test_the_private_ray_keeps_to_loopback_and_has_no_dashboard(self, clip, tmp_path):
        extract(clip, tmp_path)
        addresses = []
        for process in psutil.Process(), *psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                assert not any(word.endswith("dashboard.py") for word in process.cmdline())
                for socket in process.net_connections():
                    addresses += [end.ip for end in (socket.laddr, socket.raddr) if end]
        assert addresses
        assert all(ipaddress.ip_address(a.removeprefix("::ffff:")).is_loopback for a in addresses)


def test_a_dataset_of_version_1_reads_whole_after_more_rows(clip, tmp_path):
    old, new = (shutil.copy(clip, tmp_path / name) for name in ("a.mp4", "b.mp4"))
    output = tmp_path / "motion"
    extract([old], output)
    for path in pieces(output):
        parquet.write_table(parquet.read_table(path).drop_columns("confidence"), path)
    (output / "_blockwarp.json").write_text(json.dumps({"version": 1, "options": {}}))
    before = parquet.read_table(output)
    os.remove(old)

    assert extract([new], output).done == [str(new)]
    table = parquet.read_table(output)
    assert len(table) == 2 * len(before)
    first, second = table.slice(0, len(before)), table.slice(len(before))
    assert first.drop_columns("confidence").to_pydict() == before.to_pydict()
    assert (first["confidence"].null_count, second["confidence"].null_count) == (len(before), 0)

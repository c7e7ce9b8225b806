"""What becomes of videos that a GPU cannot search. Mocks stand in for Ray and its workers."""

import contextlib

import blockwarp as bw
import pytest
from package_inputs import make_clip

pytest.importorskip("av")
pytest.importorskip("pyarrow")
ray = pytest.importorskip("ray")

from blockwarp import ray as extraction  # noqa: E402


@pytest.fixture
def full_gpu(monkeypatch):
    """A cluster of one GPU, which has no room for a video named big. Gives those that it got."""
    tried, search = [], extraction._search

    def run(jobs, _pool, _check):
        for job in jobs:
            with contextlib.suppress(StopIteration):
                results = None
                while True:
                    results = [work() for work in job.send(results)]

    def search_if_room(video, piece, path, options):
        if options["backend"] != "cpu":
            tried.append(video)
            if video.endswith("big.mp4"):
                raise bw.OutOfMemoryError("the card is full")
        return search(video, piece, path, options | {"backend": "cpu"})

    monkeypatch.setattr(ray, "nodes", lambda: [{"Alive": True, "Resources": {"CPU": 1, "GPU": 1}}])
    monkeypatch.setattr(extraction, "cluster", lambda *_: contextlib.nullcontext())
    monkeypatch.setattr(extraction, "own_gpu", lambda _: {})
    monkeypatch.setattr(extraction, "run", run)
    monkeypatch.setattr(extraction, "_search", search_if_room)
    return tried


@pytest.mark.parametrize(("first", "tries"), [("big", 3), ("small", 5)])
def test_auto_leaves_to_the_cpu_what_the_gpu_fails_on(ffmpeg, tmp_path, full_gpu, first, tries):
    names = [first, *(f"{number} big" for number in range(4))]
    videos = [str(make_clip(ffmpeg, tmp_path / f"{name}.mp4", frames=2)) for name in names]
    assert extraction.extract_motion(videos, tmp_path / "out") == extraction.Report(done=videos)
    assert full_gpu == videos[:tries]


def test_a_named_back_end_fails_the_video(ffmpeg, tmp_path, full_gpu):
    video = str(make_clip(ffmpeg, tmp_path / "big.mp4", frames=2))
    report = extraction.extract_motion(video, tmp_path / "out", backend="cuda")
    assert report == extraction.Report(failed={video: "the card is full"})
    assert full_gpu == [video]

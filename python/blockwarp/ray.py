"""Motion for a whole collection of videos, over the GPUs and machines of a Ray cluster."""

import dataclasses
import functools
import logging
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

try:
    import ray

    from ._card import own_gpu
    from ._cluster import WorkerPool, cluster, pool_for
    from ._dataset import Entry, claimed, write_piece
    from ._video import Span, SpanError, Timeline, Video
    from ._workers import Job, WorkerError, run
except ModuleNotFoundError as error:
    error.add_note("blockwarp.ray needs Ray, PyArrow and PyAV: install blockwarp[ray].")
    raise

from ._engine import OptionValue, kept, option_texts, printable
from ._errors import (
    ArgumentError,
    DeviceError,
    Error,
    OptionError,
    OutOfMemoryError,
    UnavailableError,
)
from ._motion import MotionEstimator, check_options, search_stream

__all__ = ["Report", "extract_motion"]

_log = logging.getLogger("blockwarp")
# These change no row, so a later run may set them otherwise.
_DEVICE_OPTIONS = ("backend", "threads", "async_depth")
# Once the GPUs have failed this many videos and finished none, they get no more videos, since each
# failure costs several workers.
_VIDEOS_OF_USELESS_GPUS = 3


@dataclasses.dataclass
class Report:
    """What a run did. Videos go by their absolute paths."""

    done: list[str] = dataclasses.field(default_factory=list)
    skipped: list[str] = dataclasses.field(default_factory=list)
    """They were in the dataset already."""
    damaged: list[str] = dataclasses.field(default_factory=list)
    """Those of `done` and `skipped` of which only a part could be read."""
    failed: dict[str, str] = dataclasses.field(default_factory=dict)
    """Each with the cause. The run added no rows for them, and the next tries them again."""


# What workers do


class _Piece(NamedTuple):
    """The frames from `start` to `stop`. Its span adds their references, from frame `first`."""

    start: int
    stop: int
    first: int
    span: Span


def _read_timeline(video: str) -> Timeline | None:
    return Video(video, threads=1).timeline()


def _on_own_device(options: dict[str, str]) -> dict[str, str]:
    return options | own_gpu(options.get("backend", "auto"))


def _start_device(options: dict[str, str]) -> None:
    """Raises unless this worker's device can search. The engine keeps it started between tasks."""
    device = _on_own_device({name: options[name] for name in options.keys() & _DEVICE_OPTIONS})
    flat = np.zeros((64, 64), np.uint8)
    kept(MotionEstimator, device, -1)(flat, flat)


def _search(video: str, piece: _Piece | None, path: Path, options: dict[str, str]) -> bool:
    """Writes a piece, or with None the whole video. Says whether the video is damaged."""
    options = _on_own_device(options)
    source = Video(video, int(options["threads"]))
    if piece is None:
        write_piece(path, video, search_stream(source.frames(warn=False), options))
        return source.damaged
    fields = search_stream(source.span(piece.span), options, piece.first)
    write_piece(path, video, (field for field in fields if piece.start <= field.frame < piece.stop))
    return False


def _attempt(task: Callable[..., object], *arguments: object) -> object:
    """Returns a failure as a value, since Ray would wrap an exception in one of its own."""
    try:
        return task(*arguments)
    except SpanError as error:
        return error
    except (DeviceError, OutOfMemoryError, UnavailableError) as error:
        return WorkerError(str(error))
    except Exception as error:
        return RuntimeError(str(error) or type(error).__name__)


# What the driver does


def _starts(timeline: Timeline, frames_per_task: int, references: int) -> list[int]:
    """A piece's earliest reference is a key frame, so that next to nothing is decoded twice."""
    starts = [0]
    for key in timeline.keys:
        if starts[-1] + frames_per_task <= key < len(timeline.times) - references:
            starts.append(key + references)
    return starts


def _pieces(timeline: Timeline, starts: list[int], references: int) -> Iterator[_Piece]:
    for start, stop in zip(starts, [*starts[1:], len(timeline.times)], strict=True):
        first = max(0, start - references)
        yield _Piece(start, stop, first, timeline.span(first, stop + references))


def _checked(results: list[Any]) -> list[Any]:
    for result in results:
        if isinstance(result, Exception):
            raise result
    return results


def _extract(entry: Entry, frames_per_task: int, options: dict[str, str]) -> Job:
    def task(piece: _Piece | None) -> Callable[[], object]:
        path = entry.piece(piece.start if piece else 0)
        return functools.partial(_attempt, _search, entry.video, piece, path, options)

    entry.reopen()
    references = int(options.get("refs", 1))
    [timeline] = _checked((yield [functools.partial(_attempt, _read_timeline, entry.video)]))
    starts = (entry.starts or _starts(timeline, frames_per_task, references)) if timeline else [0]
    if len(starts) > 1:
        entry.plan(starts)
        pieces = _pieces(timeline, starts, references)
        results = yield [task(piece) for piece in pieces if not entry.piece(piece.start).exists()]
        if any(isinstance(result, SpanError) for result in results):
            # One frame more or less than promised would put every later number wrong.
            _log.info(
                "%s cannot be cut exactly, and is searched in one piece", printable(entry.video)
            )
            starts = [0]
        else:
            _checked(results)
    if len(starts) == 1:
        entry.plan(starts)
        if any(_checked((yield [task(None)]))):
            _log.warning("%s is damaged or cut short", printable(entry.video))
            entry.mark_damaged()
    entry.publish()


def _jobs(
    videos: Iterable[str], output: Path, frames: int, options: dict[str, str], report: Report
) -> Iterator[Job]:
    """Under backend=auto, what the GPUs cannot search stays out of the report, for the CPUs."""
    left: list[str] = []

    def job(video: str) -> Job:
        try:
            entry = Entry(output, video)
            whole = entry.is_whole()
            if not whole:
                yield from _extract(entry, frames, options)
                _log.info("%s is done", printable(video))
        except (Error, OSError, RuntimeError, ray.exceptions.RayError) as error:
            if isinstance(error, WorkerError) and options["backend"] == "auto":
                _log.warning("%s is left for the CPUs: %s", printable(video), printable(str(error)))
                left.append(video)
                return
            report.failed[video] = printable(str(error))
            _log.error("%s failed: %s", printable(video), report.failed[video])
            return
        (report.skipped if whole else report.done).append(video)
        if entry.is_damaged():
            report.damaged.append(video)

    for video in videos:
        if len(left) >= _VIDEOS_OF_USELESS_GPUS and not report.done:
            return
        yield job(video)


def extract_motion(
    videos: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    output: str | os.PathLike[str],
    *,
    address: str | None = None,
    workers: int | None = None,
    frames_per_task: int = 1000,
    **options: OptionValue,
) -> Report:
    """Adds the motion of `videos` to the Parquet dataset in the folder `output`.

    It uses the Ray that this process is connected to, else the cluster at `address` or
    RAY_ADDRESS, else one that it starts on this machine. Every machine must see the videos and
    `output` under the same paths. `workers` caps the default of one for each GPU, or with no GPU
    for each CPU. A long video is cut at key frames, into pieces of `frames_per_task` or more.
    """
    texts = option_texts(options)
    if refused := texts.keys() & {"dump", "device"}:
        raise OptionError(f"{min(refused)}: has no meaning on a cluster")
    check_options(texts)
    for name, count in ("workers", workers), ("frames_per_task", frames_per_task):
        if count is not None and count < 1:
            raise ArgumentError(f"{name}={count}: must be 1 or more")
    if "://" in os.fspath(output):
        raise ArgumentError(f"output={printable(output)}: must be a folder, not a URL")
    listed = [videos] if isinstance(videos, str | os.PathLike) else videos
    paths = dict.fromkeys(map(os.path.abspath, listed))
    folder, report = Path(output).absolute(), Report()

    def unsettled() -> list[str]:
        ended = {*report.done, *report.skipped, *report.failed}
        return [path for path in paths if path not in ended]

    def search_on(pool: WorkerPool, backend: str) -> None:
        settled = {"threads": str(max(pool.cpus, 1)), **texts, "backend": backend}
        jobs = _jobs(unsettled(), folder, frames_per_task, settled, report)
        run(jobs, pool, functools.partial(_start_device, settled))

    deciding = {name: text for name, text in texts.items() if name not in _DEVICE_OPTIONS}
    with claimed(folder, deciding), cluster(address, workers):
        machines = ray.nodes()  # type: ignore[no-untyped-call]
        nodes = [machine["Resources"] for machine in machines if machine["Alive"]]
        backend = texts.get("backend", "auto")
        pool = pool_for(nodes, backend, workers)
        if backend != "auto":
            search_on(pool, backend)
            return report
        if pool.gpus:
            try:
                search_on(pool, backend)
                if not unsettled():
                    return report
                _log.warning("going on with backend=cpu, because the GPUs fail on some videos")
            except UnavailableError as error:
                _log.warning("going on with backend=cpu, because %s", error)
        # With backend=auto, every CPU worker would use a GPU that Ray has not given to it.
        search_on(pool_for(nodes, "cpu", workers), "cpu")
    return report

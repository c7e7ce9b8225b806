"""Runs jobs on a pool of Ray actors, replaces those that die, and excludes broken ones.

Workers are actors because CUDA keeps a process on the GPU that it first saw, while Ray may give a
different GPU to each plain task of a process. Ray's own retries and its ActorPool are of no use:
they tie a task to an actor that has yet to start, and after the loss of a machine it may never.
"""

import collections
import dataclasses
import logging
from collections.abc import Callable, Generator, Iterator
from typing import Any, NamedTuple, TypeAlias

import ray

from ._cluster import WorkerPool
from ._errors import UnavailableError

# If a task's worker still fails after this many retries, the task is taken to be the cause.
_RETRIES = 5
# A GPU on which this many workers in a row have died is taken to be the cause.
_DEATHS_OF_A_BROKEN_GPU = 2

_log = logging.getLogger("blockwarp")

Job: TypeAlias = Generator[list[Callable[[], object]], list[Any], None]
"""Yields tasks that may run side by side, and is sent their results once all have ended."""


class WorkerError(RuntimeError):
    """A task returns it if the worker's device has failed, and another worker may do better."""


class _Actor:
    def start(self, check: Callable[[], object]) -> tuple[str, str | None]:
        """Where it runs, and why it cannot work there."""
        gpus = "".join(f"GPU {gpu} of " for gpu in ray.get_gpu_ids())
        place = f"{gpus}Ray's node {ray.get_runtime_context().get_node_id()[:12]}"
        try:
            check()
        except Exception as error:
            return place, str(error) or type(error).__name__
        return place, None

    def run(self, work: Callable[[], object]) -> object:
        return work()


class _Worker(NamedTuple):
    actor: Any
    place: str


@dataclasses.dataclass
class _Round:
    """The tasks that a job waits for."""

    job: Job
    size: int
    results: list[Any] = dataclasses.field(default_factory=list)


@dataclasses.dataclass
class _Task:
    round: _Round
    work: Callable[[], object]
    losses: int = 0


class _Dispatcher:
    """Hands out tasks, but only to workers that have started: on a busy cluster some never do.

    An excluded worker lives on without tasks, so that Ray gives its GPU to no other.
    """

    def __init__(self, pool: WorkerPool, check: Callable[[], object]) -> None:
        self._pool, self._check = pool, check
        self._actor: Any = ray.remote(num_cpus=pool.cpus, num_gpus=pool.gpus)(_Actor)
        self._waiting: collections.deque[_Task] = collections.deque()
        self._idle: list[_Worker] = []
        self._starting: dict[Any, Any] = {}  # Actors, by the call that each is to answer.
        self._running: dict[Any, tuple[_Worker, _Task]] = {}
        self._broken: list[_Worker] = []  # Excluded for failing the check.
        self._suspects: list[_Worker] = []  # Excluded for failing a task, which may be the cause.
        self._deaths: collections.Counter[str] = collections.Counter()  # In a row, by place.
        self._deaths_at_start = 0
        self._last_cause = ""

    def run(self, jobs: Iterator[Job]) -> None:
        while True:
            while self._tasks() < self._pool.workers and (job := next(jobs, None)):
                self._advance(job, None)
            if not self._tasks():
                return
            if self._capacity() <= 0:
                self._restart_suspects()
            if self._capacity() <= 0 and not (self._running or self._idle):
                raise UnavailableError(f"no worker can search: {self._last_cause}")
            self._hand_out()
            [ended], _ = ray.wait([*self._running, *self._starting])
            if ended in self._starting:
                self._collect_start(ended)
            else:
                self._collect_task(ended)

    def kill_workers(self) -> None:
        busy = (worker for worker, _ in self._running.values())
        workers = (*self._idle, *busy, *self._broken, *self._suspects)
        for actor in (*self._starting.values(), *(worker.actor for worker in workers)):
            ray.kill(actor)

    def _capacity(self) -> int:
        """How many workers may run. A worker that dies as it starts cannot say on which GPU."""
        lost = len(self._broken) + len(self._suspects) + self._deaths_at_start // _RETRIES
        return min(self._pool.workers, self._pool.workers + self._pool.spares - lost)

    def _tasks(self) -> int:
        return len(self._waiting) + len(self._running)

    def _advance(self, job: Job, results: Any) -> None:
        try:
            works = job.send(results)
        except StopIteration:
            return
        round_ = _Round(job, len(works))
        self._waiting.extend(_Task(round_, work) for work in works)
        if not works:
            self._advance(job, [])

    def _hand_out(self) -> None:
        while self._waiting and self._idle:
            worker, task = self._idle.pop(), self._waiting.popleft()
            self._running[worker.actor.run.remote(task.work)] = worker, task
        while len(self._starting) < min(len(self._waiting), self._capacity() - len(self._running)):
            actor = self._actor.remote()
            self._starting[actor.start.remote(self._check)] = actor

    def _collect_start(self, ended: Any) -> None:
        actor = self._starting.pop(ended)
        try:
            place, problem = ray.get(ended)
        except ray.exceptions.RayError as error:
            ray.kill(actor)
            self._deaths_at_start += 1
            self._last_cause = str(error)
            return
        worker = _Worker(actor, place)
        if problem:
            self._exclude(worker, self._broken, problem)
        elif self._pool.gpus and self._deaths[place] >= _DEATHS_OF_A_BROKEN_GPU:
            self._exclude(worker, self._suspects, "the workers before it died there")
        else:
            self._idle.append(worker)

    def _collect_task(self, ended: Any) -> None:
        worker, task = self._running.pop(ended)
        try:
            result = ray.get(ended)
        except ray.exceptions.RayError as error:
            ray.kill(worker.actor)
            self._deaths[worker.place] += 1
            self._retry(task, error)
            return
        if isinstance(result, WorkerError):
            self._exclude(worker, self._suspects, str(result))
            self._retry(task, result)
        else:
            del self._deaths[worker.place]
            self._idle.append(worker)
            self._finish(task, result)

    def _exclude(self, worker: _Worker, group: list[_Worker], cause: str) -> None:
        _log.warning("the worker on %s takes no more pieces: %s", worker.place, cause)
        self._last_cause = cause
        group.append(worker)

    def _restart_suspects(self) -> None:
        """New processes take their places, since some errors of a GPU stay with a process."""
        for worker in self._suspects:
            ray.kill(worker.actor)
        self._suspects.clear()
        self._deaths.clear()

    def _retry(self, task: _Task, error: Exception) -> None:
        if task.losses < _RETRIES:
            task.losses += 1
            self._waiting.appendleft(task)
        else:
            self._restart_suspects()
            self._finish(task, error)

    def _finish(self, task: _Task, result: object) -> None:
        task.round.results.append(result)
        if len(task.round.results) == task.round.size:
            self._advance(task.round.job, task.round.results)


def run(jobs: Iterator[Job], pool: WorkerPool, check: Callable[[], object] = bool) -> None:
    """Begins a job only when the others leave a worker idle, so there may be any number of them.

    Each worker calls `check` first, and is excluded if that raises. With none left, it raises
    UnavailableError.
    """
    dispatcher = _Dispatcher(pool, check)
    try:
        dispatcher.run(jobs)
    finally:
        dispatcher.kill_workers()

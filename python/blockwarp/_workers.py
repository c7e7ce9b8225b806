"""Runs jobs on a crew of Ray actors, and replaces those that are lost.

They are actors since CUDA keeps a process on the GPU that it first saw, while Ray may give each
plain task of a process another one.
"""

import collections
import dataclasses
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeAlias

import ray

from ._cluster import Crew

# A task that has lost its worker so many times more is taken to be the cause.
_RETRIES = 5

Job: TypeAlias = Generator[list[Callable[[], object]], list[Any], None]
"""Yields tasks that may run side by side, and is sent their results once all have ended."""


class _Worker:
    def run(self, work: Callable[[], object]) -> object:
        return work()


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
    """A worker gets no task until it has started, which on a busy cluster may be never."""

    def __init__(self, crew: Crew) -> None:
        self._most = crew.workers
        self._actor: Any = ray.remote(num_cpus=crew.cpus, num_gpus=crew.gpus)(_Worker)
        self._waiting: collections.deque[_Task] = collections.deque()
        self._idle: list[Any] = []
        self._starting: dict[Any, Any] = {}  # Workers, by the call that each is to answer.
        self._running: dict[Any, tuple[Any, _Task]] = {}

    def run(self, jobs: Iterator[Job]) -> None:
        while True:
            while self._tasks() < self._most and (job := next(jobs, None)):
                self._advance(job, None)
            if not self._tasks():
                return
            self._hand_out()
            [ended], _ = ray.wait([*self._running, *self._starting])
            self._collect(ended)

    def dismiss(self) -> None:
        busy = (worker for worker, _ in self._running.values())
        for worker in (*self._idle, *self._starting.values(), *busy):
            ray.kill(worker)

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
            self._running[worker.run.remote(task.work)] = worker, task
        while len(self._starting) < min(len(self._waiting), self._most - len(self._running)):
            worker = self._actor.remote()
            self._starting[worker.run.remote(bool)] = worker

    def _collect(self, ended: Any) -> None:
        worker, task = self._running.pop(ended, None) or (self._starting.pop(ended), None)
        try:
            result = ray.get(ended)
            self._idle.append(worker)
        except ray.exceptions.RayError as error:
            ray.kill(worker)
            # One that cannot start counts against a task too, or the run might never end.
            task = task or (self._waiting.popleft() if self._waiting else None)
            if task and task.losses < _RETRIES:
                task.losses += 1
                self._waiting.appendleft(task)
                return
            result = error
        if task:
            task.round.results.append(result)
            if len(task.round.results) == task.round.size:
                self._advance(task.round.job, task.round.results)


def run(jobs: Iterator[Job], crew: Crew) -> None:
    """Begins a job only when the others leave a worker idle, so there may be any number of them."""
    dispatcher = _Dispatcher(crew)
    try:
        dispatcher.run(jobs)
    finally:
        dispatcher.dismiss()

"""Joins or starts a Ray cluster, and shares its GPUs or CPUs out among workers."""

import contextlib
import os
from collections.abc import Iterator
from typing import NamedTuple
from unittest import mock

import ray

from ._errors import UnavailableError


@contextlib.contextmanager
def private_ray(cpus: int | None = None) -> Iterator[None]:
    """A Ray of this machine alone: it listens on loopback, and contacts no other host.

    Ray has no public switch for two of the steps. If its internals move, the patch fails, and
    nothing is started.
    """
    environment = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        mock.patch.dict(os.environ, environment),
        # That last variable, which Ray read as it was imported, keeps it on loopback.
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even with no dashboard and no usage reports, this server asks for cloud metadata.
        mock.patch("ray._private.node.Node.start_api_server"),
    ):
        try:
            # So does the detection of TPUs.
            ray.init("local", num_cpus=cpus, resources={"TPU": 0}, include_dashboard=False)
            yield
        finally:
            ray.shutdown()


@contextlib.contextmanager
def cluster(address: str | None, workers: int | None) -> Iterator[None]:
    """Leaves the process connected or not, as it found it."""
    address = address or os.environ.get("RAY_ADDRESS")
    if ray.is_initialized():
        yield
    elif address in (None, "", "local"):
        with private_ray(max(workers or 1, len(os.sched_getaffinity(0)))):
            yield
    else:
        ray.init(address)
        try:
            yield
        finally:
            ray.shutdown()


class Crew(NamedTuple):
    workers: int
    cpus: int  # For each.
    gpus: int


def crew_for(nodes: list[dict[str, float]], backend: str, workers: int | None) -> Crew:
    """`nodes` are each machine's resources. `workers` is the most that are wanted."""
    sizes = [(int(node.get("CPU", 0)), int(node.get("GPU", 0))) for node in nodes]
    total_gpus = sum(gpus for _, gpus in sizes)
    if total_gpus and backend not in ("cpu", "reference"):
        share = min(cpus // gpus for cpus, gpus in sizes if gpus)
        return Crew(min(workers or total_gpus, total_gpus), share, 1)
    if backend == "cuda":
        raise UnavailableError("backend=cuda: the Ray cluster has no GPU")
    counts = [cpus for cpus, _ in sizes if cpus]
    if not counts:
        raise UnavailableError("the Ray cluster has no CPU to run workers on")
    # Ray does not know every GPU that OpenCL does, so then a machine is taken to have one.
    workers = min(workers or (len(counts) if backend == "opencl" else sum(counts)), sum(counts))
    shares = range(1, max(counts) + 1)
    return Crew(workers, max(n for n in shares if sum(c // n for c in counts) >= workers), 0)

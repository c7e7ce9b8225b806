"""Joins or starts a Ray cluster, and shares its GPUs or CPUs out among workers."""

import contextlib
import ipaddress
import os
from collections.abc import Iterator
from typing import NamedTuple
from unittest import mock

import ray

from . import _native
from ._errors import UnavailableError

# The series of Ray whose sources have been read for every address that it listens on or asks.
# Do that again before you change it, here and in pyproject.toml.
_CHECKED_RAY = "2.61"


def _unguarded(cause: str) -> UnavailableError:
    return UnavailableError(
        f"Ray {ray.__version__} cannot be kept to this machine, since {cause}: install Ray "
        f"{_CHECKED_RAY}, or start a Ray yourself, with ray.init() or for address="
    )


@contextlib.contextmanager
def private_ray(cpus: int | None = None) -> Iterator[None]:
    """A Ray of this machine alone: it listens on loopback, and contacts no other host.

    Ray has no public switch for two of the steps, so its internals are patched. Where the patches
    may not hold, no Ray is started, or none is left running.
    """
    if not ray.__version__.startswith(f"{_CHECKED_RAY}."):
        raise _unguarded(f"blockwarp knows only how {_CHECKED_RAY} starts")
    environment = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with contextlib.ExitStack() as stack:
        stack.enter_context(mock.patch.dict(os.environ, environment))
        try:
            # That last variable, which Ray read as it was imported, keeps it on loopback.
            stack.enter_context(mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
            # Even with no dashboard and no usage reports, this server asks for cloud metadata.
            no_server = stack.enter_context(mock.patch("ray._private.node.Node.start_api_server"))
            address = ray._private.services.get_node_ip_address()  # type: ignore[no-untyped-call]
        except (AttributeError, ImportError) as error:
            raise _unguarded(f"its internals have moved ({error})") from None
        if not ipaddress.ip_address(address).is_loopback:
            raise _unguarded(f"it would listen on {address}")
        stack.callback(ray.shutdown)
        # The detection of TPUs asks for cloud metadata too.
        ray.init("local", num_cpus=cpus, resources={"TPU": 0}, include_dashboard=False)
        if not no_server.called:
            raise _unguarded("it starts its API server in another way")
        yield


@contextlib.contextmanager
def cluster(address: str | None, workers: int | None) -> Iterator[None]:
    """Leaves the process connected or not, as it found it."""
    address = address or os.environ.get("RAY_ADDRESS")
    if ray.is_initialized():
        yield
    elif address in (None, "", "local"):
        with private_ray(max(workers or 1, _native.default_threads())):
            yield
    else:
        ray.init(address)
        try:
            yield
        finally:
            ray.shutdown()


class WorkerPool(NamedTuple):
    workers: int
    cpus: int  # For each worker.
    gpus: int
    spares: int = 0  # Further GPUs, which can take the place of broken ones.


def pool_for(nodes: list[dict[str, float]], backend: str, workers: int | None) -> WorkerPool:
    """`nodes` are each machine's resources. `workers` is the most that are wanted."""
    sizes = [(int(node.get("CPU", 0)), int(node.get("GPU", 0))) for node in nodes]
    total_gpus = sum(gpus for _, gpus in sizes)
    if total_gpus and backend not in ("cpu", "reference"):
        share = min(cpus // gpus for cpus, gpus in sizes if gpus)
        workers = min(workers or total_gpus, total_gpus)
        return WorkerPool(workers, share, 1, total_gpus - workers)
    if backend == "cuda":
        raise UnavailableError("backend=cuda: the Ray cluster has no GPU")
    counts = [cpus for cpus, _ in sizes if cpus]
    if not counts:
        raise UnavailableError("the Ray cluster has no CPU to run workers on")
    # Ray does not know every GPU that OpenCL does, so then a machine is taken to have one.
    workers = min(workers or (len(counts) if backend == "opencl" else sum(counts)), sum(counts))
    shares = range(1, max(counts) + 1)
    return WorkerPool(workers, max(n for n in shares if sum(c // n for c in counts) >= workers), 0)

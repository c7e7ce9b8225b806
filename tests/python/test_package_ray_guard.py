"""The private Ray's guard, and the choice of a worker's GPU. Mocks stand in for Ray's start."""

import os
import socket
from unittest import mock

import blockwarp as bw
import pytest

ray = pytest.importorskip("ray")

from blockwarp import _card, _cluster  # noqa: E402
from ray._private import node, ray_constants, services  # noqa: E402

OUTSIDE = "192.0.2.1"


@pytest.fixture
def start(monkeypatch):
    """Stands for ray.init. No process starts and no socket opens, whatever the guard does."""
    init = mock.Mock(side_effect=lambda *_, **__: node.Node.start_api_server())
    monkeypatch.setattr(ray, "init", init)
    monkeypatch.setattr(ray, "shutdown", mock.Mock())
    monkeypatch.setattr(node.Node, "start_api_server", mock.Mock(side_effect=AssertionError))
    monkeypatch.setattr(services, "get_localhost_ip", lambda: "127.0.0.1")
    monkeypatch.setattr(services, "node_ip_address_from_perspective", lambda *_: OUTSIDE)
    monkeypatch.setattr(socket, "socket", mock.Mock(side_effect=AssertionError))
    return init


def test_ray_starts_on_loopback_with_all_that_asks_for_metadata_off(start):
    assert services.get_node_ip_address() == OUTSIDE
    with _cluster.private_ray():
        assert services.get_node_ip_address() == "127.0.0.1"
        assert os.environ[ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR] == "0"
        assert os.environ["RAY_USAGE_STATS_ENABLED"] == "0"
    start.assert_called_once_with(
        "local", num_cpus=None, resources={"TPU": 0}, include_dashboard=False
    )
    ray.shutdown.assert_called_once()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda patch: patch.setattr(ray, "__version__", "2.610.0"), "knows only"),
        (lambda patch: patch.delattr(node.Node, "start_api_server"), "start_api_server"),
        (lambda patch: patch.delattr(ray_constants, "ENABLE_RAY_CLUSTER"), "ENABLE_RAY_CLUSTER"),
        (lambda patch: patch.setattr(services, "get_node_ip_address", lambda: OUTSIDE), OUTSIDE),
    ],
)
def test_a_ray_that_the_patches_do_not_fit_is_never_started(start, monkeypatch, change, cause):
    change(monkeypatch)
    with pytest.raises(bw.UnavailableError, match=cause), _cluster.private_ray():
        pass
    start.assert_not_called()


def test_a_ray_that_went_round_a_patch_is_ended(start):
    start.side_effect = None
    with pytest.raises(bw.UnavailableError, match="another way"), _cluster.private_ray():
        pass
    ray.shutdown.assert_called_once()


def test_the_private_ray_has_the_cpus_that_the_container_pays_for(start, monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.setattr(_cluster._native, "default_threads", lambda: 37)
    with _cluster.cluster(None, None):
        assert start.call_args.kwargs["num_cpus"] == 37


def listed(*rows):
    """A row is a back end, a name and a detail. A device with no name is a missing driver."""
    return [
        bw.Device(
            backend=backend,
            index=[row[0] for row in rows[:position]].count(backend),
            usable=bool(name),
            memory_bytes=0,
            name=name,
            detail=detail,
            is_gpu=bool(name) and backend != "cpu",
        )
        for position, (backend, name, detail) in enumerate(rows)
    ]


NO_CUDA = ("cuda", "", "there is no driver")
CUDA = ("cuda", "Tesla T4", "compute capability 7.5")
NVIDIA = ("opencl", "Tesla T4", "GPU, NVIDIA CUDA 580")
INTEL = ("opencl", "Intel(R) UHD Graphics", "GPU, Intel(R) OpenCL Graphics 23")
ROCM = ("opencl", "gfx90a", "GPU, AMD Accelerated Parallel Processing 3635")
MESA = ("opencl", "AMD Radeon RX 7900", "GPU, rusticl 25")
CPU = ("cpu", "Any", "")


@pytest.fixture
def own_gpu(monkeypatch):
    """For a worker that Ray has given GPU 1, by `variable`."""

    def own_gpu(variable, rows, backend):
        def devices():
            amd = variable == "HIP_VISIBLE_DEVICES"
            assert os.getenv("GPU_DEVICE_ORDINAL") == ("1" if amd else None)
            return listed(*rows)

        monkeypatch.setattr(ray, "get_gpu_ids", lambda: [1])
        monkeypatch.setattr(_card, "devices", devices)
        with mock.patch.dict(os.environ, {variable: "1"}, clear=True):
            return _card.own_gpu.__wrapped__(backend)

    return own_gpu


@pytest.mark.parametrize(
    ("variable", "rows", "backend", "chosen"),
    [
        ("CUDA_VISIBLE_DEVICES", [CUDA, INTEL, NVIDIA, CPU], "auto", ("cuda", "0")),
        ("CUDA_VISIBLE_DEVICES", [CUDA, INTEL, NVIDIA, CPU], "opencl", ("opencl", "1")),
        ("HIP_VISIBLE_DEVICES", [NO_CUDA, INTEL, ROCM, MESA, MESA, CPU], "auto", ("opencl", "1")),
        ("HIP_VISIBLE_DEVICES", [NO_CUDA, INTEL, MESA, MESA, CPU], "auto", ("opencl", "2")),
        ("HIP_VISIBLE_DEVICES", [CUDA, NVIDIA, ROCM, CPU], "auto", ("opencl", "1")),
        ("ZE_AFFINITY_MASK", [NO_CUDA, MESA, INTEL, CPU], "auto", ("opencl", "1")),
        ("CUDA_VISIBLE_DEVICES", [NO_CUDA, MESA, MESA, CPU], "opencl", ("opencl", "1")),
    ],
)
def test_a_worker_takes_the_card_that_ray_gave_it(own_gpu, variable, rows, backend, chosen):
    assert tuple(own_gpu(variable, rows, backend).values()) == chosen


def test_a_worker_whose_card_is_missing_says_why(own_gpu):
    with pytest.raises(bw.UnavailableError, match="cuda: there is no driver"):
        own_gpu("CUDA_VISIBLE_DEVICES", [NO_CUDA, CPU], "auto")

"""Finds the GPU that Ray has given to a worker among the library's devices."""

import functools
import os
import re

import ray

from ._engine import Device, devices
from ._errors import UnavailableError

# Ray names a worker's GPU in its vendor's variable. CUDA's is also the one for unknown vendors.
_VENDORS = {
    "HIP_VISIBLE_DEVICES": "AMD|Radeon",
    "ZE_AFFINITY_MASK": "Intel",
    "CUDA_VISIBLE_DEVICES": "NVIDIA",
}


def _choose(listed: list[Device], vendor: str, card: str, backend: str) -> Device:
    allowed = [one for one in listed if backend in ("auto", one.backend)]
    gpus = [one for one in allowed if one.is_gpu]
    cards = [one for one in gpus if re.search(vendor, f"{_driver(one)} {one.name}")] or gpus
    if not cards:
        causes = (f"{one.backend}: {one.detail}" for one in allowed if not one.usable)
        raise UnavailableError("; ".join(causes) or f"backend={backend} finds no GPU")
    # A card may be listed by several drivers. The first driver shows that card alone if it obeys
    # the variable. Mesa does not, and shows them all.
    cards = [one for one in cards if _driver(one) == _driver(cards[0])]
    if len(cards) > 1 and not (card.isdigit() and int(card) < len(cards)):
        raise UnavailableError(f"Ray's GPU {card} is none of the {len(cards)} that can be seen")
    return cards[int(card) if len(cards) > 1 else 0]


def _driver(device: Device) -> str:
    return "NVIDIA" if device.backend == "cuda" else device.detail.partition(", but ")[0]


@functools.cache
def own_gpu(backend: str) -> dict[str, str]:
    """The options that select it; none if Ray gave no GPU. Call it before a driver has started."""
    if not (given := ray.get_gpu_ids()):
        return {}
    card = str(given[0])
    variable = next((name for name in _VENDORS if os.getenv(name) == card), "CUDA_VISIBLE_DEVICES")
    if variable == "HIP_VISIBLE_DEVICES":
        os.environ["GPU_DEVICE_ORDINAL"] = card  # AMD's OpenCL reads this one instead.
    device = _choose(devices(), _VENDORS[variable], card, backend)
    return {"backend": device.backend, "device": str(device.index)}

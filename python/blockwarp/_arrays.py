"""Lends the arrays of NumPy, PyTorch, CuPy and other DLPack producers to the library."""

import sys
from typing import Any, NamedTuple

import numpy as np

from . import _native

_DLPACK_HOST = (1, 3)  # kDLCPU, kDLCUDAHost
_DLPACK_DEFAULT_STREAM = 1  # What CUDA calls stream 0.


class Picture(NamedTuple):
    array: Any  # The one given, or a copy of it with simpler strides.
    image: _native.Image


def _library_of(array: object, name: str, array_type: str) -> Any:
    """The module `name` if the array is one of its own. It is never imported here."""
    module = sys.modules.get(name)
    return module if module and isinstance(array, getattr(module, array_type)) else None


def _cuda_export(array: Any) -> tuple[object, int] | None:
    """A DLPack capsule, and the stream to work on it in; None for an array on the host."""
    if torch := _library_of(array, "torch", "Tensor"):
        if array.is_cpu:
            return None
        # Working in the tensor's own stream leaves nothing for __dlpack__ to put in order.
        stream = torch.cuda.current_stream(array.get_device()).cuda_stream if array.is_cuda else 0
        return torch.utils.dlpack.to_dlpack(array), stream
    if cupy := _library_of(array, "cupy", "ndarray"):
        with array.device:
            stream = cupy.cuda.get_current_stream().ptr
            return array.__dlpack__(stream=stream or _DLPACK_DEFAULT_STREAM), stream
    if hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] not in _DLPACK_HOST:
        return array.__dlpack__(stream=_DLPACK_DEFAULT_STREAM), 0
    return None


def lend(array: Any, bit_depth: int | None = None, *, writing: bool = False) -> Picture:
    """Copies only a host array that is to be read, and whose rows are not contiguous."""
    host = array
    if not isinstance(array, np.ndarray):
        if exported := _cuda_export(array):
            return Picture(array, _native.Image(exported[0], bit_depth or 0, exported[1]))
        if writing and not hasattr(array, "__dlpack__"):
            raise TypeError(f"out is a {type(array).__name__}: must be an array")
        host = np.asarray(array) if hasattr(array, "__array__") else _from_protocols(array)
    if host.dtype not in (np.uint8, np.uint16):
        raise TypeError(f"a picture of type {host.dtype}: must be uint8 or uint16")
    if writing and not host.flags.writeable:
        raise ValueError("out is read-only")
    try:
        return Picture(array, _native.Image(host, bit_depth or 0, 0))
    except _native.StrideError:
        if writing:
            raise
    if torch := _library_of(array, "torch", "Tensor"):
        return lend(array.clone(memory_format=torch.contiguous_format), bit_depth)
    return lend(np.ascontiguousarray(host), bit_depth)


def _from_protocols(array: Any) -> Any:
    return np.from_dlpack(array) if hasattr(array, "__dlpack__") else np.asarray(array)


def gpu_of(array: Any) -> int:
    """The index of the CUDA device that an array of any shape is on, or -1."""
    if not hasattr(array, "__dlpack_device__"):
        return -1
    kind, index = array.__dlpack_device__()
    return -1 if kind in _DLPACK_HOST else int(index)


def allocate(like: Any, shape: tuple[int, ...] | None = None) -> Any:
    """An array of the library and on the device of `like`: bytes of that shape, or its twin."""
    if torch := _library_of(like, "torch", "Tensor"):
        return like.new_empty(shape, dtype=torch.uint8) if shape else torch.empty_like(like)
    if cupy := _library_of(like, "cupy", "ndarray"):
        with like.device:
            return cupy.empty(shape, cupy.uint8) if shape else cupy.empty_like(like)
    if not isinstance(like, np.ndarray):
        if gpu_of(like) >= 0:
            raise TypeError(f"blockwarp cannot allocate a {type(like).__name__}: give it out=")
        if shape and not hasattr(like, "__dlpack__"):
            raise TypeError(f"like is a {type(like).__name__}: must be an array")
        like = _from_protocols(like)
    return np.empty(shape, np.uint8) if shape else np.empty_like(like)

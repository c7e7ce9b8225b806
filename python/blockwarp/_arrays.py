"""Lends the arrays of NumPy, PyTorch, CuPy and other DLPack producers to the library."""

import sys
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import ArgumentError

Array = TypeVar("Array")
Alpha: TypeAlias = Literal["straight", "premultiplied", "padding"]

_ALPHAS = {"padding": 0, "straight": 1, "premultiplied": 2}  # As in bw_alpha.
_DLPACK_HOST = (1, 3)  # kDLCPU, kDLCUDAHost
_DLPACK_DEFAULT_STREAM = 1  # What CUDA calls stream 0.
_SAMPLE_TYPES = (np.dtype(np.uint8), np.dtype(np.uint16))


class Picture(NamedTuple):
    array: Any  # As the caller gave it.
    image: _native.Image
    host: NDArray[Any] | None = None  # The samples of `image`, unless they are on a GPU.
    original: NDArray[Any] | None = None  # If `host` is a copy: the view that it is a copy of.

    def written(self) -> Any:
        """The array, with what the library has written to the image."""
        if self.original is not None:
            self.original[...] = self.host
        return self.array

    def empty_like(self) -> Any:
        """An empty array of the same kind, shape and device, for a result."""
        return allocate(self.array, in_c_order=self.original is not None)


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


def _on_gpu(array: Any, bit_depth: int | None) -> Picture | None:
    if isinstance(array, np.ndarray) or not (exported := _cuda_export(array)):
        return None
    return Picture(array, _native.Image(exported[0], bit_depth or 0, exported[1]))


def export(array: Any) -> tuple[object, int]:
    """What the native module takes for a NumPy array or one on a GPU, and its CUDA stream."""
    return (array, 0) if isinstance(array, np.ndarray) else _cuda_export(array) or (array, 0)


def with_flow_samples(array: Any) -> Any:
    """The array with any floats as float32, and as NumPy's if it is on the host."""
    if _library_of(array, "torch", "Tensor"):
        array = array.detach().float() if array.is_floating_point() else array
        if array.is_cuda:
            return array
    if _library_of(array, "cupy", "ndarray"):
        with array.device:
            return array.astype(np.float32, copy=False) if array.dtype.kind == "f" else array
    if gpu_of(array) >= 0:
        raise TypeError(f"a {type(array).__name__} on a GPU: must be PyTorch's or CuPy's")
    host = host_view(array)
    if host.dtype.kind != "f" and host.dtype not in _SAMPLE_TYPES:
        raise TypeError(f"a picture of type {host.dtype}: must be uint8, uint16 or floats")
    return np.require(host, np.float32 if host.dtype.kind == "f" else None, "A")


def contiguous(array: Any) -> Any:
    """Of an array of NumPy, PyTorch or CuPy."""
    if cupy := _library_of(array, "cupy", "ndarray"):
        with array.device:
            return cupy.ascontiguousarray(array)
    return np.ascontiguousarray(array) if isinstance(array, np.ndarray) else array.contiguous()


def allocate_floats(like: Any, shape: tuple[int, ...]) -> Any:
    """An empty array of the same kind as `like`, which is NumPy's, PyTorch's or CuPy's."""
    if torch := _library_of(like, "torch", "Tensor"):
        return like.new_empty(shape, dtype=torch.float32)
    if cupy := _library_of(like, "cupy", "ndarray"):
        with like.device:
            return cupy.empty(shape, cupy.float32)
    return np.empty(shape, np.float32)


def host_view(array: Any) -> NDArray[Any]:
    """The memory of any library's array on the host."""
    return np.asarray(array if hasattr(array, "__array__") else _from_protocols(array))


def as_kind_of(like: object, array: NDArray[Any]) -> Any:
    """A tensor on the same memory if `like` is a tensor, and otherwise `array`."""
    torch = _library_of(like, "torch", "Tensor")
    return torch.from_numpy(array) if torch else array


def _on_host(array: Any) -> NDArray[Any]:
    host = host_view(array)
    if host.dtype not in _SAMPLE_TYPES:
        raise TypeError(f"a picture of type {host.dtype}: must be uint8 or uint16")
    return host


def _in_place(
    host: NDArray[Any], bit_depth: int | None, packed: bool | None
) -> _native.Image | None:
    """None if the samples need a copy: for the library's sake, or to be as `packed` says."""
    aligned = host.flags.aligned
    try:
        # DLPack cannot describe words at odd addresses. The copy only has its shape checked.
        image = _native.Image(host if aligned else host.copy(), bit_depth or 0, 0)
    except _native.StrideError:
        return None
    return image if aligned and (packed is None or packed == image.packed) else None


def channels_last(host: NDArray[Any]) -> NDArray[Any]:
    if host.ndim == 2:
        return host[..., np.newaxis]
    return host if host.shape[2] in (1, 3, 4) else np.moveaxis(host, 0, 2)


def _staging_array(view: NDArray[Any], packed: bool | None) -> NDArray[Any]:
    """An empty array of the shape (H, W, C) of `view`. None picks the layout nearer to `view`."""
    height, width, channels = view.shape
    if packed or (packed is None and abs(view.strides[2]) < abs(view.strides[1])):
        return np.empty(view.shape, view.dtype)
    return np.moveaxis(np.empty((channels, height, width), view.dtype), 0, 2)


def _check_depth(host: NDArray[Any], bit_depth: int, has_alpha: bool) -> None:
    if host.max(initial=0) >> bit_depth == 0:
        return
    highest = int(channels_last(host)[..., : 4 if has_alpha else 3].max())
    if highest >> bit_depth:
        raise ArgumentError(
            f"bit_depth={bit_depth}: a sample is {highest}, and must be at most "
            f"{(1 << bit_depth) - 1}; for samples in the high bits, as in P010, state no depth"
        )


def lend(
    array: Any, bit_depth: int | None = None, *, has_alpha: bool = False, packed: bool | None = None
) -> Picture:
    """A picture to be read. On the host it is copied if its strides or `packed` call for that."""
    if picture := _on_gpu(array, bit_depth):
        return picture
    host, view = _on_host(array), None
    if not (image := _in_place(host, bit_depth, packed)):
        view = channels_last(host)
        host = _staging_array(view, packed)
        host[...] = view
        image = _native.Image(host, bit_depth or 0, 0)
    if bit_depth and bit_depth < 8 * host.itemsize:
        _check_depth(host, bit_depth, has_alpha)
    return Picture(array, image, host, view)


def lend_source(
    array: Any, bit_depth: int | None, alpha: Alpha, interlaced: bool, packed: bool | None = None
) -> Picture:
    """A picture to be filtered. Unlike motion, a filter must know of alpha and of fields."""
    if alpha not in _ALPHAS:
        raise ArgumentError(f"alpha={alpha!r}: must be 'straight', 'premultiplied' or 'padding'")
    source = lend(array, bit_depth, has_alpha=alpha != "padding", packed=packed)
    source.image.set_meaning(_ALPHAS[alpha], bool(interlaced))
    return source


def lend_target(array: Any, bit_depth: int | None = None, source: Picture | None = None) -> Picture:
    """A picture to be written, which `written` gives. On the host it is laid out as `source`."""
    if picture := _on_gpu(array, bit_depth):
        return picture
    if not hasattr(array, "__dlpack__"):
        raise TypeError(f"out is a {type(array).__name__}: must be an array")
    host = _on_host(array)
    if not host.flags.writeable:
        raise ValueError("out is read-only")
    packed = source.image.packed if source else None
    image = _in_place(host, bit_depth, packed)
    if image and not (source and _overlaps_partly(host, source.host)):
        return Picture(array, image, host)
    view = channels_last(host)
    staging = _staging_array(view, packed)
    return Picture(array, _native.Image(staging, bit_depth or 0, 0), staging, view)


def _overlaps_partly(target: NDArray[Any], source: NDArray[Any] | None) -> bool:
    """The library paints a picture onto itself, but not onto a shifted or mirrored view of it."""
    return (
        source is not None
        and source is not target
        and np.may_share_memory(target, source)
        and target.__array_interface__ != source.__array_interface__
    )


def _from_protocols(array: Any) -> Any:
    return np.from_dlpack(array) if hasattr(array, "__dlpack__") else np.asarray(array)


def gpu_of(array: Any) -> int:
    """The index of the CUDA device that an array of any shape is on, or -1."""
    if not hasattr(array, "__dlpack_device__"):
        return -1
    kind, index = array.__dlpack_device__()
    return -1 if kind in _DLPACK_HOST else int(index)


def allocate(like: Any, shape: tuple[int, ...] | None = None, *, in_c_order: bool = False) -> Any:
    """An empty array of the same kind as `like`, and on its device.

    With a `shape` it holds bytes. Otherwise it has the shape and the type of `like`, and its axes
    are in the same order in memory, unless it is on the host and `in_c_order`.
    """
    if isinstance(like, np.ndarray):
        if shape:
            return np.empty(shape, np.uint8)
        return np.empty_like(like, order="C" if in_c_order else "K")
    if torch := _library_of(like, "torch", "Tensor"):
        if shape:
            return like.new_empty(shape, dtype=torch.uint8)
        return like.new_empty(like.shape) if in_c_order else torch.empty_like(like)
    if cupy := _library_of(like, "cupy", "ndarray"):
        with like.device:
            return cupy.empty(shape, cupy.uint8) if shape else cupy.empty_like(like)
    if gpu_of(like) >= 0:
        raise TypeError(f"blockwarp cannot allocate a {type(like).__name__}: give it out=")
    if shape and not hasattr(like, "__dlpack__"):
        raise TypeError(f"like is a {type(like).__name__}: must be an array")
    return allocate(_from_protocols(like), shape, in_c_order=in_c_order)

"""Dense optical flow of pairs of pictures, and of batches of them."""

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import as_kind_of, channels_last, gpu_of, host_view, lend
from ._engine import OptionValue, kept, option_texts
from ._errors import ArgumentError, OptionError
from ._motion import MotionEstimator

_OPTIONS = ("range", "cut_threshold", "backend", "device", "threads")


def _lend(picture: NDArray[Any]) -> _native.Image:
    if picture.dtype.kind == "f":
        # Resampling overshoots a little. Anything more is another scale, such as 0 to 255.
        low, high = picture.min(initial=0), picture.max(initial=0)
        if not -0.5 <= low <= high <= 1.5:
            raise ArgumentError(f"a picture has floats from {low} to {high}: must be 0 to 1")
        picture = np.rint(picture.clip(0, 1).astype(np.float32) * 65535).astype(np.uint16)
    return lend(picture).image


def _pairs(
    current: NDArray[Any], reference: NDArray[Any]
) -> tuple[list[_native.Image], list[tuple[int, int]]]:
    """The distinct pictures of two batches, and each pair as two indices of those."""
    images: list[_native.Image] = []
    indices: dict[object, int] = {}

    def index_of(picture: NDArray[Any]) -> int:
        place = picture.ctypes.data, picture.strides, picture.dtype
        if place not in indices:
            indices[place] = len(images)
            images.append(_lend(picture))
        return indices[place]

    return images, [(index_of(a), index_of(b)) for a, b in zip(current, reference, strict=True)]


@overload
def flow(
    current: object, reference: object, confidence: Literal[False] = False, **options: OptionValue
) -> Any: ...
@overload
def flow(
    current: object, reference: object, confidence: Literal[True], **options: OptionValue
) -> tuple[Any, Any]: ...
def flow(
    current: object, reference: object, confidence: bool = False, **options: OptionValue
) -> Any:
    """For each pixel of `current`, the (x, y) in pixels that lead to it in `reference`.

    Takes two pictures, or two batches of shape (N, C, H, W). Gives float32 of shape (2, H, W) or
    (N, 2, H, W), and with `confidence` also its confidence, which has 1 in place of the 2.
    """
    if others := option_texts(options).keys() - _OPTIONS:
        raise OptionError(f"{min(others)}: flow takes only {', '.join(_OPTIONS)}")
    if max(gpu_of(current), gpu_of(reference)) >= 0:
        raise TypeError("a picture is on a GPU: flow takes arrays in host memory")
    ours, theirs = host_view(current), host_view(reference)
    if ours.shape != theirs.shape or ours.ndim not in (2, 3, 4):
        raise ArgumentError(
            f"the shapes {ours.shape} and {theirs.shape}: must be the same, and that of a picture "
            "or a batch"
        )
    is_batch = ours.ndim == 4
    if not is_batch:
        ours, theirs = ours[np.newaxis], theirs[np.newaxis]
    images, pairs = _pairs(ours, theirs)
    size = channels_last(np.broadcast_to(0, ours.shape[1:])).shape[:2]
    vectors = np.empty((len(pairs), 2, *size), np.float32)
    trust = np.empty((len(pairs), 1, *size), np.float32) if confidence else None
    kept(MotionEstimator, options, -1)._handle.flow(images, pairs, vectors, trust)

    def result(planes: NDArray[np.float32]) -> Any:
        return as_kind_of(current, planes if is_batch else planes[0])

    return result(vectors) if trust is None else (result(vectors), result(trust))

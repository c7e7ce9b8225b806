"""Dense optical flow of pairs of pictures, and of batches of them."""

from typing import Any, Literal, overload

import numpy as np

from . import _native
from ._arrays import allocate_floats, as_kind_of, contiguous, export, gpu_of, with_flow_samples
from ._engine import OptionValue, kept, option_texts
from ._errors import ArgumentError, OptionError
from ._motion import MotionEstimator

_OPTIONS = ("range", "cut_threshold", "backend", "device", "threads")


def _lend(current: Any, reference: Any) -> tuple[_native.Images, _native.Images]:
    """The library takes two batches of one layout. Only arrays that it cannot read are copied."""
    try:
        ours, theirs = _native.Images(*export(current)), _native.Images(*export(reference))
        if ours.packed == theirs.packed:
            return ours, theirs
    except _native.StrideError:
        pass
    return (
        _native.Images(*export(contiguous(current))),
        _native.Images(*export(contiguous(reference))),
    )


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
    (N, 2, H, W), and with `confidence` also its confidence, which has 1 in place of the 2. For
    arrays on a GPU it only queues the work, in the current stream.
    """
    if others := option_texts(options).keys() - _OPTIONS:
        raise OptionError(f"{min(others)}: flow takes only {', '.join(_OPTIONS)}")
    gpu = gpu_of(current)
    if gpu != gpu_of(reference):
        raise ArgumentError("the two arguments are on different devices")
    ours, theirs = with_flow_samples(current), with_flow_samples(reference)
    if ours.shape != theirs.shape or ours.ndim not in (2, 3, 4):
        raise ArgumentError(
            f"the shapes {tuple(ours.shape)} and {tuple(theirs.shape)}: must be the same, and that "
            "of a picture or a batch"
        )
    if ours.dtype != theirs.dtype:
        raise ArgumentError(f"the types {ours.dtype} and {theirs.dtype}: must be the same")

    images = _lend(ours, theirs)
    engine = kept(MotionEstimator, options, gpu)
    engine._check_device(*images)
    batch = tuple(ours.shape[:1]) if ours.ndim == 4 else ()
    size = images[0].height, images[0].width
    vectors = allocate_floats(ours, (*batch, 2, *size))
    trust = allocate_floats(ours, (*batch, 1, *size)) if confidence else None
    engine._handle.flow(*images, export(vectors)[0], None if trust is None else export(trust)[0])
    if gpu >= 0:
        return vectors if trust is None else (vectors, trust)

    if np.isnan(vectors[..., 0, 0]).any():
        low, high = np.min([ours.min(), theirs.min()]), np.max([ours.max(), theirs.max()])
        raise ArgumentError(f"a picture has floats from {low} to {high}: must be 0 to 1")
    if trust is None:
        return as_kind_of(current, vectors)
    return as_kind_of(current, vectors), as_kind_of(current, trust)

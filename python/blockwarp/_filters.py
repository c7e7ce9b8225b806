"""Runs any of the library's filters over a series of pictures."""

import functools
import inspect
import os
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, Protocol

from . import _native
from ._arrays import Alpha, Array, Picture, lend_source, lend_target
from ._engine import Frames, OptionValue, StreamEngine, first_gpu, on_gpu, option_string
from ._errors import ArgumentError

FILTERS = _native.filters()

# Large enough for any real rate, and small enough to find 60000/1001 again in its float.
_LARGEST_DENOMINATOR = 1_000_000


class _Filter(StreamEngine):
    _handle: _native.Filter

    def __init__(self, name: str, options: Mapping[str, OptionValue]) -> None:
        self._handle = _native.Filter(os.fsencode(name), option_string(options))


def _source_rate(value: object) -> Fraction:
    """`value` is a number, or text such as "30000/1001"."""
    try:
        rate = Fraction(str(value)).limit_denominator(_LARGEST_DENOMINATOR)
    except (ValueError, ZeroDivisionError):
        rate = Fraction(0)
    if not 0 < rate.numerator < 2**31:
        raise ArgumentError(
            f"source_fps={value}: must be a frame rate, such as 25, 29.97 or 30000/1001"
        )
    return rate


def _results(
    name: str,
    options: Mapping[str, OptionValue],
    sources: Iterable[Picture],
    source_rate: Fraction,
    bit_depth: int | None,
) -> Iterator[Any]:
    # By number. A result is allocated like its source, and no later result has an earlier source.
    pending: dict[int, Picture] = {}

    def timed() -> Frames:
        for number, source in enumerate(sources):
            pending[number] = source
            yield source.image, (number, source_rate.denominator, source_rate.numerator)

    gpu, frames = first_gpu(timed())
    engine = _Filter(name, on_gpu(options, gpu))
    for number in engine._run(frames, engine._handle.receive):
        for earlier in range(next(iter(pending)), number):
            del pending[earlier]
        source = pending[number]
        target = lend_target(source.empty_like(), bit_depth, source)
        engine._handle.copy_result(target.image)
        yield target.written()


def run_filter(
    name: str,
    pictures: Iterable[Array],
    *,
    bit_depth: int | None = None,
    alpha: Alpha = "straight",
    interlaced: bool = False,
    source_fps: float | Fraction | str | None = None,
    **options: OptionValue,
) -> Iterator[Array]:
    """Gives the results of the filter `name` in order, each in a new array like its picture.

    `alpha` says what a fourth channel holds. With `interlaced`, the even and the odd rows are two
    fields. A filter that sets the frame rate needs that of the pictures, as `source_fps`.
    """
    if name not in FILTERS:
        raise ArgumentError(f"there is no filter {name!r}: must be one of {', '.join(FILTERS)}")
    # Iterating over such an array would give its rows, and each row would pass for a gray picture.
    if len(shape := tuple(getattr(pictures, "shape", ()))) == 3 and shape[2] in (1, 3, 4):
        raise ArgumentError(f"the shape {shape} is that of one picture: pass it as [picture]")
    if _native.filter_sets_rate(os.fsencode(name), option_string(options)) and source_fps is None:
        raise ArgumentError(f"{name} sets the frame rate, so it needs source_fps")
    source_rate = _source_rate(1 if source_fps is None else source_fps)
    sources = (lend_source(picture, bit_depth, alpha, interlaced) for picture in pictures)
    return _results(name, options, sources, source_rate, bit_depth)


class FilterFunction(Protocol):
    def __call__(self, pictures: Iterable[Array], **keywords: Any) -> Iterator[Array]: ...


def filter_function(name: str) -> FilterFunction:
    """`run_filter` for one filter, as a function that help() and pickle know by that name."""

    def function(pictures: Iterable[Array], **keywords: Any) -> Iterator[Array]:
        return run_filter(name, pictures, **keywords)

    summary, options = FILTERS[name]
    lines = (f"{option}={default or None}: {text}" for option, text, default in options)
    function.__doc__ = "\n".join(
        [summary, "", "The keywords are those of run_filter, and:", *lines]
    )
    function.__module__, function.__name__, function.__qualname__ = "blockwarp", name, name
    function.__signature__ = inspect.signature(functools.partial(run_filter, name))  # type: ignore[attr-defined]
    return function

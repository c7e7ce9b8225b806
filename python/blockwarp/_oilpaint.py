"""Oil paint."""

from typing import Any, TypeVar

from . import _native
from ._arrays import Picture, allocate, lend
from ._engine import Engine, OptionValue, kept, option_string

Array = TypeVar("Array")


class OilPainter(Engine):
    """Paints pictures. Calls on one painter take turns."""

    _handle: _native.Paint

    def __init__(self, **options: OptionValue) -> None:
        self._handle = _native.Paint(option_string(options))

    def __call__(
        self, picture: Array, *, out: Array | None = None, bit_depth: int | None = None
    ) -> Array:
        """Gives the painting in a new array like `picture`, or in `out`, which may be `picture`."""
        painting: Array = self._paint(*_source_and_target(picture, out, bit_depth))
        return painting

    def _paint(self, source: Picture, target: Picture) -> Any:
        self._check_reach(source.image, target.image)
        self._handle.paint(source.image, target.image)
        return target.array


def _source_and_target(picture: object, out: object, depth: int | None) -> tuple[Picture, Picture]:
    source = lend(picture, depth)
    return source, lend(allocate(source.array) if out is None else out, depth, writing=True)


def oilpaint(
    picture: Array,
    *,
    out: Array | None = None,
    bit_depth: int | None = None,
    **options: OptionValue,
) -> Array:
    """Gives the painting in a new array like `picture`, or in `out`, which may be `picture`."""
    source, target = _source_and_target(picture, out, bit_depth)
    painter = kept(OilPainter, options, max(source.image.gpu, target.image.gpu))
    painting: Array = painter._paint(source, target)
    return painting

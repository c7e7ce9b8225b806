"""Oil paint."""

from typing import Any

from . import _native
from ._arrays import Alpha, Array, Picture, lend_source, lend_target
from ._engine import Engine, OptionValue, kept, option_string


class OilPainter(Engine):
    """Paints pictures. Calls on one painter take turns."""

    _handle: _native.Paint

    def __init__(self, **options: OptionValue) -> None:
        self._handle = _native.Paint(option_string(options))

    def __call__(
        self,
        picture: Array,
        *,
        out: Array | None = None,
        bit_depth: int | None = None,
        alpha: Alpha = "straight",
        interlaced: bool = False,
    ) -> Array:
        """As `oilpaint`."""
        painting: Array = self._paint(*_pictures(picture, out, bit_depth, alpha, interlaced))
        return painting

    def _paint(self, source: Picture, target: Picture) -> Any:
        self._check_device(source.image, target.image)
        self._handle.paint(source.image, target.image)
        return target.written()


def _pictures(
    picture: object, out: object, depth: int | None, alpha: Alpha, interlaced: bool
) -> tuple[Picture, Picture]:
    """The source and the target, which the library wants both packed or both planar."""
    source = lend_source(picture, depth, alpha, interlaced)
    target = lend_target(source.empty_like() if out is None else out, depth, source)
    if source.image.packed != target.image.packed:  # The target is on a GPU.
        source = lend_source(picture, depth, alpha, interlaced, target.image.packed)
    return source, target


def oilpaint(
    picture: Array,
    *,
    out: Array | None = None,
    bit_depth: int | None = None,
    alpha: Alpha = "straight",
    interlaced: bool = False,
    **options: OptionValue,
) -> Array:
    """Gives the painting in a new array like `picture`, or in `out`, which may be `picture`.

    `alpha` says what a fourth channel holds. With `interlaced`, the even and the odd rows are two
    fields, which are painted apart.
    """
    source, target = _pictures(picture, out, bit_depth, alpha, interlaced)
    painter = kept(OilPainter, options, max(source.image.gpu, target.image.gpu))
    painting: Array = painter._paint(source, target)
    return painting

"""One frame's motion, as a table and as a dense array."""

import dataclasses
import functools
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import ArgumentError

_BW_BLOCK = np.dtype(
    [
        *((name, "u2") for name in ("x", "y")),
        *((name, "u1") for name in ("w", "h", "cu_size", "part_mode")),
        *((name, "i2") for name in ("mv_x", "mv_y", "reference")),
        *((name, "u1") for name in ("chosen", "confidence")),
        *((name, "u8") for name in ("distortion", "cost")),
    ]
)
_DIRECTIONS = {None: 0, "prev": -1, "next": 1}  # As in bw_direction.
PART_MODES = np.array([_native.part_mode_name(mode) for mode in range(8)])

# The columns of a CSV dump. They are signed and wide, so that w * h and x - 8 come out right.
ROW = np.dtype(
    [
        ("frame", "i8"),
        ("time", "f8"),
        ("ref_frame", "i8"),
        *((name, "i4") for name in ("x", "y", "w", "h")),
        *((name, "f4") for name in ("mv_x", "mv_y")),
        *((name, "i8") for name in ("distortion", "cost")),
        ("cu_size", "i4"),
        ("part_mode", PART_MODES.dtype),
        ("chosen", "?"),
        ("confidence", "f4"),
    ],
    align=True,
)


@dataclasses.dataclass(eq=False)
class MotionField:
    """The block at (x, y) of this frame matches that at (x + mv_x, y + mv_y) of its reference."""

    frame: int
    time: float
    """Seconds; NaN if unknown."""
    width: int
    height: int
    block_size: int
    """The fixed grid's, or 0 for the tree."""
    mean_motion: float
    mean_distortion: float
    scene_cut: bool
    cut_score: float
    """0 to 1. `scene_cut` is set from the option `cut_threshold` up."""
    camera: tuple[float, float, float, float, float, float]
    """a to f: the background at (x, y) moves by (a x + b y + c, d x + e y + f)."""
    _bytes: NDArray[np.uint8] = dataclasses.field(repr=False)
    # With dense=1: planes of x and y, to the earlier and to the later reference.
    _dense: list[NDArray[np.float32] | None] = dataclasses.field(repr=False)

    @functools.cached_property
    def blocks(self) -> NDArray[np.void]:
        """A structured array: a row for each block, with the columns of a CSV dump."""
        columns = columns_of(self)
        columns["part_mode"] = PART_MODES[columns["part_mode"]]
        rows = np.zeros(len(columns["x"]), ROW)
        for name, column in columns.items():
            rows[name] = column
        return rows

    def flow(
        self, step: int = 1, direction: Literal["prev", "next"] | None = None
    ) -> NDArray[np.float32]:
        """(mv_x, mv_y) at every `step`th pixel, shaped (⌈height / step⌉, ⌈width / step⌉, 2).

        It is the motion of one frame: a vector into a reference that is further away is divided by
        that distance. The direction is "prev" unless the field has only later references. Where it
        has none in that direction, all is NaN. With dense=1 it is the dense flow, and otherwise
        that of the blocks.
        """
        if step < 1:
            raise ArgumentError(f"step={step}: must be 1 or more")
        if direction not in _DIRECTIONS:
            raise ArgumentError(f"direction={direction!r}: must be 'prev' or 'next'")
        flow = np.empty((-(-self.height // step), -(-self.width // step), 2), np.float32)
        _native.fill_flow(
            self._bytes, self._dense, self.width, self.height, step, _DIRECTIONS[direction], flow
        )
        return flow


def columns_of(field: MotionField) -> dict[str, NDArray[Any]]:
    """ROW's columns in its order, of any type, with `part_mode` as an index of PART_MODES."""
    blocks = field._bytes.view(_BW_BLOCK)
    derived = {
        "frame": np.full(len(blocks), field.frame),
        "time": np.full(len(blocks), field.time),
        "ref_frame": blocks["reference"] + np.int64(field.frame),
        "mv_x": blocks["mv_x"] / np.float32(4),
        "mv_y": blocks["mv_y"] / np.float32(4),
        "confidence": blocks["confidence"] / np.float32(100),
    }
    return {name: derived[name] if name in derived else blocks[name] for name in ROW.names or ()}

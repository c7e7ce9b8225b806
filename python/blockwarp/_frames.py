"""Makes images of decoded frames, with the filters that ffmpeg puts before any other."""

import math
import re
from collections.abc import Sequence
from typing import TypeAlias

import av
import numpy as np

from . import _native
from ._container import Picture

Filter: TypeAlias = tuple[str, str | None]

_DEEP = "(|(9|1[0-6])le)"
# Pixel formats that the library takes as they are, by bw_format. All others are converted.
_PATTERNS = {
    0: f"gray{_DEEP}",
    **{
        number: f"yuv[aj]?{chroma}p{_DEEP}"
        for number, chroma in enumerate((420, 422, 444, 440, 411, 410), 1)
    },
    12: "rgb24|rgb48le",
    13: "bgr24|bgr48le",
    14: "rgba|rgb0|rgba64le",
    15: "bgra|bgr0|bgra64le",
    16: "argb|0rgb",
    17: "abgr|0bgr",
    18: f"gbra?p{_DEEP}",
}
_FORMATS = {
    name: number
    # In FFmpeg's order, which settles ties between two that would do as well.
    for name in sorted(av.video.format.names, key=lambda name: int(av.VideoFormat(name)))  # type: ignore[call-overload]
    for number, pattern in _PATTERNS.items()
    if re.fullmatch(pattern, name)
}
_UNSPECIFIED = 2  # A matrix, primaries or a transfer curve.
_UNSTATED_RANGE, _FULL_RANGE = 0, 2


def _rotation_filters(matrix: Sequence[int]) -> list[Filter]:
    """The display matrix m shows the stored (x, y) at (m[0] x + m[3] y, m[1] x + m[4] y)."""
    if not matrix:
        return []
    across, down = math.hypot(matrix[0], matrix[3]), math.hypot(matrix[1], matrix[4])
    clockwise = round(math.degrees(math.atan2(matrix[1] * across, matrix[0] * down))) % 360
    if clockwise == 90:
        return [("transpose", "cclock_flip" if matrix[3] > 0 else "clock")]
    if clockwise == 270:
        return [("transpose", "clock_flip" if matrix[3] < 0 else "cclock")]
    if clockwise in (0, 180):
        flips = ("hflip", matrix[0]), ("vflip", matrix[4])
        return [(name, None) for name, scale in flips if scale < 0]
    # ffmpeg leaves a picture that is one degree off as it is.
    return [("rotate", f"{clockwise}*PI/180")] if clockwise > 1 else []


def _source(frame: av.VideoFrame) -> str:
    return (
        f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}"
        f":range={frame.color_range}:time_base=1/1"
    )


def _image(frame: av.VideoFrame) -> _native.Image:
    name = frame.format.name
    planes = [(plane.buffer_ptr, plane.line_size) for plane in frame.planes[:3]]
    if name.startswith("gbr"):
        planes = [planes[2], planes[0], planes[1]]
    stated = frame.color_range
    full_range = stated == _FULL_RANGE or (stated == _UNSTATED_RANGE and name.startswith("gray"))
    depth = frame.format.components[0].bits
    return _native.Image(
        frame, _FORMATS[name], frame.width, frame.height, depth, full_range, planes
    )


class Converter:
    """Assembles, crops, turns and converts the frames of one picture."""

    def __init__(self, picture: Picture, codec: str, threads: int) -> None:
        self._picture, self._threads = picture, threads
        # H.264 and HEVC state a rotation once, and it holds for the frames that follow.
        self._rotation_persists = codec in ("h264", "hevc")
        self._last_rotation: list[Filter] = []
        self.has_reused_a_rotation = False
        self._rotations: dict[int, list[Filter]] = {}
        self._graph = av.filter.Graph()
        self._built_for: object = None

    def __call__(self, frames: Sequence[av.VideoFrame]) -> _native.Image:
        """There is a frame for each tile."""
        filters = [*self._layout_filters(), *self._rotation_filters(frames[0])]
        if not filters and frames[0].format.name in _FORMATS:
            return _image(frames[0])
        sources = list(map(_source, frames))
        if self._built_for != (sources, filters):
            self._build(sources, [*filters, ("format", "|".join(_FORMATS))])
            self._built_for = sources, filters
        for position, frame in enumerate(frames):
            # Nothing here turns YUV to RGB, yet FFmpeg's scaler refuses tags that it does not know.
            frame.colorspace = frame.color_primaries = frame.color_trc = _UNSPECIFIED
            frame.pts = 0
            self._graph.vpush(frame, position)
        if len(frames) > 1:  # xstack waits to see whether a later tile follows.
            self._graph.vpush(None)
        return _image(self._graph.vpull())

    def _layout_filters(self) -> list[Filter]:
        tiles, (top, bottom, left, right) = self._picture.tiles, self._picture.crop
        filters: list[Filter] = []
        if len(tiles) > 1:
            layout = "|".join(f"{tile.x}_{tile.y}" for tile in tiles)
            fill = self._picture.background.hex()
            filters.append(("xstack", f"inputs={len(tiles)}:layout={layout}:fill=0x{fill}"))
        if any(self._picture.crop):
            filters.append(("crop", f"w=iw-{left + right}:h=ih-{top + bottom}:x={left}:y={top}"))
        return filters

    def _rotation_filters(self, frame: av.VideoFrame) -> list[Filter]:
        if self._picture.matrix is not None:
            return _rotation_filters(self._picture.matrix)
        # Reading a frame's side data keeps it alive until a garbage collection, so avoid that.
        if self._last_rotation and not frame.rotation and "DISPLAYMATRIX" not in frame.side_data:
            self.has_reused_a_rotation = True
            return self._last_rotation
        if frame.rotation not in self._rotations:
            data = frame.side_data.get("DISPLAYMATRIX")
            matrix = np.frombuffer(bytes(data), np.int32).tolist() if data else []
            self._rotations[frame.rotation] = _rotation_filters(matrix)
        if self._rotation_persists:
            self._last_rotation = self._rotations[frame.rotation]
        return self._rotations[frame.rotation]

    def _build(self, sources: list[str], filters: list[Filter]) -> None:
        self._graph = graph = av.filter.Graph()
        graph.threads = self._threads
        chain = [graph.add(name, arguments) for name, arguments in (*filters, ("buffersink", None))]
        for position, source in enumerate(sources):
            graph.add("buffer", source).link_to(chain[0], 0, position)
        graph.link_nodes(*chain).configure()

"""What a container says of its pictures and PyAV does not pass on: crops, and grids of tiles.

The libavformat that PyAV has loaded reads the file's header once more, through ctypes.
"""

import ctypes
import os
from ctypes import POINTER, Structure, c_int, c_int64, c_size_t, c_uint, c_void_p
from typing import Any, NamedTuple

import av
import numpy as np

from ._errors import DataError, UnavailableError

# The major versions of libavformat whose structs begin as those below do.
_KNOWN_VERSIONS = (62, 63)
_DEMUXERS = ("mov", "matroska")  # No other has crops or grids.
_DISPLAY_MATRIX, _FRAME_CROPPING = 5, 36  # As in AVPacketSideDataType.
_TILE_GRID = 3  # As in AVStreamGroupParamsType.


class Margins(NamedTuple):
    top: int = 0
    bottom: int = 0
    left: int = 0
    right: int = 0


class Tile(NamedTuple):
    stream: int
    x: int
    y: int


class Picture(NamedTuple):
    """A video stream, or a grid of tiles that are a stream each, as in a phone's HEIC photo."""

    tiles: list[Tile]  # One, for a stream.
    area: int
    is_default: bool
    crop: Margins
    matrix: tuple[int, ...] | None = None  # A grid's. A stream's comes with its frames.
    background: bytes = b""  # RGBA, between tiles.


def _struct(**members: Any) -> Any:
    return type("Struct", (Structure,), {"_fields_": list(members.items())})


# Only the leading members of each.
_SideData = _struct(data=c_void_p, size=c_size_t, type=c_int)
_CodecParameters = _struct(
    codec_type=c_int,
    codec_id=c_int,
    codec_tag=c_uint,
    extradata=c_void_p,
    extradata_size=c_int,
    coded_side_data=POINTER(_SideData),
    nb_coded_side_data=c_int,
)
_Stream = _struct(av_class=c_void_p, index=c_int, id=c_int, codecpar=POINTER(_CodecParameters))
_TileGrid = _struct(
    av_class=c_void_p,
    nb_tiles=c_uint,
    coded_width=c_int,
    coded_height=c_int,
    offsets=POINTER(_struct(idx=c_uint, horizontal=c_int, vertical=c_int)),
    background=ctypes.c_uint8 * 4,
    horizontal_offset=c_int,
    vertical_offset=c_int,
    width=c_int,
    height=c_int,
    coded_side_data=POINTER(_SideData),
    nb_coded_side_data=c_int,
)
_StreamGroup = _struct(
    av_class=c_void_p,
    priv_data=c_void_p,
    index=c_uint,
    id=c_int64,
    type=c_int,
    tile_grid=POINTER(_TileGrid),
    metadata=c_void_p,
    nb_streams=c_uint,
    streams=POINTER(POINTER(_Stream)),
    disposition=c_int,
)
_FormatContext = _struct(
    class_to_pb=c_void_p * 5,
    ctx_flags=c_int,
    nb_streams=c_uint,
    streams=POINTER(POINTER(_Stream)),
    nb_stream_groups=c_uint,
    stream_groups=POINTER(POINTER(_StreamGroup)),
)


def _side_data(owner: Any, kind: int) -> bytes:
    entries = (owner.coded_side_data[i] for i in range(owner.nb_coded_side_data))
    return next((ctypes.string_at(one.data, one.size) for one in entries if one.type == kind), b"")


def _margins(side_data: bytes) -> Margins:
    return Margins(*np.frombuffer(side_data[:16], "<u4").tolist())


def _grid(group: Any) -> Picture:
    grid = group.tile_grid[0]
    top, left = grid.vertical_offset, grid.horizontal_offset
    return Picture(
        [
            Tile(group.streams[place.idx][0].index, place.horizontal, place.vertical)
            for place in grid.offsets[: grid.nb_tiles]
        ],
        grid.width * grid.height,
        bool(group.disposition & av.stream.Disposition.default),
        Margins(
            top, grid.coded_height - grid.height - top, left, grid.coded_width - grid.width - left
        ),
        tuple(np.frombuffer(_side_data(grid, _DISPLAY_MATRIX), np.int32).tolist()),
        bytes(grid.background),
    )


def _read_header(path: str) -> tuple[dict[int, Margins], list[Picture]]:
    """Each stream's crop, and the grids."""
    version = av.library_versions["libavformat"][0]
    if version not in _KNOWN_VERSIONS:
        raise UnavailableError(
            f"PyAV {av.__version__} has libavformat {version}, and blockwarp knows only "
            f"{' and '.join(map(str, _KNOWN_VERSIONS))}: install blockwarp[video] with pip"
        )
    library = ctypes.CDLL(av.container.core.__file__)  # It also finds the symbols that PyAV links.
    opened = POINTER(_FormatContext)()
    if library.avformat_open_input(ctypes.byref(opened), os.fsencode(path), None, None) < 0:
        raise DataError("its header has changed while it was being read")
    try:
        context = opened[0]
        streams = (stream[0] for stream in context.streams[: context.nb_streams])
        groups = (context.stream_groups[i][0] for i in range(context.nb_stream_groups))
        return (
            {one.index: _margins(_side_data(one.codecpar[0], _FRAME_CROPPING)) for one in streams},
            [_grid(group) for group in groups if group.type == _TILE_GRID],
        )
    finally:
        library.avformat_close_input(ctypes.byref(opened))


def main_picture(container: av.container.InputContainer, path: str) -> Picture | None:
    """The one that ffmpeg takes, but never cover art."""
    crops: dict[int, Margins] = {}
    grids: list[Picture] = []
    if container.format.name.startswith(_DEMUXERS) and os.path.isfile(path):
        crops, grids = _read_header(path)

    def picture_of(stream: av.VideoStream) -> Picture:
        codec = stream.codec_context
        # A pipe cannot be read twice, and only PyAV 19 can tell its crop.
        stated = getattr(codec, "coded_side_data", {}).get("frame_cropping", b"")
        return Picture(
            [Tile(stream.index, 0, 0)],
            codec.width * codec.height,
            av.stream.Disposition.default in stream.disposition,
            crops.get(stream.index) or _margins(stated),
        )

    cover = av.stream.Disposition.attached_pic
    streams = [s for s in container.streams.video if s.codec_context and cover not in s.disposition]
    decodable = {stream.index for stream in streams}
    grids = [
        grid
        for grid in grids
        if len(grid.tiles) > 1 and all(tile.stream in decodable for tile in grid.tiles)
    ]
    return max(
        (*grids, *map(picture_of, streams)),
        key=lambda picture: picture.area + 5_000_000 * picture.is_default,
        default=None,
    )

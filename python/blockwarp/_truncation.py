"""Tells that a file is cut short where its demuxer ends without an error."""

import os
from typing import BinaryIO

import av

# Stated durations are rounded, and may count padding that no packet holds.
_DURATION_SLACK_SECONDS = 0.5
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"


def _ebml_size(file: BinaryIO) -> int:
    """Reads a size, whose leading zeros count its further bytes. 0 if it is unknown."""
    first = file.read(1)
    length = 9 - int.from_bytes(first).bit_length()
    unknown = (1 << 7 * length) - 1
    size = int.from_bytes(first + file.read(length - 1)) & unknown
    return 0 if size == unknown else size


def _lacks_its_end(demuxer: str, path: str) -> bool:
    with open(path, "rb") as file:
        file_size = os.fstat(file.fileno()).st_size
        if demuxer == "gif":
            file.seek(max(file_size - 4096, 0))
            return not file.read().rstrip(b"\0\r\n").endswith(b";")
        file.seek(4)
        file.seek(_ebml_size(file), os.SEEK_CUR)
        return file.read(4) == _MATROSKA_SEGMENT and _ebml_size(file) + file.tell() > file_size


def is_cut_short(
    container: av.container.InputContainer, path: str, end_byte: int, end_seconds: float
) -> bool:
    """Its video's packets have ended at `end_byte`, and those of all streams at `end_seconds`."""
    demuxer = container.format.name
    if demuxer == "yuv4mpegpipe" and end_byte < (container.size or 0):
        return True
    if (
        demuxer in ("gif", "matroska,webm")
        and os.path.isfile(path)
        and _lacks_its_end(demuxer, path)
    ):
        return True
    stated = (container.duration or 0) / av.time_base
    return bool(end_seconds) and end_seconds < stated - _DURATION_SLACK_SECONDS

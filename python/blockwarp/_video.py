"""Reads a video file with PyAV, as the command would: upright, and at its own bit depth."""

from __future__ import annotations

import bisect
import functools
import itertools
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import lend
from ._errors import DamageWarning, DataError, UnsupportedError

# Formats whose first plane is luma, and planar RGB. All others are converted to one of them.
_LUMA_FIRST = re.compile(r"(gray|yuv[aj]?\d{3}p)(|(9|1\d)le)|nv(12|21|16|24|42)")
_PLANAR_RGB = re.compile(r"gbra?p(|(9|1\d)le)")
# A file is cut short if it ends this long before the duration that it states.
_DURATION_SLACK_SECONDS = 0.5


class Span(NamedTuple):
    """Consecutive frames that are decoded without those before them. Times are in ticks."""

    times: list[int]
    key_time: int  # Of the key frame to start from.
    seek_time: int  # At or before that.


class SpanError(Exception):
    """A span did not decode to exactly the frames that the file's packets promised."""


class Timeline(NamedTuple):
    """What the packets say of a file's frames, in display order."""

    times: list[int]
    keys: list[int]  # The numbers of the key frames, from 0.
    seek_times: list[int]  # For each of them.

    def span(self, start: int, stop: int) -> Span:
        key = bisect.bisect_right(self.keys, start) - 1
        return Span(self.times[start:stop], self.times[self.keys[key]], self.seek_times[key])


def _plane(frame: av.VideoFrame, index: int, bits: int) -> NDArray[Any]:
    plane, sample = frame.planes[index], np.dtype("u1" if bits <= 8 else "<u2")
    samples = np.frombuffer(plane, sample)  # type: ignore[call-overload]
    rows: NDArray[Any] = samples.reshape(plane.height, -1)
    return rows[:, : plane.width]


def _samples(frame: av.VideoFrame) -> tuple[NDArray[Any], int]:
    """Luma, or planes of R, G and B, and their depth."""
    layout = frame.format
    bits = layout.components[0].bits
    bottom_up = frame.planes[0].line_size < 0
    if _LUMA_FIRST.fullmatch(layout.name) and not bottom_up:
        return _plane(frame, 0, bits), bits
    if _PLANAR_RGB.fullmatch(layout.name) and not bottom_up:
        return np.stack([_plane(frame, index, bits) for index in (2, 0, 1)]), bits
    family = "gbrp" if layout.is_rgb or layout.has_palette else "yuv444p"
    if len(layout.components) <= 2 and not layout.has_palette:
        family = "gray"
    depth = "" if bits <= 8 else f"{bits if bits in (9, 10, 12, 14) else 16}le"
    if family + depth == layout.name:  # It would not be converted, and so stay bottom-up.
        family = "gbrap" if family == "gbrp" else "yuva444p"
    return _samples(frame.reformat(format=family + depth))


def _upright(samples: NDArray[Any], matrix: list[int]) -> NDArray[Any]:
    """The display matrix m shows the stored (x, y) at (m[0] x + m[3] y, m[1] x + m[4] y)."""
    transposed = abs(matrix[1]) > abs(matrix[0])
    across, down = (matrix[3], matrix[1]) if transposed else (matrix[0], matrix[4])
    turned = samples.swapaxes(-1, -2) if transposed else samples
    return turned[..., :: -1 if down < 0 else 1, :: -1 if across < 0 else 1]


class Video:
    """A file's main video stream. It can be read once, in one of three ways."""

    def __init__(self, path: str | os.PathLike[str], threads: int = 0) -> None:
        self._name, self._path = os.fspath(path), os.path.abspath(path)
        try:
            # Being absolute, a name with a colon in it is not taken for a URL.
            self._container = av.open(self._path, metadata_errors="ignore")
        except av.FFmpegError as error:
            if isinstance(error, OSError):
                raise OSError(error.errno, error.strerror, self._name) from None
            raise DataError(f"cannot read {self._name}: {error.strerror}") from None
        # PyAV has missing timestamps made up, which puts an AVI's B-frames out of order.
        self._container.flags &= ~av.container.Flags.gen_pts.value  # type: ignore[operator]
        streams = self._container.streams
        cover = av.stream.Disposition.attached_pic
        videos = [s for s in streams.video if s.codec_context and not s.disposition & cover]
        if not videos:
            self._container.close()
            raise UnsupportedError(f"cannot read {self._name}: it has no video")
        default = av.stream.Disposition.default
        self._stream = max(videos, key=lambda s: (default in s.disposition, s.width * s.height))
        # Or a crop at the left would be rounded down.
        self._stream.codec_context.flags |= av.codec.context.Flags.unaligned
        self._stream.thread_type = "AUTO"
        self._stream.codec_context.thread_count = threads
        self._tick = self._stream.time_base or Fraction(1, av.time_base)
        self._start = round(Fraction(self._container.start_time or 0, av.time_base) / self._tick)
        self._matrices: dict[int, list[int]] = {}
        self._latest_seconds = 0.0
        self._threaded, self._bad_end = threads != 1, False
        self.damaged = False

    def frames(self, *, warn: bool = True) -> Iterator[tuple[_native.Image, float]]:
        """Every frame that can be decoded, and its time."""
        count = 0
        for picture in self._pictures(0):
            count += 1
            yield picture
        if self._threaded and self._bad_end and os.path.isfile(self._path):
            # After a bad packet among the last, PyAV drops what the other threads still hold.
            for picture in Video(self._path, threads=1)._pictures(count):
                count += 1
                yield picture
        if count == 0:
            raise DataError(f"cannot read {self._name}: no frame could be decoded")
        if self.damaged and warn:
            message = f"{self._name} is damaged or cut short: {count} frames could be read"
            warnings.warn(message, DamageWarning, stacklevel=3)

    def timeline(self) -> Timeline | None:
        """Decodes nothing. None if the packets cannot say which frames there are."""
        times, keys = [], {}
        with self._container:
            for packet in self._packets():
                if packet.pts is None:
                    return None
                if not packet.is_discard:
                    times.append(packet.pts)
                if packet.is_keyframe:
                    keys[packet.pts] = packet.pts if packet.dts is None else packet.dts
        times.sort()
        numbers = [number for number, time in enumerate(times) if time in keys]
        if self.damaged or numbers[:1] != [0] or len(set(times)) < len(times):
            return None
        return Timeline(times, numbers, [keys[times[number]] for number in numbers])

    def span(self, span: Span) -> Iterator[tuple[_native.Image, float]]:
        """What `frames` gives for those frames, or SpanError."""
        with self._container:
            frames = self._decode(self._packets_from(span))
            frames = (one for one in frames if one.pts is None or one.pts >= span.times[0])
            for ticks in span.times:
                frame = next(frames, None)
                if frame is None or frame.pts != ticks or self.damaged:
                    raise SpanError(self._name)
                yield self._image(frame), self._seconds(ticks)

    def _pictures(self, first: int) -> Iterator[tuple[_native.Image, float]]:
        with self._container:
            timed = self._timed(self._decode(self._packets()))
            for frame, ticks in itertools.islice(timed, first, None):
                yield self._image(frame), self._seconds(ticks)

    def _packets_from(self, span: Span) -> Iterator[av.Packet[Any]]:
        packets = self._packets()
        first = next(packets, None)
        if first is None:
            return
        # The first packet may hold parameters, and names the encoder whose quirks to allow for.
        yield first
        if first.pts != span.key_time:
            try:
                self._container.seek(span.seek_time, stream=self._stream)
            except av.FFmpegError:
                raise SpanError(self._name) from None
            packets = self._packets()
            key = next((packet for packet in packets if packet.pts == span.key_time), None)
            if key is None:
                return
            self.damaged = False  # A seek may land within a packet.
            yield key
        yield from packets

    def _packets(self) -> Iterator[av.Packet[Any]]:
        end_byte = 0
        try:
            # The other streams tell whether the file is as long as it says.
            for packet in self._container.demux():
                if packet.pts is not None and packet.time_base:
                    end = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    self._latest_seconds = max(self._latest_seconds, end)
                if packet.stream_index == self._stream.index and packet.size:
                    self.damaged |= packet.is_corrupt
                    end_byte = (packet.pos or 0) + packet.size
                    yield packet
        except (av.InvalidDataError, av.EOFError):
            self.damaged = True
        if self._container.format.name == "yuv4mpegpipe":  # It drops half a frame without a word.
            self.damaged |= end_byte < (self._container.size or 0)
        if self._latest_seconds and self._container.duration:
            stated = self._container.duration / av.time_base
            self.damaged |= self._latest_seconds < stated - _DURATION_SLACK_SECONDS

    def _decode(self, packets: Iterable[av.Packet[Any]]) -> Iterator[av.VideoFrame]:
        """A frame that cannot be decoded is skipped, and the next may be whole."""
        decode = self._stream.codec_context.decode

        def frames_of(packet: av.Packet[Any] | None) -> list[av.VideoFrame]:
            try:
                frames = decode(packet)
            except av.FFmpegError as error:
                if isinstance(error, MemoryError):
                    raise
                self.damaged = True
                self._bad_end |= packet is None
                return []
            self.damaged |= any(frame.is_corrupt for frame in frames)
            return frames

        for packet in packets:
            self._bad_end = packet.is_corrupt
            yield from frames_of(packet)
        yield from frames_of(None)

    def _timed(self, frames: Iterable[av.VideoFrame]) -> Iterator[tuple[av.VideoFrame, int]]:
        """A frame whose times are missing or out of order follows its predecessor."""
        bare = self._container.format.flags & int(av.format.Flags.no_timestamps.value)  # type: ignore[call-overload]
        previous, following, shuffled = None, self._start, False
        for frame in frames:
            shuffled |= None not in (previous, frame.pts) and frame.pts < previous  # type: ignore[operator]
            previous = frame.pts
            stated = frame.dts if shuffled or frame.pts is None else frame.pts
            ticks = following if bare or stated is None else stated
            following = ticks + self._frame_ticks
            yield frame, ticks

    @functools.cached_property
    def _frame_ticks(self) -> int:
        rate = self._stream.codec_context.framerate or self._stream.guessed_rate or 25
        return max(1, round(1 / (rate * self._tick)))

    def _seconds(self, ticks: int) -> float:
        return float((ticks - self._start) * self._tick)

    def _image(self, frame: av.VideoFrame) -> _native.Image:
        # A frame whose side data is read lingers until a garbage collection, so few are asked.
        if frame.rotation not in self._matrices:
            data = frame.side_data.get("DISPLAYMATRIX")
            matrix = np.frombuffer(bytes(data), np.int32).tolist() if data else []
            self._matrices[frame.rotation] = matrix
        samples, bits = _samples(frame)
        if matrix := self._matrices[frame.rotation]:
            samples = _upright(samples, matrix)
        if samples.ndim == 3:  # With channels last, a narrow picture's shape is not ambiguous.
            samples = np.moveaxis(samples, 0, -1)
        return lend(samples, bits).image

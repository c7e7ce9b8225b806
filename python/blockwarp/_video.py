"""Decodes a video file with PyAV: wholly, or a span of its frames."""

from __future__ import annotations

import bisect
import contextlib
import ctypes
import itertools
import os
import warnings
import weakref
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import av

from . import _native
from ._container import main_picture
from ._engine import printable
from ._errors import DamageWarning, DataError, UnavailableError, UnsupportedError
from ._frames import Converter
from ._timestamps import Clock
from ._truncation import is_cut_short

# PyAV 18 fails on a tag that is not UTF-8 unless it is told not to, and 19 cannot be told.
_ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
)
_MOST_THREADS = 16  # FFmpeg's own limit for a decoder's default.
_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".jpe", ".jfif", ".mpo")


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


def _open(path: str) -> av.container.InputContainer:
    # A picture that exists is read itself, though its name looks like that of numbered files.
    is_picture = Path(path).suffix[1:].lower() in av.ContainerFormat("image2", "w").extensions
    options = {"pattern_type": "none"} if is_picture and os.path.exists(path) else {}
    container: av.container.InputContainer = av.open(
        path, "r", container_options=options, **_ANY_TAGS
    )
    # PyAV has missing timestamps made up, which puts an AVI's B-frames out of order.
    container.flags &= ~av.container.Flags.gen_pts.value  # type: ignore[operator]
    return container


_open_videos: weakref.WeakSet[Video] = weakref.WeakSet()


def _disown_open_videos() -> None:
    """A forked child has none of a decoder's threads, and would wait for them in freeing it."""
    for video in _open_videos:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(video))
        video.inherited = True


os.register_at_fork(after_in_child=_disown_open_videos)


class Video:
    """A file's main picture, as ffmpeg shows it. It can be read once, in one of three ways."""

    def __init__(self, path: str | os.PathLike[str], threads: int = 0) -> None:
        # Being absolute, a name with a colon in it is not taken for a URL.
        self._name, self.path = printable(path), str(Path(path).absolute())
        try:
            self._container = _open(self.path)
        except av.FFmpegError as error:
            if isinstance(error, OSError):
                raise OSError(error.errno, error.strerror, os.fspath(path)) from None
            raise DataError(f"cannot read {self._name}: {error.strerror}") from None
        picture = main_picture(self._container, self.path)
        if not picture:
            self._container.close()
            raise UnsupportedError(f"cannot read {self._name}: it has no video")
        threads = threads or min(_native.default_threads(), _MOST_THREADS)
        streams = {stream.index: stream for stream in self._container.streams.video}
        self._tiles = [streams[tile.stream] for tile in picture.tiles]
        self._stream = self._tiles[0]
        for stream in self._tiles:
            # Or a crop at the left would be rounded down.
            stream.codec_context.flags |= av.codec.context.Flags.unaligned
            stream.codec_context.thread_type = "AUTO"
            stream.codec_context.thread_count = threads if len(self._tiles) == 1 else 1
        # These two demuxers take a gain map or the other eye's view for a second frame.
        is_split = self._container.format.name in ("jpeg_pipe", "mjpeg")
        self._is_one_photo = is_split and self.path.lower().endswith(_PHOTO_SUFFIXES)
        self._convert = Converter(picture, self._stream.codec_context.name, threads)
        self._clock = Clock(self._container, self._stream)
        self._latest_seconds = 0.0
        self._threads, self._bad_end = threads, False
        self.damaged = self.inherited = False
        _open_videos.add(self)

    def frames(self, *, warn: bool = True) -> Iterator[tuple[_native.Image, float]]:
        """Every frame that can be decoded, and its time."""
        if self.inherited and os.path.isfile(self.path):  # It has not been begun.
            yield from Video(self.path, self._threads).frames(warn=warn)
            return
        count = 0
        for picture in self._pictures(0):
            count += 1
            yield picture
        if self._threads != 1 and self._bad_end and os.path.isfile(self.path):
            # After a bad packet among the last, PyAV drops what the other threads still hold.
            for picture in Video(self.path, threads=1)._pictures(count):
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
        with self._reading():
            for packet in self._packets():
                if packet.pts is None or self._clock.spliced or len(self._tiles) > 1:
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
        with self._reading():
            frames = self._decode(self._stream, self._packets_from(span))
            frames = (one for one in frames if one.pts is None or one.pts >= span.times[0])
            for ticks in span.times:
                frame = next(frames, None)
                if frame is None or frame.pts != ticks or self.damaged:
                    raise SpanError(self._name)
                image = self._image([frame])
                if self._convert.has_reused_a_rotation:  # A later span would not know of it.
                    raise SpanError(self._name)
                yield image, self._clock.seconds(ticks)

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        finally:
            if not self.inherited:
                self._container.close()

    def _pictures(self, first: int) -> Iterator[tuple[_native.Image, float]]:
        with self._reading():
            if len(self._tiles) > 1:
                yield from itertools.islice(self._assembled(), first, None)
                return
            timed = self._clock.timed(self._decode(self._stream, self._packets()))
            for frame, seconds in itertools.islice(timed, first, None):
                yield self._image([frame]), seconds

    def _assembled(self) -> Iterator[tuple[_native.Image, float]]:
        """The one picture of a grid, or nothing if a tile is missing."""
        packets, frames = list(self._packets()), {}
        for stream in set(self._tiles):
            own = (packet for packet in packets if packet.stream_index == stream.index)
            frames[stream.index] = next(self._decode(stream, own), None)
        tiles = [frame for stream in self._tiles if (frame := frames[stream.index])]
        if len(tiles) == len(self._tiles):
            yield self._image(tiles), 0.0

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
            packets = self._packets(after_seek=True)
            key = next((packet for packet in packets if packet.pts == span.key_time), None)
            if key is None:
                return
            self.damaged = False  # A seek may land within a packet.
            yield key
        yield from packets

    def _packets(self, *, after_seek: bool = False) -> Iterator[av.Packet[Any]]:
        end_byte, wanted = 0, {stream.index for stream in self._tiles}
        self._check_owner()
        try:
            # The other streams tell whether the file is as long as it says.
            for packet in self._container.demux():
                if packet.pts is not None and packet.time_base:
                    end = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    self._latest_seconds = max(self._latest_seconds, end)
                if not after_seek:
                    self._clock.close_splice(packet)
                if packet.stream_index in wanted and packet.size:
                    self.damaged |= packet.is_corrupt
                    end_byte = (packet.pos or 0) + packet.size
                    yield packet
                    self._check_owner()
                    if self._is_one_photo:
                        return
        except (av.InvalidDataError, av.EOFError):
            self.damaged = True
        self.damaged |= is_cut_short(self._container, self.path, end_byte, self._latest_seconds)

    def _decode(
        self, stream: av.VideoStream, packets: Iterable[av.Packet[Any]]
    ) -> Iterator[av.VideoFrame]:
        """A frame that cannot be decoded is skipped, and the next may be whole."""
        decode = stream.codec_context.decode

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

    def _image(self, frames: Sequence[av.VideoFrame]) -> _native.Image:
        self._check_owner()
        try:
            return self._convert(frames)
        except av.FFmpegError as error:
            if isinstance(error, MemoryError):
                raise
            raise UnsupportedError(
                f"cannot read {self._name}: its frames cannot be converted: {error.strerror}"
            ) from None

    def _check_owner(self) -> None:
        """Reading would also move the parent's place in the file."""
        if self.inherited:
            raise UnavailableError(f"{self._name} was opened before a fork: open it again")

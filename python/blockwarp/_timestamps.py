"""Timestamps as ffmpeg gives them: from 0, with discontinuities removed and none missing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import av

# In a broadcast stream, a pause or a step back of more seconds is a splice: a discontinuity.
_LONGEST_GAP, _LONGEST_STEP_BACK = 10, Fraction(1, 10)
_DEFAULT_RATE = 25


def _fraction(rational: Any) -> Fraction:
    """0 if it is unknown, which is None in PyAV 18 and a rational that is false in 19."""
    return Fraction(rational.numerator, rational.denominator) if rational else Fraction(0)


def _has_flag(container: av.container.InputContainer, flag: Any) -> bool:
    return bool(container.format.flags & flag.value)


class Clock:
    """Times of one video stream, in its ticks unless they are said to be seconds."""

    def __init__(self, container: av.container.InputContainer, stream: av.VideoStream) -> None:
        self._stream = stream
        self._tick = _fraction(stream.time_base) or Fraction(1, av.time_base)
        self._start = round(Fraction(container.start_time or 0, av.time_base) / self._tick)
        self._is_bare = _has_flag(container, av.format.Flags.no_timestamps)
        self._may_be_spliced = _has_flag(container, av.format.Flags.ts_discont)
        self._offset = Fraction(0)  # Seconds, for every stream.
        self._expected: dict[int, Fraction] = {}  # Each stream's next decoding time, in seconds.
        self.spliced = False

    def seconds(self, ticks: int) -> float:
        return float((ticks - self._start) * self._tick)

    def close_splice(self, packet: av.Packet[Any]) -> None:
        """Takes the file's packets in order, and moves those that follow a splice."""
        if not self._may_be_spliced or packet.dts is None:
            return
        tick = _fraction(packet.time_base)
        if packet.stream.type in ("video", "audio"):
            stated = packet.dts * tick + self._offset
            step = stated - self._expected.get(packet.stream_index, stated)
            duration = packet.duration or 0
            if step > _LONGEST_GAP or step + duration * tick < -_LONGEST_STEP_BACK:
                self._offset -= step
                self.spliced = True
            end = packet.dts + duration
            self._expected[packet.stream_index] = end * tick + self._offset
        if self._offset:
            packet.dts += round(self._offset / tick)
            if packet.pts is not None:
                packet.pts += round(self._offset / tick)

    def timed(self, frames: Iterable[av.VideoFrame]) -> Iterator[tuple[av.VideoFrame, float]]:
        """Each frame with its seconds. One with no time follows its predecessor."""
        following = self._start
        for frame in frames:
            stated = None if self._is_bare else frame.best_effort_timestamp
            ticks = following if stated is None else stated
            # FFmpeg makes up a duration of one tick where it knows none.
            known = not self._is_bare and frame.duration > 1
            following = ticks + (frame.duration if known else self._frame_ticks())
            yield frame, self.seconds(ticks)

    def _frame_ticks(self) -> int:
        """Only the headers of a bare stream, such as a .264, know its rate."""
        stated = _fraction(self._stream.codec_context.framerate) if self._is_bare else 0
        rate = stated or _fraction(self._stream.guessed_rate) or _DEFAULT_RATE
        return max(1, round(1 / (rate * self._tick)))

"""Motion of a pair of pictures, of a series of them, and of a video file."""

import contextlib
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

from . import _native
from ._arrays import lend
from ._engine import OptionValue, StreamEngine, first_gpu, kept, on_gpu, option_string, option_texts
from ._errors import OptionError
from ._field import MotionField


def _refuse_overlays(options: Mapping[str, OptionValue]) -> None:
    if drawing := option_texts(options).keys() & {"draw", "show"}:
        raise OptionError(f"{min(drawing)}: only the filter and the command draw overlays")


def check_options(options: Mapping[str, OptionValue]) -> None:
    _refuse_overlays(options)
    _native.check_motion_options(option_string(options))


class MotionEngine(StreamEngine):
    """Takes any options, those of streams included."""

    _handle: _native.Motion

    def __init__(self, **options: OptionValue) -> None:
        self._handle = _native.Motion(option_string(options))


class MotionEstimator(MotionEngine):
    """Searches pairs of pictures. Calls on one estimator take turns."""

    def __init__(self, **options: OptionValue) -> None:
        _refuse_overlays(options)
        if of_streams := option_texts(options).keys() & {"dir", "refs", "dump"}:
            name = min(of_streams)
            raise OptionError(f"{name}: only video_motion and stream_motion take it, not a pair")
        super().__init__(**options)

    def __call__(
        self, current: object, reference: object, *, bit_depth: int | None = None
    ) -> MotionField:
        """Finds the blocks of `current` in `reference`."""
        return self._estimate(lend(current, bit_depth).image, lend(reference, bit_depth).image)

    def _estimate(self, current: _native.Image, reference: _native.Image) -> MotionField:
        self._check_device(current, reference)
        return MotionField(*self._handle.estimate(current, reference))


def motion(
    current: object, reference: object, *, bit_depth: int | None = None, **options: OptionValue
) -> MotionField:
    """Finds the blocks of `current` in `reference`."""
    images = lend(current, bit_depth).image, lend(reference, bit_depth).image
    return kept(MotionEstimator, options, max(images[0].gpu, images[1].gpu))._estimate(*images)


@contextlib.contextmanager
def _dumping(name: str | None, inputs: Sequence[str]) -> Iterator[_native.Dump | None]:
    """As in the command, a dump gets its name once it is whole."""
    if not name:
        yield None
        return
    dump = _native.Dump(os.fsencode(name), list(map(os.fsencode, inputs)))
    try:
        yield dump
        dump.close()
    finally:
        dump.abandon()


def search_stream(
    frames: Iterable[tuple[_native.Image, float]],
    options: Mapping[str, OptionValue],
    first_frame: int = 0,
    inputs: Sequence[str] = (),
) -> Iterator[MotionField]:
    """`frames` are pictures and their times. The first picture decides the device.

    The dump is refused if it would replace a file of `inputs`.
    """
    gpu, frames = first_gpu(frames)
    texts = option_texts(on_gpu(options, gpu))
    dump_name = texts.pop("dump", None)
    engine = MotionEngine(**texts)
    if dump_name:
        engine._handle.expect_dump(os.fsencode(dump_name))
    if first_frame:
        engine._handle.resume(first_frame)
    with _dumping(dump_name, inputs) as dump:
        for found in engine._run(frames, lambda: engine._handle.receive(dump)):
            # The copies give back pooled buffers, so that a clip's fields can be kept.
            dense = [None if planes is None else planes.copy() for planes in found[-1]]
            yield MotionField(*found[:-2], found[-2].copy(), dense)


def stream_motion(
    pictures: Iterable[object], *, bit_depth: int | None = None, **options: OptionValue
) -> Iterator[MotionField]:
    """Gives a field for each picture, in order, with several in flight."""
    check_options(options)
    return search_stream(((lend(one, bit_depth).image, math.nan) for one in pictures), options)


def video_motion(path: str | os.PathLike[str], **options: OptionValue) -> Iterator[MotionField]:
    """Gives a field for each frame of a video file, in display order. Needs PyAV."""
    try:
        from ._video import Video
    except ModuleNotFoundError as error:
        error.add_note("Video files need PyAV: install blockwarp[video].")
        raise
    check_options(options)
    video = Video(path, int(str(options.get("threads") or 0)))
    return search_stream(video.frames(), options, inputs=[video.path])

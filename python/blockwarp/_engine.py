"""What the engines share: options, devices, streams, and the cache of started engines."""

import dataclasses
import functools
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

import numpy as np

from . import _native
from ._errors import ArgumentError, OptionError

OptionValue: TypeAlias = str | int | float | Fraction | os.PathLike[str] | None
"""An option's value. None leaves the default."""

Result = TypeVar("Result")
Frames: TypeAlias = Iterable[tuple[_native.Image, Any]]  # Pictures and their times.

_KEPT_ENGINES = 8


@dataclasses.dataclass(frozen=True, kw_only=True)
class Device:
    """`backend` and `index` are the options `backend` and `device` that select it."""

    backend: str
    index: int
    usable: bool
    memory_bytes: int
    name: str
    detail: str
    is_gpu: bool


def devices() -> list[Device]:
    """This machine's devices, by back end. `detail` says why one is not usable."""
    return [Device(**described) for described in _native.devices()]


def printable(name: str | os.PathLike[str]) -> str:
    """A file's name, or text that quotes one, with escapes for what a terminal would act on."""
    return _native.printable(os.fsencode(name))


def option_texts(options: Mapping[str, OptionValue]) -> dict[str, str]:
    def text(value: OptionValue) -> str:
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Fraction) and value.denominator > 1:
            return str(float(value))
        return str(int(value) if isinstance(value, bool | np.bool_) else value)

    return {name: text(value) for name, value in options.items() if value is not None}


def option_string(options: Mapping[str, OptionValue]) -> bytes:
    pairs = (f"{name}={text}" for name, text in option_texts(options).items())
    joined = ":".join(pair.replace("\\", "\\\\").replace(":", "\\:") for pair in pairs)
    if "\0" in joined:
        raise OptionError("an option holds a NUL character")
    return os.fsencode(joined)


def on_gpu(options: Mapping[str, OptionValue], gpu: int) -> Mapping[str, OptionValue]:
    """Pictures that arrive on a GPU use that GPU, unless the options name another device."""
    return options if gpu < 0 else {"backend": "cuda", "device": gpu, **option_texts(options)}


class Engine:
    """Any thread may use an engine. It lets go of its device when it is collected."""

    _handle: _native.Motion | _native.Filter | _native.Paint | _native.Jpeg

    @functools.cached_property
    def device(self) -> Device:
        """The device that it runs on."""
        return Device(**self._handle.device())

    def _check_device(self, *images: _native.Image | _native.Images) -> None:
        for image in images:
            if image.gpu >= 0 and (self.device.backend, self.device.index) != ("cuda", image.gpu):
                raise ArgumentError(
                    f"a picture is on CUDA device {image.gpu}, but the engine has "
                    f"backend={self.device.backend}, device={self.device.index}"
                )


class StreamEngine(Engine):
    """An engine that is sent a series of frames, and gives its results some frames later."""

    _handle: _native.Motion | _native.Filter

    def _run(self, frames: Frames, receive: Callable[[], Result | None]) -> Iterator[Result]:
        """Sends every frame and ends the stream. `receive` gives None if no result is ready."""
        for image, time in frames:
            self._check_device(image)
            self._handle.send(image, time)
            yield from iter(receive, None)
        self._handle.end()
        yield from iter(receive, None)


def first_gpu(frames: Frames) -> tuple[int, Frames]:
    """The GPU that the first frame is on, or -1, and all the frames again."""
    frames = iter(frames)
    head = list(itertools.islice(frames, 1))
    return head[0][0].gpu if head else -1, itertools.chain(head, frames)


AnyEngine = TypeVar("AnyEngine", bound=Engine)


@functools.cache
def _engines_of(process: int) -> Callable[..., Any]:
    """A forked child cannot use its parent's GPU engines, nor those that were busy."""
    return functools.lru_cache(_KEPT_ENGINES, typed=True)(lambda kind, **options: kind(**options))


def kept(kind: type[AnyEngine], options: Mapping[str, OptionValue], gpu: int) -> AnyEngine:
    """An engine that is started once for many calls."""
    engine: AnyEngine = _engines_of(os.getpid())(kind, **on_gpu(options, gpu))
    return engine

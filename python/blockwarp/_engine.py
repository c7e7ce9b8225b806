"""What the engines share: options, devices, and the engines that plain functions keep."""

import dataclasses
import functools
import os
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np

from . import _native
from ._errors import ArgumentError, OptionError

OptionValue: TypeAlias = str | int | float | os.PathLike[str] | None
"""An option's value. None leaves the default."""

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

    _handle: _native.Motion | _native.Paint | _native.Jpeg

    @functools.cached_property
    def device(self) -> Device:
        """The device that it runs on."""
        return Device(**self._handle.device())

    def _check_reach(self, *images: _native.Image) -> None:
        for image in images:
            if image.gpu >= 0 and (self.device.backend, self.device.index) != ("cuda", image.gpu):
                raise ArgumentError(
                    f"a picture is on CUDA device {image.gpu}, but the engine has "
                    f"backend={self.device.backend}, device={self.device.index}"
                )


AnyEngine = TypeVar("AnyEngine", bound=Engine)


@functools.cache
def _engines_of(process: int) -> Callable[..., Any]:
    """A forked child cannot use its parent's GPU engines, nor those that were busy."""
    return functools.lru_cache(_KEPT_ENGINES, typed=True)(lambda kind, **options: kind(**options))


def kept(kind: type[AnyEngine], options: Mapping[str, OptionValue], gpu: int) -> AnyEngine:
    """An engine that is started once for many calls."""
    engine: AnyEngine = _engines_of(os.getpid())(kind, **on_gpu(options, gpu))
    return engine

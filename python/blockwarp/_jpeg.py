"""JPEG decoding, of one file or of a batch."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import allocate, gpu_of, lend_target
from ._engine import Engine, OptionValue, kept, option_string, printable
from ._errors import ERRORS, ArgumentError, DamageWarning, Error, OptionError

JpegFile: TypeAlias = bytes | bytearray | memoryview | NDArray[np.uint8] | str | os.PathLike[str]
"""A file's bytes, or its path."""
OnError: TypeAlias = Literal["raise", "return"]

_NUMPY = np.empty(0)


def _content(file: JpegFile) -> memoryview:
    content = Path(file).read_bytes() if isinstance(file, str | os.PathLike) else file
    view = memoryview(content)  # type: ignore[arg-type]  # Arrays are buffers too.
    return view.cast("B") if view.c_contiguous else memoryview(view.tobytes())


def _named(message: object, files: list[JpegFile], position: int) -> str:
    if isinstance(file := files[position], str | os.PathLike):
        return f"{printable(file)}: {message}"
    return f"file {position}: {message}" if len(files) > 1 else str(message)


def _listed(files: Iterable[JpegFile]) -> list[JpegFile]:
    if isinstance(files, str | bytes | bytearray | memoryview | os.PathLike):
        raise TypeError("a batch is a list of files, not one file")
    return list(files)


class JpegDecoder(Engine):
    """Decodes to libjpeg-turbo's pixels. Several threads may use one decoder at once."""

    _handle: _native.Jpeg

    def __init__(self, **options: OptionValue) -> None:
        if options.get("output") == "native":
            raise OptionError("output=native: an array holds one size of plane; use rgb or gray")
        self._handle = _native.Jpeg(option_string(options))

    def __call__(self, file: JpegFile, *, like: object = None, out: object = None) -> Any:
        """Gives (H, W, 3) bytes, or (H, W) with output="gray".

        They are a NumPy array, an array of the library and on the device of `like`, or `out`.
        """
        return self._decode([file], like, None if out is None else [out], "raise")[0]

    def batch(
        self,
        files: Iterable[JpegFile],
        *,
        like: object = None,
        out: Iterable[object] | None = None,
        errors: OnError = "raise",
    ) -> list[Any]:
        """The same for many files at once. With errors="return", a failed one is its exception."""
        return self._decode(_listed(files), like, None if out is None else list(out), errors)

    def _decode(
        self, files: list[JpegFile], like: object, out: list[object] | None, errors: OnError
    ) -> list[Any]:
        if errors not in ("raise", "return"):
            raise ArgumentError(f"errors={errors!r}: must be 'raise' or 'return'")
        if out is not None and len(out) != len(files):
            raise ArgumentError(f"out has {len(out)} pictures for {len(files)} files")
        results: list[Any] = [None] * len(files)

        def fail(position: int, error: Exception) -> None:
            if isinstance(error, Error):
                error = type(error)(_named(error, files, position))
            if errors == "raise":
                raise error from None
            results[position] = error

        positions, contents, targets = [], [], []
        for position, file in enumerate(files):
            try:
                content = _content(file)
                shape = self._handle.probe(content) if out is None else None
            except (Error, OSError) as error:
                fail(position, error)
                continue
            target = out[position] if out else allocate(_NUMPY if like is None else like, shape)
            positions.append(position)
            contents.append(content)
            targets.append(lend_target(target))

        images = [target.image for target in targets]
        self._check_device(*images)
        problems = self._handle.decode(contents, images)
        failed = {index for index, status, _ in problems if status}
        for index, target in enumerate(targets):
            if index not in failed:
                results[positions[index]] = target.written()
        for index, status, message in problems:
            if status:
                fail(positions[index], ERRORS[status](message))
            else:
                warnings.warn(_named(message, files, positions[index]), DamageWarning, stacklevel=3)
        return results


def decode_jpeg(
    file: JpegFile, *, like: object = None, out: object = None, **options: OptionValue
) -> Any:
    """Gives (H, W, 3) bytes, or (H, W) with output="gray".

    They are a NumPy array, an array of the library and on the device of `like`, or `out`.
    """
    decoder = kept(JpegDecoder, options, gpu_of(like if out is None else out))
    return decoder._decode([file], like, None if out is None else [out], "raise")[0]


def decode_jpegs(
    files: Iterable[JpegFile],
    *,
    like: object = None,
    out: Iterable[object] | None = None,
    errors: OnError = "raise",
    **options: OptionValue,
) -> list[Any]:
    """decode_jpeg for many files at once. With errors="return", a failed one is its exception."""
    targets = None if out is None else list(out)
    decoder = kept(JpegDecoder, options, gpu_of(targets[0] if targets else like))
    return decoder._decode(_listed(files), like, targets, errors)

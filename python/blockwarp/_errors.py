"""The library's statuses as exceptions, and its log as the logger `blockwarp`."""

import logging


class Error(Exception):
    """Anything that the library refuses or fails at."""


class ArgumentError(Error, ValueError):
    """A bad argument, such as two pictures of different sizes."""


class OptionError(Error, ValueError):
    """An unknown option, a bad value, or options that conflict."""


class UnavailableError(Error):
    """The back end or device asked for is not there."""


class OutOfMemoryError(Error, MemoryError):
    """Host or device memory ran out."""


class DeviceError(Error):
    """The GPU or its driver failed."""


class WriteError(Error, OSError):
    """A file could not be written."""


class LimitError(Error, ValueError):
    """The input is past a documented limit."""


class DataError(Error, ValueError):
    """A file is damaged."""


class UnsupportedError(Error, ValueError):
    """A file is of a kind that blockwarp does not decode."""


class DamageWarning(UserWarning):
    """A file is damaged, and the result is what could be read of it."""


# By bw_status and bw_log_level.
ERRORS: dict[int, type[Error]] = {
    -1: ArgumentError,
    -2: OptionError,
    -3: UnavailableError,
    -4: OutOfMemoryError,
    -5: DeviceError,
    -6: WriteError,
    -7: LimitError,
    -8: Error,
    -9: DataError,
    -10: UnsupportedError,
    -11: Error,
}
_LEVELS = (logging.ERROR, logging.WARNING, logging.INFO, logging.DEBUG)


def log(level: int, line: str) -> None:
    logging.getLogger("blockwarp").log(_LEVELS[level], "%s", line)

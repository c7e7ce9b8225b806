"""An output that gets its name once it is whole, by the rules of cli/output/partial_file.cpp."""

import contextlib
import errno
import fcntl
import logging
import os
import shutil
import stat
from collections.abc import Iterator

from ._errors import WriteError

_MOST_LINKS = 40  # As in Linux.

_log = logging.getLogger("blockwarp")


def _replaceable_file(path: str) -> str | None:
    """The file that `path` leads to. None for a pipe, a device or the likes of /dev/stdout."""
    for _ in range(_MOST_LINKS + 1):
        folder = os.path.realpath(os.path.dirname(path))
        path = os.path.join(folder, os.path.basename(path))
        if not os.path.islink(path):
            return path if os.path.isfile(path) or not os.path.exists(path) else None
        if folder.startswith("/proc/"):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def _is_being_written(path: str) -> bool:
    """The library locks a dump. A file system without locks must stay usable."""
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno == errno.EWOULDBLOCK
    return False


def _prepare(destination: str, working: str) -> None:
    for path in destination, working:
        if _is_being_written(path):
            raise WriteError(f"cannot write {path}: another stream or process is writing it")
    if os.path.exists(destination):
        if not os.access(destination, os.W_OK):
            raise WriteError(f"cannot write {destination}: {os.strerror(errno.EACCES)}")
        # Before the first row, since the old file may be private.
        try:
            open(working, "ab").close()
        except OSError as error:
            raise WriteError(f"cannot write {working}: {error.strerror}") from None
        with contextlib.suppress(OSError):  # Not every file system has modes.
            shutil.copymode(destination, working)
            os.chmod(working, os.stat(working).st_mode | stat.S_IWUSR)
    if os.path.isfile(working) and os.path.getsize(working) > 0:
        _log.warning("replacing %s, which is from an unfinished run", working)


@contextlib.contextmanager
def partial_file(path: str) -> Iterator[str]:
    """Gives the name to write under: mv.partial.csv for mv.csv, beside any link's file."""
    destination = _replaceable_file(path)
    if destination is None:
        yield path
        return
    working = f"{os.path.splitext(destination)[0]}.partial{os.path.splitext(path)[1]}"
    _prepare(destination, working)
    try:
        yield working
    except GeneratorExit:
        _log.warning("the frames so far are in %s", working)
        raise
    except BaseException:
        with contextlib.suppress(OSError):
            if os.path.getsize(working) == 0 and not _is_being_written(working):
                os.remove(working)
        raise
    os.replace(working, destination)

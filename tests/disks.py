"""A disk that fills up."""

import resource


def disk_of(size):
    """A `preexec_fn` under which no file grows past `size` bytes."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

"""Motion estimation, filters and JPEG decoding, on NumPy arrays and on GPU tensors."""

from . import _native
from ._engine import Device, OptionValue, devices
from ._errors import (
    ArgumentError,
    DamageWarning,
    DataError,
    DeviceError,
    Error,
    LimitError,
    OptionError,
    OutOfMemoryError,
    UnavailableError,
    UnsupportedError,
    WriteError,
)
from ._field import MotionField
from ._filters import FILTERS, filter_function, run_filter
from ._flow import flow
from ._jpeg import JpegDecoder, JpegFile, decode_jpeg, decode_jpegs
from ._motion import MotionEstimator, motion, stream_motion, video_motion
from ._oilpaint import OilPainter, oilpaint

__version__ = _native.version()

denoise = filter_function("denoise")
interpolate = filter_function("interpolate")
stabilize = filter_function("stabilize")

__all__ = [
    "ArgumentError",
    "DamageWarning",
    "DataError",
    "Device",
    "DeviceError",
    "Error",
    "JpegDecoder",
    "JpegFile",
    "LimitError",
    "MotionEstimator",
    "MotionField",
    "OilPainter",
    "OptionError",
    "OptionValue",
    "OutOfMemoryError",
    "UnavailableError",
    "UnsupportedError",
    "WriteError",
    "decode_jpeg",
    "decode_jpegs",
    "denoise",
    "devices",
    "flow",
    "interpolate",
    "motion",
    "oilpaint",
    "run_filter",
    "stabilize",
    "stream_motion",
    "video_motion",
]

# Each of the library's filters is also a function of its name, unless that name is taken.
# Type checkers learn of such a function from a line like those above.
for _name in sorted(FILTERS.keys() - __all__):
    globals()[_name] = filter_function(_name)
    __all__.append(_name)

# Pickles and tracebacks then name these by their public path.
for _public in map(globals().get, __all__):
    if isinstance(_public, type) and _public.__module__.startswith(f"{__name__}."):
        _public.__module__ = __name__

"""Ways to run the filter: under ffmpeg, and under libavfilter where side data must be read."""

import ctypes

import numpy as np
import pytest
from synthetic import noisy, pan, read_csv, write_clip

AV_FRAME_DATA_MOTION_VECTORS = 8
AVERROR_EOF = -0x20464F45
MOTION_VECTOR = np.dtype(
    [("source", "i4"), ("w", "u1"), ("h", "u1")]
    + [(name, "i2") for name in ("src_x", "src_y", "dst_x", "dst_y")]
    + [("flags", "u8"), ("motion_x", "i4"), ("motion_y", "i4"), ("motion_scale", "u2")],
    align=True,
)


class SideData(ctypes.Structure):
    _fields_ = (("type", ctypes.c_int), ("data", ctypes.c_void_p), ("size", ctypes.c_size_t))


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    """Relative names need no escaping in a filter graph."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def clip(tmp_path):
    """Writes frames, by default a small pan, to clip.pgm, and gives ffmpeg's input options."""
    return lambda frames=None: write_clip(tmp_path / "clip.pgm", frames or pan())


@pytest.fixture
def raw_clip(ffmpeg):
    """Converts RGB or RGBA frames to a format; gives input options that forbid converting again."""

    def raw_clip(frames, name):
        _, height, width, channels = frames.shape
        given = "rgb24" if channels == 3 else "rgba"
        raw = ("-f", "rawvideo", "-s", f"{width}x{height}", "-pix_fmt")
        ffmpeg(*raw, given, "-i", "pipe:", *raw, name, "clip.raw", input=frames.tobytes())
        return ["-noauto_conversion_filters", *raw, name, "-i", "clip.raw"]

    return raw_clip


@pytest.fixture
def run(ffmpeg):
    """Runs a graph over an input; unless told otherwise, it prints each frame's checksum."""

    def run(source, graph, *output, **options):
        output = output or ("-f", "framemd5", "-")
        return ffmpeg(*source, "-an", "-vf", graph, "-fps_mode", "passthrough", *output, **options)

    return run


@pytest.fixture
def encode(run, clip):
    """An H.264 or 10-bit HEVC stream whose coded size is larger than its pictures."""

    def encode(name, width=320, height=180, frames=40):
        hevc = name.endswith(".265")
        graph = f"format={'yuv420p10le' if hevc else 'yuv420p'}"
        codec = ("-c:v", "libx265" if hevc else "libx264", "-preset", "fast")
        run(clip(noisy(pan(width, height, frames))), graph, *codec, "-color_range", "tv", name)
        return ["-i", name]

    return encode


@pytest.fixture
def rows_of(run):
    """The rows that gpu_me dumps with these options."""

    def rows_of(source, options=""):
        run(source, f"gpu_me=dump=mv.csv:{options}")
        return read_csv("mv.csv")

    return rows_of


@pytest.fixture(scope="session")
def side_data(ffmpeg):
    """Each frame's AVMotionVectors at the end of a graph, which no FFmpeg program can print."""
    av = ctypes.CDLL(str(min((ffmpeg.path.parent.parent / "lib").glob("libavfilter.so.*"))))
    for function in (av.avfilter_graph_alloc, av.avfilter_graph_get_filter, av.av_frame_alloc):
        function.restype = ctypes.c_void_p
    av.av_frame_get_side_data.restype = ctypes.POINTER(SideData)

    def side_data(description, stop_after=None):
        graph = ctypes.c_void_p(av.avfilter_graph_alloc())
        frame = ctypes.c_void_p(av.av_frame_alloc())
        try:
            text = f"{description},buffersink@out".encode()
            assert av.avfilter_graph_parse_ptr(graph, text, None, None, None) >= 0
            assert av.avfilter_graph_config(graph, None) >= 0
            sink = ctypes.c_void_p(av.avfilter_graph_get_filter(graph, b"buffersink@out"))
            frames = []
            while (status := av.av_buffersink_get_frame(sink, frame)) >= 0:
                found = av.av_frame_get_side_data(frame, AV_FRAME_DATA_MOTION_VECTORS)
                data = ctypes.string_at(found[0].data, found[0].size) if found else b""
                frames.append(np.frombuffer(data, MOTION_VECTOR))
                av.av_frame_unref(frame)
                if len(frames) == stop_after:
                    return frames
            assert status == AVERROR_EOF
            return frames
        finally:
            av.av_frame_free(ctypes.byref(frame))
            av.avfilter_graph_free(ctypes.byref(graph))

    return side_data

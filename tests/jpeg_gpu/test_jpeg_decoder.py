"""FFmpeg's gpu_jpeg decoder: stills and motion JPEG, to system memory and to CUDA frames."""

import os
import re
import struct
from pathlib import Path

import numpy as np
import pytest
from jpegs import (
    DHT,
    DQT,
    ENGINES,
    UPRIGHT,
    avi,
    cjpeg,
    djpeg,
    jpeg,
    picture,
    tool,
    with_frame_header,
    with_icc_parts,
    with_orientation,
    with_segment,
    without_tables,
)

RAW = ("-fps_mode", "passthrough", "-noautoscale", "-f", "rawvideo", "-")
RGB = ("-output", "rgb")
CUDA = ("-hwaccel", "cuda", "-hwaccel_output_format", "cuda")


@pytest.fixture
def run(ffmpeg):
    """Decodes the bytes of a still or an AVI file. `options` are the decoder's."""

    def run(data, *options, after=(), decoder="gpu_jpeg", check=True):
        name = "in.avi" if data.startswith(b"RIFF") else "in.jpg"
        Path(name).write_bytes(data)
        return ffmpeg("-c:v", decoder, *options, "-i", name, *after, *RAW, text=False, check=check)

    return run


@pytest.fixture
def frames(run):
    """What showinfo says of each frame, but for its pixels. Older ffprobes take no decoder."""

    def frames(data, *options, decoder="gpu_jpeg"):
        log = run(data, *options, after=("-vf", "showinfo=checksum=0"), decoder=decoder).stderr
        text = " ".join(re.findall(r"showinfo_0 @ \w+\] (.*)", log))
        return [" ".join(frame.split()) for frame in re.split(r"\bn: *\d+", text)[1:]]

    return frames


def film(count=12, size=(70, 50), sampling="2x1"):
    return [jpeg("-sample", sampling, size=size, seed=seed) for seed in range(count)]


def pixels(packets, *args):
    return b"".join(djpeg(packet, *args).tobytes() for packet in packets)


def woven(top, bottom):
    top, bottom = djpeg(top), djpeg(bottom)
    frame = np.empty((len(top) + len(bottom), *top.shape[1:]), np.uint8)
    frame[0::2], frame[1::2] = top, bottom
    return frame


def rgb_of_planes(raw, width, height, across, down):
    """JFIF's conversion with chroma repeated, as `djpeg -nosmooth` does it."""
    samples = np.frombuffer(raw, np.uint8).astype(int)
    y = samples[: width * height].reshape(height, width)
    chroma = samples[width * height :].reshape(2, -(-height // down), -(-width // across)) - 128
    cb, cr = chroma.repeat(down, 1).repeat(across, 2)[:, :height, :width]
    offsets = np.stack([91881 * cr, -22554 * cb - 46802 * cr, 116130 * cb], -1) + 32768 >> 16
    return np.clip(y[..., None] + offsets, 0, 255)


# Stills


@pytest.mark.parametrize(
    ("across", "down", "name"),
    [
        (1, 1, "yuvj444p"),
        (2, 1, "yuvj422p"),
        (2, 2, "yuvj420p"),
        (1, 2, "yuvj440p"),
        (4, 1, "yuvj411p"),
    ],
)
def test_native_frames_are_the_files_own_planes(run, frames, across, down, name):
    data = jpeg("-sample", f"{across}x{down}", size=(71, 51))
    assert f" fmt:{name} " in frames(data)[0]
    ours = rgb_of_planes(run(data).stdout, 71, 51, across, down)
    assert np.array_equal(ours, djpeg(data, "-nosmooth"))


@pytest.mark.parametrize("kind", ["-grayscale", "-rgb", "-sample 3x1", "-sample 4x2"])
def test_native_frames_of_other_files_are_gray_or_rgb(run, kind):
    data = jpeg(*kind.split())
    assert run(data).stdout == pixels([data])


def test_output_rgb_and_gray_are_djpegs(run):
    data = jpeg("-arithmetic")  # The mjpeg decoder, which probes the file, cannot read it.
    assert run(data, *RGB).stdout == pixels([data])
    assert run(data, "-output", "gray").stdout == pixels([data], "-grayscale")


def test_real_files_give_djpegs_pixels(run, test_data):
    outcomes = [
        (data, tool("djpeg", data, "-rgb").returncode)
        for data in map(Path.read_bytes, sorted((test_data / "jpeg").glob("*.jp*g")))
    ]
    packets = [data for data, status in outcomes if status != 1]
    assert len(packets) > 50
    same = run(avi(packets, 0, 0), *RGB, "-orient", 0).stdout == pixels(packets, "-rgb")
    assert same


@pytest.mark.parametrize("orientation", UPRIGHT)
def test_exif_orientation_becomes_a_display_matrix(run, orientation):
    data = with_orientation(jpeg(), orientation)
    assert run(data, *RGB).stdout == UPRIGHT[orientation](djpeg(data)).tobytes()
    for off in 0, "false":
        assert run(data, *RGB, "-orient", off).stdout == pixels([data])
    assert run(data, *RGB, "-noautorotate").stdout == pixels([data])


@pytest.mark.parametrize("comment", [b"none", b"CS=ITU601\0"])
def test_frames_are_tagged_as_mjpeg_tags_them(frames, comment):
    data = bytearray(jpeg())
    data[14:18] = struct.pack(">HH", 4, 3)  # JFIF's densities.
    data = with_icc_parts(with_segment(bytes(data), 0xFE, comment), [(1, bytes(300))], 1)
    [ours] = frames(data)
    assert ours == frames(data, decoder="mjpeg")[0]
    assert " sar:4/3 " in ours
    assert "ICC profile" in ours


@pytest.mark.parametrize(
    ("header", "options", "message"),
    [
        ({"bits": 12}, (), "12-bit"),
        ({"marker": 0xC3}, (), "lossless"),
        ({}, ("-max_pixels", 3000), "max_pixels=3000"),
        ({}, ("-schedule", "fast"), "schedule=fast: must be one of"),
        ({}, ("-backend", "cuda"), "CUDA cannot be used"),
    ],
)
def test_what_cannot_be_decoded_is_refused_by_name(run, monkeypatch, header, options, message):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    result = run(with_frame_header(jpeg(), **header), *options, check=False)
    assert result.returncode != 0
    assert re.search(f"gpu_jpeg @.*{message}", result.stderr)
    assert result.stdout == b""


def test_mjpeg_stays_the_default_decoder(ffmpeg):
    Path("in.jpg").write_bytes(jpeg())
    assert "mjpeg (native) ->" in ffmpeg("-i", "in.jpg", "-f", "null", "-").stderr


# Motion JPEG


@pytest.mark.parametrize(("backend", "schedule"), ENGINES)
def test_a_film_without_tables(run, backend, schedule):
    packets = film()
    stripped = avi(list(map(without_tables, packets)), 70, 50)
    result = run(stripped, *RGB, "-backend", backend, "-schedule", schedule)
    assert result.stdout == pixels(packets)
    assert "corrupt" not in result.stderr


@pytest.mark.parametrize("depth", [1, 2, 16])
def test_every_frame_keeps_its_timestamps(frames, depth):
    data = avi(film(20), 70, 50)
    ours = frames(data, "-async_depth", depth)
    assert ours == frames(data, decoder="mjpeg")
    assert [frame.split()[:2] for frame in ours] == [["pts:", str(n)] for n in range(20)]


def test_seeking_and_looping_lose_no_frame(run):
    packets = film()
    data = avi(packets, 70, 50)
    assert run(data, *RGB, "-ss", 0.2).stdout == pixels(packets[5:])
    assert run(data, *RGB, "-stream_loop", 2).stdout == 3 * pixels(packets)
    assert run(data, *RGB, after=("-frames:v", 2)).stdout == pixels(packets[:2])


def test_the_size_and_the_sampling_may_change(run):
    packets = [*film(3), *film(3, (70, 20)), *film(2, (33, 90), "2x2"), jpeg("-gray"), *film(3)]
    assert run(avi(packets, 70, 50), *RGB).stdout == pixels(packets, "-rgb")


def test_headers_before_a_picture_and_padding_after_it_are_passed_over(run):
    packets = film(3)
    padded = [b"\x01\x02\xff\x00" + packet + bytes(33) for packet in packets]
    assert run(avi(padded, 70, 50), *RGB).stdout == pixels(packets)


def test_headers_are_passed_over_in_containers_without_a_tag(ffmpeg):
    packets = film(8)
    Path("in.avi").write_bytes(avi([bytes(range(12)) + packet for packet in packets], 70, 50))
    ffmpeg("-i", "in.avi", "-c", "copy", "in.mkv")
    part = b"--frame\r\nContent-Type: image/jpeg\r\n\r\n%b\r\n"
    Path("camera").write_bytes(b"".join(part % packet for packet in packets))
    for source in [("-i", "in.mkv"), ("-f", "mjpeg", "-i", "camera")]:
        assert ffmpeg("-c:v", "gpu_jpeg", *RGB, *source, *RAW, text=False).stdout == pixels(packets)


@pytest.mark.parametrize("start", [b"II*\0", b"MM\0*", b"FUJIFILM", b"\0\0\0\x18ftypcrx ", b"8BPS"])
def test_the_preview_in_a_still_of_another_kind_is_not_its_picture(run, start):
    result = run(start + bytes(40) + jpeg(), "-f", "image2", check=False)
    assert re.search("gpu_jpeg @.*not a JPEG", result.stderr)
    assert result.stdout == b""


@pytest.mark.parametrize("markers", [[DQT], [DHT], [DQT, DHT]])
@pytest.mark.parametrize("fields", [1, 2])
def test_tables_last_until_others_come(run, markers, fields):
    # Swapping the halves of a picture keeps its optimal codes, if restarts part them.
    options = ("-optimize", "-restart", 1, "-sample", "1x1", "-quality")
    whole, sent = [], []
    for quality in (30, 90):
        a, b = (cjpeg(np.roll(picture(64, 32), rows, 0), *options, quality) for rows in (0, 16))
        whole += [a, b, b, a]
        sent += [a, *(without_tables(data, markers) for data in (b, b, a))]
    if fields == 2:
        sent = [a + b for a, b in zip(sent[::2], sent[1::2], strict=True)]
        expected = b"".join(woven(*whole[at : at + 2]).tobytes() for at in range(0, 8, 2))
    else:
        expected = pixels(whole)
    assert run(avi(sent, 64, 32 * fields, b"dmb1"), *RGB).stdout == expected


def test_a_picture_from_another_source_inherits_no_huffman_tables(run):
    packets = [jpeg("-optimize"), jpeg(size=(40, 50))]
    data = avi([packets[0], without_tables(packets[1])], 70, 50)
    assert run(data, *RGB).stdout == pixels(packets)


@pytest.mark.parametrize("tag", [b"AVDJ", b"AVRn", b"dmb1"])
@pytest.mark.parametrize("fields", [1, 2])
def test_avids_padding_is_cropped_as_mjpeg_crops_it(run, tag, fields):
    pictures = film(fields, (64, 96 // fields))
    data = avi([b"".join(pictures)] * 3, 64, 90, tag)
    frame = woven(*pictures) if fields == 2 else djpeg(*pictures)
    assert run(data, *RGB).stdout == 3 * frame[0 if tag == b"dmb1" else 6 :].tobytes()
    ours, theirs = (
        np.frombuffer(run(data, decoder=name).stdout, np.uint8) for name in ("gpu_jpeg", "mjpeg")
    )
    assert np.abs(ours.astype(int) - theirs).max() <= 2


@pytest.mark.parametrize("depth", [1, 4])
def test_bad_packets_cost_only_their_own_frames(run, depth):
    good = film(8)
    cut = good[2][:-300]
    data = avi([*good[:2], cut, *good[3:6], *[b"no picture"] * 3, *good[6:], cut], 70, 50)
    lax = run(data, *RGB, "-async_depth", depth, "-v", "repeat+info")
    assert lax.stdout == pixels([*good[:2], cut, *good[3:], cut])
    assert len(re.findall("gpu_jpeg @.*Premature end", lax.stderr)) == 2
    assert len(re.findall("gpu_jpeg @.*not a JPEG", lax.stderr)) == 3
    strict = run(data, *RGB, "-async_depth", depth, "-err_detect", "explode")
    assert strict.stdout == pixels([*good[:2], *good[3:]])
    assert run(data, "-async_depth", depth, "-xerror", check=False).returncode != 0


# Interlaced motion JPEG


def avid_header(system):
    return struct.pack("<4I", 44, 24, 0, system)


@pytest.mark.parametrize("depth", [1, 3])
@pytest.mark.parametrize(
    ("tag", "extradata", "top_first"),
    [(b"MJPG", b"", False), (b"dmb1", b"", True), (b"MJPG", avid_header(2), True)],
    ids=["MJPG", "dmb1", "Avid PAL"],
)
def test_two_fields_are_woven_in_mjpegs_order(run, frames, tag, extradata, top_first, depth):
    fields = film(10, (70, 25))
    pairs = list(zip(fields[::2], fields[1::2], strict=True))
    data = avi([first + bytes(3) + second for first, second in pairs], 70, 50, tag, extradata)
    expected = b"".join(woven(*pair[:: 1 if top_first else -1]).tobytes() for pair in pairs)
    assert run(data, *RGB, "-async_depth", depth).stdout == expected

    ours, theirs = (
        np.frombuffer(run(data, decoder=name).stdout, np.uint8) for name in ("gpu_jpeg", "mjpeg")
    )
    assert np.abs(ours.astype(int) - theirs).max() <= 2
    orders = [re.search(r" i:(\w) ", frame)[1] for frame in frames(data)]
    assert orders == ["T" if top_first else "B"] * 5


def test_fields_of_odd_height_keep_their_own_chroma_rows(run):
    top, bottom = film(2, (64, 31), "2x2")
    planes = np.frombuffer(run(avi([top + bottom], 64, 62, b"dmb1")).stdout, np.uint8)
    chroma = planes[64 * 62 :].reshape(2, 31, 32)
    for row, field in enumerate([top, bottom]):
        own = np.frombuffer(run(field).stdout, np.uint8)[64 * 31 :].reshape(2, 16, 32)
        assert np.array_equal(chroma[:, row::2], own[:, : 16 - row])


def test_a_frame_of_odd_height_has_a_shorter_bottom_field(run):
    top, bottom = jpeg(size=(70, 25)), jpeg(size=(70, 24), seed=2)
    assert run(avi([top + bottom], 70, 49, b"dmb1"), *RGB).stdout == woven(top, bottom).tobytes()


def test_a_lone_field_is_shown_twice_with_a_warning(run):
    top, bottom = film(2, (70, 25))
    result = run(avi([top + bottom, top, bottom], 70, 50, b"dmb1"), *RGB)
    pairs = [(top, bottom), (top, top), (bottom, bottom)]
    assert result.stdout == b"".join(woven(*pair).tobytes() for pair in pairs)
    assert result.stderr.count("one field") == 1


def test_a_second_picture_of_full_height_is_no_field(run):
    first, second = film(2)
    assert run(avi([first + second], 70, 50), *RGB).stdout == pixels([first])


def test_codecs_that_store_rows_upwards_are_turned_over(run):
    first, second = (with_segment(data, 0xFE, b"Metasoft MJPEG Codec") for data in film(2))
    assert run(avi([first], 70, 50), *RGB).stdout == djpeg(first)[::-1].tobytes()
    interlaced = avi([first + second], 70, 100, b"dmb1")
    assert run(interlaced, *RGB).stdout == woven(first, second)[::-1].tobytes()


# CUDA frames


def download(name):
    return ("-vf", f"hwdownload,format={name}")


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("schedule", "sampling", "name"),
    [
        ("auto", "2x2", "yuv420p"),
        ("gpu", "2x2", "yuv420p"),
        ("cpu", "2x2", "yuv420p"),
        ("combined", "2x1", "yuv422p"),
        ("gpu", "1x1", "yuv444p"),
    ],
)
def test_cuda_frames_hold_the_same_planes(run, schedule, sampling, name):
    data = avi(film(20, (333, 258), sampling), 333, 258)
    on_gpu = run(data, *CUDA, "-schedule", schedule, after=download(name))
    assert on_gpu.stdout == run(data, "-backend", "cpu").stdout


@pytest.mark.gpu
def test_cuda_frames_are_rgb0_where_cuda_has_no_such_planes(run):
    packets = [jpeg("-gray"), *film(2, (33, 90), "1x2"), *film(2, sampling="4x1"), jpeg("-rgb")]
    raw = run(avi(packets, 70, 50), *CUDA, "-schedule", "gpu", after=download("rgb0")).stdout
    assert np.frombuffer(raw, np.uint8).reshape(-1, 4)[:, :3].tobytes() == pixels(packets, "-rgb")


@pytest.mark.gpu
@pytest.mark.parametrize("schedule", ["gpu", "cpu"])
def test_cuda_frames_take_fields_and_damage(run, schedule):
    fields = film(8, (64, 31), "2x2")
    fields[3] = fields[3][:-300]
    data = avi([a + b for a, b in zip(fields[::2], fields[1::2], strict=True)], 64, 62)
    on_gpu = run(data, *CUDA, "-schedule", schedule, after=download("yuv420p"))
    assert on_gpu.stdout == run(data, "-backend", "cpu").stdout


@pytest.mark.gpu
def test_odd_heights_and_avids_padding_come_out_right_with_hwaccel(run):
    for data in (jpeg(size=(64, 31)), avi(film(2, (64, 96)), 64, 90, b"AVDJ")):
        assert run(data, "-hwaccel", "cuda").stdout == run(data, "-backend", "cpu").stdout


@pytest.mark.gpu
def test_cuda_frames_go_straight_to_gpu_me(run):
    data = avi(film(6, (320, 192), "2x2"), 320, 192)
    run(data, *CUDA, after=("-vf", "gpu_me=dump=gpu.csv,hwdownload,format=yuv420p"))
    run(data, "-backend", "cpu", after=("-vf", "gpu_me=dump=cpu.csv:backend=cpu"))
    assert Path("gpu.csv").read_text() == Path("cpu.csv").read_text()
    assert os.path.getsize("gpu.csv") > 1000

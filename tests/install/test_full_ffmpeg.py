"""The FFmpeg that ./dev builds reads and writes what people expect of their only FFmpeg."""

import functools
import http.server
import json
import ssl
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.skipif(
    not (Path(__file__).parents[2] / "dev").exists(), reason="a bundle has the lean FFmpeg"
)

PICTURE = ("-f", "lavfi", "-i", "testsrc2=s=128x96:r=10:d=0.3")
BLACK = ("-f", "lavfi", "-i", "color=black:s=128x96:r=1:d=2")
TONE = ("-f", "lavfi", "-i", "sine=f=1000:d=1")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def codecs(ffprobe):
    def probe(name):
        streams = json.loads(ffprobe("-show_streams", "-of", "json", name).stdout)["streams"]
        return [stream["codec_name"] for stream in streams]

    return probe


@pytest.fixture
def luma(ffmpeg):
    def decode(*arguments):
        raw = ffmpeg(*arguments, "-pix_fmt", "gray", "-f", "rawvideo", "-", text=False).stdout
        return np.frombuffer(raw, np.uint8).reshape(-1, 96, 128).astype(float)

    return decode


@pytest.mark.parametrize(
    ("output", "codec"),
    [
        ("-c:v libaom-av1 -cpu-used 8 out.mkv", "av1"),
        ("-c:v libsvtav1 out.mp4", "av1"),
        ("-frames:v 1 -cpu-used 8 out.avif", "av1"),
        ("out.webm", "vp9"),
        ("-q:v 8 out.ogv", "theora"),
        ("-frames:v 1 out.webp", "webp"),
        ("-frames:v 1 out.jxl", "jpegxl"),
        ("-frames:v 1 -c:v libopenjpeg out.jp2", "jpeg2000"),
        ("-c:v hap out.mov", "hap"),
        ("out.mpd", "h264"),
    ],
)
def test_pictures_come_back(ffmpeg, codecs, luma, output, codec):
    ffmpeg(*PICTURE, *output.split())
    name = output.split()[-1]
    assert codecs(name) == [codec]
    assert np.abs(luma("-i", name)[0] - luma(*PICTURE)[0]).mean() < 6


@pytest.mark.parametrize(
    ("output", "codec"),
    [
        ("out.opus", "opus"),
        ("out.mp3", "mp3"),
        ("out.ogg", "vorbis"),
        ("-ar 16000 out.spx", "speex"),
        ("-af rubberband=tempo=0.5,aresample=48000:resampler=soxr out.flac", "flac"),
    ],
)
def test_a_tone_keeps_its_pitch(ffmpeg, codecs, output, codec):
    ffmpeg(*TONE, *output.split())
    name = output.split()[-1]
    assert codecs(name) == [codec]
    raw = ffmpeg("-i", name, "-ar", 8000, "-f", "f32le", "-", text=False).stdout
    samples = np.frombuffer(raw, np.float32)
    peak = np.abs(np.fft.rfft(samples)).argmax() * 8000 / len(samples)
    assert peak == pytest.approx(1000, abs=10)


def test_subtitles_are_drawn_at_their_time(luma):
    Path("words.srt").write_text("1\n00:00:00,500 --> 00:00:02,000\nHello\n")
    before, during = luma(*BLACK, "-vf", "subtitles=words.srt:force_style=FontSize=60")
    assert before.max() == 0
    assert during.max() > 200


def test_drawtext_finds_a_font(luma):
    frame = luma(*BLACK, "-vf", "drawtext=text=Hello:fontcolor=white:fontsize=24:y=48")[0]
    assert frame[:40].max() == 0
    assert frame[40:].max() > 200


def test_zscale_makes_light_linear(luma):
    gray = ("-f", "lavfi", "-i", "color=0x808080:s=128x96:r=1:d=1,format=gbrp")
    linear = luma(*gray, "-vf", "zscale=tin=iec61966-2-1:pin=709:t=linear:p=709,format=gbrp")
    assert linear == pytest.approx(255 * ((128 / 255 + 0.055) / 1.055) ** 2.4, abs=1)


def test_the_command_writes_webm_with_its_sound(ffmpeg, blockwarp, codecs):
    ffmpeg(*PICTURE, *TONE, "in.mp4")
    blockwarp("denoise", "in.mp4", "-o", "out.webm")
    assert codecs("out.webm") == ["vp9", "opus"]


@pytest.fixture
def https(tmp_path):
    """Serves the test's folder on loopback, with a certificate of its own in cert.pem."""
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    subprocess.run([*request.split(), *names.split()], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert.pem", "key.pem")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_https_is_read_from_a_trusted_server_only(ffmpeg, luma, https, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    ffmpeg(*PICTURE, "in.mkv")
    fetched = luma("-ca_file", "cert.pem", "-i", f"{https}/in.mkv")
    np.testing.assert_array_equal(fetched, luma("-i", "in.mkv"))
    refused = ffmpeg("-i", f"{https}/in.mkv", "-f", "null", "-", check=False)
    assert refused.returncode != 0
    assert "certificate" in refused.stderr

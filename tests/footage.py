"""Small inputs of the kinds that people have, for comparing a reader or a writer with ffmpeg.

`INPUTS[kind](ffmpeg)` writes into the current folder, and returns the name to open. `ffmpeg` is the
fixture. The kinds in `PHOTOS` are one picture, and the others have at least six frames. ffmpeg
takes no -vf for a tiled photo: let it write a lossless copy first.
"""

import io
import struct
from pathlib import Path

import numpy as np
from PIL import Image

SINE = ("-f", "lavfi", "-i", "sine=d=0.6")
X265 = ("-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "log-level=error")
FFV1 = ("-c:v", "ffv1")


def moving_picture(ffmpeg, name, *args, size="96x64", frames=6, rate="10", before=()):
    """Writes a moving test picture. `before` holds inputs that come ahead of it."""
    width, height = size.split("x")
    picture = (
        f"testsrc2=s=256x256:r={rate},trim=end_frame={frames},format=yuv444p,"
        f"crop={width}:{height}:2*n:n,format=yuv420p"
    )
    ffmpeg(*before, "-f", "lavfi", "-i", picture, *args, f"file:{name}")
    return name


def clip(name, *args, **shape):
    return lambda ffmpeg: moving_picture(ffmpeg, name, *args, **shape)


def copied(name, source, *args, before=()):
    def write(ffmpeg):
        ffmpeg(*before, "-i", source(ffmpeg), "-c", "copy", *args, name)
        return name

    return write


def joined(name, *parts):
    def write(ffmpeg):
        Path(name).write_bytes(b"".join(Path(part(ffmpeg)).read_bytes() for part in parts))
        return name

    return write


def turned(degrees, *mirror, source=None):
    display = ("-display_rotation", degrees, *mirror)
    return copied("in.mp4", source or clip("flat.mp4"), before=display)


def timed(name, milliseconds, *args, frames=20):
    """Frame N of a clip that states 25 frames/s is shown at `milliseconds`."""
    times = ("-vf", f"settb=1/1000,setpts='{milliseconds}',format=yuv420p")
    exact = ("-fps_mode", "passthrough", "-enc_time_base", "1/1000")
    return clip(name, *times, *exact, *args, frames=frames, rate="25")


def interlaced(name, first_field, *args):
    return clip(name, "-vf", f"setfield={first_field}", *args, rate="25")


def tagged(matrix):
    return clip("in.mp4", "-bsf:v", f"h264_metadata=matrix_coefficients={matrix}")


def between_key_frames(ffmpeg):
    whole = moving_picture(ffmpeg, "whole.ts", "-c:v", "libx264", "-g", "5", frames=20)
    Path("in.ts").write_bytes(Path(whole).read_bytes()[188 * 10 :])
    return "in.ts"


def with_cover_art(ffmpeg):
    cover = ("-i", moving_picture(ffmpeg, "cover.png", size="128x128", frames=1))
    mapping = ("-map", "0", "-map", "1", "-c:v:0", "png", "-disposition:v:0", "attached_pic")
    return moving_picture(ffmpeg, "in.mp4", *mapping, before=cover)


def with_a_smaller_stream_first(ffmpeg):
    small = ("-i", moving_picture(ffmpeg, "small.mp4", size="64x48", frames=12))
    return moving_picture(ffmpeg, "in.ts", "-map", "0", "-map", "1", before=small)


def with_everything(ffmpeg):
    """Video, audio, subtitles, a second video, a font, cover art, two chapters and tags."""
    Path("words.srt").write_text(
        "1\n00:00:00,100 --> 00:00:00,300\nHello\n\n2\n00:00:00,400 --> 00:00:00,500\nTschüss\n",
        encoding="utf-8",
    )
    Path("chapters.txt").write_text(
        ";FFMETADATA1\ntitle=A film\n"
        "[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=3\ntitle=One\n"
        "[CHAPTER]\nTIMEBASE=1/10\nSTART=3\nEND=6\ntitle=Two\n"
    )
    Path("font.ttf").write_bytes(b"glyphs")
    ffmpeg(
        *("-i", moving_picture(ffmpeg, "main.mp4"), *SINE, "-i", "words.srt"),
        *("-i", moving_picture(ffmpeg, "angle.mp4", size="64x48"), "-i", "chapters.txt"),
        *("-map", "0", "-map", "1", "-map", "2", "-map", "3", "-map_metadata", "4"),
        *("-c", "copy", "-c:a", "ac3", "-metadata:s:2", "language=deu"),
        *("-attach", "font.ttf", "-metadata:s:4", "mimetype=font/ttf"),
        *("-attach", moving_picture(ffmpeg, "cover.png", size="32x32", frames=1)),
        *("-metadata:s:5", "mimetype=image/png", "in.mkv"),
    )
    return "in.mkv"


def box(kind, *parts):
    body = b"".join(parts)
    return struct.pack(">I4s", 8 + len(body), kind) + body


def whole_box(data, kind):
    start = data.rindex(kind) - 4
    return data[start : start + int.from_bytes(data[start : start + 4])]


def with_clean_aperture(ffmpeg):
    """An MP4 that says to show 80x48 pixels, off the centre."""
    data = bytearray(Path(moving_picture(ffmpeg, "whole.mp4")).read_bytes())
    aperture = box(b"clap", struct.pack(">8i", 80, 1, 48, 1, 4, 1, -2, 1))
    at = data.rindex(b"moov")
    for parent in b"moov trak mdia minf stbl stsd avc1".split():
        at = data.index(parent, at)
        size = int.from_bytes(data[at - 4 : at])
        data[at - 4 : at] = (size + len(aperture)).to_bytes(4)
    data[at - 4 + size : at - 4 + size] = aperture
    Path("cropped.mp4").write_bytes(data)
    return "cropped.mp4"


def heif(tiles, columns, size, properties, on_tiles_too):
    """A grid of 64x64 `tiles`, each an MP4 of one HEVC picture. The first is the thumbnail too."""
    version_0 = bytes(4)
    layout = struct.pack(">4B2H", 0, 0, len(tiles) // columns - 1, columns - 1, *size)
    items = [layout, *(whole_box(tile, b"mdat")[8:] for tile in (*tiles, tiles[0]))]
    numbers = range(1, len(items) + 1)
    of_tiles = [whole_box(tiles[0], b"hvcC"), box(b"ispe", version_0, struct.pack(">2I", 64, 64))]
    of_grid = [box(b"ispe", version_0, struct.pack(">2I", *size)), *properties]
    shared = range(4, 4 + len(properties))

    names, places, links = b"", b"", b""
    start = box(b"ftyp", b"heic", bytes(4), b"mif1heic")
    offset = len(start) + 8
    for number, item in zip(numbers, items, strict=True):
        kind, own = (b"grid", (3, *shared)) if number == 1 else (b"hvc1", (1, 2))
        own += tuple(shared) if number > 1 and on_tiles_too else ()
        names += box(b"infe", struct.pack(">B3xHH4sx", 2, number, 0, kind))
        places += struct.pack(">3H2I", number, 0, 1, offset, len(item))
        links += struct.pack(">HB", number, len(own)) + bytes(own)
        offset += len(item)
    parts = box(b"dimg", struct.pack(f">{2 + len(tiles)}H", 1, len(tiles), *numbers[1:-1]))
    thumbnail = box(b"thmb", struct.pack(">3H", numbers[-1], 1, 1))
    meta = box(
        b"meta",
        version_0,
        box(b"hdlr", bytes(8), b"pict", bytes(13)),
        box(b"pitm", version_0, struct.pack(">H", 1)),
        box(b"iloc", version_0, struct.pack(">BxH", 0x44, len(items)), places),
        box(b"iinf", version_0, struct.pack(">H", len(items)), names),
        box(b"iref", version_0, parts, thumbnail),
        box(
            b"iprp",
            box(b"ipco", *of_tiles, *of_grid),
            box(b"ipma", version_0, struct.pack(">I", len(items)), links),
        ),
    )
    return start + box(b"mdat", *items) + meta


def tiled(size, *properties, on_tiles_too=False):
    """A HEIC photo of 3x2 tiles, of which `size` is shown. `properties` are boxes of the grid."""

    def write(ffmpeg):
        cut = ("-f", "lavfi", "-i", "testsrc2=s=192x128:r=1:d=1,untile=3x2")
        ffmpeg(*cut, *X265, "-g", "1", "-f", "segment", "-segment_time", "0.01", "tile%d.mp4")
        tiles = [Path(f"tile{number}.mp4").read_bytes() for number in range(6)]
        Path("in.heic").write_bytes(heif(tiles, 3, size, properties, on_tiles_too))
        return "in.heic"

    return write


def photo(seed, size=(96, 64)):
    colours = np.random.default_rng(seed).integers(0, 256, (8, 12, 3), dtype=np.uint8)
    return Image.fromarray(colours).resize(size, Image.Resampling.BICUBIC)


def multi_picture(name, second, size=(96, 64)):
    """A JPEG whose MPF segment lists a second one: the other eye's view, or a gain map."""

    def write(_):
        photo(1, size).save(name, "MPO", save_all=True, append_images=[second])
        return name

    return write


def motion_photo(ffmpeg):
    still = io.BytesIO()
    photo(1).save(still, "JPEG")
    film = Path(moving_picture(ffmpeg, "film.mp4")).read_bytes()
    Path("in.jpg").write_bytes(still.getvalue() + film)
    return "in.jpg"


SEE_THROUGH = "format=gbrap,geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a='clip(4*X-32,0,255)'"
WITH_PALETTE = f"{SEE_THROUGH},split[a][b];[a]palettegen[p];[b][p]paletteuse"
B_FRAMES = ("-x264-params", "bframes=3:b-adapt=0")
FIELDS = ("-flags", "+ildct+ilme")
GAIN_MAP = photo(2, (48, 32)).convert("L")

PHOTOS = {
    "tiles": tiled((192, 128)),
    "tiles, cropped and turned": tiled((170, 100), box(b"irot", b"\3")),
    "tiles, mirrored": tiled((171, 101), box(b"imir", b"\1")),
    "stereo photo": multi_picture("in.mpo", photo(2)),
    "gain map": multi_picture("in.jpg", GAIN_MAP),
    "motion photo": motion_photo,
}

INPUTS = {
    "mp4": clip("in.mp4"),
    "10 bits": clip("in.mkv", *FFV1, "-pix_fmt", "yuv422p10le"),
    "packed YUV": clip("in.avi", "-c:v", "rawvideo", "-pix_fmt", "yuyv422"),
    "odd size": clip("in.y4m", "-vf", "scale=77:45"),
    "size change": joined("in.264", clip("a.264"), clip("b.264", size="64x48")),
    "GIF": clip("in.gif"),
    "RGB PNGs": clip("in%03d.png"),
    "palette PNGs": clip("in%d.png", "-pix_fmt", "pal8"),
    "16-bit PNGs": clip("in%d.png", "-pix_fmt", "rgb48be"),
    "JPEGs": clip("in%d.jpg"),
    "bare JPEG stream": clip("in.mjpeg"),
    # Alpha
    "straight alpha": clip("in%d.png", "-vf", SEE_THROUGH),
    "premultiplied alpha": clip("in%d.exr", "-vf", f"{SEE_THROUGH},premultiply=inplace=1"),
    "transparent palette": clip("in%d.png", "-vf", WITH_PALETTE),
    # Times
    "bare stream": clip("in.264", "-r", "30000/1001"),
    "bare MPEG-2": clip("in.m2v", "-bf", "2", rate="25"),
    "no times": copied("in.avi", clip("b.mp4", *B_FRAMES, frames=12, rate="25")),
    "odd rate": clip("in.y4m", rate="179/6", frames=12),
    "variable rate": clip("in.mkv", "-vf", "setpts=N*N", "-fps_mode", "vfr"),
    "rate that falls": timed("in.mkv", "if(lt(N,10),40*N,400+120*(N-10))"),
    "rate that rises": timed("in.mkv", "if(lt(N,50),40*N,2000+15*(N-50))", frames=70),
    "unsteady times": timed("in.mkv", "40*N+if(gt(N,45),20+3*sin(2*N))", frames=70),
    "audio first": clip("in.mkv", "-map", "0", "-map", "1", before=SINE),
    "late video": clip(
        "in.mkv", "-map", "0", "-map", "1", before=(*SINE, "-itsoffset", "0.3"), rate="25"
    ),
    "late start": clip("in.ts"),
    "spliced": joined("in.ts", clip("a.ts", frames=12), clip("b.ts")),
    "short overlap": joined("in.ts", clip("a.ts", rate="25"), clip("b.ts", rate="25")),
    "between key frames": between_key_frames,
    # Streams
    "cover art": with_cover_art,
    "smaller stream first": with_a_smaller_stream_first,
    "everything": with_everything,
    # Geometry
    "rotated": turned(90),
    "upside down": turned(180),
    "rotated and mirrored": turned(270, "-display_hflip"),
    "mirrored": turned(0, "-display_hflip"),
    "flipped": turned(0, "-display_vflip"),
    "tilted": turned(30),
    "rotated in the bitstream": copied(
        "in.mp4", clip("flat.mp4"), "-bsf:v", "h264_metadata=display_orientation=insert:rotate=90"
    ),
    "clean aperture": with_clean_aperture,
    "clean aperture, rotated": turned(90, source=with_clean_aperture),
    # Fields
    "top field first": interlaced("in.ts", "tff", *FIELDS),
    "bottom field first": interlaced("in.mp4", "bff", *FIELDS),
    "fields that only the container states": interlaced("in.mkv", "tff", *X265),
    "fields in y4m": interlaced("in.y4m", "bff"),
    # Matrices that FFmpeg's scaler does not know
    "constant luminance": tagged(10),
    "YCgCo": tagged(8),
    "ICtCp": tagged(14),
    **PHOTOS,
}

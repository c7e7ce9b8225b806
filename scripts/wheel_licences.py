"""Adds to an unpacked wheel the licences of what it holds, and refuses what it may not hold.

The library contains NVIDIA's runtime, so nothing in the wheel may be under the GPL.

usage: wheel_licences.py UNPACKED_WHEEL BUILD_FOLDER
"""

import glob
import re
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple


class Part(NamedTuple):
    name: str
    licence: str  # In SPDX's words.
    notice: str  # A pattern for the file with its terms.
    libraries: str = ""  # Its files in the wheel, if it is not compiled into ours.


def debian(package: str) -> str:
    return f"/usr/share/doc/{package}/copyright"


CUDA = "LicenseRef-NVIDIA-CUDA-EULA"
CUDA_TERMS = (
    "libblockwarp contains NVIDIA's CUDA runtime, which NVIDIA lets an application pass on under\n"
    "the CUDA Toolkit's End User License Agreement: https://docs.nvidia.com/cuda/eula/\n"
)
SITE = sysconfig.get_path("purelib")
PARTS = [
    Part(
        "FFmpeg",
        "LGPL-2.1-or-later",
        "{build}/ffmpeg/ffmpeg-tree/src/COPYING.LGPLv2.1",
        "avcodec avfilter avformat avutil swresample swscale",
    ),
    Part("OpenH264", "BSD-2-Clause", debian("libopenh264-dev"), "openh264"),
    Part("dav1d", "BSD-2-Clause", debian("libdav1d-dev"), "dav1d"),
    Part("SVT-AV1", "BSD-3-Clause-Clear", debian("libsvtav1enc-dev"), "SvtAv1Enc"),
    Part("libvpx", "BSD-3-Clause", debian("libvpx-dev"), "vpx"),
    Part("Opus", "BSD-3-Clause", debian("libopus-dev"), "opus"),
    Part("libwebp", "BSD-3-Clause", debian("libwebp-dev"), "webp webpmux sharpyuv"),
    Part("libjpeg-turbo", "IJG AND BSD-3-Clause AND Zlib", debian("libjpeg*-turbo*-dev"), "jpeg"),
    Part("libpng", "libpng-2.0", debian("libpng-dev"), "png16"),
    Part("oneTBB", "Apache-2.0", debian("libtbb-dev"), "tbb"),
    Part("Highway", "Apache-2.0", debian("libhwy-dev"), "hwy"),
    Part("fmt", "MIT", debian("libfmt-dev"), "fmt"),
    Part("CLI11", "BSD-3-Clause", debian("libcli11-dev")),
    Part("Eigen", "MPL-2.0", debian("libeigen3-dev")),
    Part("nlohmann-json", "MIT", debian("nlohmann-json3-dev")),
    Part("nv-codec-headers", "MIT", debian("libffmpeg-nvenc-dev")),
    Part("nanobind", "BSD-3-Clause", f"{SITE}/nanobind-*.dist-info/licenses/LICENSE"),
    Part("robin-map", "MIT", f"{SITE}/nanobind/ext/robin_map/include/tsl/robin_map.h"),
]


def refuse_unknown_libraries(wheel: Path) -> None:
    known = {f"lib{name}" for part in PARTS for name in part.libraries.split()}
    for library in wheel.glob("blockwarp.libs/*"):
        name = re.split(r"[-.]", library.name)[0]
        if name not in known:
            sys.exit(f"{library.name} is in the wheel, but its licence is not in {__file__}")
        # Each of FFmpeg's libraries states the licence that it was configured for.
        if re.search(rb"lib\w+ license: (GPL|nonfree)", library.read_bytes()):
            sys.exit(f"{library.name} is in the wheel, but is not under the LGPL")


def terms_of(part: Part, build: Path) -> str:
    pattern = part.notice.format(build=glob.escape(str(build)))
    found = sorted(glob.glob(pattern))
    if not found:
        sys.exit(f"cannot find the licence of {part.name}: there is no {pattern}")
    text = Path(found[0]).read_text()
    return text.partition("*/")[0] + "*/\n" if pattern.endswith(".h") else text


def summary(build: Path) -> str:
    source = (build / "ffmpeg" / "ffmpeg-source").readlink().name
    settings = (build / "ffmpeg" / "ffmpeg-tree" / "src" / "config.h").read_text()
    (flags,) = re.findall(r'FFMPEG_CONFIGURATION "(.*)"', settings)
    return (
        "blockwarp is under the MIT licence, in LICENSE. This wheel also holds the following.\n\n"
        + "".join(f"  {part.name:18}{part.licence}\n" for part in PARTS)
        + "\nIt is based in part on the work of the Independent JPEG Group.\n"
        + "Eigen's source is at https://libeigen.gitlab.io/\n\n"
        + "FFmpeg's libraries are shared ones, in blockwarp.libs/, and you may replace them. They\n"
        + f"are built from {source} with blockwarp's filters and decoder added. That\n"
        + "source is offered beside this wheel, as blockwarp-ffmpeg-source.tar.gz. It was\n"
        + f"configured with:\n\n  {flags}\n"
    )


def main(wheel: Path, build: Path) -> None:
    refuse_unknown_libraries(wheel)
    files = {"NOTICE": summary(build)} | {part.name: terms_of(part, build) for part in PARTS}
    licences = {licence for part in PARTS for licence in part.licence.split(" AND ")}
    # Debian's files only point to the longer texts.
    for name in "Apache-2.0", "MPL-2.0":
        files[name] = Path("/usr/share/common-licenses", name).read_text()
    if any(b".nv_fatbin" in library.read_bytes() for library in wheel.glob("blockwarp/lib*.so*")):
        files["NVIDIA-CUDA"] = CUDA_TERMS
        licences.add(CUDA)

    (info,) = wheel.glob("*.dist-info")
    for name, text in files.items():
        (info / "licenses" / name).write_text(text)
    fields = f"License-Expression: {' AND '.join(sorted(licences))}\n" + "".join(
        f"License-File: {name}\n" for name in files
    )
    metadata = info / "METADATA"
    metadata.write_text(metadata.read_text().replace("License-Expression: MIT\n", fields, 1))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

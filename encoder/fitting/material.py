"""What the policy is fitted on: short, small and varied excerpts.

The real footage is one half of the clips. bench/encoder/clips.py has the other half, and nothing
from that half may be used here.
"""

import subprocess
from pathlib import Path

FRAMES = 25
CROP = "crop=576:320"

STREET, BUNNY, FADE = "video/street_1080p.264", "video/bbb_720p.mp4", "video/bbb_fade_480p.mp4"
STEEL, SPARKS = "video/tears_of_steel_cuts.webm", "video/sparks_10bit.mkv"
FLOWER, HARVEST = "jpeg/jxl_flower.png.im_q85_420.jpg", "jpeg/wuffs_harvesters.jpeg"
BICYCLES = "jpeg/jxl_bicycles_restarts.jpg"

HOLD = "trim=end_frame=1,loop=-1:1,setpts=N/25/TB"


def grain(strength: int) -> str:
    return f"noise=c0s={strength}:c1s={strength // 2}:c2s={strength // 2}:allf=t"


def coarse_grain(strength: int) -> str:
    return f"scale=iw*3/4:ih*3/4,{grain(strength)},scale=576:320"


def pan(across: float, down: float) -> str:
    """In quarters of a pixel, by way of a picture four times the size."""
    return f"{HOLD},crop=800:500,scale=3200:2000,crop=2304:1280:n*{across}:n*{down},scale=576:320"


def actor(side: int) -> str:
    """A still scene, of which a round part sways and turns."""
    mask = f"geq=p(X\\,Y):a='255*lt(hypot(X-{side / 2},Y-{side / 2}),{side / 2 - 4})'"
    part = f"crop={side}:{side}:0:0,format=yuva420p,{mask},rotate=0.1*sin(4*t):c=none"
    return f"split[a][b];[b]{part}[c];[a][c]overlay=200+14*sin(3*t):60+5*sin(7*t):format=yuv444"


# A name, then a file or a source of FFmpeg's or a scene of blockwarp-scene's, then filters.
EXCERPTS = {
    "street": (STREET, f"{CROP}:1200:400"),
    "street-road": (STREET, f"trim=start_frame=28,{CROP}:500:700"),
    "street-half": (STREET, f"trim=start_frame=20,scale=960:540,{CROP}"),
    "street-small": (STREET, "scale=576:324"),
    "street-grain": (STREET, f"scale=1280:720,{CROP}:0:100,{grain(7)}"),
    "street-still": (STREET, f"{HOLD},{CROP}:900:300,{actor(200)},{grain(3)}"),
    "bunny": (BUNNY, f"trim=start_frame=10,{CROP}:250:150"),
    "bunny-small": (BUNNY, "trim=start_frame=70,scale=576:324"),
    "bunny-large": (BUNNY, f"trim=start_frame=90,scale=2048:1152,{CROP}:500:200"),
    "bunny-grain": (BUNNY, f"trim=start_frame=40,scale=854:480,{CROP},{coarse_grain(10)}"),
    "fade": (FADE, f"trim=start_frame=8,{CROP}"),
    "meadow": (FADE, f"trim=start_frame=200,{CROP}"),
    "sky-grain": (FADE, f"trim=start_frame=90,{CROP},{grain(4)}"),
    "steel": (STEEL, f"trim=start_frame=150,{CROP}"),
    "steel-late": (STEEL, f"trim=start_frame=400,{CROP}"),
    "steel-soft": (STEEL, f"trim=start_frame=270,scale=1920:-2,{CROP}"),
    "steel-soft-noise": (STEEL, f"trim=start_frame=60,scale=1400:-2,{CROP},{grain(3)}"),
    "steel-dark-grain": (STEEL, f"trim=start_frame=330,{CROP},lutyuv=y=val/2+8,{coarse_grain(20)}"),
    "sparks": (SPARKS, "split[a][b];[b]reverse[c];[a][c]concat,loop=2:10"),
    "flower-pan": (FLOWER, f"scale=1134:756,{pan(9, 3)},{grain(2)}"),
    "flower-still": (FLOWER, f"{HOLD},{CROP},{actor(240)}"),
    "harvest-pan": (HARVEST, f"{pan(30, 5)},{grain(5)}"),
    "bicycles-still": (BICYCLES, f"{HOLD},{CROP},{actor(120)},{coarse_grain(5)}"),
    "landscape": ("scene:landscape", "null"),
    "fast": ("scene:fast", grain(3)),
    "pattern": ("lavfi:testsrc2=576x320", "null"),
    "cells": ("lavfi:cellauto=s=288x160:rule=110:seed=1", "scale=576:320:flags=neighbor"),
}


def make_excerpt(name: str, programs: Path, data: Path, folder: Path) -> Path:
    path = folder / f"{name}.y4m"
    source, filters = EXCERPTS[name]
    kind, _, generator = source.partition(":")
    scene = None
    if kind == "scene":
        options = ["--scene", generator, "--size", "576x320", "--frames", str(FRAMES), "-o", "-"]
        scene = subprocess.check_output([programs / "blockwarp-scene", *options])
    inputs = {"scene": ["-i", "-"], "lavfi": ["-f", "lavfi", "-i", generator]}
    command = [
        str(programs / "ffmpeg"),
        "-v",
        "error",
        *inputs.get(kind, ["-i", f"{data}/{source}"]),
    ]
    command += ["-vf", f"{filters},format=yuv420p", "-frames:v", str(FRAMES)]
    subprocess.run([*command, "-fps_mode", "passthrough", path], input=scene or b"", check=True)
    return path

"""Splices real clips at random into films whose cuts are known, each with one kind of disturbance.

Pictures are arrays of shape (rows, columns, 3) in limited-range YUV 4:4:4.
"""

import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

WIDTH, HEIGHT = 640, 360
BLACK, WHITE = np.array([16, 128, 128]), np.array([235, 128, 128])
# PySceneDetect merges shots of under 15 frames.
SHOT_LENGTHS = (20, 28)

# The first frames of each clip's shots, which are model-labelled, and the end of the last.
SOURCES = {
    "bbb_720p.mp4": [0, 130],
    "bbb_fade_480p.mp4": [150, 280],
    "cactus_flower_720p.264": [0, 130],
    "cockatoo_720p_444.mp4": [0, 280],
    "noisy_starlight.mp4": [0, 44],
    "roof_pan_1080p10.mp4": [0, 75],
    "street_1080p.264": [0, 54],
    "talking_head_1080p.mp4": [0, 100],
    "tears_of_steel_cuts.webm": [0, 46, 77, 89, 127, 188, 221, 273, 315, 368, 414, 461, 493, 532],
}

Shot = NDArray[np.uint8]
Disturbance = Callable[[list[Shot], Generator], list[Shot]]


@dataclass
class Film:
    frames: Shot
    cuts: list[int]  # The first frame of each shot but the first.


def read_shots(ffmpeg: Path, folder: Path) -> Iterator[Shot]:
    for name, bounds in SOURCES.items():
        # The middle of each picture, which in the starlight clip is one of its five views.
        graph = f"crop='min(iw,if(gt(a,3),iw/5,ih*16/9))',scale={WIDTH}:{HEIGHT}:out_range=tv"
        command = [ffmpeg, "-v", "error", "-noautorotate", "-i", folder / name, "-vf", graph]
        command += ["-frames:v", str(bounds[-1]), "-fps_mode", "passthrough"]
        command += ["-pix_fmt", "yuv444p", "-f", "rawvideo", "-"]
        raw = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout
        frames = np.frombuffer(raw, np.uint8).reshape(-1, 3, HEIGHT, WIDTH).transpose(0, 2, 3, 1)
        yield from (frames[a:b] for a, b in pairwise(bounds) if b - a >= SHOT_LENGTHS[1])


def rounded(pictures: NDArray[np.floating]) -> Shot:
    return (pictures + 0.5).clip(0, 255).astype(np.uint8)


def blend(picture: Shot, colour: NDArray[np.integer], share: float) -> Shot:
    return rounded(picture * np.float32(1 - share) + (colour * share).astype(np.float32))


def any_colour(rng: Generator) -> list[int]:
    return [int(rng.integers(16, 236)), *map(int, rng.integers(80, 176, 2))]


def write(picture: Shot, rng: Generator, box: tuple[int, int, int], size: float, luma: int) -> None:
    """A line of made-up words, from a left end and a baseline, of about so many letters."""
    x, y, letters = box
    text = "".join(rng.choice(list("aabcdeeefghiiklmnoopqrsttuvwy      "), letters)).strip()
    font, weight = cv2.FONT_HERSHEY_SIMPLEX, round(2 * size)
    cv2.putText(picture, text, (x, y), font, size, (luma, 128, 128), weight, cv2.LINE_AA)


def under(draw: Callable[[Shot, Generator], None]) -> Disturbance:
    """Keeps one drawing on the screen. Where its luma is 0 it is transparent."""

    def disturb(shots: list[Shot], rng: Generator) -> list[Shot]:
        overlay = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
        draw(overlay, rng)
        return [np.where(overlay[..., :1] > 0, overlay, shot) for shot in shots]

    return disturb


def banner(overlay: Shot, rng: Generator) -> None:
    top = HEIGHT - int(rng.integers(30, 80))
    overlay[top:] = [40, 170, 118]
    for baseline in range(top + 22, HEIGHT, 26):
        write(overlay, rng, (10, baseline, 60), 0.6, 235)
    cv2.circle(overlay, (WIDTH - 50, 40), 24, any_colour(rng), 6)


def caption(overlay: Shot, rng: Generator) -> None:
    top, is_boxed = int(rng.integers(20, 280)), rng.random() < 0.5
    if is_boxed:
        overlay[top : top + 66, 90:550] = WHITE
    for baseline in (top + 26, top + 56):
        write(overlay, rng, (100, baseline, 34), 0.8, 16 if is_boxed else 235)


def bars(overlay: Shot, rng: Generator) -> None:
    colour = [BLACK, WHITE, np.array(any_colour(rng))][rng.integers(3)]
    if rng.random() < 0.5:
        overlay[:46] = overlay[-46:] = colour
    else:
        width = rng.choice([80, 219])  # Around 4:3, and around 9:16.
        overlay[:, :width] = overlay[:, -width:] = colour


def cards(shots: list[Shot], rng: Generator) -> list[Shot]:
    """Three shots in four become flat cards, each clearly unlike the one before."""
    colour = any_colour(rng)
    for index, shot in enumerate(shots):
        last = colour
        while np.linalg.norm(np.subtract(colour, last)) < 50:
            colour = any_colour(rng)
        if index % 4 < 3:
            shots[index] = np.broadcast_to(np.array(colour, np.uint8), shot.shape)
    return shots


def slides(shots: list[Shot], rng: Generator) -> list[Shot]:
    """The shots become slides of one template."""
    ground, ink = [(235, 30), (30, 225)][rng.integers(2)]
    template = np.full((HEIGHT, WIDTH, 3), (ground, 128, 128), np.uint8)
    template[:56] = [70, 160, 110]
    cv2.circle(template, (WIDTH - 30, HEIGHT - 26), 14, any_colour(rng), -1)
    for index, shot in enumerate(shots):
        slide = template.copy()
        write(slide, rng, (24, 38, int(rng.integers(12, 30))), 0.9, 235)
        for line in range(rng.integers(3, 8)):
            write(slide, rng, (40, 96 + 34 * line, int(rng.integers(20, 50))), 0.6, ink)
        shots[index] = np.broadcast_to(slide, shot.shape)
    return shots


def fields(shots: list[Shot], rng: Generator) -> list[Shot]:
    """A shot's first frame keeps a field of the shot before, as after 3:2 pulldown."""
    parity = rng.integers(2)
    for before, shot in pairwise(shots):
        shot[0, parity::2] = before[-1, parity::2]
    return shots


def dark(shots: list[Shot], rng: Generator) -> list[Shot]:
    """Dim shots, all seen past the same door frame and ledge."""
    x, y = rng.integers(60, WIDTH - 100), rng.integers(40, HEIGHT - 60)
    shots = [blend(shot, BLACK, rng.uniform(0.7, 0.9)) for shot in shots]
    for shot in shots:
        shot[:, :, x : x + 24, 0] += 40
        shot[:, y : y + 10, :, 0] += 25
    return shots


def grain(shots: list[Shot], rng: Generator) -> list[Shot]:
    """Every other shot becomes grain on a plain ground."""
    for index in range(0, len(shots), 2):
        shot = shots[index]
        shot[:] = colour = any_colour(rng)
        strength, blur = rng.uniform(2, 12), rng.uniform(0.3, 1.5)
        for frame in shot:
            noise = cv2.GaussianBlur(rng.standard_normal((HEIGHT, WIDTH), np.float32), (0, 0), blur)
            frame[..., 0] = rounded(colour[0] + noise * (strength / noise.std()))
    return shots


def fades(shots: list[Shot], rng: Generator) -> list[Shot]:
    """Each shot dips to black or to white, and comes back."""
    for shot in shots:
        colour, steps = [BLACK, BLACK, WHITE][rng.integers(3)], rng.integers(6, 10)
        middle = len(shot) // 2
        for step in range(1 - steps, steps):
            shot[middle + step] = blend(shot[middle + step], colour, 1 - abs(step) / steps)
    return shots


def pans(shots: list[Shot], rng: Generator) -> list[Shot]:
    """The camera whips to and fro across a closer view, by up to 30% of the width a frame."""
    for shot in shots:
        peak, shutter = rng.uniform(0.1, 0.3) * WIDTH, rng.uniform(0.05, 0.5)
        reach = 0.9 * WIDTH
        phases = np.arange(len(shot)) * peak / reach + rng.uniform(0, 6)
        for frame, phase in zip(shot, phases, strict=True):
            view = cv2.resize(frame[HEIGHT // 3 : -HEIGHT // 3], (3 * WIDTH, HEIGHT))
            view = cv2.blur(view, (1 + int(abs(np.cos(phase)) * peak * shutter), 1))
            left = WIDTH + int(reach * np.sin(phase))
            frame[:] = view[:, left : left + WIDTH]
    return shots


def flashes(shots: list[Shot], rng: Generator) -> list[Shot]:
    """One or two frames of each shot are washed out or overexposed."""
    for shot in shots:
        first = rng.integers(4, len(shot) - 5)
        for frame in shot[first : first + rng.integers(1, 3)]:
            if rng.random() < 0.5:
                frame[:] = blend(frame, WHITE, rng.uniform(0.5, 0.92))
            else:
                frame[..., 0] = np.minimum(frame[..., 0] * rng.uniform(1.5, 2.5) + 20, 235)
    return shots


CLASSES: dict[str, Disturbance] = {
    "plain": lambda shots, _: shots,
    "banner": under(banner),
    "caption": under(caption),
    "bars": under(bars),
    "cards": cards,
    "slides": slides,
    "fields": fields,
    "dark": dark,
    "grain": grain,
    "fades": fades,
    "pans": pans,
    "flashes": flashes,
}


def splice(sources: list[Shot], disturb: Disturbance, count: int, rng: Generator) -> Film:
    """A film of `count` shots, no two of them from one source shot."""
    shots = []
    for index in rng.permutation(len(sources))[:count]:
        length = rng.integers(*SHOT_LENGTHS, endpoint=True)
        first = rng.integers(len(sources[index]) - length, endpoint=True)
        shots.append(sources[index][first : first + length].copy())
    shots = disturb(shots, rng)
    cuts = np.cumsum([len(shot) for shot in shots[:-1]])
    return Film(np.concatenate(shots), cuts.tolist())


def encode(ffmpeg: Path, film: Film, path: Path, is_interlaced: bool) -> None:
    command = [ffmpeg, "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "yuv444p"]
    command += ["-s", f"{WIDTH}x{HEIGHT}", "-i", "-", "-pix_fmt", "yuv420p", "-c:v", "libx264"]
    command += ["-preset", "veryfast", "-crf", "22", "-threads", "1"]
    if is_interlaced:
        command += ["-vf", "setfield=tff", "-flags", "+ildct+ilme"]
    planes = film.frames.transpose(0, 3, 1, 2).tobytes()
    subprocess.run(list(map(str, [*command, path])), input=planes, check=True)

"""A generated screen recording: typing, scrolling, a window that is dragged, and a live chart."""

import math
import random
from collections.abc import Iterator
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT, LINE = 1920, 1080, 22
COLOURS = ("#d4d4d4", "#d4d4d4", "#569cd6", "#ce9178", "#dcdcaa", "#6a9955")


def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf", f"{name}.ttf"), size)


def word(dice: random.Random) -> str:
    return "".join(dice.choices("etaoinshrdlucmfwp_", k=dice.randint(2, 10)))


def source_listing(dice: random.Random, lines: int) -> Image.Image:
    page = Image.new("RGB", (1200, lines * LINE), "#1e1e1e")
    pen, mono = ImageDraw.Draw(page), font("DejaVuSansMono", 16)
    for line in range(lines):
        pen.text((8, line * LINE), f"{line + 1:4}", "#858585", mono)
        x = 80.0 + 38 * dice.randint(0, 3)
        for _ in range(dice.randint(0, 10)):
            text = word(dice) + dice.choice((" ", "(", ");", ", ", " = ", "."))
            pen.text((x, line * LINE), text, dice.choice(COLOURS), mono)
            x += mono.getlength(text)
    return page


def dialogue(dice: random.Random, typed: str, time: int) -> Image.Image:
    window = Image.new("RGB", (640, 520), "#f6f6f6")
    pen, sans = ImageDraw.Draw(window), font("DejaVuSans", 15)
    pen.rectangle((0, 0, 640, 32), "#3465a4")
    for line in range(8):
        pen.text((16, 48 + line * LINE), " ".join(word(dice) for _ in range(9)), "#202020", sans)
    pen.rectangle((16, 240, 624, 270), "white", "#909090")
    pen.text((22, 246), typed + "|", "black", sans)
    curve = [
        (16 + x, 400 + 60 * math.sin((x + 3 * time) / 37) + 25 * math.sin((x + 3 * time) / 11))
        for x in range(608)
    ]
    pen.line(curve, "#cc0000", 2)
    return window


def frames(count: int) -> Iterator[bytes]:
    """As packed RGB."""
    dice = random.Random(1)
    listing = source_listing(dice, 50 + count)
    sentence = " ".join(word(dice) for _ in range(10))
    desktop = Image.linear_gradient("L").resize((WIDTH, HEIGHT)).convert("RGB")
    scrolled = dragged = 0
    for time in range(count):
        beat = time % 40
        scrolled += round(30 * math.sin(math.pi * beat / 14)) if beat < 14 else 0
        dragged += 17 * (-1) ** (time // 40) if 24 <= beat < 36 else 0
        picture = desktop.copy()
        picture.paste(listing.crop((0, scrolled, 1200, scrolled + 1000)), (30, 40))
        window = dialogue(random.Random(2), sentence[: time // 3], time)
        picture.paste(window, (1250 - dragged, 200 + dragged // 3))
        yield picture.tobytes()

"""Encodes with the x265 that trace.sh built, and says what each trial gained and took."""

import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench/encoder"))
from encodes import run


def enumerators(name: str) -> dict[str, int]:
    """The values of an enum of gpu_me_policy.h."""
    header = re.sub(r"//.*", "", (Path(__file__).parents[1] / "gpu_me_policy.h").read_text())
    values: dict[str, int] = {}
    value = -1
    for key, given in re.findall(
        r"(k\w+)(?: = (\w+))?", header.split(f"enum {name}")[1].split("}")[0]
    ):
        value = values[key] = int(values.get(given, given or value + 1))
    return values


INPUT, TRIAL = enumerators("Input"), enumerators("Trial")
INPUTS = INPUT["kInputs"]
QP_OFFSET, PER_QP = 8, 6  # Its place in the evidence, and its unit there.
HASTE_PER_OCTAVE = 4

RECORD = np.dtype(
    [
        ("inputs", "i1", 75),
        ("trial", "i1"),
        ("stands_for", "f4"),
        ("seconds", "f4"),
        ("bits", "f4"),
        ("margin", "f4"),
    ]
)
EXAMPLE = np.dtype([("inputs", "i1", INPUTS), ("trial", "i1"), ("gain", "f4"), ("price", "f4")])
KEPT_OF_AN_ENCODE = 10000

# The share of the stream's bits that all of an encode's time is worth, at haste 0.
PRICES = {"veryslow": 0.09, "slow": 0.18, "medium": 0.45}

# A gain is worth nothing in a CU that lost to an ancestor, unless that ancestor gets pruned.
OVERRULED_GAIN = 0.1
# x265's costs count too little of what a CU passes on to later pictures. These make up for that;
# they were set by the BD-rates of real encodes.
QP_PER_DOUBLING = 10  # Of what cutree has taken off.
INTRA_SLICE_GAIN = 2
SPLIT_GAIN = 1.5


@dataclass(frozen=True)
class Encode:
    excerpt: Path
    preset: str
    crf: int
    haste: int


def examples_of(records: np.ndarray, encode: Encode, bits: int, seconds: float) -> np.ndarray:
    """A sample of the trials, each with its gain and its price as shares of the encode's time."""
    felt = np.minimum(records["bits"], np.maximum(records["margin"], 0))
    gain = (OVERRULED_GAIN * records["bits"] + (1 - OVERRULED_GAIN) * felt) / bits
    gain *= records["stands_for"] / PRICES[encode.preset]
    gain *= np.exp2(records["inputs"][:, QP_OFFSET] / (-PER_QP * QP_PER_DOUBLING))
    gain[records["inputs"][:, INPUT["kIsIntraSlice"]] > 0] *= INTRA_SLICE_GAIN
    gain[records["trial"] == TRIAL["kTrialSplit"]] *= SPLIT_GAIN
    price = records["seconds"] * records["stands_for"] / seconds

    # Time that a trial saves is a gain, and bits that it loses are a price.
    rate = 2 ** (encode.haste / HASTE_PER_OCTAVE)
    gain, price = (
        np.maximum(gain, 0) + np.maximum(-price, 0) * rate,
        np.maximum(price, 0) + np.maximum(-gain, 0) / rate,
    )
    interest = np.sqrt(gain + price)
    chance = np.minimum(1, interest * KEPT_OF_AN_ENCODE / interest.sum())
    kept = np.random.default_rng(0).random(len(chance)) < chance
    examples = np.empty(kept.sum(), EXAMPLE)
    examples["inputs"] = records["inputs"][kept, :INPUTS]
    examples["trial"] = records["trial"][kept]
    examples["gain"], examples["price"] = gain[kept] / chance[kept], price[kept] / chance[kept]
    return examples


def trace(encode: Encode, policy: Path, build: Path, backend: str) -> np.ndarray:
    with tempfile.TemporaryDirectory() as scratch:
        stream, records = Path(scratch, "out.hevc"), Path(scratch, "trace")
        options = f"--no-progress --no-info --pools 1 --frame-threads 1 --preset {encode.preset}"
        options += f" --crf {encode.crf} --gpu-me prune --gpu-me-haste {encode.haste}"
        options += f" --gpu-me-backend {backend} --fps 25"
        tracer = next((build / "tracing").glob("libx265.so.*"))
        tracing = f"LD_PRELOAD={tracer}", f"BLOCKWARP_POLICY={policy}", f"BLOCKWARP_TRACE={records}"
        x265 = build / "bin/x265"
        result = run(["env", *tracing, x265, *options.split(), encode.excerpt, "-o", stream])
        library = re.search(r"([\d.]+) s of CPU time in blockwarp", result.log)
        if not library:
            sys.exit(f"{encode} did not report its time in blockwarp:\n{result.log}")
        seconds = result.cpu_seconds - float(library[1])
        return examples_of(np.fromfile(records, RECORD), encode, 8 * stream.stat().st_size, seconds)

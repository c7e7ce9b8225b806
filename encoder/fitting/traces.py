"""The records that trace.cpp writes, and what they say each trial gained and took."""

import numpy as np

PRESETS = ("veryslow", "slow", "medium")

# The bits of bw_trial.
INTER, QUARTERS, INTRA, BOTH_LISTS, WHOLE, SPLIT, TRIALS = 0, 3, 8, 9, 10, 11, 12
SHAPES = [1, 2, 4, 5, 6, 7]

RECORD = np.dtype(
    [
        ("evidence", "i1", 32),
        ("findings", "i1", TRIALS),
        ("seconds", "f4", TRIALS),
        ("bits", "f4", TRIALS),
        ("satd_costs", "f4", WHOLE),
        ("split_flag_bits", "f4"),
        ("margin", "f4"),
        ("stands_for", "f4"),
    ]
)
KEPT_OF_AN_ENCODE = 8000

# Pruning leaves about this share of the time of the trials that depend on another.
SURVIVING_TIME = 0.5
# A gain is worth nothing in a CU that lost to an ancestor, unless that ancestor gets pruned.
OVERRULED_GAIN = 0.2
# A new vector or reference also serves the neighbours that merge with it. Fades show this most.
SPREAD_OF_INTER_GAIN = 2.5


def sample(records: np.ndarray, stream_bits: int) -> np.ndarray:
    """Thins one encode's records, and makes their bits and seconds shares of its totals."""
    seconds = (records["seconds"][:, :SPLIT].sum(axis=1) * records["stands_for"]).sum()
    kept = records[np.random.default_rng(0).permutation(len(records))[:KEPT_OF_AN_ENCODE]]
    kept["stands_for"] *= len(records) / len(kept)
    kept["seconds"] /= seconds
    for name in ("bits", "split_flag_bits", "margin"):
        kept[name] /= stream_bits
    return kept


def gains(records: np.ndarray) -> np.ndarray:
    """By how much each CU's best cost would rise without each trial, and those that need it."""
    bits = records["bits"].copy()
    bits[:, :SPLIT] += records["split_flag_bits"][:, None]
    best = bits.min(axis=1)

    # Below rd 5 only the shape of least SATD is coded. The others are guessed from their SATD.
    satd = records["satd_costs"][:, [INTER, *SHAPES]]
    coded = bits[:, [INTER, *SHAPES]]
    with np.errstate(invalid="ignore"):
        guess = coded.min(axis=1, keepdims=True) * np.sqrt(satd / satd.min(axis=1, keepdims=True))
    bits[:, [INTER, *SHAPES]] = np.where(np.isfinite(coded) | np.isnan(guess), coded, guess)

    lost = {trial: [trial] for trial in range(TRIALS)}
    lost[INTER] += [*SHAPES, BOTH_LISTS]
    lost[INTRA] += [QUARTERS]
    lost[WHOLE] += list(range(WHOLE))
    others = np.stack([np.delete(bits, lost[trial], axis=1).min(axis=1) for trial in lost], axis=1)
    with np.errstate(invalid="ignore"):
        rises = others - best[:, None]
        felt = np.minimum(rises, np.maximum(records["margin"], 0)[:, None])
        blend = OVERRULED_GAIN * rises + (1 - OVERRULED_GAIN) * felt
    blend[:, INTER] *= SPREAD_OF_INTER_GAIN
    return np.asarray(np.where(np.isfinite(rises), blend, np.inf))


def times(records: np.ndarray) -> np.ndarray:
    """The time that leaving out each trial would save."""
    own = records["seconds"]
    saved = own.copy()
    saved[:, INTER] += SURVIVING_TIME * own[:, [*SHAPES, BOTH_LISTS]].sum(axis=1)
    saved[:, INTRA] += SURVIVING_TIME * own[:, QUARTERS]
    saved[:, WHOLE] += SURVIVING_TIME * own[:, :WHOLE].sum(axis=1)
    saved[:, SPLIT] *= SURVIVING_TIME
    return np.asarray(saved)

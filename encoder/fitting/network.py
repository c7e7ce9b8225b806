"""Trains a policy's network, and gives it as the integers that C++ holds.

A trial's score z minimises gain * softplus(-z) + price * softplus(z), whose minimum lies at the
logarithm of the expected gain over the expected price. So z >= 0 is a trial worth making.
"""

from dataclasses import dataclass

import numpy as np

ONE, WEIGHT_ONE, LIMIT = 32, 256, 2047
BATCH, STEPS_OF_A_DRAW = 1024, 600


@dataclass(frozen=True)
class Examples:
    inputs: np.ndarray  # In 32nds.
    case: np.ndarray  # Which of the neurons' biases apply.
    trial: np.ndarray
    gain: np.ndarray
    price: np.ndarray


@dataclass(frozen=True)
class Network:
    neuron_weights: np.ndarray  # Inputs by neurons.
    neuron_biases: np.ndarray  # Cases by neurons.
    trial_weights: np.ndarray  # Trials by neurons.
    trial_biases: np.ndarray

    def tables(self) -> list[np.ndarray]:
        scaled = (
            self.neuron_weights * WEIGHT_ONE,
            self.neuron_biases * ONE,
            self.trial_weights * WEIGHT_ONE,
            self.trial_biases * ONE,
        )
        # A neuron's activity must fit 16 bits, whatever the inputs.
        most_active = 127 * np.abs(self.neuron_weights).sum(axis=0).max() + LIMIT
        if max(np.abs(table).max() for table in scaled) > LIMIT or most_active >= 1 << 15:
            raise ValueError("a weight is too large for the policy's sums")
        return [np.rint(table).astype(np.int16) for table in scaled]


def activity_of(network: Network, inputs: np.ndarray, case: np.ndarray) -> np.ndarray:
    return np.asarray(np.maximum(inputs @ network.neuron_weights + network.neuron_biases[case], 0))


def belief_of(network: Network, activity: np.ndarray, trial: np.ndarray) -> np.ndarray:
    """The share of the stake that the network expects to be gain."""
    score = (activity * network.trial_weights[trial]).sum(axis=1) + network.trial_biases[trial]
    return np.asarray(1 / (1 + np.exp2(np.clip(-score, -40, 40))))


def train(examples: Examples, neurons: int, steps: int) -> Network:
    """Adam. Most of the stake lies in plain cases, so examples are drawn by their error too."""
    random = np.random.default_rng(1)
    stake = examples.gain + examples.price
    share_of_gain = examples.gain / stake
    # Cheap trials count for more than their time, since each has scores of its own to learn.
    stake = stake / np.sqrt(np.bincount(examples.trial, examples.price)[examples.trial])
    inputs = examples.inputs.astype(np.float32) / ONE
    centre, spread = (
        inputs.mean(axis=0, dtype=float),
        np.maximum(inputs.std(axis=0, dtype=float), 0.5),
    )
    inputs -= centre
    inputs /= spread

    cases, trials = examples.case.max() + 1, examples.trial.max() + 1
    parameters = [
        random.normal(0, 0.1, (len(centre), neurons)).astype(np.float32),
        np.zeros((cases, neurons), np.float32),
        random.normal(0, 0.1, (trials, neurons)).astype(np.float32),
        np.zeros(trials, np.float32),
    ]
    network = Network(*parameters)
    means, squares = ([np.zeros_like(p) for p in parameters] for _ in range(2))
    for step in range(1, steps + 1):
        if step % STEPS_OF_A_DRAW == 1:
            beliefs = belief_of(
                network, activity_of(network, inputs, examples.case), examples.trial
            )
            chance = np.sqrt(stake) * (
                np.abs(beliefs - share_of_gain) * np.sqrt(stake) + 0.003 * np.median(np.sqrt(stake))
            )
            chance = np.minimum(chance, np.quantile(chance, 0.9995))
            draws = random.choice(len(stake), (STEPS_OF_A_DRAW, BATCH), p=chance / chance.sum())
            weights = (stake / chance).astype(np.float32)
        rows = draws[step % STEPS_OF_A_DRAW]
        case, trial = examples.case[rows], examples.trial[rows]
        activity = activity_of(network, inputs[rows], case)
        error = (belief_of(network, activity, trial) - share_of_gain[rows]) * weights[rows]
        error = np.clip(error, -8, 8) / BATCH
        back = error[:, None] * network.trial_weights[trial] * (activity > 0)
        by_trial = np.eye(trials, dtype=np.float32)[trial].T * error
        by_case = np.eye(cases, dtype=np.float32)[case].T
        slopes = [inputs[rows].T @ back, by_case @ back, by_trial @ activity, by_trial.sum(axis=1)]
        rate = 0.01 * min(step / 200, 1 - step / steps)
        for parameter, slope, mean, square in zip(parameters, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += max(0.002, 1 / step) * (slope**2 - square)
            parameter -= rate * (mean / (np.sqrt(square) + 1e-9) + 0.03 * parameter)
    inner = network.neuron_weights / spread[:, None]
    return Network(inner, network.neuron_biases - centre @ inner, *parameters[2:])

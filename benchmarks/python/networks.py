"""The network jobs: their sizes, their data, and references in double precision with the tolerances that Belay gets."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from harness import WrongResultError, spread_over

# Of NumPy, JAX or PyTorch.
Array: TypeAlias = Any

GPU_POPULATION = 4096
GPU_CALLS_PER_WAIT = 8

GATES = 3  # out, in and change
MOST_NEURONS = 100
SEQUENCE_STEPS, SEQUENCE_INPUTS, SEQUENCE_OUTPUTS = 1000, 32, 8

MLP_WIDTHS = (2, 6, 12, 3)
MLP_SLOPE = 0.6
MLP_ROWS = 10_000

CHECKED_NETWORKS = 8


def uniform(random: np.random.Generator, *shape: int) -> Array:
    values = random.random(shape, dtype=np.float32)
    values *= 2
    values -= 1
    return values


def _require_close(what: str, actual: Array, expected: Array, tolerance: float) -> None:
    error = np.abs(np.asarray(actual) - expected).max()
    if not error <= tolerance:
        raise WrongResultError(f"{what} is wrong by {error}")


def verify_summed_gate(u: Array, w: Array, v: Array, inputs: Array, outputs: Array) -> None:
    """One network, unpadded, from a state of zeros: u is gates x N x I, w is gates x N x N, and v is O x N."""
    u, w, v, inputs = (np.asarray(array, np.float64) for array in (u, w, v, inputs))
    h = c = np.zeros(w.shape[1])
    for step, x in enumerate(inputs):
        out, gain, change = 1 / (1 + np.exp(-w @ h)) + 1 / (1 + np.exp(-u @ x))
        c = c + gain * change
        h = out / (1 + np.exp(-c))
        _require_close(f"the output at step {step}", outputs[step], v @ h, 2e-3)


@dataclass(frozen=True)
class SequenceJob:
    """Summed-gate networks and their shared sequence. All are padded to one size, by neurons that nothing reads."""

    neurons: Array
    u: Array
    w: Array
    v: Array
    inputs: Array

    @staticmethod
    def random(size: int) -> "SequenceJob":
        random = np.random.default_rng(1)
        neurons = random.integers(1, MOST_NEURONS + 1, size)
        present = (np.arange(MOST_NEURONS) < neurons[:, None])[:, None, :]
        u = uniform(random, size, GATES * MOST_NEURONS, SEQUENCE_INPUTS)
        w = uniform(random, size, GATES * MOST_NEURONS, MOST_NEURONS)
        v = uniform(random, size, SEQUENCE_OUTPUTS, MOST_NEURONS)
        w *= present
        v *= present
        return SequenceJob(neurons, u, w, v, uniform(random, SEQUENCE_STEPS, SEQUENCE_INPUTS))

    def verify(self, outputs: Array) -> None:
        """The outputs are networks x steps x outputs, on the host."""
        for i in spread_over(len(self.neurons), CHECKED_NETWORKS):
            n = self.neurons[i]
            u, w = (weights[i].reshape(GATES, MOST_NEURONS, -1) for weights in (self.u, self.w))
            verify_summed_gate(u[:, :n], w[:, :n, :n], self.v[i, :, :n], self.inputs, outputs[i])


def mlp_layers(weights: Array) -> list[Array]:
    """Splits the last axis into a matrix of neurons x inputs for each layer."""
    layers, first = [], 0
    for inputs, neurons in pairwise(MLP_WIDTHS):
        layers.append(weights[..., first : first + neurons * inputs].reshape(*weights.shape[:-1], neurons, inputs))
        first += neurons * inputs
    return layers


@dataclass(frozen=True)
class MlpJob:
    """Weight vectors, and the rows that they are scored on."""

    weights: Array
    inputs: Array
    targets: Array

    @staticmethod
    def random(size: int) -> "MlpJob":
        random = np.random.default_rng(1)
        weights = uniform(random, size, sum(inputs * neurons for inputs, neurons in pairwise(MLP_WIDTHS)))
        return MlpJob(weights, uniform(random, MLP_ROWS, MLP_WIDTHS[0]), uniform(random, MLP_ROWS, MLP_WIDTHS[-1]))

    def verify(self, errors: Array) -> None:
        for i in spread_over(len(self.weights), CHECKED_NETWORKS):
            values = self.inputs.astype(np.float64)
            for layer in mlp_layers(self.weights[i]):
                values = 2 / (1 + np.exp(-MLP_SLOPE * values @ layer.T)) - 1
            expected = np.sum((values - self.targets) ** 2) / 2
            _require_close(f"the error of vector {i}", errors[i], expected, 2e-5 * expected)

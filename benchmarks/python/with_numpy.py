"""Baselines in NumPy, on the CPU. It spreads only large products over the cores, and runs the rest on one."""

import numpy as np
from harness import Settings, WrongResultError
from networks import GATES, MLP_SLOPE, MOST_NEURONS, Array, MlpJob, SequenceJob, mlp_layers

MATMUL_SIZE = 2048
MLP_VECTORS = 256
SEQUENCE_NETWORKS = 64


def describe() -> str:
    """A baseline on an old BLAS, or on the wrong kernel, would flatter Belay."""
    try:
        from threadpoolctl import threadpool_info
    except ImportError:
        return f"NumPy {np.__version__} on an unknown BLAS (threadpoolctl would tell)"
    return f"NumPy {np.__version__} on " + ", ".join(
        f"{pool['internal_api']} {pool['version']} ({pool.get('architecture')}, {pool['num_threads']} threads)"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    )


def matmul_f32(settings: Settings) -> float:
    return _matmul_gigaflops("float32", settings)


def matmul_f64(settings: Settings) -> float:
    return _matmul_gigaflops("float64", settings)


def _matmul_gigaflops(element_type: str, settings: Settings) -> float:
    random = np.random.default_rng(1)
    left, right = random.uniform(-1, 1, (2, MATMUL_SIZE, MATMUL_SIZE)).astype(element_type)
    product = np.zeros_like(left)
    rate = settings.calls_per_second(lambda: np.matmul(left, right, out=product))

    # Freivalds' check, with the tolerance that Belay's side gets.
    probe = random.uniform(-1, 1, MATMUL_SIZE)
    error = np.abs(product @ probe - left @ (right @ probe)).max()
    if not error <= 4 * np.finfo(element_type).eps * MATMUL_SIZE**1.5:
        raise WrongResultError(f"the product is wrong by {error}")
    return rate * 2 * MATMUL_SIZE**3 / 1e9


def mlp_errors(settings: Settings) -> float:
    job = MlpJob.random(MLP_VECTORS)
    inputs, targets = job.inputs.T.copy(), job.targets.T.copy()

    def errors() -> Array:
        values = inputs
        for layer in mlp_layers(job.weights):
            # The bipolar sigmoid is tanh(slope x / 2), which is one pass over the values in place of five.
            values = (MLP_SLOPE / 2 * layer) @ values
            np.tanh(values, out=values)
        values -= targets
        return np.square(values, out=values).sum(axis=(1, 2)) / 2

    job.verify(errors())
    return 1e3 / settings.calls_per_second(errors)


def _sigmoid(x: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def population_run(settings: Settings) -> float:
    job = SequenceJob.random(SEQUENCE_NETWORKS)

    def run() -> Array:
        # Only the recurrent products need be taken step by step.
        fed = _sigmoid(np.tensordot(job.inputs, job.u, axes=(1, 2)))
        states = np.empty((SEQUENCE_NETWORKS, len(fed), MOST_NEURONS), np.float32)
        h = c = np.zeros((SEQUENCE_NETWORKS, MOST_NEURONS), np.float32)
        for step, from_input in enumerate(fed):
            gates = _sigmoid((job.w @ h[:, :, None])[:, :, 0]) + from_input
            out, gain, change = gates.reshape(-1, GATES, MOST_NEURONS).swapaxes(0, 1)
            c = c + gain * change
            states[:, step] = h = out * _sigmoid(c)
        return states @ job.v.swapaxes(1, 2)

    job.verify(run())
    return 1e3 / settings.calls_per_second(run)

"""Baselines in JAX, on a GPU: one network's function, mapped over the population and compiled whole."""

import os

import jax
import jax.numpy as jnp
import numpy as np
from harness import Settings, SkippedError
from networks import (
    GATES,
    GPU_CALLS_PER_WAIT,
    GPU_POPULATION,
    MLP_SLOPE,
    MOST_NEURONS,
    Array,
    MlpJob,
    SequenceJob,
    mlp_layers,
)


def describe() -> str:
    return f"JAX {jax.__version__}"


def _upload(settings: Settings, *arrays: Array) -> list[Array]:
    # Otherwise JAX would take three quarters of a GPU that Belay's process is on too.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    # Its default for f32 products is TF32.
    jax.config.update("jax_default_matmul_precision", "highest")
    try:
        gpu = jax.devices("gpu")[settings.gpu_ordinal]
    except (RuntimeError, IndexError) as error:
        raise SkippedError(f"JAX finds no GPU {settings.gpu_ordinal}") from error
    return [jax.device_put(array, gpu) for array in arrays]


def _mlp_error(weights: Array, inputs: Array, targets: Array) -> Array:
    values = inputs
    for layer in mlp_layers(weights):
        values = 2 / (1 + jnp.exp(-MLP_SLOPE * (values @ layer.T))) - 1
    return jnp.sum((values - targets) ** 2) / 2


def mlp_errors(settings: Settings) -> float:
    job = MlpJob.random(GPU_POPULATION)
    arguments = _upload(settings, job.weights, job.inputs, job.targets)
    errors = jax.jit(jax.vmap(_mlp_error, in_axes=(0, None, None)))

    job.verify(np.asarray(errors(*arguments)))
    rate = settings.calls_per_second(
        lambda: jax.block_until_ready([errors(*arguments) for _ in range(GPU_CALLS_PER_WAIT)])
    )
    return 1e6 / (rate * GPU_CALLS_PER_WAIT)


def _run_network(u: Array, w: Array, v: Array, inputs: Array) -> Array:
    def step(state: tuple[Array, Array], x: Array) -> tuple[tuple[Array, Array], Array]:
        h, c = state
        out, gain, change = jnp.split(jax.nn.sigmoid(w @ h) + jax.nn.sigmoid(u @ x), GATES)
        c = c + gain * change
        h = out * jax.nn.sigmoid(c)
        return (h, c), v @ h

    zeros = jnp.zeros(MOST_NEURONS, jnp.float32)
    return jax.lax.scan(step, (zeros, zeros), inputs)[1]


def population_run(settings: Settings) -> float:
    job = SequenceJob.random(GPU_POPULATION)
    arguments = _upload(settings, job.u, job.w, job.v, job.inputs)
    run = jax.jit(jax.vmap(_run_network, in_axes=(0, 0, 0, None)))

    job.verify(np.asarray(run(*arguments)))
    return 1e3 / settings.calls_per_second(lambda: run(*arguments).block_until_ready())

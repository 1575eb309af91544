"""Baselines in PyTorch, on a GPU: batched products of networks as a CUDA graph, and whole jobs on matrices."""

from collections.abc import Callable

import matrix_jobs as jobs
import ratings
import torch
from cart_poles import CART_VALUES, MOST_ANGLE, MOST_X, NEURONS, STEPS, verify_episode
from harness import Settings, SkippedError, spread_over
from matrix_jobs import Array, Job
from networks import CHECKED_NETWORKS, GATES, GPU_CALLS_PER_WAIT, GPU_POPULATION, MOST_NEURONS, verify_summed_gate

MOST_INPUTS = 800
MOST_OUTPUTS = 30


def describe() -> str:
    return f"PyTorch {torch.__version__}"


class PaddedPopulation:
    """Summed-gate networks, each with an input of its own, padded by neurons and inputs that nothing reads."""

    def __init__(self, size: int, device: torch.device) -> None:
        def uniform(rows: int, columns: int) -> torch.Tensor:
            return torch.empty(size, rows, columns, device=device).uniform_(-1, 1)

        def present(counts: torch.Tensor, most: int) -> torch.Tensor:
            return torch.arange(most, device=device) < counts[:, None, None]

        torch.manual_seed(1)
        self.neurons = torch.randint(1, MOST_NEURONS + 1, (size,), device=device)
        self.inputs = torch.randint(1, MOST_INPUTS + 1, (size,), device=device)
        self.u = uniform(GATES * MOST_NEURONS, MOST_INPUTS).mul_(present(self.inputs, MOST_INPUTS))
        self.w = uniform(GATES * MOST_NEURONS, MOST_NEURONS).mul_(present(self.neurons, MOST_NEURONS))
        self.v = uniform(MOST_OUTPUTS, MOST_NEURONS).mul_(present(self.neurons, MOST_NEURONS))
        self.x = uniform(MOST_INPUTS, 1)
        self.h = torch.zeros(size, MOST_NEURONS, 1, device=device)
        self.c = torch.zeros_like(self.h)
        self.y = torch.zeros(size, MOST_OUTPUTS, 1, device=device)

    def step(self) -> None:
        gates = torch.bmm(self.w, self.h).sigmoid_().add_(torch.bmm(self.u, self.x).sigmoid_())
        out, gain, change = gates.chunk(GATES, dim=1)
        self.c.addcmul_(gain, change)
        torch.mul(out, self.c.sigmoid(), out=self.h)
        torch.bmm(self.v, self.h, out=self.y)

    def verify(self, step: Callable[[], None]) -> None:
        """Takes two steps from a state of zeros, since the first leaves the recurrent weights unused."""
        self.h.zero_()
        self.c.zero_()
        outputs = []
        for _ in range(2):
            step()
            outputs.append(self.y[:, :, 0].cpu().numpy().copy())
        for i in spread_over(len(self.neurons), CHECKED_NETWORKS):
            n, m = int(self.neurons[i]), int(self.inputs[i])
            u, w, v, x = (tensor[i].cpu().numpy() for tensor in (self.u, self.w, self.v, self.x))
            u, w = u.reshape(GATES, MOST_NEURONS, -1), w.reshape(GATES, MOST_NEURONS, -1)
            verify_summed_gate(u[:, :n, :m], w[:, :n, :n], v[:, :n], [x[:m, 0]] * 2, [y[i] for y in outputs])


class CartPoles:
    """GRUs that each push a cart-pole of their own. A cart that has fallen stays as it was."""

    def __init__(self, size: int, device: torch.device) -> None:
        def uniform(rows: int, columns: int) -> torch.Tensor:
            return torch.empty(size, rows, columns, device=device).uniform_(-1, 1)

        torch.manual_seed(1)
        shapes = [(GATES * NEURONS, CART_VALUES), (GATES * NEURONS, NEURONS), (1, NEURONS)]
        self.weights = [uniform(rows, width) for rows, columns in shapes for width in (columns, 1)]
        self.starts = uniform(CART_VALUES, 1).mul_(0.05)
        self.carts = self.starts.clone()
        self.h = torch.zeros(size, NEURONS, 1, device=device)
        self.steps = torch.zeros(size, 1, 1, device=device)

    def reset(self) -> None:
        self.carts.copy_(self.starts)
        self.h.zero_()
        self.steps.zero_()

    def step(self) -> None:
        u, u_bias, w, w_bias, v, v_bias = self.weights
        seen, recalled = torch.baddbmm(u_bias, u, self.carts), torch.baddbmm(w_bias, w, self.h)
        reset, update = (seen[:, : 2 * NEURONS] + recalled[:, : 2 * NEURONS]).sigmoid_().chunk(2, dim=1)
        candidate = torch.addcmul(seen[:, 2 * NEURONS :], reset, recalled[:, 2 * NEURONS :]).tanh_()
        torch.lerp(candidate, self.h, update, out=self.h)
        action = torch.baddbmm(v_bias, v, self.h)

        x, angle, velocity, spin = self.carts.chunk(CART_VALUES, dim=1)
        sine, cosine = angle.sin(), angle.cos()
        push = torch.addcmul(10 / 1.1 * action.tanh_(), spin * spin, sine, value=0.05 / 1.1)
        turn = torch.addcmul(9.8 * sine, cosine, push, value=-1) / (2 / 3 - 0.05 / 1.1 * cosine * cosine)
        rates = torch.cat([velocity, spin, torch.addcmul(push, turn, cosine, value=-0.05 / 1.1), turn], dim=1)
        stands = (x.abs() <= MOST_X) & (angle.abs() <= MOST_ANGLE)
        self.carts.add_(rates * stands, alpha=0.02)
        self.steps.add_(stands)

    def verify(self) -> None:
        for i in spread_over(len(self.steps), CHECKED_NETWORKS):
            start, end = (carts[i, :, 0].cpu().numpy() for carts in (self.starts, self.carts))
            verify_episode([part[i].cpu().numpy() for part in self.weights], start, end, int(self.steps[i]))


def use_gpu(settings: Settings) -> torch.device:
    if settings.gpu_ordinal >= torch.cuda.device_count():
        raise SkippedError(f"PyTorch finds no GPU {settings.gpu_ordinal}")
    device = torch.device("cuda", settings.gpu_ordinal)
    torch.cuda.set_device(device)
    torch.set_float32_matmul_precision("highest")  # No TF32.
    return device


def captured(step: Callable[[], None]) -> torch.cuda.CUDAGraph:
    # cuBLAS must have run on the stream before a capture, in which it could not set itself up.
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        step()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream):
        step()
    torch.cuda.synchronize()
    return graph


def population_step(settings: Settings) -> float:
    population = PaddedPopulation(GPU_POPULATION, use_gpu(settings))
    graph = captured(population.step)

    def steps() -> None:
        for _ in range(GPU_CALLS_PER_WAIT):
            graph.replay()
        torch.cuda.synchronize()

    population.verify(graph.replay)
    return 1e6 / (settings.calls_per_second(steps) * GPU_CALLS_PER_WAIT)


def distribution(x: Array) -> Array:
    percentiles = torch.quantile(x, torch.tensor(jobs.PROBABILITIES, device=x.device))
    return torch.cat([percentiles, torch.histc(x, jobs.BINS, -jobs.REACH, jobs.REACH)])


def k_means(points: Array) -> Array:
    centres = points[: jobs.CENTRES]
    for _ in range(jobs.ROUNDS):
        nearest = torch.addmm((centres * centres).sum(1), points, centres.T, alpha=-2).argmin(1)
        sums = torch.zeros_like(centres).index_add_(0, nearest, points)
        sizes = torch.bincount(nearest, minlength=jobs.CENTRES)[:, None]
        centres = torch.where(sizes > 0, sums / sizes, centres)
    return centres


def pca(features: Array) -> Array:
    centred = features - features.mean(0)
    _, vectors = torch.linalg.eigh(-(centred.T @ centred))
    return centred @ vectors[:, : jobs.COMPONENTS]


def ridge(features: Array, targets: Array) -> Array:
    gram = torch.addmm(torch.eye(jobs.ITEM_COLUMNS, device="cuda"), features.T, features, beta=jobs.PENALTY)
    return torch.cholesky_solve((features.T @ targets)[:, None], torch.linalg.cholesky(gram))[:, 0]


class PyTorch(jobs.Library):
    def normal(self, shape: tuple[int, ...], dtype: str) -> Array:
        return torch.randn(shape, dtype=getattr(torch, dtype), device="cuda")

    def from_host(self, array: Array) -> Array:
        return torch.from_numpy(array).cuda()

    def to_host(self, array: Array) -> Array:
        return array.cpu().numpy()

    def job(self, name: str) -> Job:
        by_name: dict[str, Job] = {
            "sort": lambda x: x.sort().values,
            "top-k": lambda x: x.topk(jobs.TOP).indices,
            "cumulative-sum": lambda x: x.cumsum(0),
            "select": lambda x: x[x > 0],
            "distribution": distribution,
            "softmax": lambda x: x.softmax(1),
            "variance": lambda x: x.var(1, correction=0),
            "k-means": k_means,
            "pca": pca,
            "ridge": ridge,
            "nearest": lambda items, queries: (queries @ items.T).topk(jobs.NEIGHBORS).indices,
        }
        return by_name[name]


def matrix_job(name: str, settings: Settings) -> float:
    use_gpu(settings)
    torch.manual_seed(1)
    return jobs.milliseconds(PyTorch(), name, settings)


def fitter(table: Array) -> Job:
    """At this size PyTorch is quicker with dense tables than with CSR, and with solve than with cholesky_solve."""
    stars = torch.from_numpy(table).cuda().contiguous()
    ones = stars.sign()
    penalty = ratings.PENALTY * torch.eye(ratings.RANK, device="cuda")

    def fit(others: Array) -> Array:
        squares = (others[:, :, None] * others[:, None, :]).flatten(1)
        grams = (ones @ squares).view(-1, *penalty.shape) + penalty
        return torch.linalg.solve(grams, stars @ others)

    return fit


def als(settings: Settings) -> float:
    use_gpu(settings)
    torch.manual_seed(1)
    return ratings.milliseconds(PyTorch(), fitter, settings)


def cart_poles(settings: Settings) -> float:
    poles = CartPoles(GPU_POPULATION, use_gpu(settings))
    graph = captured(poles.step)

    def episode() -> None:
        poles.reset()
        for _ in range(STEPS):
            graph.replay()
        torch.cuda.synchronize()

    rate = settings.calls_per_second(episode)
    poles.verify()
    return 1e3 / rate

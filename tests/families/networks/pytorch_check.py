"""Checks that PyTorch and Belay load each other's LSTMs and GRUs and give the same outputs, for each usable device."""

import argparse
import ctypes
import itertools
import sys
import tempfile
from ctypes import byref, c_bool, c_char_p, c_double, c_int32, c_uint32, c_uint64, c_void_p
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

sys.path.insert(0, str(Path(__file__).parents[3] / "samples" / "python"))

from belay import HostArray

CELLS = {"lstm": 2, "gru": 3}  # belay_cell
F32 = 9  # belay_type
SIZES = [(1, 1, 1), (20, 7, 3), (150, 40, 5)]  # neurons, inputs and outputs
TYPES = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
LAYERS = [torch.nn.LSTM, torch.nn.GRU, torch.nn.LSTMCell, torch.nn.GRUCell]
STEPS = 25
TOLERANCE = 2e-5

# A handle is a struct of one integer, and is passed as that integer is.
Handle = c_uint64


class DeviceInfo(ctypes.Structure):
    _fields_ = (
        ("size", c_uint64),
        ("id", c_char_p),
        ("name", c_char_p),
        ("details", c_char_p),
        ("reason", c_char_p),
        ("memory_bytes", c_uint64),
        ("processors", c_uint64),
        ("kind", c_int32),
        ("usable", c_bool),
    )


class NetworkShape(ctypes.Structure):
    _fields_ = (
        ("size", c_uint64),
        ("neurons", c_uint64),
        ("inputs", c_uint64),
        ("outputs", c_uint64),
        ("cell", c_int32),
        ("reserved", c_uint32),
    )


def host_array(vector: torch.Tensor) -> HostArray:
    return HostArray(type=F32, count=vector.numel(), data=vector.data_ptr())


class Belay:
    def __init__(self, library: Path) -> None:
        self._library = ctypes.CDLL(str(library.resolve()))
        self._library.belay_error_get_message.restype = c_char_p

    def call(self, name: str, *arguments: object) -> None:
        function = self._library[f"belay_{name}"]
        function.restype = c_void_p
        if error := function(*arguments):
            message = self._library.belay_error_get_message(c_void_p(error)).decode()
            self._library.belay_error_destroy(c_void_p(error))
            raise RuntimeError(message)

    def make(self, name: str, *arguments: object) -> Handle:
        """Calls a function whose last parameter is its result."""
        result = Handle()
        self.call(name, *arguments, byref(result))
        return result

    def usable_devices(self) -> list[str]:
        devices = [DeviceInfo(ctypes.sizeof(DeviceInfo)) for _ in range(self.make("device_get_count").value)]
        for index, device in enumerate(devices):
            self.call("device_get", c_uint64(index), byref(device))
        return [device.id.decode() for device in devices if device.usable]

    def random_network(self, stream: Handle, shape: NetworkShape) -> Handle:
        population = self.make("population_create", stream, byref(shape), c_uint64(1))
        bound = shape.neurons**-0.5
        self.call("population_fill_uniform", stream, population, c_double(-bound), c_double(bound), c_uint64(1))
        return self.make("population_share_member", population, c_uint64(0))

    def run(self, stream: Handle, network: Handle, inputs: torch.Tensor, width: int) -> torch.Tensor:
        outputs = torch.empty(len(inputs), width)
        for x, y in zip(inputs, outputs, strict=True):
            self.call("network_step_into", stream, host_array(y), network, host_array(x))
        return outputs


def run_in_pytorch(path: Path, cell: str, shape: NetworkShape, inputs: torch.Tensor) -> torch.Tensor:
    state = torch.nn.Module()
    state.register_buffer("hidden", torch.zeros(1, shape.neurons))
    if cell == "lstm":
        state.register_buffer("cell", torch.zeros(1, shape.neurons))
    rnn = (torch.nn.LSTM if cell == "lstm" else torch.nn.GRU)(shape.inputs, shape.neurons)
    model = torch.nn.ModuleDict({"rnn": rnn, "readout": torch.nn.Linear(shape.neurons, shape.outputs), "state": state})
    model.load_state_dict(load_file(path), strict=True)

    with torch.no_grad():
        hidden, _ = model.rnn(inputs, (state.hidden, state.cell) if cell == "lstm" else state.hidden)
        return model.readout(hidden)


def largest_difference(belay: Belay, stream: Handle, cell: str, shape: NetworkShape, path: Path) -> float:
    """Saves a network part way through a sequence, and lets both libraries go on from there."""
    inputs = torch.rand(2 * STEPS, shape.inputs) * 2 - 1
    network = belay.random_network(stream, shape)
    belay.run(stream, network, inputs[:STEPS], shape.outputs)
    belay.call("network_save", network, bytes(path))
    outputs = belay.run(stream, network, inputs[STEPS:], shape.outputs)
    return float((outputs - run_in_pytorch(path, cell, shape, inputs[STEPS:])).abs().max())


def imported_difference(belay: Belay, stream: Handle, layer: torch.nn.Module, dtype: torch.dtype, path: Path) -> float:
    """Saves the layer and a Linear from PyTorch in that type, and runs them in both libraries in f32."""
    head = torch.nn.Linear(layer.hidden_size, 3, bias=layer.bias)
    model = torch.nn.ModuleDict({"module": torch.nn.Sequential(layer, head)})
    save_file(model.to(dtype).state_dict(), path)
    model.float()
    inputs = torch.rand(STEPS, layer.input_size) * 2 - 1
    outputs = belay.run(stream, belay.make("network_load", stream, bytes(path)), inputs, head.out_features)
    with torch.no_grad():
        if isinstance(layer, torch.nn.RNNBase):
            hidden = layer(inputs)[0]
        else:
            states = itertools.accumulate(inputs[1:], lambda state, x: layer(x, state), initial=layer(inputs[0]))
            hidden = torch.stack([state[0] if isinstance(state, tuple) else state for state in states])
        return float((outputs - head(hidden)).abs().max())


def agrees(case: str, difference: float) -> bool:
    print(f"{'ok' if difference <= TOLERANCE else 'FAILED'}: {case}, differs by at most {difference:.1e}")
    return difference <= TOLERANCE


def check_device(belay: Belay, device: str, path: Path) -> bool:
    context = belay.make("context_create", device.encode(), None)
    stream = belay.make("stream_create", context)
    all_agree = True
    for cell, code in CELLS.items():
        for sizes in SIZES:
            shape = NetworkShape(ctypes.sizeof(NetworkShape), *sizes, code)
            all_agree &= agrees(f"{device}, {cell} {sizes}", largest_difference(belay, stream, cell, shape, path))
    for kind, dtype, bias in itertools.product(LAYERS, TYPES, (True, False)):
        layer = kind(7, 20, bias=bias)
        all_agree &= agrees(f"{device}, {layer} in {dtype}", imported_difference(belay, stream, layer, dtype, path))
    belay.call("context_destroy", context)
    return all_agree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the path of libbelay.so")
    belay = Belay(parser.parse_args().library)
    torch.manual_seed(0)
    print(f"PyTorch {torch.__version__}")
    with tempfile.TemporaryDirectory() as folder:
        results = [check_device(belay, device, Path(folder) / "saved.safetensors") for device in belay.usable_devices()]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

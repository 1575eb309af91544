"""Checks that PyTorch loads the LSTMs and GRUs that Belay saves and gives the same outputs, for each usable device."""

import argparse
import ctypes
import importlib
import importlib.util
import json
import sys
import tempfile
from ctypes import byref, c_bool, c_char_p, c_double, c_int32, c_uint32, c_uint64, c_void_p
from pathlib import Path

import torch

CELLS = {"lstm": 2, "gru": 3}  # belay_cell
F32 = 9  # belay_type
SIZES = [(1, 1, 1), (20, 7, 3), (150, 40, 5)]  # neurons, inputs and outputs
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


class HostArray(ctypes.Structure):
    """A belay_source or a belay_sink."""

    _fields_ = (
        ("type", c_int32),
        ("layout", c_int32),
        ("count", c_uint64),
        ("line_length", c_uint64),
        ("data", c_void_p),
        ("callback", c_void_p),
        ("user", c_void_p),
        ("flags", c_uint64),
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


def has_safetensors() -> bool:
    return importlib.util.find_spec("safetensors") is not None


def read_tensors(path: Path) -> dict[str, torch.Tensor]:
    if has_safetensors():
        return dict(importlib.import_module("safetensors.torch").load_file(path))
    contents = path.read_bytes()
    data_offset = 8 + int.from_bytes(contents[:8], "little")
    header = json.loads(contents[8:data_offset])
    del header["__metadata__"]
    tensors = {}
    for name, entry in header.items():
        begin, end = entry["data_offsets"]
        data = bytearray(contents[data_offset + begin : data_offset + end])
        tensors[name] = torch.frombuffer(data, dtype={"F32": torch.float32}[entry["dtype"]]).reshape(entry["shape"])
    return tensors


def run_in_pytorch(path: Path, cell: str, shape: NetworkShape, inputs: torch.Tensor) -> torch.Tensor:
    state = torch.nn.Module()
    state.register_buffer("hidden", torch.zeros(1, shape.neurons))
    if cell == "lstm":
        state.register_buffer("cell", torch.zeros(1, shape.neurons))
    rnn = (torch.nn.LSTM if cell == "lstm" else torch.nn.GRU)(shape.inputs, shape.neurons)
    model = torch.nn.ModuleDict({"rnn": rnn, "readout": torch.nn.Linear(shape.neurons, shape.outputs), "state": state})
    model.load_state_dict(read_tensors(path), strict=True)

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


def check_device(belay: Belay, device: str, path: Path) -> bool:
    context = belay.make("context_create", device.encode(), None)
    stream = belay.make("stream_create", context)
    all_agree = True
    for cell, code in CELLS.items():
        for sizes in SIZES:
            shape = NetworkShape(ctypes.sizeof(NetworkShape), *sizes, code)
            difference = largest_difference(belay, stream, cell, shape, path)
            agrees = difference <= TOLERANCE
            print(f"{'ok' if agrees else 'FAILED'}: {device}, {cell} {sizes}, differs by at most {difference:.1e}")
            all_agree &= agrees
    belay.call("context_destroy", context)
    return all_agree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the path of libbelay.so")
    belay = Belay(parser.parse_args().library)
    torch.manual_seed(0)
    print(f"PyTorch {torch.__version__}, {'with' if has_safetensors() else 'without'} the safetensors package")
    with tempfile.TemporaryDirectory() as folder:
        results = [check_device(belay, device, Path(folder) / "saved.safetensors") for device in belay.usable_devices()]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Shares memory with PyTorch, CuPy or NumPy, with no copy: Belay multiplies their array, and they read its product.

These libraries pass DLPack tensors in Python capsules. The consumer takes ownership by renaming the capsule, so that
its destructor does not free the tensor. The library must support DLPack 1.0, as NumPy 2.1 does.
"""

import argparse
import ctypes
import importlib
import sys
from ctypes import PYFUNCTYPE, c_char_p, c_int, c_void_p, py_object
from dataclasses import dataclass
from typing import Any

from belay import Belay, BelayError, ExchangeOptions, Handle, View

CAPSULE, USED_CAPSULE = b"dltensor_versioned", b"used_dltensor_versioned"
CPU, CUDA = 1, 2  # DLPack's device types
DEFAULT_STREAM = 1

new_capsule = PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(("PyCapsule_New", ctypes.pythonapi))
open_capsule = PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))
rename_capsule = PYFUNCTYPE(c_int, py_object, c_char_p)(("PyCapsule_SetName", ctypes.pythonapi))


def borrow(belay: Belay, stream: Handle, array: Any, their_stream: int = DEFAULT_STREAM) -> Handle:
    """Returns a matrix over the array's memory. `their_stream` is the one that the array's library is working on."""
    cuda_stream = their_stream if array.__dlpack_device__()[0] == CUDA else None
    capsule = array.__dlpack__(stream=cuda_stream, max_version=(1, 0))
    matrix = Handle()
    belay.matrix_borrow(stream, open_capsule(capsule, CAPSULE), ExchangeOptions(cuda_stream), matrix)
    rename_capsule(capsule, USED_CAPSULE)
    return matrix


@dataclass
class Lendable:
    """A view to pass to a library's from_dlpack. If the library rejects the capsule, the tensor is never freed."""

    belay: Belay
    stream: Handle
    view: View
    device: tuple[int, int]

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device

    def __dlpack__(self, *, stream: int | None = None, copy: bool | None = None, **_: object) -> object:
        if copy:
            raise BufferError("a loan is never a copy")
        tensor = c_void_p()
        self.belay.matrix_lend(self.stream, self.view, ExchangeOptions(None if stream == -1 else stream), tensor)
        return new_capsule(tensor, CAPSULE, None)


def exchange(belay: Belay, library: Any) -> None:
    options = {"device": "cuda"} if library.__name__ == "torch" and library.cuda.is_available() else {}
    theirs = library.asarray([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], **options)
    device = theirs.__dlpack_device__()

    context, stream, product = Handle(), Handle(), Handle()
    belay.context_create(b"cpu" if device[0] == CPU else b"cuda:%d" % device[1], None, context)
    try:
        belay.stream_create(context, stream)
        ours = belay.view_of(borrow(belay, stream, theirs))
        theirs *= 2  # Neither side waits, and each sees what the other did before.
        belay.matmul(stream, ours, belay.transpose(ours), product)
        lent = library.from_dlpack(Lendable(belay, stream, belay.view_of(product), device))
    finally:
        belay.context_destroy(context)
    print(f"product: {lent.tolist()}")  # The loan outlives the context.


def main() -> None:
    parser = argparse.ArgumentParser(description="Shares memory between Belay and an array library.")
    parser.add_argument("library", choices=["torch", "cupy", "numpy"])
    try:
        exchange(Belay(), importlib.import_module(parser.parse_args().library))
    except (BelayError, ImportError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()

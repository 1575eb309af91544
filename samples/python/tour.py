"""Belay from Python: a matrix product, and a mistake that becomes an exception."""

import argparse
import sys
from contextlib import ExitStack
from ctypes import c_double

from belay import F64, Belay, BelayError, Handle, upload


def tour(belay: Belay, device: str) -> None:
    context, stream, product = Handle(), Handle(), Handle()
    with ExitStack() as cleanup:
        belay.context_create(device.encode(errors="replace"), None, context)
        cleanup.callback(belay.context_destroy, context)  # This destroys all that the context holds.
        belay.stream_create(context, stream)

        a = upload(belay, stream, [[1, 2, 3], [4, 5, 6]])
        belay.matmul(stream, a, belay.transpose(a), product)
        result = (c_double * 4)()
        belay.matrix_read(belay.view_of(product), belay.sink_of(F64, result, len(result)))
        print(f"product: {[result[:2], result[2:]]}")

        try:
            belay.matmul(stream, a, a, Handle())
        except BelayError as error:
            print(f"refused: {error}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python-tour", description="Runs a matrix product, and shows a shape error.")
    parser.add_argument("--device", default="best", help="best (the default), cpu, cuda or cuda:N")
    device = parser.parse_args().device
    try:
        belay = Belay()
    except OSError as error:
        sys.exit(f"error: {error}; install Belay's C library, or add its folder to LD_LIBRARY_PATH")
    try:
        tour(belay, device)
    except BelayError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()

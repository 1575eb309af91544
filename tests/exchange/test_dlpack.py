"""The Python sample against the real libraries. Without a GPU, only NumPy's tests run."""

import contextlib
import gc
import importlib
import io
import os
import sys
import unittest
import weakref
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "samples" / "python"))

from belay import Belay, BelayError, Handle
from exchange import DEFAULT_STREAM, Lendable, borrow, exchange


class EachLibrary:
    library_name = device_id = None

    def setUp(self):
        if self.device_id != b"cpu" and os.environ.get("BELAY_REQUIRE_GPU") != "1":
            self.skipTest("set BELAY_REQUIRE_GPU=1 where there is a GPU, with PyTorch and CuPy")
        self.library = importlib.import_module(self.library_name)
        self.belay, self.context, self.stream = Belay(), Handle(), Handle()
        self.belay.context_create(self.device_id, None, self.context)
        self.addCleanup(self.belay.context_destroy, self.context)
        self.belay.stream_create(self.context, self.stream)

    def counting(self, rows, columns):
        return self.array([[float(row * columns + column) for column in range(columns)] for row in range(rows)])

    def array(self, values):
        return self.library.asarray(values)

    def borrowed(self, array, their_stream=DEFAULT_STREAM):
        return self.belay.view_of(borrow(self.belay, self.stream, array, their_stream))

    def lent(self, view):
        device = self.array([0.0]).__dlpack_device__()
        return self.library.from_dlpack(Lendable(self.belay, self.stream, view, device))

    def test_the_sample_prints_its_product(self):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exchange(self.belay, self.library)
        self.assertEqual(output.getvalue(), "product: [[56.0, 128.0], [128.0, 308.0]]\n")

    def test_a_round_trip_keeps_the_address_and_the_values_of_any_view(self):
        whole = self.counting(6, 8)
        for part in (whole, whole.T, whole[1:4, 3:6], whole[1:4, 3:6].T, whole[::2], whole[:, 5:6]):
            back = self.lent(self.borrowed(part))
            self.assertEqual(self.address(back), self.address(part))
            self.assertEqual(back.tolist(), part.tolist())

    def test_belay_reads_the_strides_as_the_library_does(self):
        whole = self.counting(6, 8)
        left, right, product = whole[1:4, 3:7], whole[2:4, 1:5].T, Handle()
        self.belay.matmul(self.stream, self.borrowed(left), self.borrowed(right), product)
        self.assertEqual(self.lent(self.belay.view_of(product)).tolist(), (left @ right).tolist())

    def test_what_is_refused_is_still_the_librarys(self):
        whole = self.counting(6, 8)
        for part, cause in ((whole[::2, ::2], "strides"), (whole > 3, "unsupported")):
            with self.assertRaisesRegex(BelayError, cause):
                self.borrowed(part)
        self.assertEqual(float(whole.sum()), 47 * 48 / 2)


class EachGpuLibrary(EachLibrary):
    device_id = b"cuda:0"

    def test_a_host_array_is_refused(self):
        with self.assertRaisesRegex(BelayError, "the tensor is on cpu, but the context is on cuda:0"):
            self.borrowed(importlib.import_module("numpy").zeros((2, 2)))

    def test_long_work_takes_turns_on_a_side_stream_with_no_wait(self):
        size, turns = 2048, 20
        with self.side_stream() as handle:
            identity = self.identity(size)
            values, product = identity * 0, identity * 0
            views = [self.borrowed(array, handle) for array in (product, values, identity)]
            for _ in range(turns):
                values[...] = (product @ identity) + 1
                self.belay.matmul_into(self.stream, *views, None)
            self.assertEqual((float(product.min()), float(product.max())), (turns, turns))
            self.belay.context_destroy(self.context)
            self.context.id = 0


class NumPyTest(EachLibrary, unittest.TestCase):
    library_name, device_id = "numpy", b"cpu"

    def address(self, array):
        return array.ctypes.data

    def test_a_borrowed_array_lives_as_long_as_its_matrix(self):
        array = self.counting(2, 2)
        alive, matrix = weakref.ref(array), borrow(self.belay, self.stream, array)
        del array
        gc.collect()
        self.assertIsNotNone(alive())
        self.belay.matrix_destroy(matrix)
        self.assertIsNone(alive())

    def test_a_read_only_array_is_refused(self):
        array = self.counting(2, 2)
        array.flags.writeable = False
        with self.assertRaisesRegex(BelayError, "read-only"):
            self.borrowed(array)


class PyTorchTest(EachGpuLibrary, unittest.TestCase):
    library_name = "torch"

    def array(self, values):
        return self.library.asarray(values, device="cuda")

    def address(self, array):
        return array.data_ptr()

    def identity(self, size):
        return self.library.eye(size, device="cuda")

    @contextlib.contextmanager
    def side_stream(self):
        with self.library.cuda.stream(self.library.cuda.Stream()):
            yield self.library.cuda.current_stream().cuda_stream


class CuPyTest(EachGpuLibrary, unittest.TestCase):
    library_name = "cupy"

    def address(self, array):
        return array.data.ptr

    def identity(self, size):
        return self.library.eye(size)

    @contextlib.contextmanager
    def side_stream(self):
        with self.library.cuda.Stream(non_blocking=True) as stream:
            yield stream.ptr

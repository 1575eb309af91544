"""A small part of Belay's C API, bound with nothing but ctypes.

A binding needs no compiler and no macros. Handles are 64-bit numbers, descriptors are plain structs that the library
itself fills in, and every fallible call returns an error or NULL.
"""

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, Structure, c_char_p, c_double, c_int32, c_uint64, c_void_p
from typing import Any

F64 = 10  # BELAY_F64


class Handle(Structure):
    _fields_ = (("id", c_uint64),)


class View(Structure):
    _fields_ = (("matrix", Handle), ("flags", c_uint64), ("rectangle", c_uint64 * 4))


class HostArray(Structure):
    """belay_source and belay_sink, which are laid out alike."""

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


class ExchangeOptions(Structure):
    _fields_ = (("size", c_uint64), ("their_stream", c_void_p))

    def __init__(self, their_stream: int | None) -> None:
        super().__init__(ctypes.sizeof(self), their_stream)


class BelayError(Exception):
    pass


class Belay:
    """The few functions that the samples use. ctypes passes an output by reference where a pointer is declared."""

    def __init__(self) -> None:
        self._library = ctypes.CDLL("libbelay.so.1")
        self._get_message = self._plain("error_get_message", c_char_p, c_void_p)
        self._destroy_error = self._plain("error_destroy", None, c_void_p)
        self.source_of = self._plain("source_of", HostArray, c_int32, c_void_p, c_uint64)
        self.sink_of = self._plain("sink_of", HostArray, c_int32, c_void_p, c_uint64)
        self.view_of = self._plain("view_of", View, Handle)
        self.transpose = self._plain("view_transpose", View, View)
        self.context_create = self._fallible("context_create", c_char_p, c_void_p, POINTER(Handle))
        self.context_destroy = self._fallible("context_destroy", Handle)
        self.stream_create = self._fallible("stream_create", Handle, POINTER(Handle))
        self.matrix_create = self._fallible("matrix_create", Handle, c_int32, c_uint64, c_uint64, POINTER(Handle))
        self.matrix_write = self._fallible("matrix_write", Handle, View, HostArray)
        self.matrix_read = self._fallible("matrix_read", View, HostArray)
        self.matrix_destroy = self._fallible("matrix_destroy", Handle)
        self.matrix_lend = self._fallible("matrix_lend", Handle, View, POINTER(ExchangeOptions), POINTER(c_void_p))
        self.matrix_borrow = self._fallible(
            "matrix_borrow", Handle, c_void_p, POINTER(ExchangeOptions), POINTER(Handle)
        )
        self.matmul = self._fallible("matmul", Handle, View, View, POINTER(Handle))
        self.matmul_into = self._fallible("matmul_into", Handle, View, View, View, c_void_p)

    def _plain(self, name: str, result: type | None, *parameters: type) -> Any:
        function: Any = self._library[f"belay_{name}"]
        function.restype, function.argtypes = result, parameters
        return function

    def _fallible(self, name: str, *parameters: type) -> Any:
        function = self._plain(name, c_void_p, *parameters)
        function.errcheck = self._raise_error
        return function

    def _raise_error(self, error: int | None, *_: object) -> None:
        if error is not None:
            message = self._get_message(error).decode()
            self._destroy_error(error)
            raise BelayError(message)


def upload(belay: Belay, stream: Handle, rows: Sequence[Sequence[float]]) -> View:
    values = [value for row in rows for value in row]
    array = (c_double * len(values))(*values)
    matrix = Handle()
    belay.matrix_create(stream, F64, len(rows), len(rows[0]), matrix)
    view: View = belay.view_of(matrix)
    belay.matrix_write(stream, view, belay.source_of(F64, array, len(array)))
    return view

"""The functions of native.c."""

import ctypes
import json
import os
import pathlib
from ctypes import c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from typing import Any, Union

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Path = Union[str, "os.PathLike[str]"]
SOLVE_FUNCTION = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p)

# This keeps the interpreter's lock, since HDF5 and a world are each for one thread at a time.
_library = ctypes.PyDLL(str(pathlib.Path(__file__).with_name("libnative.so")))


class Error(ValueError):
    """Bad input, a failed write or a divergence, with the library's message."""


class Array:
    """The type of an argument that is a contiguous NumPy array, or None."""

    @staticmethod
    def from_param(array: Any) -> c_void_p:
        return c_void_p(None if array is None else array.ctypes.data)


def _check(status: int) -> None:
    if status != 0:
        raise Error(_message().decode(errors="replace"))


def _bind(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_library, f"native_{name}")
    function.restype, function.argtypes = result, arguments
    return function


_message = _bind("message", c_char_p)
_free = _bind("free", None, c_void_p)
load = _bind("load", _check, c_char_p, c_void_p)
list_folder = _bind("list", _check, c_char_p, c_void_p)
define = _bind("define", _check, c_int, c_size_t, c_size_t, c_int, *[Array] * 5, c_void_p)
problem_destroy = _bind("problem_destroy", None, c_void_p)
sizes = _bind("sizes", None, c_void_p, Array)
vectors = _bind("vectors", None, c_void_p, Array, Array, Array)
own_impulses = _bind("own_impulses", None, c_void_p, Array, Array)
matrix = _bind("matrix", _check, c_void_p, Array, Array, Array)
errors = _bind("errors", _check, c_void_p, Array, Array)
condition = _bind("condition", _check, c_void_p, Array)
save = _bind("save", _check, c_void_p, c_char_p, c_char_p, Array)
show_iterate = _bind("continue", c_int, c_void_p, Array)
solve = _bind("solve", _check, c_void_p, c_char_p, c_void_p, c_char_p, Array, c_void_p)
report = _bind("report", _check, c_char_p, c_char_p)
world_create = _bind("world_create", _check, *[c_char_p] * 3, c_int, c_int, c_size_t, c_void_p)
world_destroy = _bind("world_destroy", None, c_void_p)
world_step = _bind("world_step", _check, c_void_p, c_double, c_int, c_void_p)
world_bodies = _bind("world_bodies", c_size_t, c_void_p, c_void_p)
world_hash = _bind("world_hash", c_uint64, c_void_p)


class Owner:
    """Frees an object of the library when nothing refers to this any more."""

    def __init__(self, destroy: Any) -> None:
        self._destroy = destroy
        self._as_parameter_ = c_void_p()
        self.place = ctypes.byref(self._as_parameter_)

    def __del__(self) -> None:
        if self._as_parameter_:
            self._destroy(self._as_parameter_)

    def view(self, address: int, count: int) -> Vector:
        """A read-only array of the object's own memory, which keeps the object alive."""
        memory: Any = (c_double * count).from_address(address)
        memory.owner = self
        return read_only(np.frombuffer(memory, np.float64))


def read_only(array: Vector) -> Vector:
    array.flags.writeable = False
    return array


def encode(text: Path) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise Error(f"{text!r} has a null character")
    return encoded


def take_document(text: c_char_p) -> Any:
    document = json.loads(text.value or b"")
    _free(text)
    return document


def choice(name: str, value: str, choices: list[str]) -> int:
    if value not in choices:
        raise Error(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices.index(value)

"""Python's side of ``bridge.c``: opens the library, and makes a function of each kernel."""

from __future__ import annotations

import ctypes
import functools
import pickle
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from lurker._jit._signatures import ARRAY, RECORD, SIGNED, TUPLE, Signature, Step, symbol_of

# In the order of the struct Python.
_STABLE_ABI = """
    Py_BuildValue Py_DecRef PyBool_FromLong PyCFunction_NewEx PyErr_Occurred PyEval_RestoreThread
    PyEval_SaveThread PyFloat_AsDouble PyFloat_FromDouble PyLong_AsLongLong
    PyLong_AsUnsignedLongLong PyLong_AsVoidPtr PyLong_FromLongLong PyLong_FromUnsignedLongLong
    PyNumber_Check PyNumber_Long PyObject_CallFunction PyObject_IsTrue PyObject_RichCompareBool
    PyTuple_GetItem PyTuple_New PyTuple_SetItem PyTuple_Size PyType_IsSubtype
"""


class _Kernel(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("run", "takes", "gives")),
        *((name, ctypes.c_int64) for name in ("count", "argument_slots", "result_slots")),
        ("checked", ctypes.c_int64),
        ("refuse", ctypes.py_object),
        ("reraise", ctypes.py_object),
    )


class Bridge:
    """An open library. Opening raises OSError if it is not the right one, or does not work."""

    def __init__(self, file: Path, build: int) -> None:
        self._library = library = ctypes.PyDLL(str(file))
        try:
            words = [_address(ctypes.pythonapi[name]) for name in _STABLE_ABI.split()]
            library.lurker_build.restype = ctypes.c_uint64
            library.lurker_function.restype = ctypes.py_object
        except AttributeError as error:
            raise OSError(f"a function is missing ({error})") from None
        words += [id(tuple), id(np.ndarray), id(np.void), object.__basicsize__]
        python = (ctypes.c_void_p * len(words))(*words)
        size = ctypes.c_ssize_t(ctypes.sizeof(python))
        if library.lurker_build() != build or not library.lurker_start(python, size):
            raise OSError("it is not the build that its manifest describes")
        if not self._reads_numpy():
            raise OSError(f"it misreads the arrays of NumPy {np.__version__}")

    def function(self, name: str, signature: Signature, *, checked: bool) -> Callable[..., Any]:
        """A kernel, as a built-in function that takes its arguments by position."""
        makers = [_maker(step) for step in signature.gives]
        takes = _packed(signature.takes, [step.kind for step in signature.takes])
        gives = _packed(signature.gives, makers)
        kernel = _Kernel(
            run=_address(self._library[symbol_of(name)]),
            takes=takes.ctypes.data,
            gives=gives.ctypes.data,
            count=len(signature.names),
            argument_slots=sum(step.slots for step in signature.takes),
            result_slots=len(signature.gives),
            checked=checked,
            refuse=functools.partial(_refuse, name, signature.names),
            reraise=_reraise,
        )
        held = (ctypes.addressof(kernel), kernel, signature, makers, takes, gives)
        function: Callable[..., Any] = self._library.lurker_function(ctypes.py_object(held))
        return function

    def _reads_numpy(self) -> bool:
        """The bridge reads NumPy's structs without its headers, so see that it reads them right."""
        array, rows = np.zeros((2, 3), np.int32), np.zeros(2, [("field", np.int64)])
        address = rows.ctypes.data + rows.itemsize
        wanted = (array.size, array.itemsize, array.ctypes.data, *array.shape, *array.strides)
        takes = (Step(ARRAY, 2, array.dtype), Step(RECORD, 0, rows.dtype))
        gives = (Step(TUPLE, len(wanted) + 1), *[Step(SIGNED)] * (len(wanted) + 1))
        probe = self.function(
            "lurker_probe", Signature(("array", "record"), takes, gives, ""), checked=True
        )
        try:
            return bool(probe(array, rows[1]) == (*wanted, address))
        except TypeError:
            return False


def _address(function: Any) -> int | None:
    return ctypes.cast(function, ctypes.c_void_p).value


def _packed(steps: Iterable[Step], kinds: Iterable[object]) -> np.ndarray[Any, Any]:
    """Steps as an array of the struct Step. The caller keeps ``kinds`` alive."""
    rows = [
        (ord(letter), size, own.itemsize if letter == ARRAY else 0, 0 if kind is None else id(kind))
        for (letter, size, own), kind in zip(steps, kinds, strict=True)
    ]
    return np.array(rows, np.uint64)


def _maker(step: Step) -> Callable[[Any], Any] | None:
    """What makes a result that the bridge cannot: a named tuple, or the copy of a record."""
    if step.letter == RECORD:
        size = step.kind.itemsize
        return lambda address: np.frombuffer(
            bytearray(ctypes.string_at(address, size)), np.dtype((np.record, step.kind))
        )[0]
    return getattr(step.kind, "_make", None)


def _refuse(kernel: str, names: tuple[str, ...], wrong: int | None = None) -> NoReturn:
    if wrong is None:
        raise TypeError(f"{kernel} takes {len(names)} arguments: {', '.join(names)}")
    raise TypeError(
        f"{kernel}: {names[wrong]} is not of its declared type. "
        "Arrays must also be C-contiguous and writable."
    )


def _reraise(address: int, size: int) -> NoReturn:
    # The pickle is a constant in the library, and so no less trusted than its machine code.
    kind, arguments, _ = pickle.loads(ctypes.string_at(address, size))
    raise kind(*arguments or ())

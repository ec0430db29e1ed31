"""Annotations that both mypy and Numba understand."""

from __future__ import annotations

import functools
import typing
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Generic, NamedTuple, TypeVar, cast, overload

import numpy as np
from numpy.typing import NDArray


class Layout(NamedTuple):
    """A NumPy type code, and a number of dimensions (0 for a plain number)."""

    code: str
    dimensions: int = 0


I8 = Annotated[int, Layout("i1")]
I16 = Annotated[int, Layout("i2")]
I32 = Annotated[int, Layout("i4")]
U8 = Annotated[int, Layout("u1")]
U64 = Annotated[int, Layout("u8")]
F32 = Annotated[float, Layout("f4")]

Floats = Annotated[NDArray[np.float64], Layout("f8", 1)]
Floats2 = Annotated[NDArray[np.float64], Layout("f8", 2)]
Floats3 = Annotated[NDArray[np.float64], Layout("f8", 3)]
Singles = Annotated[NDArray[np.float32], Layout("f4", 1)]
Singles2 = Annotated[NDArray[np.float32], Layout("f4", 2)]
Ints = Annotated[NDArray[np.int32], Layout("i4", 1)]
Ints2 = Annotated[NDArray[np.int32], Layout("i4", 2)]
Longs = Annotated[NDArray[np.int64], Layout("i8", 1)]
Bytes = Annotated[NDArray[np.uint8], Layout("u1", 1)]
Bytes2 = Annotated[NDArray[np.uint8], Layout("u1", 2)]
Bools = Annotated[NDArray[np.bool_], Layout("?", 1)]
Bools2 = Annotated[NDArray[np.bool_], Layout("?", 2)]

Quad = tuple[float, float, float, float]

_PLAIN = {float: Layout("f8"), int: Layout("i8"), bool: Layout("?")}


class Record:
    """Base of a row type. Its annotations become the named fields of a structured array.

    Kernels read ``rows[i].field``. Python reads whole columns, as ``rows["field"]``.
    """


_PAGE = 4096  # bytes, or a factor of the true size

R = TypeVar("R", bound=Record)

if TYPE_CHECKING:

    class Table(np.ndarray[Any, Any], Generic[R]):
        @overload  # type: ignore[override]
        def __getitem__(self, key: int, /) -> R: ...
        @overload
        def __getitem__(self, key: str | list[str], /) -> NDArray[Any]: ...
        @overload
        def __getitem__(self, key: slice | NDArray[Any], /) -> Table[R]: ...
        def __getitem__(self, key: Any, /) -> Any: ...

    class Table2(np.ndarray[Any, Any], Generic[R]):
        @overload  # type: ignore[override]
        def __getitem__(self, key: tuple[int, int], /) -> R: ...
        @overload
        def __getitem__(self, key: int, /) -> Table[R]: ...
        @overload
        def __getitem__(self, key: str, /) -> NDArray[Any]: ...
        @overload
        def __getitem__(self, key: slice | NDArray[Any], /) -> Table2[R]: ...
        def __getitem__(self, key: Any, /) -> Any: ...

else:

    class Table(Generic[R]):
        """A one-dimensional structured array of records."""

    class Table2(Generic[R]):
        """A two-dimensional structured array of records."""


F = TypeVar("F", bound=Callable[..., Any])
A = TypeVar("A", bound=np.ndarray[Any, Any])


class Columns:
    """A table's columns as memory views, which read and write one number faster than NumPy."""

    def __init__(self, rows: NDArray[Any]) -> None:
        for name in rows.dtype.names or ():
            setattr(self, name, rows[name].data)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


def cached(function: F) -> F:
    """``functools.cache``, keeping the signature: mypy does not count classes as hashable."""
    return cast(F, functools.cache(function))


def hints(owner: object) -> dict[str, Any]:
    """The evaluated annotations of a class or function."""
    return typing.get_type_hints(owner, include_extras=True)


def layout_of(hint: Any) -> Layout | None:
    """The layout of a number or of an array of numbers. Other annotations have none."""
    if typing.get_origin(hint) is Annotated:
        return cast(Layout, hint.__metadata__[0])
    return _PLAIN.get(hint)


@cached
def dtype_of(record: type[Record]) -> np.dtype[np.void]:
    """The structured type of a record class."""
    fields = [(name, cast(Layout, layout_of(hint)).code) for name, hint in hints(record).items()]
    return np.dtype(fields, align=True)


def offset_of(record: type[Record], field: str) -> int:
    """How many bytes of a record come before a field."""
    return int(cast(Any, dtype_of(record)).fields[field][1])


def table(record: type[R], rows: int) -> Table[R]:
    """A table of zeroed records."""
    return cast("Table[R]", np.zeros(rows, dtype_of(record)))


def table2(record: type[R], rows: int, columns: int) -> Table2[R]:
    """A two-dimensional table of zeroed records."""
    return cast("Table2[R]", np.zeros((rows, columns), dtype_of(record)))


def page_in(*arrays: NDArray[Any] | Table[Any] | Table2[Any]) -> None:
    """Have the system supply the memory of scratch arrays now, since a first write can stall."""
    for array in arrays:
        np.frombuffer(cast(Any, array), np.uint8)[::_PAGE] |= 0


def grown(array: A, rows: int) -> A:
    """A copy with zeroed rows added, to make ``rows`` in all."""
    larger = np.zeros((rows, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return cast(A, larger)

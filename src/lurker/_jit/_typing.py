"""Quicker type inference, with the same answers as Numba's own."""

from __future__ import annotations

import operator
from typing import Any

from numba import types
from numba.core.typing import signature

EXTREMES: dict[Any, Any] = {min: operator.lt, max: operator.gt}
"""For each, the comparison by which a later argument replaces an earlier one."""

_ALWAYS_TYPED_ALIKE = {abs, bool, float, len, range, *filter(callable, vars(operator).values())}
_SIGNATURES: dict[tuple[Any, ...], Any] = {}


def are_numbers(kinds: Any) -> bool:
    """Whether each of these types is an integer or a float."""
    return all(isinstance(kind, types.Integer | types.Float) for kind in kinds)


def is_extreme(function: Any, arguments: Any) -> bool:
    """Whether a call is to ``min`` or ``max``, of several numbers."""
    known = isinstance(function, types.Function) and function.typing_key in EXTREMES
    return known and len(arguments) > 1 and are_numbers(arguments)


def is_truncation(function: Any, arguments: Any) -> bool:
    """Whether a call is to ``int``, of a float."""
    known = isinstance(function, types.Function) and function.typing_key is int
    return known and len(arguments) == 1 and isinstance(arguments[0], types.Float)


class Typing:
    """Numba's typing context, but for calls that are very common.

    Numba tries dozens of templates each time that it meets an operator, and compiles ``min``,
    ``max`` and ``int`` as functions, once for each mix of types.
    """

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        """The signature of a call."""
        if not keywords and is_extreme(function, arguments):
            plain = [types.unliteral(each) for each in arguments]
            return signature(self._context.unify_types(*plain), *plain)
        if not keywords and is_truncation(function, arguments):
            return signature(types.intp, *arguments)
        name = function.typing_key if isinstance(function, types.Function) else function
        if keywords or name not in _ALWAYS_TYPED_ALIKE:
            return self._context.resolve_function_type(function, arguments, keywords)
        key = (name, *arguments)
        if (found := _SIGNATURES.get(key)) is None:
            found = _SIGNATURES[key] = self._context.resolve_function_type(function, arguments, {})
        return found

"""Checks on single arguments, with messages that name them."""

from __future__ import annotations

import math
import operator
import reprlib
from typing import Any

from lurker._errors import BadValueError


def number(
    value: Any,
    name: str,
    *,
    least: float = -math.inf,
    most: float = math.inf,
    above: float = -math.inf,
) -> float:
    """``value`` as a finite float within the limits."""
    if type(value) is float and least <= value <= most and above < value < math.inf:
        return value  # The usual case, which orders and timers meet at every think.
    try:
        result = math.nan if isinstance(value, str | bytes | bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        result = math.nan
    if not math.isfinite(result):
        raise BadValueError(f"{name} must be a finite number, not {reprlib.repr(value)}.")
    if result <= above:
        raise BadValueError(f"{name} must be more than {above:g}, not {result:g}.")
    if result < least:
        raise BadValueError(f"{name} must be at least {least:g}, not {result:g}.")
    if result > most:
        raise BadValueError(f"{name} must be at most {most:g}, not {result:g}.")
    return result


def whole(value: Any, name: str, *, least: float = -math.inf, most: float = math.inf) -> int:
    """``value`` as an int within the limits."""
    try:
        result = operator.index(value)
    except TypeError:
        raise BadValueError(f"{name} must be a whole number, not {reprlib.repr(value)}.") from None
    if result < least:
        raise BadValueError(f"{name} must be at least {least:.0f}, not {result}.")
    if result > most:
        raise BadValueError(f"{name} must be at most {most:.0f}, not {result}.")
    return result


def text(value: Any, name: str) -> str:
    """``value``, if it is a string with something in it."""
    if not isinstance(value, str) or not value:
        raise BadValueError(f"{name} must be a name in quotes, not {reprlib.repr(value)}.")
    return str(value)

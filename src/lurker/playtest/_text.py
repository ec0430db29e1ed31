"""Users' names and our numbers, as text for a terminal or a page."""

from __future__ import annotations

import html
from typing import Any

from lurker.geometry._frame import Point


def printable(text: str) -> str:
    """A user's text on one line, with nothing in it that a terminal or a parser would act on."""
    return "".join(each if each.isprintable() else " " for each in text)


def escaped(text: str) -> str:
    """A user's text, for an element or a quoted attribute of HTML or SVG."""
    return html.escape(printable(text))


def counted(count: int, one: str, many: str = "") -> str:
    """A number with its noun."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def written(point: Point) -> str:
    """A point for a message."""
    return f"({', '.join(f'{round(part, 1) + 0.0:.10g}' for part in point)})"


def shown(value: Any) -> str:
    """A varied value as ``--vary`` takes it."""
    return str(value).lower() if isinstance(value, bool) else str(value)

"""The game's own notes: how they are stored among the events, and how they are drawn."""

from __future__ import annotations

import bisect
import itertools
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from lurker._checks import number
from lurker._errors import BadValueError
from lurker.debug._recording._drawing import body_in
from lurker.debug._recording._moment import Moment, RecordedEvent
from lurker.debug._shapes import Colour, Dot, Fan, Label, Line, Shape, not_a_shape
from lurker.debug._view import View
from lurker.simulation.core._core import Core
from lurker.simulation.core._system import Facts

KIND = "Note"
COLOUR = (120, 235, 255, 255)

_LONGEST_TEXT = 1000
_MOST_SHAPES = 10_000
_MOST_POINTS = 100_000  # in one shape
_WIDEST = 1000  # pixels, for a line or a dot
_SHOWN_FOR = 2.0  # seconds
_MOST_LINES = 4  # beside one body
_LONGEST_LINE = 60
_LINE_PIXELS = 15


def as_fields(core: Core, text: object, shapes: Iterable[Shape] | Shape) -> Facts:
    """A note as an event's fields."""
    given = shapes if isinstance(shapes, Iterable) else (shapes,)
    listed = list(itertools.islice(given, _MOST_SHAPES + 1))
    if len(listed) > _MOST_SHAPES:
        raise BadValueError(f"A note can have at most {_MOST_SHAPES:,} shapes.")
    stored = [_stored(each, core.level.dimensions) for each in listed]
    return {"time": core.clock.now, "text": str(text)[:_LONGEST_TEXT], "shapes": stored}


def shapes_from(stored: Iterable[Sequence[Any]], dimensions: int) -> tuple[Shape, ...]:
    """The reverse of what `as_fields` does to shapes."""
    return tuple(_shape(dimensions, *each) for each in stored)


def drawn(notes: Sequence[RecordedEvent], moment: Moment, view: View) -> Iterator[Shape]:
    """Each body's latest notes, if they are recent: the shapes, and the text beneath the body."""
    first, end = (
        bisect.bisect_right(notes, time + 1e-9, key=lambda each: each.time)
        for time in (moment.time - _SHOWN_FOR, moment.time)
    )
    latest: dict[int | None, list[RecordedEvent]] = {}
    for note in reversed(notes[first:end]):
        kept = latest.setdefault(note.fields["body"], [])
        if not kept or kept[0].time == note.time:
            kept.insert(0, note)
    down = np.subtract(view.to_point((0, 1)), view.to_point((0, 0)))
    for id, kept in latest.items():
        body = body_in(moment, id)
        if body and not view.shows([body.position])[0]:
            continue
        yield from (shape for note in kept for shape in note.fields["shapes"])
        for row, note in enumerate(kept[:_MOST_LINES]):
            if body:
                drop = body.radius * view.zoom + (row + 2.3) * _LINE_PIXELS
                text = note.fields["text"]
                line = text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…"
                yield Label(tuple((body.position + down * drop).tolist()), line, COLOUR)


def _stored(shape: Shape, dimensions: int) -> list[Any]:
    rest: list[Any]
    match shape:
        case Line():
            width = number(shape.width, "A line's width", least=0, most=_WIDEST)
            kind, points, rest = "line", shape.points, [width, bool(shape.closed)]
        case Fan():
            kind, points, rest = "fan", shape.points, []
        case Dot():
            size = number(shape.size, "A dot's size", least=0, most=_WIDEST)
            kind, points, rest = "dot", [shape.position], [size]
        case Label():
            kind, points, rest = "label", [shape.position], [str(shape.text)[:_LONGEST_TEXT]]
        case _:
            raise not_a_shape(shape)
    return [kind, _packed(points, dimensions), _colour(shape.colour), *rest]


def _shape(dimensions: int, kind: str, packed: bytes, ink: Sequence[int], *rest: Any) -> Shape:
    points, colour = np.frombuffer(packed, "<f8").reshape(-1, dimensions), _colour(ink)
    if kind == "line":
        return Line(points, colour, width=float(rest[0]), closed=bool(rest[1]))
    if kind == "fan":
        return Fan(points, colour)
    at = tuple(points[0].tolist())
    return Dot(at, colour, size=float(rest[0])) if kind == "dot" else Label(at, str(*rest), colour)


def _packed(points: Any, dimensions: int) -> bytes:
    try:
        array = np.asarray(points, "<f8")
    except (TypeError, ValueError):
        array = np.full(1, np.nan)
    if array.size and not (array.shape[1:] == (dimensions,) and np.isfinite(array).all()):
        raise BadValueError(
            f"A shape's points must be {dimensions} finite numbers each in this level, "
            f"not {reprlib.repr(points)}."
        )
    if len(array) > _MOST_POINTS:
        raise BadValueError(f"A shape in a note can have at most {_MOST_POINTS:,} points.")
    return array.tobytes()


def _colour(given: Any) -> Colour:
    try:
        red, green, blue, opacity = bytes([int(part) for part in given]).ljust(4, b"\xff")
        if len(given) >= 3:
            return red, green, blue, opacity
    except (TypeError, ValueError, OverflowError):
        pass
    raise BadValueError(
        f"A colour is red, green, blue and opacity, from 0 to 255, not {reprlib.repr(given)}."
    )

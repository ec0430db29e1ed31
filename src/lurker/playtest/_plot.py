"""A sweep's rates as three panels, with the first varied key along the bottom."""

from __future__ import annotations

import math
import numbers
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lurker.playtest._diagram import Diagram, Disc, Stroke, Words
from lurker.playtest._rates import RATES, Result
from lurker.playtest._text import shown

Mark = Stroke | Disc | Words

_WIDTH, _MARGIN, _GAP, _DEPTH = 1020, 56, 56, 240
_TOP, _HEADING = 36, 68  # the room above the panels, and the more that a heading takes
_PANEL = (_WIDTH - _MARGIN - 24 - 2 * _GAP) / 3
_LETTER = 6.8  # about the width of one, in pixels
_LINE = 22


class Theme(NamedTuple):
    """A plot's colours."""

    background: str
    ink: str
    quiet: str
    rule: str
    series: Sequence[str]


_ON_WHITE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b4fbb", "#444444")
_ON_BLACK = ("#56b4e9", "#f0833a", "#2fc79b", "#e08fbd", "#f0c43a", "#7d8dff", "#b99cff", "#cccccc")
LIGHT = Theme("#ffffff", "#1c2230", "#667085", "#e4e7ec", _ON_WHITE)
DARK = Theme("#181c26", "#e8ebf2", "#9aa4b8", "#2a3040", _ON_BLACK)


class _Axis(NamedTuple):
    """``places`` has each label's share of the way across a panel."""

    title: str
    places: dict[str, float]
    ordered: bool


def plot(
    results: Sequence[Result], theme: Theme, heading: tuple[str, str] | None = None
) -> Diagram:
    """A colour for each bot and each choice of the other keys. ``heading`` is two lines."""
    first = results[0]
    key = next(
        (key for key in first.values if len({shown(r.values[key]) for r in results}) > 1), ""
    )
    series: dict[str, dict[str, Result]] = {}
    for result in results:
        others = [f"{k} {shown(value)}" for k, value in result.values.items() if k != key]
        label = shown(result.values[key]) if key else result.bot
        series.setdefault(", ".join([result.bot, *others]), {})[label] = result
    axis = _axis(key or "bot", [result.values[key] if key else result.bot for result in results])

    marks: list[Mark] = []
    top = _TOP + _HEADING * bool(heading)
    if heading:
        marks += [Words((_MARGIN, 28), heading[0], theme.ink, 20)]
        marks += [Words((_MARGIN, 52), heading[1], theme.quiet)]
    colours = [theme.series[index % len(theme.series)] for index in range(len(series))]
    for number, rate in enumerate(RATES):
        left = _MARGIN + number * (_PANEL + _GAP)
        marks += _frame(left, top, rate.title(), axis, theme)
        for index, points in enumerate(series.values()):
            aside = (index - (len(series) - 1) / 2) * min(6, 24 / len(series)) * bool(key)
            marks += _series(left + aside, top, points, rate, axis, colours[index])
    x, y = float(_MARGIN), top + _DEPTH + 72
    for index, name in enumerate(series):
        if x + _LETTER * len(name) > _WIDTH - _MARGIN:
            x, y = _MARGIN, y + _LINE
        marks += [Disc((x + 4, y), colours[index], 4.5)]
        marks += [Words((x + 14, y), name, theme.ink)]
        x += _LETTER * len(name) + 40
    return Diagram(_WIDTH, y + 24, theme.background, marks)


def _axis(title: str, values: Sequence[Any]) -> _Axis:
    by_label = {shown(value): value for value in values}
    ordered = all(isinstance(v, numbers.Real) and not isinstance(v, bool) for v in values)
    if ordered and (span := max(values) - min(values)):
        shares = {label: float((value - min(values)) / span) for label, value in by_label.items()}
        return _Axis(title, {label: 0.1 + 0.8 * share for label, share in shares.items()}, True)
    places = {label: (index + 0.5) / len(by_label) for index, label in enumerate(by_label)}
    return _Axis(title, places, False)


def _height(top: float, share: float) -> float:
    return top + _DEPTH * (1 - share)


def _frame(left: float, top: float, title: str, axis: _Axis, theme: Theme) -> Iterator[Mark]:
    yield Words((left, top - 20), title, theme.ink, 15)
    for share in (0.0, 0.25, 0.5, 0.75, 1.0):
        yield Stroke(
            [(left, _height(top, share)), (left + _PANEL, _height(top, share))], theme.rule
        )
        yield Words((left - 6, _height(top, share)), f"{share:.0%}", theme.quiet, 11, "end")
    free_from = -math.inf
    for label, share in sorted(axis.places.items(), key=lambda item: item[1]):
        x, half = left + share * _PANEL, _LETTER * len(label) / 2
        if x - half > free_from:
            yield Words((x, _height(top, 0) + 18), label, theme.ink, 12, "middle")
            free_from = x + half + 4
    yield Words((left + _PANEL / 2, _height(top, 0) + 40), axis.title, theme.quiet, 12, "middle")


def _series(
    left: float, top: float, points: dict[str, Result], name: str, axis: _Axis, colour: str
) -> Iterator[Mark]:
    labels = sorted(points, key=axis.places.__getitem__)
    rates = [(left + axis.places[each] * _PANEL, getattr(points[each], name)) for each in labels]
    if axis.ordered:
        yield Stroke([(x, _height(top, rate.value)) for x, rate in rates], colour, 2)
    for x, rate in rates:
        yield Stroke([(x, _height(top, rate.low)), (x, _height(top, rate.high))], colour, 1.25)
        for end in (rate.low, rate.high):
            yield Stroke([(x - 3, _height(top, end)), (x + 3, _height(top, end))], colour, 1.25)
        yield Disc((x, _height(top, rate.value)), colour, 4)

"""A sweep's rates as three panels, with the first varied key along the bottom."""

from __future__ import annotations

import math
import numbers
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lurker.playtest._results import RATES, Result, Sweep, shown
from lurker.playtest._sheet import Disc, Sheet, Stroke, Words

Mark = Stroke | Disc | Words

_WIDTH, _MARGIN, _GAP, _TOP, _DEPTH = 1020, 56, 56, 104, 240
_PANEL = (_WIDTH - _MARGIN - 24 - 2 * _GAP) / 3
_INK, _QUIET, _RULE = "#1c2230", "#667085", "#e4e7ec"
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b4fbb", "#444444")
_LETTER = 6.8  # about the width of one, in pixels
_LINE = 22


class _Axis(NamedTuple):
    """``places`` has each label's share of the way across a panel."""

    title: str
    places: dict[str, float]
    ordered: bool


def plot(sweep: Sweep) -> Sheet:
    """There is a colour for each bot and each choice of the other keys' values."""
    first = sweep.results[0]
    key = next((key for key in first.values if len({shown(r.values[key]) for r in sweep}) > 1), "")
    series: dict[str, dict[str, Result]] = {}
    for result in sweep:
        others = [f"{k} {shown(value)}" for k, value in result.values.items() if k != key]
        label = shown(result.values[key]) if key else result.bot
        series.setdefault(", ".join([result.bot, *others]), {})[label] = result
    axis = _axis(key or "bot", [result.values[key] if key else result.bot for result in sweep])

    about = f"{len(first.runs):,} runs of up to {sweep.seconds:g} s for each point. "
    marks: list[Mark] = [
        Words((_MARGIN, 28), sweep.name, _INK, 20),
        Words((_MARGIN, 52), about + "Bars are 95% confidence intervals.", _QUIET),
    ]
    for number, rate in enumerate(RATES):
        left = _MARGIN + number * (_PANEL + _GAP)
        marks += _frame(left, rate.title(), axis)
        for index, points in enumerate(series.values()):
            aside = (index - (len(series) - 1) / 2) * min(6, 24 / len(series)) * bool(key)
            marks += _series(left + aside, points, rate, axis, _COLOURS[index % len(_COLOURS)])
    x, y = float(_MARGIN), _TOP + _DEPTH + 72
    for index, name in enumerate(series):
        if x + _LETTER * len(name) > _WIDTH - _MARGIN:
            x, y = _MARGIN, y + _LINE
        marks += [Disc((x + 4, y), _COLOURS[index % len(_COLOURS)], 4.5)]
        marks += [Words((x + 14, y), name, _INK)]
        x += _LETTER * len(name) + 40
    return Sheet(_WIDTH, y + 24, marks)


def _axis(title: str, values: Sequence[Any]) -> _Axis:
    by_label = {shown(value): value for value in values}
    ordered = all(isinstance(v, numbers.Real) and not isinstance(v, bool) for v in values)
    if ordered and (span := max(values) - min(values)):
        shares = {label: float((value - min(values)) / span) for label, value in by_label.items()}
        return _Axis(title, {label: 0.1 + 0.8 * share for label, share in shares.items()}, True)
    places = {label: (index + 0.5) / len(by_label) for index, label in enumerate(by_label)}
    return _Axis(title, places, False)


def _height(share: float) -> float:
    return _TOP + _DEPTH * (1 - share)


def _frame(left: float, title: str, axis: _Axis) -> Iterator[Mark]:
    yield Words((left, _TOP - 20), title, _INK, 15)
    for share in (0.0, 0.25, 0.5, 0.75, 1.0):
        yield Stroke([(left, _height(share)), (left + _PANEL, _height(share))], _RULE)
        yield Words((left - 6, _height(share)), f"{share:.0%}", _QUIET, 11, "end")
    free_from = -math.inf
    for label, share in sorted(axis.places.items(), key=lambda item: item[1]):
        x, half = left + share * _PANEL, _LETTER * len(label) / 2
        if x - half > free_from:
            yield Words((x, _height(0) + 18), label, _INK, 12, "middle")
            free_from = x + half + 4
    yield Words((left + _PANEL / 2, _height(0) + 40), axis.title, _QUIET, 12, "middle")


def _series(
    left: float, points: dict[str, Result], name: str, axis: _Axis, colour: str
) -> Iterator[Mark]:
    labels = sorted(points, key=axis.places.__getitem__)
    rates = [(left + axis.places[each] * _PANEL, getattr(points[each], name)) for each in labels]
    if axis.ordered:
        yield Stroke([(x, _height(rate.value)) for x, rate in rates], colour, 2)
    for x, rate in rates:
        yield Stroke([(x, _height(rate.low)), (x, _height(rate.high))], colour, 1.25)
        for end in (rate.low, rate.high):
            yield Stroke([(x - 3, _height(end)), (x + 3, _height(end))], colour, 1.25)
        yield Disc((x, _height(rate.value)), colour, 4)

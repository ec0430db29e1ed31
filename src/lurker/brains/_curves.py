"""Response curves, which turn a measure such as health or distance into a score."""

from __future__ import annotations

import bisect
import itertools
import math
import reprlib
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

from lurker._checks import number
from lurker._errors import BadValueError, suggest
from lurker.brains._arguments import Amount, amount, amount_label, name_of, of_agent

Shape: TypeAlias = Literal["linear", "quadratic", "root", "logistic", "step"]

_STEEPNESS = 5.0  # of the logistic: it makes nine tenths of its rise in the middle three fifths


def _logistic(share: float) -> float:
    """Scaled to pass through both ends exactly."""
    return 0.5 + 0.5 * math.tanh(_STEEPNESS * (share - 0.5)) / math.tanh(_STEEPNESS / 2)


_SHAPES: dict[str, Callable[[float], float]] = {
    "linear": float,
    "quadratic": lambda share: share * share,
    "root": math.sqrt,
    "logistic": _logistic,
    "step": math.floor,
}


class Curve:
    """A function from an enemy to a score; make one with `curve`.

    ``a * b`` is the curve of the product, where ``b`` is a curve, a number or a function of the
    enemy. If ``a`` gives 0, ``b`` is not called.
    """

    def __init__(self, name: str, score: Callable[[Any], float]) -> None:
        self.__name__, self._score = name, score

    def __repr__(self) -> str:
        return f"<curve {self.__name__}>"

    def __call__(self, enemy: Any) -> float:
        """The score for this enemy now."""
        return self._score(enemy)

    def __mul__(self, other: Amount) -> Curve:
        return _product(self, amount(other, "A curve's factor"))

    def __rmul__(self, other: Amount) -> Curve:
        return _product(amount(other, "A curve's factor"), self)


def _product(left: Amount, right: Amount) -> Curve:
    def value(factor: Amount, enemy: object) -> float:
        return float(factor(enemy)) if callable(factor) else factor

    def score(enemy: object) -> float:
        first = value(left, enemy)
        return first and first * value(right, enemy)

    return Curve(f"{amount_label(left)} * {amount_label(right)}", score)


def curve(
    measure: Callable[[Any], float | None],
    *points: tuple[float, float],
    shape: Shape | Callable[[float], float] = "linear",
    missing: float = 0.0,
) -> Curve:
    """A response curve: a score for `best_selector`, or a weight, a priority or a cost.

    ::

        fear = curve(lambda enemy: enemy.health, (80, 0), (20, 1), shape="quadratic")

    Args:
        measure: A function of the enemy that gives a number, or None if there is none.
        points: Two or more ``(measure, score)`` pairs, with the measures all rising or all
            falling. Beyond the first and the last, the score stays level.
        shape: How the score goes from each point to the next, in the order written: "linear";
            "quadratic", slowly at first; "root", quickly at first; "logistic", an S; "step", all
            at once on reaching the next; or a function from 0..1 to 0..1.
        missing: The score when the measure is None.
    """
    of_agent(measure, "A curve's measure")
    where, missing = f"The measure {name_of(measure)}", number(missing, "missing")
    ease = shape if callable(shape) else _shape_named(shape)
    marks, scores = _checked(points)
    sign = math.copysign(1.0, marks[1] - marks[0])
    marks = [sign * mark for mark in marks]

    def score(enemy: object) -> float:
        given = measure(enemy)
        if given is None:
            return missing
        at = sign * (given if given in (math.inf, -math.inf) else number(given, where))
        after = bisect.bisect_right(marks, at)
        if after in (0, len(marks)):
            return scores[-1 if after else 0]
        share = (at - marks[after - 1]) / (marks[after] - marks[after - 1])
        return scores[after - 1] + (scores[after] - scores[after - 1]) * ease(share)

    # The points stay out of the name, so that tuning them does not restart saved brains.
    return Curve(f"curve of {name_of(measure)}", score)


def _shape_named(name: object) -> Callable[[float], float]:
    if not isinstance(name, str) or name not in _SHAPES:
        raise BadValueError(f"A curve has no shape {reprlib.repr(name)}. {suggest(name, _SHAPES)}")
    return _SHAPES[name]


def _checked(points: Sequence[object]) -> tuple[list[float], list[float]]:
    pairs = [each for each in points if isinstance(each, tuple | list) and len(each) == 2]
    if len(pairs) != len(points) or len(pairs) < 2:
        raise BadValueError(
            "curve() takes two or more (measure, score) pairs, as in "
            f"curve(health, (80, 0), (20, 1)), not {reprlib.repr(points)}."
        )
    marks = [number(mark, "The measure of a curve's point") for mark, _ in pairs]
    gaps = [far - near for near, far in itertools.pairwise(marks)]
    if not (min(gaps) > 0 or max(gaps) < 0):
        raise BadValueError(
            f"The measures of a curve's points must all rise or all fall, and {marks} do not. "
            'For a sudden change, use shape="step".'
        )
    return marks, [number(score, "The score of a curve's point") for _, score in pairs]

"""Dynamic difficulty: how hard a director presses, from how the player has coped so far.

It is an integral controller. Its set point is the share of the time that a middling player would
spend under high stress with the game's own settings, so short rests still make for a tenser game.
"""

from __future__ import annotations

import math
from statistics import fmean

from lurker.simulation.systems.director._pacing import Pacing, Span

_HIGH = 0.8  # of ``peak_intensity``
# For a middling player, in seconds: a build-up beyond its least, a fade, and high stress
# beyond the peak's own.
_LONGER_BUILD_UP, _FADE, _HIGH_FOR = 15.0, 26.0, 22.0
_DOUBLES_FOR = 8.0  # seconds of high stress short of par, in one cycle
_MOST_CHANGE = 2.0  # times, in one cycle, so that one unlucky fight does not decide the next


def par(pacing: Pacing) -> float:
    """The share of the time that it wants the player to spend under high stress."""
    peak = fmean(pacing.peak)
    cycle = pacing.build_up + _LONGER_BUILD_UP + peak + _FADE + fmean(pacing.relax)
    return (peak + _HIGH_FOR) / cycle


def slack_of(pacing: Pacing, intensity: float, seconds: float) -> float:
    """The seconds of high stress by which some time at an intensity falls short of par."""
    return seconds * (par(pacing) - (intensity >= _HIGH * pacing.peak_intensity))


def adapted(pacing: Pacing, pressure: float, slack: float) -> float:
    """The pressure after a cycle with so much slack. An infinite lack of it is a death."""
    change: float = _MOST_CHANGE ** min(max(slack / _DOUBLES_FOR, -1.0), 1.0)
    least, most = pacing.pressure
    return min(max(pressure * change, least), most)


def left_over(slack: float) -> float:
    """What one cycle's change was too small to answer, up to as much again."""
    return math.copysign(min(max(abs(slack) - _DOUBLES_FOR, 0.0), _DOUBLES_FOR), slack)


def leaning(span: Span, chance: float, towards_most: float) -> float:
    """A value in a span, from an even ``chance``. With a lean of 2 it averages 80% of the way."""
    share: float = chance ** (1.0 / towards_most**2)
    return span[0] + (span[1] - span[0]) * share

"""Which mesh a size of body walks on, so that bodies of nearly one size share one."""

from __future__ import annotations

import math

from lurker.navigation._mesh import BodySize

_CHOSEN = 0.005  # metres. A multiple of this, or of half a game unit, was typed by somebody.
_STEPS = (1.0, 2.0, 5.0)
_STEPS_IN_A_SIZE = 12  # at least, so a mesh is for a body at most 8% larger
# A shared size is this share of a step short of a round number, so that whatever fits a gap of a
# round width, such as one tile, still does.
_SHORT_OF_ROUND = 0.01


def shared_size(size: BodySize, units_per_metre: float) -> BodySize:
    """The size to bake for. Round numbers stay, and others, such as random ones, go up a little."""
    radius, height, climb, slope = size
    if not _is_round(climb, units_per_metre):
        climb = math.floor(climb / _step(climb)) * _step(climb)
    return BodySize(_up(radius, units_per_metre), _up(height, units_per_metre), climb, slope)


def _is_round(metres: float, units_per_metre: float) -> bool:
    return any(
        abs(count - round(count)) < 1e-6
        for count in (metres / _CHOSEN, 2 * metres * units_per_metre)
    )


def _step(metres: float) -> float:
    widest = metres / _STEPS_IN_A_SIZE
    decade = 10.0 ** math.floor(math.log10(widest))
    return max((each * decade for each in _STEPS if each * decade <= widest), default=decade)


def _up(metres: float, units_per_metre: float) -> float:
    if _is_round(metres, units_per_metre):
        return metres
    step = _step(metres)
    return max((math.ceil(metres / step) - _SHORT_OF_ROUND) * step, metres)

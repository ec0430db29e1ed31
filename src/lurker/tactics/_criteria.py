"""Criteria: the tests that filter and score a query's candidates."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lurker._checks import number, text
from lurker._errors import BadValueError
from lurker._jit import Bools, Floats, Floats2
from lurker.geometry._frame import Inner
from lurker.geometry._layers import OPAQUE, SOLID
from lurker.senses._tables import CHEST, HEAD
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.systems.gaze._system import crouched_height
from lurker.simulation.systems.tactics._measures import bearings, distances_to, distances_to_nearest
from lurker.tactics._asking import Anchor, Asker, anchor_label, checked_anchor

CHEAP, RAYS, PATHS, OWN = range(4)
"""How costly a criterion is. They run in this order."""

Measure = Callable[[Asker, Floats2], Floats | Bools]
Ramp = tuple[float, float]


class Criterion:
    """A test of candidates, made by `distance`, `hidden_from` and the like.

    One that measures takes ``least`` and ``most``, and drops what lies outside them. With
    ``score=(worst, best)`` it adds from 0 at ``worst`` to ``weight`` at ``best``. One that says yes
    or no drops the noes, unless it is given a ``weight`` to add for a yes.
    """

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Check(Criterion):
    """The implementation of `Criterion`."""

    label: str
    cost: int
    measure: Measure
    least: float
    most: float
    ramp: Ramp | None
    weight: float

    def apply(self, asker: Asker, points: Floats2) -> tuple[Bools, Floats | float]:
        """Which points pass, and what each scores. Not a number never passes."""
        values = self.measure(asker, points)
        passed = (values >= self.least) & (values <= self.most)
        if self.ramp is None:
            return passed, 0.0
        worst, best = self.ramp
        return passed, self.weight * ((values - worst) / (best - worst)).clip(0.0, 1.0)

    @property
    def most_gained(self) -> float:
        """The most that it can add to a score."""
        return max(self.weight, 0.0) if self.ramp else 0.0


def _measured(
    label: str,
    cost: int,
    measure: Measure,
    least: float | None,
    most: float | None,
    score: Ramp | None,
    weight: float,
) -> Criterion:
    if least is None and most is None and score is None:
        raise BadValueError(f"{label} does nothing: give it least=, most= or score=(worst, best).")
    low = -math.inf if least is None else number(least, "least")
    high = math.inf if most is None else number(most, "most", least=low)
    if score is not None:
        if not (isinstance(score, tuple | list) and len(score) == 2 and score[0] != score[1]):
            raise BadValueError(
                f"score must be two different numbers, (worst, best), not {score!r}."
            )
        score = (number(score[0], "score"), number(score[1], "score"))
    return Check(label, cost, measure, low, high, score, number(weight, "weight"))


def _yes_or_no(label: str, cost: int, measure: Measure, weight: float | None) -> Criterion:
    if weight is None:
        return _measured(label, cost, measure, 0.5, None, None, 0.0)
    return _measured(label, cost, measure, None, None, (0.0, 1.0), weight)


def distance(
    to: Anchor = "self",
    *,
    least: float | None = None,
    most: float | None = None,
    score: Ramp | None = None,
    weight: float = 1.0,
) -> Criterion:
    """The straight distance to an anchor, in metres."""
    label = f"distance to {anchor_label(checked_anchor(to, 'to'))}"

    def measure(asker: Asker, points: Floats2) -> Floats:
        return distances_to(points, asker.need(to).place)

    return _measured(label, CHEAP, measure, least, most, score, weight)


def path_length(
    start: Anchor = "self",
    *,
    least: float | None = None,
    most: float | None = None,
    score: Ramp | None = None,
    weight: float = 1.0,
) -> Criterion:
    """The length of the walk from an anchor, in metres. It is infinite where there is no way."""
    label = f"path length from {anchor_label(checked_anchor(start, 'start'))}"

    def measure(asker: Asker, points: Floats2) -> Floats:
        place = asker.need(start).place
        if asker.footing is None:
            plan, profile = asker.systems.movement.mover_of(asker.state).plan, asker.state.profile
            paths = (plan(profile, place, (x, y, z)) for x, y, z in points.tolist())
            metre = asker.frame.units_per_metre
            return np.array([it.length / metre if it.complete else math.inf for it in paths])
        placed = asker.footing.mesh.place(place, math.inf)
        starts = np.full_like(points, placed[1] if placed else place)
        return asker.footing.mesh.distances(
            starts, points, np.full(len(points), math.inf if most is None else float(most))
        )

    return _measured(label, PATHS, measure, least, most, score, weight)


def height(
    over: Anchor = "threat",
    *,
    least: float | None = None,
    most: float | None = None,
    score: Ramp | None = None,
    weight: float = 1.0,
) -> Criterion:
    """How many metres above an anchor's feet. Below them it is negative."""
    label = f"height over {anchor_label(checked_anchor(over, 'over'))}"

    def measure(asker: Asker, points: Floats2) -> Floats:
        rises: Floats = points[:, 2] - asker.need(over).place[2]
        return rises

    return _measured(label, CHEAP, measure, least, most, score, weight)


def bearing(
    at: Anchor = "threat",
    front: Anchor = "self",
    *,
    least: float | None = None,
    most: float | None = None,
    score: Ramp | None = None,
    weight: float = 1.0,
) -> Criterion:
    """How far round ``at`` from ``front``, in degrees: 0 is the same side, and 180 the far side."""
    label = f"bearing at {anchor_label(checked_anchor(at, 'at'))}"
    checked_anchor(front, "front")

    def measure(asker: Asker, points: Floats2) -> Floats:
        return np.degrees(bearings(points, asker.need(at).place, asker.need(front).place))

    return _measured(label, CHEAP, measure, least, most, score, weight)


def friend_distance(
    *,
    least: float | None = None,
    most: float | None = None,
    score: Ramp | None = None,
    weight: float = 1.0,
) -> Criterion:
    """The distance to the nearest other living body of its team, in metres. Infinite with none."""

    def measure(asker: Asker, points: Floats2) -> Floats:
        return distances_to_nearest(points, asker.friends())

    return _measured("distance to friends", CHEAP, measure, least, most, score, weight)


def light(
    *,
    least: float | None = None,
    most: float | None = None,
    score: Ramp | None = None,
    weight: float = 1.0,
) -> Criterion:
    """How lit its chest would be, from 0 to 1."""

    def measure(asker: Asker, points: Floats2) -> Floats:
        return asker.systems.lighting.levels(
            _raised(points, CHEST * asker.state.profile.body.height)
        )

    return _measured("light", RAYS, measure, least, most, score, weight)


def seen_from(watcher: Anchor = "threat", *, weight: float | None = None) -> Criterion:
    """Whether its chest would show to an anchor's eye, whichever way that faces."""
    label = f"seen from {anchor_label(checked_anchor(watcher, 'watcher'))}"

    def measure(asker: Asker, points: Floats2) -> Bools:
        chest = CHEST * asker.state.profile.body.height
        return _clear(asker, asker.need(watcher).eye(), _raised(points, chest), OPAQUE)

    return _yes_or_no(label, RAYS, measure, weight)


def hidden_from(
    watcher: Anchor = "threat", *, crouching: bool = False, weight: float | None = None
) -> Criterion:
    """Whether its head and chest would be out of an anchor's sight. A hedge will do."""
    label = f"hidden from {anchor_label(checked_anchor(watcher, 'watcher'))}"

    def measure(asker: Asker, points: Floats2) -> Bools:
        body, eye = asker.state.profile.body, asker.need(watcher).eye()
        tall = crouched_height(body) if crouching else body.height
        shows = _clear(asker, eye, _raised(points, CHEST * tall), OPAQUE)
        if asker.frame.has_heights:
            shows |= _clear(asker, eye, _raised(points, HEAD * tall), OPAQUE)
        return ~shows

    return _yes_or_no(label, RAYS, measure, weight)


def line_of_fire(to: Anchor = "threat", *, weight: float | None = None) -> Criterion:
    """Whether a shot from its eye would reach an anchor's chest. A hedge does not stop one."""
    label = f"line of fire to {anchor_label(checked_anchor(to, 'to'))}"

    def measure(asker: Asker, points: Floats2) -> Bools:
        eyes = _raised(points, asker.state.archetype.eye_height)
        return _clear(asker, asker.need(to).chest(), eyes, SOLID)

    return _yes_or_no(label, RAYS, measure, weight)


def custom(
    function: Callable[[Enemy, NDArray[np.float64]], ArrayLike],
    *,
    least: float | None = None,
    most: float | None = None,
    score: Ramp | None = None,
    weight: float | None = None,
    name: str | None = None,
) -> Criterion:
    """Your own test. ``function(enemy, points)`` gets an array of the game's points, a row each.

    It returns a number for each, given ``least``, ``most`` or ``score``, and else yes or no. It
    runs last, maybe several times, and only on candidates that can still win.
    """
    if not callable(function):
        raise BadValueError("custom() takes a function of (enemy, points).")
    label = getattr(function, "__name__", "custom") if name is None else text(name, "name")
    asks = least is None and most is None and score is None

    def measure(asker: Asker, points: Floats2) -> Any:
        values = np.asarray(function(asker.enemy, asker.frame.points_out(points)))
        if values.shape != (len(points),) or values.dtype.kind not in ("b" if asks else "biuf"):
            wanted = "True or False, since it has no least, most or score" if asks else "a number"
            raise BadValueError(
                f"For each of its {len(points)} points, {label} must return {wanted}. It returned "
                f"{values.dtype} of shape {values.shape}."
            )
        return values

    if asks:
        return _yes_or_no(label, OWN, measure, weight)
    return _measured(label, OWN, measure, least, most, score, 1.0 if weight is None else weight)


def _raised(points: Floats2, by: float) -> Floats2:
    return np.add(points, (0.0, 0.0, by))


def _clear(asker: Asker, start: Inner, ends: Floats2, mask: int) -> Bools:
    return asker.systems.terrain.collision.clear(np.full_like(ends, start), ends, mask)

"""Generators: where a query's candidates come from."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

import numpy as np

from lurker._checks import number, text, whole
from lurker._errors import BadValueError
from lurker._jit import Floats2, unchecked
from lurker.geometry._frame import PointLike
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.systems.tactics._cover import Wish
from lurker.simulation.systems.tactics._niches import Verdict
from lurker.simulation.systems.tactics._snapping import snap_points
from lurker.tactics._asking import Anchor, Asker, checked_anchor

MOST_CANDIDATES = 20_000
_FARTHEST = 1000.0  # metres
_NUDGE = 0.75  # metres that a point may move, along the ground, to get onto the mesh
_NOWHERE = np.zeros((0, 3))


class Generator:
    """A source of candidates, made by `ring`, `grid` and the like."""

    __slots__ = ()


class Source(Generator):
    """The implementation of `Generator`. ``make`` gives inner points where the enemy can stand."""

    __slots__ = ("make",)

    def __init__(self, make: Callable[[Asker], Floats2]) -> None:
        self.make = make


def ring(
    least: float,
    most: float | None = None,
    *,
    around: Anchor = "self",
    spokes: int = 16,
    rings: int = 3,
) -> Generator:
    """Points on circles from ``least`` to ``most`` metres round an anchor, or on one circle."""
    least = number(least, "least", least=0, most=_FARTHEST)
    most = least if most is None else number(most, "most", least=least, most=_FARTHEST)
    spokes, rings = (
        whole(spokes, "spokes", least=1, most=360),
        whole(rings, "rings", least=1, most=50),
    )
    radii = np.linspace(least, most, rings if most > least else 1)
    # Every other circle is turned by half a step, which spreads the points more evenly.
    turns = (np.arange(spokes) + np.arange(len(radii))[:, None] % 2 / 2) * math.tau / spokes
    return _pattern((radii[:, None] * np.exp(1j * turns)).ravel(), around)


def grid(radius: float, *, spacing: float = 1.0, around: Anchor = "self") -> Generator:
    """Points ``spacing`` metres apart, in a disc round an anchor."""
    radius = number(radius, "radius", least=0, most=_FARTHEST)
    spacing = number(spacing, "spacing", above=0)
    if math.pi * radius * radius > MOST_CANDIDATES * spacing * spacing:
        raise BadValueError(f"That grid has over {MOST_CANDIDATES:,} points. Widen its spacing.")
    steps = np.arange(-int(radius / spacing), int(radius / spacing) + 1) * spacing
    offsets = (steps + 1j * steps[:, None]).ravel()
    return _pattern(offsets[np.abs(offsets) <= radius], around)


def ground(within: float, *, spacing: float = 1.5) -> Generator:
    """Points over all the mesh within a walk, on every storey, about ``spacing`` metres apart."""
    within = number(within, "within", least=0, most=_FARTHEST)
    spacing = number(spacing, "spacing", least=0.25)
    return Source(
        lambda asker: (
            asker.tactics.routes.ground(asker.footing, within, spacing)
            if asker.footing
            else _NOWHERE
        )
    )


def cover_spots(within: float, *, threat: Anchor = "threat", must_peek: bool = True) -> Generator:
    """Every place within a walk where ``enemy.find_cover`` could hide it from a threat."""
    wish = Wish(number(within, "within", least=0, most=_FARTHEST), 0.0, math.inf, bool(must_peek))
    threat = checked_anchor(threat, "threat")

    def make(asker: Asker) -> Floats2:
        if asker.footing is None:
            return _NOWHERE
        search = asker.tactics.covers.search
        _, niches = search(
            asker.state, asker.footing, asker.need(threat), wish, _NOWHERE, every=True
        )
        good = niches[niches["verdict"] == Verdict.GOOD]
        return np.column_stack([good["x"], good["y"], good["z"]])

    return Source(make)


def markers(kind: str) -> Generator:
    """The level's markers of one kind."""
    kind = text(kind, "kind")
    return points(
        lambda enemy: [it.position for it in enemy.world.level.markers if it.kind == kind]
    )


def points(source: Iterable[PointLike] | Callable[[Enemy], Iterable[PointLike]]) -> Generator:
    """Your own points, in the game's units, or a function of the enemy that gives them."""
    if not (callable(source) or isinstance(source, Iterable)):
        raise BadValueError("points() takes a list of points, or a function of the enemy.")
    fixed = source if callable(source) or isinstance(source, np.ndarray) else list(source)

    def make(asker: Asker) -> Floats2:
        inner = asker.frame.points_in(fixed(asker.enemy) if callable(fixed) else fixed, "points")
        if len(inner) > MOST_CANDIDATES:
            raise BadValueError(f"points() takes at most {MOST_CANDIDATES:,}, not {len(inner):,}.")
        return _standable(asker, inner, asker.state.profile.body.height)

    return Source(make)


def _pattern(
    offsets: np.ndarray[tuple[int, ...], np.dtype[np.complex128]], around: Anchor
) -> Generator:
    around = checked_anchor(around, "around")
    level = np.column_stack([offsets.real, offsets.imag, np.zeros(len(offsets))])
    rise = 2.0 + 0.5 * float(np.abs(offsets).max())  # The ground may slope.

    def make(asker: Asker) -> Floats2:
        laid = level[np.abs(level[:, 1]) < 1e-6] if asker.frame.side else level
        return _standable(asker, laid + asker.need(around).place, rise)

    return Source(make)


def _standable(asker: Asker, inner: Floats2, rise: float) -> Floats2:
    """Those of some points that the enemy could go to, moved onto its mesh."""
    if (footing := asker.footing) is None:
        mover, state = asker.systems.movement.mover_of(asker.state), asker.state
        return inner[
            np.array([mover.can_reach(state, (x, y, z)) for x, y, z in inner.tolist()], np.bool_)
        ]
    snap = unchecked(snap_points)
    return inner[: snap(footing.mesh.mesh, footing.polygon, footing.costs, _NUDGE, rise, inner)]

"""Places where an enemy can come or go without being seen."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner
from lurker.geometry._layers import OPAQUE
from lurker.simulation.core._entities import TargetState
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.director._director import DirectorState

_TRIES = 6  # for each enemy, in one round
_MARGIN = 0.4  # metres beside the body, so that the target's next step does not show it
_EYES, _PARTS = (0.0, 0.5, 0.9), (0.0, 0.5, 1.0)  # shares of the heights of both
_MOB_SPREAD = 4.0  # metres
_FUSSY_FOR = 3  # fruitless searches, after which ahead or behind no longer matters

Draw = Callable[[Inner, float, float], Inner | None]
"""Gives a random place that can be reached from a centre, between two distances from it."""


class Sites:
    """Tests places against every living target's view, all round."""

    def __init__(self, collision: CollisionWorld, flat: bool) -> None:
        self._collision, self._flat = collision, flat

    def in_view(
        self, place: Inner, profile: Profile, targets: Sequence[TargetState], within: float | None
    ) -> bool:
        """Whether any part of such a body would show to a target that is near enough to see it."""
        body = profile.body
        for target in targets:
            x, y, z = target.place()
            away = math.dist(place, (x, y, z))
            if within is not None and away - body.radius > within:
                continue
            outline = self._outline(place, (x, y), body.radius + _MARGIN)
            heights = [(0.0, 0.0)] if self._flat else [(a, b) for a in _EYES for b in _PARTS]
            starts = [(x, y, z + eye * target.height) for eye, _ in heights] * len(outline)
            ends = [(*at, place[2] + part * body.height) for at in outline for _, part in heights]
            if self._collision.clear(np.array(starts), np.array(ends), OPAQUE).any():
                return True
        return False

    def _outline(
        self, place: Inner, viewer: tuple[float, float], radius: float
    ) -> list[tuple[float, float]]:
        """Points across a body. With heights, its front and back too, which show over a ledge."""
        east, north = place[0] - viewer[0], place[1] - viewer[1]
        scale = radius / max(math.hypot(east, north), 1e-9)
        east, north = east * scale, north * scale
        across = [(north * way, -east * way) for way in (-1.0, -0.5, 0.0, 0.5, 1.0)]
        along = [] if self._flat else [(-east, -north), (east, north)]
        return [(place[0] + x, place[1] + y) for x, y in across + along]

    def find(
        self,
        director: DirectorState,
        profile: Profile,
        victim: TargetState,
        targets: Sequence[TargetState],
        draw: Draw,
    ) -> Inner | None:
        """An unseen place within the director's distances of a victim, and no nearer to others."""
        pacing, progress, here = director.pacing, director.progress, victim.place()
        least, most = pacing.distance
        mob_at = progress.mob_at if progress.mob else None
        behind = director.random.random() < (pacing.behind if progress.mob else 1 - pacing.behind)
        fussy = not mob_at and progress.misses < _FUSSY_FOR
        for _ in range(_TRIES):
            place = draw(mob_at, 0.0, _MOB_SPREAD) if mob_at else draw(here, least, most)
            if (
                place is not None
                and not (fussy and director.stresses[victim.id].is_behind(here, place) != behind)
                and all(math.dist(place, each.place()) >= least for each in targets)
                and not self.in_view(place, profile, targets, pacing.view_range)
            ):
                return place
        progress.misses, progress.mob_at = progress.misses + 1, None
        return None

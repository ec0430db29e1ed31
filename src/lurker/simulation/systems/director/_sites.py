"""Places where an enemy can come or go without being seen."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from lurker._jit import Floats
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner
from lurker.geometry._layers import OPAQUE
from lurker.simulation.core._entities import TargetState
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.director._director import DirectorState
from lurker.simulation.systems.director._ground import Ground

_TRIES = 6  # for each enemy, in one round
_MARGIN = 0.4  # metres beside the body, so that the target's next step does not show it
_EYES, _PARTS = (0.0, 0.5, 0.9), (0.0, 0.5, 1.0)  # shares of the heights of both
_COARSE, _FINE = np.linspace(-1.0, 1.0, 5), np.linspace(-1.0, 1.0, 41)  # shares of its radius
_MOB_SPREAD = 4.0  # metres
_FUSSY_FOR = 3  # fruitless searches, after which ahead or behind no longer matters
_ROUTES = 2  # at most, in one search. One that fails may have to look through a whole island.


class Sites:
    """Tests places against every living target's view, all round."""

    def __init__(self, collision: CollisionWorld, flat: bool) -> None:
        self._collision, self._flat = collision, flat

    def in_view(
        self, place: Inner, profile: Profile, targets: Sequence[TargetState], within: float | None
    ) -> bool:
        """Whether any part of such a body would show to a target that is near enough to see it."""
        body = profile.body
        near = [
            each
            for each in targets
            if within is None or math.dist(place, each.place()) - body.radius <= within
        ]
        # Most places fail by a few rays. The rest may yet show through a chink between two corners.
        return any(
            self._shows(place, body.height, target, radius, across)
            for radius, across in ((body.radius + _MARGIN, _COARSE), (body.radius, _FINE))
            for target in near
        )

    def _shows(
        self, place: Inner, height: float, target: TargetState, radius: float, across: Floats
    ) -> bool:
        """By rays across a body. With heights, its front and back too, which show over a ledge."""
        x, y, z = target.place()
        east, north = place[0] - x, place[1] - y
        ahead = np.array([east, north, 0.0]) * radius / max(math.hypot(east, north), 1e-9)
        ends = place + np.outer(across, (ahead[1], -ahead[0], 0.0))
        eyes = np.array([(x, y, z)])
        if not self._flat:
            ends = np.vstack([ends, place - ahead, place + ahead])
            ends = (ends[:, None] + np.outer(_PARTS, (0.0, 0.0, height))).reshape(-1, 3)
            eyes = eyes + np.outer(_EYES, (0.0, 0.0, target.height))
        rays = np.repeat(eyes, len(ends), axis=0), np.tile(ends, (len(eyes), 1))
        return bool(self._collision.clear(*rays, OPAQUE).any())

    def find(
        self,
        director: DirectorState,
        ground: Ground,
        victim: TargetState,
        targets: Sequence[TargetState],
    ) -> Inner | None:
        """An unseen place within the director's distances of a victim, with a way to it."""
        progress = director.progress
        for place in itertools.islice(self._unseen(director, ground, victim, targets), _ROUTES):
            if ground.leads_to(place, victim.place()):
                return place
        progress.misses, progress.mob_at = progress.misses + 1, None
        return None

    def _unseen(
        self,
        director: DirectorState,
        ground: Ground,
        victim: TargetState,
        targets: Sequence[TargetState],
    ) -> Iterator[Inner]:
        pacing, progress, here = director.pacing, director.progress, victim.place()
        (least, most), profile = pacing.distance, ground.archetype.profile
        mob_at = progress.mob_at if progress.mob else None
        behind = director.random.random() < (pacing.behind if progress.mob else 1 - pacing.behind)
        fussy = not mob_at and progress.misses < _FUSSY_FOR
        # A victim is nearly always come at from where it could go. The rest is for after a miss.
        draws = [ground.anywhere_round] * (progress.misses % 2) + [ground.reached_from]
        for draw in (each for each in draws for _ in range(_TRIES)):
            place = (
                ground.reached_from(mob_at, 0.0, _MOB_SPREAD) if mob_at else draw(here, least, most)
            )
            if (
                place is not None
                and not (fussy and director.stresses[victim.id].is_behind(here, place) != behind)
                and all(math.dist(place, each.place()) >= least for each in targets)
                and not self.in_view(place, profile, targets, pacing.view_range)
            ):
                yield place

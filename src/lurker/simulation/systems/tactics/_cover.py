"""The search for cover: runs the kernels, and has the collision world answer their rays."""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass
from typing import Literal, NamedTuple, cast

import numpy as np

from lurker._jit import Bools, Floats2, Table, table, unchecked
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Point
from lurker.geometry._layers import OPAQUE, SOLID
from lurker.geometry._rays import Hit, Rays
from lurker.navigation._heap import new_heap
from lurker.navigation._mesh import NONE
from lurker.senses._tables import SHOULDER
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.systems.gaze._system import crouched_height
from lurker.simulation.systems.tactics import _niches
from lurker.simulation.systems.tactics._claims import Claim, elbow_room
from lurker.simulation.systems.tactics._ground import Flooder, Footing, Threat
from lurker.simulation.systems.tactics._niches import FULL_RAYS, SCREEN_RAYS, Ask, Niche, Probes

_MOST_NICHES = 2048
_FIRST_BATCH, _BATCH = 4, 24  # The nearest few niches mostly hold the answer.
_HOLDING = struct.Struct("12d")  # one end of the four rays that test held cover
_HOLDING_MASKS = np.array([SOLID, SOLID, SOLID, OPAQUE], np.uint8)


@dataclass(frozen=True, slots=True, kw_only=True)
class Cover:
    """A place where a threat's shots cannot reach, from ``enemy.find_cover``.

    Attributes:
        hide: Where to stand.
        peek: Where to stand upright to shoot back. Behind low cover it is ``hide`` itself. It is
            None only if ``must_peek=False`` was asked for, and there is no such place.
        stance: How to stand at ``hide``.
    """

    hide: Point
    peek: Point | None
    stance: Literal["stand", "crouch"]


class Wish(NamedTuple):
    """The longest walk, the least and the most distance from the threat, and if it must see out."""

    within: float
    least: float
    most: float
    must_peek: bool


class CoverFinder:
    """Holds the scratch. Asking changes nothing in the world."""

    def __init__(self, collision: CollisionWorld, flooder: Flooder) -> None:
        self._collision, self._flooder = collision, flooder
        self._niches, self._queue = table(Niche, _MOST_NICHES), new_heap(_MOST_NICHES + 1)
        self._batch, rays = np.zeros(_BATCH, np.int32), _BATCH * FULL_RAYS
        self._probes = Probes(np.zeros((rays, 3)), np.zeros((rays, 3)), np.zeros(rays, np.uint8))
        self._clear = np.zeros(rays, np.bool_)
        self._rays: dict[int, Rays] = {}  # the first so many probes, since slicing is slow
        self._list, self._judge = unchecked(_niches.list_niches), unchecked(_niches.judge)
        self._screen = unchecked(_niches.aim_to_screen)
        self._confirm = unchecked(_niches.aim_to_confirm)

    def search(
        self,
        enemy: EnemyState,
        footing: Footing,
        threat: Threat,
        wish: Wish,
        claims: Floats2,
        *,
        every: bool = False,
    ) -> tuple[Claim | None, Table[Niche]]:
        """The best of the nearest batch that has any cover, and the niches, until the next search.

        With ``every``, all the niches are tried.
        """
        ask, mesh, batch = _ask(enemy, footing, threat, wish), footing.mesh.mesh, self._batch
        niches, queue, probes = self._niches, self._queue, self._probes
        flood, polygons = self._flooder.flood(footing, wish.within)
        stamp, best, size = self._flooder.stamp, NONE, _FIRST_BATCH
        listed = waiting = self._list(mesh, flood, stamp, polygons, ask, niches, queue)
        screen, confirm = self._screen, self._confirm
        while waiting and (every or best == NONE):
            count, waiting = screen(ask, niches, queue, waiting, claims, batch[:size], probes)
            size = min(2 * size, _BATCH)
            clear = self._trace(count * SCREEN_RAYS)
            if kept := confirm(
                mesh, flood.portals, footing.costs, ask, niches, batch, clear, probes
            ):
                best = self._judge(ask, niches, batch, self._trace(kept * FULL_RAYS), claims)
        if best == NONE:
            return None, niches[:listed]
        row = niches.item(best)
        return Claim(row[:3], row[9:12] if row[-1] else None, row[-2], True), niches[:listed]

    def still_serves(self, enemy: EnemyState, held: Claim, threat: Threat, wish: Wish) -> bool:
        """Whether cover that it holds will do. The test is milder, so that it does not dither."""
        (x, y, z), eye = held.place, threat.eye()
        away = math.dist(held.place, threat.place)
        if not 0.8 * wish.least <= away <= 1.1 * wish.most or (wish.must_peek and not held.peek):
            return False
        if math.dist(held.place, enemy.place()) > wish.within:
            return False
        body, (peek_x, peek_y, peek_z) = enemy.profile.body, held.peek or held.place
        top = z + (crouched_height(body) if held.crouch else body.height)
        aside = SHOULDER * body.radius / max(away, 1e-9)
        east, north = (y - eye[1]) * aside, (eye[0] - x) * aside
        _HOLDING.pack_into(self._probes.starts.data, 0, *eye, *eye, *eye, *threat.chest())
        _HOLDING.pack_into(
            self._probes.ends.data,
            0,
            *(x, y, top, x + east, y + north, top, x - east, y - north, top),
            *(peek_x, peek_y, peek_z + enemy.archetype.eye_height),
        )
        self._probes.masks[:4] = _HOLDING_MASKS
        *hit, sees = self._trace(4).tolist()
        return not any(hit) and (sees or not wish.must_peek)

    def _trace(self, count: int) -> Bools:
        if count not in self._rays:
            starts, ends, masks = self._probes
            clear = self._clear[:count]
            self._rays[count] = Rays(starts[:count], ends[:count], masks, clear, table(Hit, 0))
        return self._collision.answer(self._rays[count])


def _ask(enemy: EnemyState, footing: Footing, threat: Threat, wish: Wish) -> Ask:
    """Plain tuples in its order, which unchecked kernels read alike and are far quicker to make."""
    body = enemy.profile.body
    fields = (
        footing.place,
        threat.place,
        threat.eye(),
        threat.chest(),
        body.radius,
        body.height,
        crouched_height(body),
        enemy.archetype.eye_height,
        wish.within,
        wish.least,
        wish.most,
        elbow_room(enemy),
        wish.must_peek,
        enemy.space.frame.has_heights,
    )
    return cast(Ask, fields)

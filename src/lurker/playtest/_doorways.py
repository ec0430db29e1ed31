"""Finding doorways that a body cannot pass.

A very thin body's ground is compared with the real one's. A gap counts only if it matters: it
shuts the body out of some floor, or sends it a long way round. The gap between two crates does not.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lurker._jit import Floats2
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner
from lurker.geometry._layers import IMPASSABLE
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import NONE, BodySize
from lurker.playtest._faults import PLAYER, Fault
from lurker.playtest._safest import evenly
from lurker.playtest._scenario import Scenario, setup_of
from lurker.playtest._spots import Indices, Spots
from lurker.playtest._text import written
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.api._world import World
from lurker.simulation.core._archetype import size_of
from lurker.simulation.profiles._body import STANDARD

_THIN = 0.14  # So gaps under 0.28 m are cracks, not doorways.
_DETOUR = 10.0
_SMALLEST_ROOM = 0.5  # square metres of mesh
_FINEST, _MOST_SPOTS = 1.0, 20_000
_STEP = 0.05
_ROUGH_EDGES = 0.3  # A 3D bake may close a gap that is this much wider than the body.
_TURNS = np.linspace(0, math.pi, 24, endpoint=False)


class _Gap(NamedTuple):
    place: Inner
    beyond: float | None  # the square metres that it cuts off, or None if there is a way round


def narrow_doorways(scenario: Scenario, world: World) -> Iterator[Fault]:
    """One fault for each doorway and size of body."""
    setup = setup_of(scenario)
    walkers = [(PLAYER, setup.player.as_profile(), scenario.start)]
    walkers += [(spawn.name, spawn.profile, spawn.at) for spawn in setup.spawns]
    homes = {spawn.name: spawn.at for spawn in setup.spawns}
    for name, profile, home, _ in setup.reserves:
        walkers.append((name, profile, homes[home] if isinstance(home, str) else home))
    by_ground: dict[DynamicMesh, dict[str, Inner]] = {}
    for name, profile, at in walkers:
        if profile.movement.navmesh and not profile.movement.flies and profile.body.radius > _THIN:
            ground = systems_of(world).terrain.mesh_for(size_of(profile))
            by_ground.setdefault(ground, {})[name] = core_of(world).space.place_in(at)
    for ground, starts in by_ground.items():
        size, reported = ground.size, list[Inner]()
        thin = size._replace(radius=_THIN, height=min(size.height, STANDARD.height))
        for gap in _gaps(ground, systems_of(world).terrain.mesh_for(thin), list(starts.values())):
            if any(math.dist(gap.place, other) < 2 * size.radius + 1 for other in reported):
                continue
            if trouble := _why_impassable(world, gap.place, size):
                reported.append(gap.place)
                yield _fault(world, gap, trouble, list(starts))


def _fault(world: World, gap: _Gap, trouble: str, names: list[str]) -> Fault:
    others = len(names) - 1
    who = names[0] + (f" and {others} more of that size" if others else "")
    effect = f"The way round is over {_DETOUR:g} m longer."
    if gap.beyond is not None:
        effect = f"It cuts off {gap.beyond:,.0f} square metres."
    position = core_of(world).frame.point_out(*gap.place)
    message = f"The gap at {written(position)} stops {who}: {trouble}. {effect}"
    return Fault(kind="narrow_doorway", subject=names[0], position=position, message=message)


def _gaps(ground: DynamicMesh, thin: DynamicMesh, starts: list[Inner]) -> Iterator[_Gap]:
    """Where the thin body can step between two spots that the real one cannot, or only by far."""
    spots = Spots(thin, starts, _FINEST, _MOST_SPOTS)
    polygons, places = _nearest_ground(spots, ground)
    rows = ground.mesh.polygons
    islands = np.where(polygons == NONE, NONE, rows["island"][polygons])
    areas = np.bincount(rows["island"][rows["count"] > 0], rows["size"][rows["count"] > 0])
    own = [rows["island"][found[0]] for at in starts if (found := ground.nearest(at, math.inf))]

    near, far = spots.pairs
    wanted = np.isin(islands[near], own) & (polygons[near] != polygons[far]) & (polygons[far] >= 0)
    near, far = near[wanted], far[wanted]
    cut_off = islands[near] != islands[far]
    matters = cut_off & (areas[islands[far]] >= _SMALLEST_ROOM)
    here, there = places[near[~cut_off]], places[far[~cut_off]]
    limits = np.linalg.norm(here - there, axis=1) + _DETOUR
    matters[~cut_off] = np.isinf(ground.distances(here, there, limits))
    for a, b in zip(near[matters].tolist(), far[matters].tolist(), strict=True):
        way = thin.path(tuple(places[a]), tuple(places[b]))
        line = thin.frame.points_in(way.on_ground(), "way")
        if (place := _narrowest(line, ground)) is not None:
            yield _Gap(place, None if islands[a] == islands[b] else float(areas[islands[b]]))


def _nearest_ground(spots: Spots, ground: DynamicMesh) -> tuple[Indices, Floats2]:
    """For each spot, the real body's polygon and place that are nearest by walking."""
    # No wall fits between two bodies whose centres are nearer than this.
    within = ground.size.radius + _THIN - 0.01
    polygons, places = np.full(len(spots), NONE), np.zeros((len(spots), 3))
    for spot, (x, y, z) in enumerate(spots.feet.tolist()):
        if found := ground.nearest((x, y, z), within):
            polygons[spot], places[spot] = found
    starts, ends = spots.pairs
    shore = deque(np.unique(starts[(polygons[starts] != NONE) & (polygons[ends] == NONE)]).tolist())
    while shore:
        spot = shore.popleft()
        for other in ends[spots.graph.firsts[spot] : spots.graph.firsts[spot + 1]].tolist():
            if polygons[other] == NONE:
                polygons[other], places[other] = polygons[spot], places[spot]
                shore.append(other)
    return polygons, places


def _narrowest(line: Floats2, ground: DynamicMesh) -> Inner | None:
    """The point of a thin body's way that is farthest from any ground of the real one."""
    place, farthest = None, 0.0
    for x, y, z in evenly(line, _STEP)[0]:
        found = ground.nearest((x, y, z), math.inf)
        if found and (apart := math.dist(found[1], (x, y, z))) > farthest:
            place, farthest = (x, y, z), apart
    return place


def _why_impassable(world: World, place: Inner, size: BodySize) -> str | None:
    """What is wrong with a gap. None if no walls make it, as on a plank or a ledge."""
    collision, (x, y, z), needed = systems_of(world).terrain.collision, place, 2 * size.radius
    most = needed + (_ROUGH_EDGES if world.level.up else 0.01)
    heights = np.linspace(min(size.climb + 0.1, size.height), size.height, 3).tolist()
    width = min(_width(collision, (x, y, z + height), most) for height in heights[:2])
    if width < most:
        room = " and needs a little room" if width >= needed else ""
        return f"it is {width:.2f} m wide, and the body is {needed:g} m{room}"
    knee, top = (x, y, z + heights[0]), (x, y, z + size.height + _ROUGH_EDGES)
    if world.level.up and (hit := collision.cast(knee, top, IMPASSABLE)):
        headroom = knee[2] + hit.share * (top[2] - knee[2]) - z
        return f"it is {headroom:.2f} m high, and the body is {size.height:g} m"
    return None


def _width(collision: CollisionWorld, at: Inner, most: float) -> float:
    """The shortest level line from wall to wall through a point."""

    def reach(turn: float) -> float:
        end = (at[0] + most * math.cos(turn), at[1] + most * math.sin(turn), at[2])
        hit = collision.cast(at, end, IMPASSABLE)
        return most * hit.share if hit else most

    return min(reach(turn) + reach(turn + math.pi) for turn in _TURNS.tolist())

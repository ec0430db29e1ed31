"""Kernels that find cover. A niche is a place by a wall, on the side away from a threat.

Niches are listed afresh for each search, so they follow every change to the level. The nearest are
then tried in batches: a few rays screen each, and only those that pass are tested in full.
"""

from __future__ import annotations

import enum
import math
from typing import NamedTuple

from lurker._jit import (
    I8,
    Bools,
    Bytes,
    Floats,
    Floats2,
    Ints,
    Record,
    Table,
    helper,
    inline,
    kernel,
)
from lurker.geometry._layers import OPAQUE, SOLID
from lurker.geometry._space import mix
from lurker.geometry._vectors import Vec2, Vec3, distance, dot, length, minus, plus, scaled, side
from lurker.navigation._heap import Slot, pop, push
from lurker.navigation._locate import ground_height
from lurker.navigation._mesh import NONE, Mesh, Spot, along, left_end, point_of, right_end, span
from lurker.navigation._surface_raycast import raycast
from lurker.simulation.systems.tactics._flood import (
    Flood,
    Portal,
    flat,
    samples_near,
    taut_walk,
    way_in,
)

SCREEN_RAYS = 4  # its lowered head; its eye to the left, to the right and over the top
_SHIELD_RAYS = 7  # two shoulders, two points beyond those, and head and shoulders when standing
_LEANS = 5  # to each side
FULL_RAYS = _SHIELD_RAYS + 2 * _LEANS

_SPACING = 0.5  # metres between niches along a wall
_OFF_THE_WALL = 0.04  # metres, so that a step along it does not graze it
_FACING = 0.25  # the least cosine between the way into the wall and the way to the threat
_SHIELD_DEPTH = 4.0  # metres
_LEAN = 0.9  # metres that it may step out, beyond its own width
_LEAN_STEP = 0.15  # of that, between the places that are tried
_MARGIN = 0.3  # metres of shadow beside its shoulder, without which a threat's least step finds it
# A walk that comes this much nearer to the threat than both its ends runs past it.
_PASSES = 0.7
# Costs, in metres of walking.
_THIN_SHADOW, _NO_PEEK, _TOWARDS_THREAT, _EACH_METRE_OF_LEAN = 1.5, 4.0, 0.5, 1.5


class Verdict(enum.IntEnum):
    """What became of a niche."""

    UNTRIED = 0
    GOOD = 1
    TAKEN = 2
    EXPOSED = 3
    NO_LINE_OF_FIRE = 4
    TOO_FAR = 5
    PAST_THE_THREAT = 6


class Niche(Record):
    """``left`` and ``right`` are how far out it can step to each side, as offsets."""

    x: float
    y: float
    z: float
    left_x: float
    left_y: float
    left_z: float
    right_x: float
    right_y: float
    right_z: float
    peek_x: float
    peek_y: float
    peek_z: float
    cost: float
    polygon: int
    edge: int
    verdict: I8
    sees_left: bool
    sees_right: bool
    crouch: bool
    peeks: bool


class Ask(NamedTuple):
    """Who wants cover, and from what. Heights are above the feet."""

    origin: Vec3
    threat: Vec3
    threat_eye: Vec3
    threat_chest: Vec3
    radius: float
    head: float
    low_head: float
    eye: float
    within: float
    least: float  # from the threat
    most: float
    apart: float  # from others' claims
    must_peek: bool
    has_heights: bool


class Probes(NamedTuple):
    """Rays for the collision world to answer."""

    starts: Floats2
    ends: Floats2
    masks: Bytes


@inline
def _place(niche: Niche) -> Vec3:
    return Vec3(niche.x, niche.y, niche.z)


@inline
def _stepped(niche: Niche, left: bool, share: float) -> Vec3:
    x, y = (niche.left_x, niche.left_y) if left else (niche.right_x, niche.right_y)
    z = niche.left_z if left else niche.right_z
    return Vec3(niche.x + x * share, niche.y + y * share, niche.z + z * share)


@inline
def _lean_share(step: int) -> float:
    return 1.0 - _LEAN_STEP * (_LEANS - 1 - step)


@inline
def _leftwards(at: Vec3, threat: Vec3) -> Vec2:
    """The unit vector to the left of one who faces the threat."""
    to = minus(flat(threat), flat(at))
    return scaled(Vec2(-to.y, to.x), 1.0 / max(length(to), 1e-9))


@helper
def _probe(probes: Probes, row: int, start: Vec3, end: Vec3, mask: int) -> None:
    """With no mask the ray is not wanted, and is given no length, so that it costs nothing."""
    probes.starts[row, 0], probes.starts[row, 1], probes.starts[row, 2] = start if mask else end
    probes.ends[row, 0], probes.ends[row, 1], probes.ends[row, 2] = end
    probes.masks[row] = mask


@inline
def _probe_shield(probes: Probes, row: int, ask: Ask, at: Vec3, up: float, wanted: bool) -> None:
    """The last stretch of a shot at a point, since only what is near it counts as its cover."""
    end, eye = Vec3(at.x, at.y, at.z + up), ask.threat_eye
    start = mix(end, eye, min(_SHIELD_DEPTH / span(end, eye), 1.0))
    _probe(probes, row, start, end, SOLID * wanted)


@inline
def _probe_view(probes: Probes, row: int, ask: Ask, at: Vec3, wanted: bool) -> None:
    _probe(probes, row, ask.threat_chest, Vec3(at.x, at.y, at.z + ask.eye), OPAQUE * wanted)


@helper
def _is_taken(claims: Floats2, at: Vec3, apart: float) -> bool:
    for row in range(len(claims)):
        x, y, z = claims[row, 0] - at.x, claims[row, 1] - at.y, claims[row, 2] - at.z
        if x * x + y * y + z * z < apart * apart:
            return True
    return False


@kernel
def list_niches(
    mesh: Mesh,
    flood: Flood,
    stamp: int,
    polygons: int,
    ask: Ask,
    niches: Table[Niche],
    queue: Table[Slot],
) -> int:
    """List the niches of the flooded polygons, and queue them by a rough walk. Returns how many."""
    count, last = 0, Vec3(math.inf, 0.0, 0.0)
    for index in range(polygons):
        polygon = flood.reached[index]
        shape = mesh.polygons[polygon]
        for number in range(shape.first, shape.first + shape.count):
            edge = mesh.edges[number]
            a, b = right_end(edge), left_end(edge)
            if edge.neighbour != NONE or side(a, b, flat(ask.threat)) >= 0.0:
                continue  # It is no wall, or the threat is on this side of it.
            long = distance(a, b)
            run = scaled(minus(b, a), 1.0 / max(long, 1e-9))
            wall, samples = Vec2(run.y, -run.x), int(long / _SPACING) + 1
            first, stop = samples_near(a, b, samples, flat(ask.origin), ask.within)
            for sample in range(first, stop):
                at = along(edge, (sample + 0.5) / samples)
                away, to = span(at, ask.threat), minus(flat(ask.threat), flat(at))
                if dot(wall, to) < _FACING * length(to) or not ask.least <= away <= ask.most:
                    continue
                if span(at, ask.origin) > ask.within or span(at, last) < 0.5 * _SPACING:
                    continue
                if count == len(niches):
                    return count
                niche, last = niches[count], at
                niche.x, niche.y = plus(flat(at), scaled(wall, -_OFF_THE_WALL))
                niche.z = ground_height(mesh, polygon, flat(at))
                niche.polygon, niche.verdict = polygon, Verdict.UNTRIED
                niche.left_x, niche.left_y = run  # until `_lay_steps`, which most never reach
                entry, walk = NONE, span(at, ask.origin)
                if index:
                    entry, walk = way_in(mesh, flood.portals, stamp, polygon, at)
                niche.edge = entry
                count = push(queue, count, count, walk)
    return count


@inline
def _lay_steps(ask: Ask, niche: Niche) -> None:
    """It steps out across the line of fire, or along the wall where that is in the way."""
    run, across = Vec2(niche.left_x, niche.left_y), _leftwards(_place(niche), ask.threat)
    into_wall, lean = dot(across, Vec2(run.y, -run.x)), _LEAN + 2.0 * ask.radius
    niche.left_x, niche.left_y = scaled(run if into_wall > 0.0 else across, lean)
    niche.right_x, niche.right_y = scaled(run if into_wall < 0.0 else across, -lean)
    niche.left_z = niche.right_z = 0.0


@kernel
def aim_to_screen(
    ask: Ask,
    niches: Table[Niche],
    queue: Table[Slot],
    waiting: int,
    claims: Floats2,
    batch: Ints,
    probes: Probes,
) -> tuple[int, int]:
    """Take the nearest free niches, and write their rays. Returns how many, and how many wait."""
    count = 0
    while waiting and count < len(batch):
        batch[count] = queue[1].node
        niche, row = niches[queue[1].node], count * SCREEN_RAYS
        waiting = pop(queue, waiting)
        if _is_taken(claims, _place(niche), ask.apart):
            niche.verdict = Verdict.TAKEN
            continue
        _lay_steps(ask, niche)
        _probe_shield(probes, row, ask, _place(niche), ask.low_head, True)
        for ray in range(1, SCREEN_RAYS):
            at = _stepped(niche, ray == 1, _lean_share(_LEANS - 2) if ray < 3 else 0.0)
            _probe_view(probes, row + ray, ask, at, ray < 3 or ask.has_heights)
        count += 1
    return count, waiting


@inline
def _may_lean(niche: Niche, left: bool) -> bool:
    return not niche.peeks and (niche.sees_left if left else niche.sees_right)


@inline
def _aim_in_full(ask: Ask, niche: Niche, probes: Probes, row: int) -> None:
    across = _leftwards(_place(niche), ask.threat)
    for ray in range(_SHIELD_RAYS):
        out = (ask.radius + (_MARGIN if 2 <= ray < 4 else 0.0)) * (1.0 if ray & 1 else -1.0)
        x, y = plus(Vec2(niche.x, niche.y), scaled(across, out if ray < 6 else 0.0))
        up = ask.low_head if ray < 4 else ask.head
        wanted = ray < 4 or (ask.has_heights and not niche.peeks)
        _probe_shield(probes, row + ray, ask, Vec3(x, y, niche.z), up, wanted)
    for ray in range(2 * _LEANS):
        at = _stepped(niche, ray < _LEANS, _lean_share(ray % _LEANS))
        _probe_view(probes, row + _SHIELD_RAYS + ray, ask, at, _may_lean(niche, ray < _LEANS))


@kernel
def aim_to_confirm(
    mesh: Mesh,
    portals: Table[Portal],
    costs: Floats,
    ask: Ask,
    niches: Table[Niche],
    batch: Ints,
    clear: Bools,
    probes: Probes,
) -> int:
    """Keep at the front of the batch those that pass and can be walked to, and write their rays."""
    kept, now = 0, span(ask.origin, ask.threat)
    for index in range(len(clear) // SCREEN_RAYS):
        niche, row = niches[batch[index]], index * SCREEN_RAYS
        if clear[row]:
            niche.verdict = Verdict.EXPOSED
            continue
        niche.sees_left, niche.sees_right = clear[row + 1], clear[row + 2]
        niche.peeks = ask.has_heights and clear[row + 3]
        if ask.must_peek and not (niche.sees_left or niche.sees_right or niche.peeks):
            niche.verdict = Verdict.NO_LINE_OF_FIRE
            continue
        at = _place(niche)
        walk, closest = taut_walk(mesh, portals, niche.edge, at, ask.origin, ask.threat)
        if walk > ask.within or closest < _PASSES * min(now, span(at, ask.threat)):
            niche.verdict = Verdict.TOO_FAR if walk > ask.within else Verdict.PAST_THE_THREAT
            continue
        niche.cost = walk + _TOWARDS_THREAT * (now - closest)
        start = Spot(niche.polygon, at.x, at.y, at.z)
        for way in range(2):
            to = flat(_stepped(niche, way == 0, 1.0))
            end = point_of(raycast(mesh, start, to, costs, batch[:0]).end)
            if way == 0:
                niche.left_x, niche.left_y, niche.left_z = end.x - at.x, end.y - at.y, end.z - at.z
            else:
                niche.right_x, niche.right_y = end.x - at.x, end.y - at.y
                niche.right_z = end.z - at.z
        _aim_in_full(ask, niche, probes, kept * FULL_RAYS)
        batch[kept] = batch[index]
        kept += 1
    return kept


@kernel
def judge(ask: Ask, niches: Table[Niche], batch: Ints, clear: Bools, claims: Floats2) -> int:
    """Settle each niche's stance, peek and cost. Returns the cheapest that is good, or NONE."""
    best = NONE
    for index in range(len(clear) // FULL_RAYS):
        niche, row = niches[batch[index]], index * FULL_RAYS
        if clear[row] or clear[row + 1]:
            niche.verdict = Verdict.EXPOSED
            continue
        niche.crouch = ask.has_heights and (clear[row + 4] or clear[row + 5] or clear[row + 6])
        at = _place(niche)
        peek, lean = at, 0.0 if niche.peeks else math.inf
        for ray in range(2 * _LEANS):
            # The place before must see too, so that stopping a little short does no harm.
            sees = clear[row + _SHIELD_RAYS + ray] and clear[row + _SHIELD_RAYS + ray - 1]
            out = _stepped(niche, ray < _LEANS, _lean_share(ray % _LEANS))
            sees = sees and ray % _LEANS > 0 and _may_lean(niche, ray < _LEANS)
            nearer = sees and span(at, out) < lean
            if nearer and not _is_taken(claims, out, 0.7 * ask.apart):
                peek, lean = out, span(at, out)
        niche.peeks = lean < math.inf
        if ask.must_peek and not niche.peeks:
            niche.verdict = Verdict.NO_LINE_OF_FIRE
            continue
        niche.peek_x, niche.peek_y, niche.peek_z = peek
        niche.verdict = Verdict.GOOD
        niche.cost += _EACH_METRE_OF_LEAN * lean if niche.peeks else _NO_PEEK
        niche.cost += _THIN_SHADOW if clear[row + 2] or clear[row + 3] else 0.0
        if best == NONE or niche.cost < niches[best].cost:
            best = batch[index]
    return best


KERNELS = (list_niches, aim_to_screen, aim_to_confirm, judge)

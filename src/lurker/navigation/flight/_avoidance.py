"""Avoidance in the air: a sidestep from each predicted near miss, and contact as a last resort.

Bodies are upright capsules here. A flier that makes no headway goes round the jam. If that
fails for long it squeezes past, so that two who meet in a window cannot lock each other in.
"""

from __future__ import annotations

from lurker._jit import Ints, helper, inline, kernel
from lurker.geometry._neighbours import LEFT_OUT, cell_of, find_near, sort_by_cell
from lurker.geometry._space import UP, ZERO, add, apart, cross3, dot3, moved, mul, norm, sub, unit
from lurker.geometry._vectors import Vec2, Vec3
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import MOVING, UNYIELDING, Walker, goal_of
from lurker.navigation.flight._state import NEIGHBOURS, NOBODY, Flier, Swarm, Traffic, centre_of

_CELL = 2.0  # metres
_HORIZON = 1.0  # seconds that a flier looks ahead
_NEAREST, _FARTHEST = 1.0, 3.0  # metres between bodies within which they matter, by speed
_BERTH = 1.3  # sums of two radii by which it tries to miss
_ELBOW_ROOM = 0.15  # sums of two radii below which bodies drift apart
_KEEP_RIGHT = 0.25  # of that berth, by which it leans to passing on one side
_SOONEST = 0.25  # seconds; a sidestep is never more abrupt than this
_SPREAD = 3.0  # metres a second, for each metre that two bodies are too near
_GO_ROUND = 0.2  # seconds of stalling after which it turns wholly aside
_HEMMED_IN, _IN_THE_OPEN = 1.0, 3.0  # seconds of stalling before it squeezes, by a wall and not
_SQUEEZE = 1.0  # seconds more until it passes right through
_BY_A_WALL = 1.0  # metres
_STAND_BACK = 0.7  # of its velocity, that it gives up as it goes round
_GRAZE = 1e-6  # metres
_SAME_PLACE = 1.0  # metres between two goals


@kernel
def sort_traffic(swarm: Swarm, traffic: Traffic, places: Ints) -> None:
    """Sort the solid bodies into the grid, and note the widest."""
    grid, widest = traffic.grid, 0.0
    for slot in range(len(places)):
        agent, places[slot] = swarm.agents[slot], LEFT_OUT
        if swarm.walkers[slot].solid:
            places[slot] = cell_of(grid.side, _CELL, Vec2(agent.x, agent.y))
            widest = max(widest, agent.radius if not swarm.walkers[slot].target else 0.0)
    sort_by_cell(grid.starts, places)
    for slot in range(len(places)):
        if places[slot] != LEFT_OUT:
            agent, place = swarm.agents[slot], places[slot]
            grid.points[place, 0], grid.points[place, 1], traffic.slots[place] = (
                agent.x,
                agent.y,
                slot,
            )
    traffic.gaps[NEIGHBOURS] = widest


@inline
def _offset(agent: Agent, other: Agent) -> Vec3:
    """From the nearest point of one capsule's axis to that of another's."""
    way = sub(centre_of(other), centre_of(agent))
    axes = max(0.5 * agent.height - agent.radius, 0.0) + max(0.5 * other.height - other.radius, 0.0)
    return Vec3(way.x, way.y, way.z - min(max(way.z, -axes), axes))


@inline
def _is_hidden(agent: Agent, walker: Walker, other: Walker, slot: int) -> bool:
    """Whether a body is a target that a flier cannot know about until they touch."""
    return other.target and slot != agent.minds and slot != walker.leader


@inline
def _firmness(flier: Flier) -> float:
    patience = _HEMMED_IN if flier.free < _BY_A_WALL else _IN_THE_OPEN
    return min(max(1.0 - (flier.stall - patience) / _SQUEEZE, 0.0), 1.0)


@helper
def _find_neighbours(swarm: Swarm, traffic: Traffic, slot: int, speed: float) -> None:
    """Keep the nearest bodies, nearest first."""
    agent, walker, kept, gaps = swarm.agents[slot], swarm.walkers[slot], 0, traffic.gaps
    near, most = swarm.neighbours[slot], min(max(speed * _HORIZON, _NEAREST), _FARTHEST)
    most = max(most, walker.space)
    girth = agent.radius + gaps[NEIGHBOURS]
    reach = most + girth
    for index in range(
        find_near(traffic.grid, _CELL, Vec2(agent.x, agent.y), reach, traffic.found)
    ):
        place = traffic.found[index]
        east, north = (
            traffic.grid.points[place, 0] - agent.x,
            traffic.grid.points[place, 1] - agent.y,
        )
        if east * east + north * north > (most + girth) ** 2:
            continue
        who = traffic.slots[place]
        other = swarm.agents[who]
        gap = norm(_offset(agent, other)) - agent.radius - other.radius
        if who == slot or gap >= most:
            continue
        if gap > 0.0 and _is_hidden(agent, walker, swarm.walkers[who], who):
            continue
        place, kept = min(kept, NEIGHBOURS - 1), min(kept + 1, NEIGHBOURS)
        while place > 0 and gaps[place - 1] > gap:
            near[place], gaps[place] = near[place - 1], gaps[place - 1]
            place -= 1
        near[place], gaps[place] = who, gap
        if kept == NEIGHBOURS:
            most = gaps[NEIGHBOURS - 1]
    for place in range(kept, NEIGHBOURS):
        near[place] = NOBODY


@helper
def _right_of(way: Vec3) -> Vec3:
    """The side to which both turn when two meet head on. Straight up or down, it is along x."""
    return unit(moved(cross3(way, UP), Vec3(way.z, 0.0, 0.0), 0.01))


@helper
def _sidestep(offset: Vec3, closing: Vec3, berth: float, until: float) -> Vec3:
    """The change of velocity that turns a near miss within ``until`` seconds into a clear one."""
    seconds = dot3(offset, closing) / max(dot3(closing, closing), 1e-12)
    miss = moved(offset, closing, -seconds)
    if not 0.0 < seconds < until or norm(miss) >= berth:
        return ZERO
    away = unit(moved(sub(ZERO, miss), _right_of(closing), _KEEP_RIGHT * berth))
    return moved(ZERO, away, (berth - norm(miss)) / max(seconds, _SOONEST))


@helper
def look_round(
    swarm: Swarm, traffic: Traffic, slot: int, want: Vec3, left: float, seconds: float
) -> bool:
    """Choose a flier's dodge. Says whether those who have settled at its goal are in its way."""
    agent, walker, flier = swarm.agents[slot], swarm.walkers[slot], swarm.fliers[slot]
    speed, dodge, throng, taken = norm(want), ZERO, ZERO, False
    _find_neighbours(swarm, traffic, slot, speed)
    until = min(_HORIZON, left / speed) if speed > 0.0 else _HORIZON
    flier.close, fastest = 0, max(walker.speed, norm(Vec3(agent.vx, agent.vy, agent.vz)))
    for index in range(NEIGHBOURS):
        who = swarm.neighbours[slot, index]
        if who == NOBODY or walker.rank == UNYIELDING:
            break
        other, its = swarm.agents[who], swarm.walkers[who]
        offset, radii = _offset(agent, other), agent.radius + other.radius
        gap, flies = norm(offset) - radii, swarm.fliers[who].mask != 0
        if (
            gap
            < (fastest + norm(Vec3(other.vx, other.vy, other.vz))) * seconds + _ELBOW_ROOM * radii
        ):
            flier.close = index + 1
        if other.status != MOVING and gap < radii and not its.target:
            taken |= left < 2.0 * radii or apart(goal_of(other), goal_of(agent)) < _SAME_PLACE
        if gap < 0.5 * radii and dot3(offset, want) > 0.0 and not its.target:
            throng = add(throng, unit(offset))
        share = 0.6 if flies and its.rank == walker.rank else 1.0
        if flies and its.rank < walker.rank:
            share = 0.2
        if who != walker.leader and (speed > 0.0 or not its.target):
            closing = sub(want, Vec3(other.vx, other.vy, other.vz))
            dodge = moved(dodge, _sidestep(offset, closing, _BERTH * radii, until), share)
        elbows = _ELBOW_ROOM * radii if flies and (speed > 0.0 or other.status == MOVING) else 0.0
        room = max(elbows, min(walker.space, its.space) - radii)
        if gap < room:
            towards = unit(offset) if gap > -radii else Vec3(1.0 if who > slot else -1.0, 0.0, 0.0)
            dodge = moved(dodge, towards, -_SPREAD * share * (room - gap))
    if norm(throng) > 0.0 and not taken and flier.free >= _BY_A_WALL:
        head = unit(want)
        aside = moved(sub(mul(head, dot3(throng, head)), throng), _right_of(head), 0.5)
        turned = moved(mul(unit(aside), speed), want, -_STAND_BACK)
        dodge = moved(dodge, turned, min(flier.stall / _GO_ROUND, 1.0))
    flier.dodge_x, flier.dodge_y, flier.dodge_z = moved(ZERO, dodge, _firmness(flier))
    return taken


@helper
def keep_apart(swarm: Swarm, slot: int, step: Vec3) -> Vec3:
    """A step, turned aside from each neighbour that it would enter, and then cut short of all."""
    agent, walker = swarm.agents[slot], swarm.walkers[slot]
    firmness, size, turned = _firmness(swarm.fliers[slot]), norm(step), False
    for cutting in (False, True):
        for who in swarm.neighbours[slot, : swarm.fliers[slot].close]:
            if who == NOBODY:
                break
            other, its = swarm.agents[who], swarm.walkers[who]
            offset, radii = _offset(agent, other), agent.radius + other.radius
            gap = norm(offset) - radii * (1.0 if its.target else firmness)
            if gap > size or not its.solid or not (firmness or its.target):
                continue
            closing, room = dot3(step, unit(offset)), max(gap, 0.0)
            if closing <= room + _GRAZE or (gap > 0.0 and _is_hidden(agent, walker, its, who)):
                continue
            step = (
                mul(step, room / closing) if cutting else moved(step, unit(offset), room - closing)
            )
            turned = True
        if not turned:
            break
    return step

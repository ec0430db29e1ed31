"""The last phase of a tick: each body steers and takes its step.

A body writes only its own rows and sees others only in the snapshot, so the result is the same
however the bodies are shared among threads.
"""

from __future__ import annotations

from lurker._jit import Ints, Table, inline, kernel, offset_of, prefetch
from lurker.geometry._vectors import Vec3, distance, dot, length, minus, scaled
from lurker.navigation._funnel import Corner
from lurker.navigation._mesh import NONE, Mesh
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._avoidance import avoid_neighbours
from lurker.navigation.crowd._jams import PATIENCE, judge_jam, measure_stall, release_place
from lurker.navigation.crowd._motion import braking_speed, flowing_speed, glide
from lurker.navigation.crowd._route import (
    aim,
    enter,
    reconsider,
    rest,
    start_link,
    watch_goal,
    way_left,
)
from lurker.navigation.crowd._state import (
    ARRIVED,
    CACHE_LINE,
    DRIFT,
    FOLLOW,
    LINK_FINISHED,
    LINK_STARTED,
    LOST,
    MOVING,
    ON_GROUND,
    ON_LINK,
    QUEUING,
    RESTING,
    TRAVELLING,
    UNYIELDING,
    WHOLE_ROW,
    Bodies,
    Scratch,
    Snapshot,
    Sweep,
    Walker,
    corner_of,
    drift_of,
    falls_short,
    heading_of,
    is_pushed,
    place_of,
)
from lurker.navigation.crowd._stepping import move

_UPDATES_TO_A_REVIEW = 4  # so that a short cut is noticed within half a second
_AIM_AHEAD = 2.0  # ticks before reaching a corner at which the next is chosen
# Others may keep a body from the exact start of a link, or from its exact goal. So as it stalls,
# the tolerance grows by this many radii a second, up to this many.
_LINK_SLACK_RATE, _LINK_SLACK = 4.0, 2.0
_GOAL_SLACK_RATE, _GOAL_SLACK = 2.0, 1.5
_EXACTLY = 1e-6  # metres
_STAGE = 4  # bodies between the stages of prefetching
_NEIGHBOURS_AHEAD = 512  # bodies, which is a few rows of the grid in a large crowd
_EVERY_TICK = offset_of(Walker, "mark_x")  # the bytes that are read between updates


@inline
def _cross_link(bodies: Bodies, slot: int, seconds: float) -> None:
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    land = Vec3(walker.land_x, walker.land_y, walker.land_z)
    if glide(agent, walker, land, walker.link_speed, seconds):
        walker.mode, walker.needs_aim, walker.crowded = ON_GROUND, True, True
        bodies.signals[slot] = LINK_FINISHED
    walker.stun_ticks = max(walker.stun_ticks - 1, 0)


@inline
def _corner_is_stale(agent: Agent, walker: Walker, updating: bool, seconds: float) -> bool:
    """Whether a body is about to pass its corner, or may have been turned off its line to it."""
    ahead = dot(minus(corner_of(walker), place_of(agent)), heading_of(walker))
    passing = ahead < _AIM_AHEAD * walker.speed * seconds and not walker.last_leg
    astray = updating and (walker.crowded or walker.dodge_x != 0.0 or walker.stall > 0.0)
    return walker.needs_aim or astray or passing


@inline
def _choose_corner(mesh: Mesh, bodies: Bodies, slot: int, corners: Table[Corner]) -> None:
    """Aim along the corridor, or ask for a new route if the body has been pushed out of it."""
    agent, walker, corridor = bodies.agents[slot], bodies.walkers[slot], bodies.corridors[slot]
    if enter(mesh, walker, corridor, walker.polygon):
        aim(mesh, agent, walker, corridor, corners)
    else:
        walker.last_leg, walker.link = False, NONE
        bodies.asks[slot] = max(bodies.asks[slot], LOST)
    if walker.needs_aim and walker.phase == RESTING and bodies.asks[slot] < LOST:
        reconsider(agent, walker)
    walker.needs_aim = False


@inline
def _preferred_speed(agent: Agent, walker: Walker, seconds: float) -> float:
    """Head for the corner, and say how fast to go if nobody is in the way."""
    walker.head_x, walker.head_y = 0.0, 0.0
    if not walker.routed or walker.phase == RESTING or walker.stun_ticks > 0:
        return 0.0
    way = minus(corner_of(walker), place_of(agent))
    span = length(way)
    if span > 1e-12:
        walker.head_x, walker.head_y = scaled(way, 1.0 / span)
    if walker.phase == QUEUING:
        return 0.0
    left = max(span + walker.beyond - walker.stop, 0.0)
    if walker.flows and not falls_short(walker):
        return flowing_speed(walker, left, seconds) if walker.last_leg else walker.speed
    if left * walker.acceleration > walker.speed * walker.speed and left > walker.speed * seconds:
        return walker.speed
    return min(walker.speed, braking_speed(walker, left, seconds) + walker.goal_speed)


@inline
def _review_progress(bodies: Bodies, slot: int, speed: float, on_route: bool, sweep: Sweep) -> None:
    """Measure the stall, and ask for a better route if one is due."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    interval = sweep.seconds * sweep.period
    measure_stall(agent, walker, speed, interval)
    release_place(walker, interval)
    if on_route:
        reviewing = (sweep.tick + slot) % (_UPDATES_TO_A_REVIEW * sweep.period) == 0
        bodies.asks[slot] = max(bodies.asks[slot], watch_goal(agent, walker, interval, reviewing))


@inline
def _arrival_tolerance(agent: Agent, walker: Walker) -> float:
    """Others may keep a body hovering just short of the end."""
    tolerance = DRIFT if is_pushed(walker) else _EXACTLY
    if walker.crowded and walker.order != FOLLOW:
        radii = min(max(_GOAL_SLACK_RATE * (walker.stall - PATIENCE), 0.0), _GOAL_SLACK)
        tolerance += agent.radius * radii
    return tolerance


@inline
def _finish_leg(mesh: Mesh, bodies: Bodies, slot: int) -> None:
    """Arrive, or take a link, if this tick's step has brought the body there."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    if not walker.routed or walker.phase == RESTING:
        return
    if walker.link != NONE:
        slack = agent.radius * min(_LINK_SLACK_RATE * walker.stall, _LINK_SLACK)
        if distance(place_of(agent), corner_of(walker)) <= DRIFT + slack:
            start_link(mesh, walker, bodies.corridors[slot])
            # A jam that was judged in this very tick is over, and must not take the signal's place.
            bodies.signals[slot], agent.status, walker.phase = LINK_STARTED, MOVING, TRAVELLING
    elif walker.last_leg and way_left(agent, walker) <= _arrival_tolerance(agent, walker):
        if drift_of(agent, walker) > DRIFT:
            bodies.asks[slot] = LOST
            return
        rest(agent, walker)
        if walker.goal_speed == 0.0 and not (walker.flows and agent.status == ARRIVED):
            walker.drive_x = walker.drive_y = agent.want_x = agent.want_y = agent.want_z = 0.0
            agent.vx = agent.vy = agent.vz = 0.0


@inline
def _steer(
    mesh: Mesh,
    bodies: Bodies,
    snapshot: Snapshot,
    slot: int,
    on_route: bool,
    sweep: Sweep,
    scratch: Scratch,
) -> float:
    """Set a body's heading and, when its turn comes, its avoidance. Returns its preferred speed."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    updating = _is_updating(sweep, slot)
    was_standing = walker.head_x == 0.0 and walker.head_y == 0.0
    speed = _preferred_speed(agent, walker, sweep.seconds)
    if updating:
        _review_progress(bodies, slot, speed, on_route, sweep)
    if (updating or (was_standing and speed > 0.0)) and walker.rank != UNYIELDING:
        goal_taken = avoid_neighbours(mesh, bodies, snapshot, slot, speed, scratch)
        if on_route and walker.phase != RESTING:
            judge_jam(agent, walker, goal_taken)
    return speed


@inline
def _is_updating(sweep: Sweep, slot: int) -> bool:
    """Whether a body updates its avoidance in this tick. Bodies take turns, by slot."""
    return (sweep.tick + slot) % sweep.period == 0


@inline
def _walk(
    mesh: Mesh,
    bodies: Bodies,
    snapshot: Snapshot,
    slot: int,
    sweep: Sweep,
    scratch: Scratch,
    corners: Table[Corner],
) -> None:
    """One tick on the ground: aim, steer, step, and report a change of status."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    before = agent.status
    if walker.routed and _corner_is_stale(agent, walker, _is_updating(sweep, slot), sweep.seconds):
        _choose_corner(mesh, bodies, slot, corners)
    on_route = walker.routed and bodies.asks[slot] < LOST
    speed = _steer(mesh, bodies, snapshot, slot, on_route, sweep, scratch)
    move(mesh, bodies, snapshot, slot, speed, sweep.seconds, scratch)
    if walker.stun_ticks > 0:
        walker.stun_ticks -= 1
    elif on_route:
        _finish_leg(mesh, bodies, slot)
    if agent.status != before and agent.status != MOVING:
        bodies.signals[slot] = agent.status


@inline
def _fetch_ahead(
    mesh: Mesh, bodies: Bodies, snapshot: Snapshot, members: Ints, index: int, sweep: Sweep
) -> None:
    """Prefetch in stages, since a body's rows name its polygon, and that names its edges."""
    prefetch(snapshot.neighbours, index + _NEIGHBOURS_AHEAD, WHOLE_ROW)
    if index + 3 * _STAGE >= len(members):
        return
    slot = members[index + 3 * _STAGE]
    if bodies.homes[slot] == sweep.home:
        prefetch(bodies.agents, slot, WHOLE_ROW)
        prefetch(bodies.walkers, slot, _EVERY_TICK)
    slot = members[index + 2 * _STAGE]
    if bodies.homes[slot] == sweep.home:
        walker = bodies.walkers[slot]
        prefetch(mesh.polygons, walker.polygon, WHOLE_ROW)
        if walker.needs_aim | _is_updating(sweep, slot):
            prefetch(bodies.walkers, slot, WHOLE_ROW)
            prefetch(bodies.corridors[slot], walker.first, CACHE_LINE)
    slot = members[index + _STAGE]
    if bodies.homes[slot] == sweep.home and bodies.walkers[slot].polygon != NONE:
        first = mesh.polygons[bodies.walkers[slot].polygon].first
        for edge in range(first, first + 4):
            prefetch(mesh.edges, edge, WHOLE_ROW)


@kernel
def advance(
    mesh: Mesh,
    bodies: Bodies,
    snapshot: Snapshot,
    members: Ints,
    sweep: Sweep,
    scratch: Scratch,
    corners: Table[Corner],
) -> int:
    """Move those of ``members`` that are on this mesh, and count the signals that they raise."""
    raised = 0
    for index in range(len(members)):
        _fetch_ahead(mesh, bodies, snapshot, members, index, sweep)
        slot = members[index]
        if bodies.homes[slot] != sweep.home:
            continue
        agent, walker = bodies.agents[slot], bodies.walkers[slot]
        agent.last_x, agent.last_y, agent.last_z = agent.x, agent.y, agent.z
        walker.cornered = False
        if walker.mode == ON_LINK:
            _cross_link(bodies, slot, sweep.seconds)
        elif walker.solid and walker.polygon != NONE:
            _walk(mesh, bodies, snapshot, slot, sweep, scratch, corners)
        else:
            agent.vx = agent.vy = agent.vz = 0.0
        raised += bodies.signals[slot] != 0
    return raised

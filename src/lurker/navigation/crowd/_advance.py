"""The last phase of a tick: each body steers and takes its step.

A body writes only its own rows and sees others only in the snapshot, so the result is the same
however the bodies are shared among threads.
"""

from __future__ import annotations

from lurker._jit import Ints, Table, inline, kernel, prefetch
from lurker.geometry._vectors import Vec2, Vec3, distance, dot, length, minus, plus, scaled
from lurker.navigation._funnel import Corner
from lurker.navigation._locate import ground_height, holds
from lurker.navigation._mesh import NONE, Mesh
from lurker.navigation._surface_raycast import slide
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._avoidance import look_round
from lurker.navigation.crowd._contact import touch
from lurker.navigation.crowd._motion import accelerate, braking_speed, glide, spend_kick, turn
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
    AHEAD,
    BLOCKED,
    DRIFT,
    FOLLOW,
    LINK_FINISHED,
    LINK_STARTED,
    LOST,
    MOVING,
    UNYIELDING,
    WHOLE_ROW,
    Bodies,
    Scratch,
    Shift,
    Snapshot,
    Walker,
    drift_of,
    footing_of,
    heading_of,
    place_of,
)

_LOOKS_TO_A_REVIEW = 4
_HEADWAY = 0.6  # metres a second that always count as getting on
_PATIENCE = 0.45  # seconds of stalling behind those at its goal, before a body stays there
_GIVE_UP = 6.0  # seconds of stalling before a body says that it is blocked
_NO_VECTOR = Vec2(0.0, 0.0)


@inline
def _gauge_headway(agent: Agent, walker: Walker, speed: float, seconds: float) -> None:
    """Count the time for which a body has not been getting on, since it last looked round."""
    gained = dot(minus(place_of(agent), Vec2(walker.mark_x, walker.mark_y)), heading_of(walker))
    walker.mark_x, walker.mark_y = agent.x, agent.y
    walker.span = max(walker.span - max(gained, 0.0), 0.0)
    if speed > 0.0:
        lack = 1.0 - gained / (min(0.3 * speed, _HEADWAY) * seconds)
        most = 3.0 + 2.0 * walker.stall
        if not walker.crowded:  # going the wrong way is then only a matter of braking
            lack = 0.0 if gained < -_HEADWAY * seconds else min(lack, 1.0)
        stall = walker.stall + seconds * min(max(lack, -most), most)
        walker.stall = min(max(stall, 0.0), _GIVE_UP)
    elif not walker.waiting:
        walker.stall = 0.0


@inline
def _judge_jam(agent: Agent, walker: Walker, taken: bool) -> None:
    """Settle for a place in the throng at the goal, or report a jam that will not clear."""
    if taken and walker.stall >= _PATIENCE:
        if walker.order == FOLLOW:
            walker.waiting, agent.status = True, BLOCKED
        else:
            rest(agent, walker)
        return
    if walker.waiting:
        walker.waiting, walker.stall = False, min(walker.stall, 0.5 * _PATIENCE)
    if walker.stall >= _GIVE_UP:
        agent.status = BLOCKED
    elif walker.stall == 0.0:
        agent.status = MOVING


@inline
def _preferred_speed(agent: Agent, walker: Walker, seconds: float) -> float:
    """Head for the corner, and say how fast to go if nobody is in the way."""
    walker.head_x, walker.head_y = 0.0, 0.0
    if not walker.routed or walker.resting or walker.held > 0:
        return 0.0
    way = minus(Vec2(walker.corner_x, walker.corner_y), place_of(agent))
    span = length(way)
    if span > 1e-12:
        walker.head_x, walker.head_y = scaled(way, 1.0 / span)
    if walker.waiting:
        return 0.0
    left = max(span + walker.beyond - walker.stop, 0.0)
    if left * walker.acceleration > walker.speed * walker.speed and left > walker.speed * seconds:
        return walker.speed
    return min(walker.speed, braking_speed(walker, left, seconds) + walker.flee)


@inline
def _take_step(mesh: Mesh, bodies: Bodies, slot: int, step: Vec2, trail: Ints) -> bool:
    """Move along the ground, keeping the corridor up to date. True if a wall was met."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    to = plus(place_of(agent), step)
    if holds(mesh, walker.polygon, to):
        agent.x, agent.y, agent.z = to.x, to.y, ground_height(mesh, walker.polygon, to)
        return False
    moved = slide(mesh, footing_of(agent, walker), to, bodies.costs[walker.costs], trail)
    walker.polygon, agent.x, agent.y, agent.z = moved.end
    walker.bent = moved.wall != NONE and moved.count > 1
    if walker.routed:
        walker.fresh = moved.wall != NONE
        for index in range(1, moved.count):
            if not enter(mesh, walker, bodies.corridors[slot], trail[index]):
                walker.fresh = True
                break
    return moved.wall != NONE


@inline
def _move(
    mesh: Mesh,
    bodies: Bodies,
    snapshot: Snapshot,
    slot: int,
    speed: float,
    seconds: float,
    scratch: Scratch,
) -> None:
    """Turn what a body wants into what its legs, its neighbours and the walls allow."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    head, want = heading_of(walker), Vec2(walker.apart_x, walker.apart_y)
    room = distance(place_of(agent), Vec2(walker.corner_x, walker.corner_y))
    if speed > 0.0:
        steered = plus(scaled(head, speed), Vec2(walker.dodge_x, walker.dodge_y))
        top = max(speed, length(want))
        want = plus(want, steered)
        if dot(want, want) > top * top:
            want = scaled(want, top / length(want))
    elif walker.held > 0:
        want = _NO_VECTOR
    agent.want_x, agent.want_y = want
    drive = accelerate(walker, want, room, seconds)
    step = scaled(drive, seconds)
    if speed > 0.0 and (walker.final or walker.link != NONE):
        # However fast it comes, it goes no farther than the end.
        left = max(room - walker.stop, 0.0) + walker.flee * seconds if walker.final else room
        if dot(step, head) >= left and left < 2.0 * speed * seconds + length(step):
            step = scaled(head, left)

    kick, shove = spend_kick(walker, seconds), _NO_VECTOR
    step = plus(step, kick)
    if (walker.crowded or walker.bumped) and walker.rank != UNYIELDING:
        step, shove = touch(bodies, snapshot, slot, step, seconds, scratch)
    else:
        walker.squeeze = 0.0
    walker.bumped = False
    rate, total = 1.0 / seconds, plus(step, shove)
    if dot(kick, kick) == 0.0:
        drive = scaled(step, rate)
    walled = dot(total, total) > 1e-20 and _take_step(mesh, bodies, slot, total, scratch.trail)
    agent.vx, agent.vy = (agent.x - agent.last_x) * rate, (agent.y - agent.last_y) * rate
    agent.vz = agent.want_z = (agent.z - agent.last_z) * rate
    if walled and length(Vec2(agent.vx, agent.vy)) < length(drive):
        drive = Vec2(agent.vx, agent.vy)
    walker.drive_x, walker.drive_y = drive
    if walker.held == 0:
        turn(agent, walker, plus(drive, scaled(head, speed)) if speed > 0.0 else _NO_VECTOR)


@inline
def _finish_leg(mesh: Mesh, bodies: Bodies, slot: int, seconds: float) -> None:
    """Arrive, or take a link, if this tick's step has brought the body there."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    if walker.link != NONE:
        gap = distance(place_of(agent), Vec2(walker.corner_x, walker.corner_y))
        if gap <= DRIFT + agent.radius * min(4.0 * walker.stall, 2.0):
            start_link(mesh, walker, bodies.corridors[slot])
            bodies.signals[slot] = LINK_STARTED
    elif walker.final:
        # Others may keep a body hovering just short of the end.
        near_enough = DRIFT if walker.apart_x != 0.0 or walker.apart_y != 0.0 else 1e-6
        if walker.crowded and walker.order != FOLLOW:
            near_enough += agent.radius * min(max(2.0 * (walker.stall - _PATIENCE), 0.0), 1.5)
        if way_left(agent, walker) > near_enough:
            return
        if drift_of(agent, walker) > DRIFT:
            bodies.asks[slot] = LOST
            return
        rest(agent, walker)
        if walker.flee == 0.0:
            walker.drive_x = walker.drive_y = agent.want_x = agent.want_y = agent.want_z = 0.0
            agent.vx = agent.vy = agent.vz = 0.0


@kernel
def advance(
    mesh: Mesh,
    bodies: Bodies,
    snapshot: Snapshot,
    members: Ints,
    shift: Shift,
    scratch: Scratch,
    corners: Table[Corner],
) -> int:
    """Move those of ``members`` that are on this mesh, and count the signals that they raise."""
    seconds, interval, raised = shift.seconds, shift.seconds * shift.period, 0
    for index in range(len(members)):
        slot, soon = members[index], members[min(index + AHEAD, len(members) - 1)]
        if bodies.homes[soon] == shift.home:
            prefetch(bodies.agents, soon, WHOLE_ROW)
            prefetch(bodies.walkers, soon, WHOLE_ROW)
            prefetch(bodies.corridors, soon, 64)
        if bodies.homes[slot] != shift.home:
            continue
        agent, walker = bodies.agents[slot], bodies.walkers[slot]
        agent.last_x, agent.last_y, agent.last_z = agent.x, agent.y, agent.z
        walker.bent = False
        if walker.crossing:
            land = Vec3(walker.land_x, walker.land_y, walker.land_z)
            if glide(agent, walker, land, walker.link_speed, seconds):
                walker.crossing, walker.fresh, walker.crowded = False, True, True
                bodies.signals[slot] = LINK_FINISHED
                raised += 1
            walker.held = max(walker.held - 1, 0)
            continue
        if not walker.solid or walker.polygon == NONE:
            agent.vx = agent.vy = agent.vz = 0.0
            continue

        before, beat = agent.status, shift.tick + slot
        looking = beat % shift.period == 0
        if walker.routed:
            to_corner = minus(Vec2(walker.corner_x, walker.corner_y), place_of(agent))
            close = dot(to_corner, heading_of(walker)) < 2.0 * walker.speed * seconds
            astray = looking and (walker.crowded or walker.dodge_x != 0.0 or walker.stall > 0.0)
            if walker.fresh or astray or (close and not walker.final):
                corridor = bodies.corridors[slot]
                if enter(mesh, walker, corridor, walker.polygon):
                    aim(mesh, agent, walker, corridor, corners)
                else:
                    walker.final, walker.link = False, NONE
                    bodies.asks[slot] = max(bodies.asks[slot], LOST)
            if walker.fresh and walker.resting and bodies.asks[slot] < LOST:
                reconsider(agent, walker)
            walker.fresh = False
        starting = walker.head_x == 0.0 and walker.head_y == 0.0
        speed = _preferred_speed(agent, walker, seconds)
        ordered = walker.routed and bodies.asks[slot] < LOST
        if looking:
            _gauge_headway(agent, walker, speed, interval)
            if ordered:
                reviewing = beat % (_LOOKS_TO_A_REVIEW * shift.period) == 0
                ask = watch_goal(agent, walker, interval, reviewing)
                bodies.asks[slot] = max(bodies.asks[slot], ask)
        if (looking or (starting and speed > 0.0)) and walker.rank != UNYIELDING:
            taken = look_round(mesh, bodies, snapshot, slot, speed, scratch)
            if ordered and not walker.resting:
                _judge_jam(agent, walker, taken)

        _move(mesh, bodies, snapshot, slot, speed, seconds, scratch)
        if walker.held > 0:
            walker.held -= 1
        elif ordered and walker.routed and not walker.resting:
            _finish_leg(mesh, bodies, slot, seconds)
        if agent.status != before and agent.status != MOVING:
            bodies.signals[slot] = agent.status
        raised += bodies.signals[slot] != 0
    return raised

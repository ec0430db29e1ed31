"""Collision response between bodies that touch, or are about to.

Each body may close only its own half of the gap to a neighbour in a tick, so overlap is prevented
and not merely repaired, and no pressure builds up in a queue. One with right of way may lean a
little into the other, who is pushed out. Those who are jammed face to face squeeze past: they
press aside as far as the walls allow, and overlap only by what is then lacking. Shoves never press
two closer than a squeeze would. If a jam still lasts, they pass through: nobody stays stuck.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Table, inline
from lurker.geometry._vectors import Vec2, cross, dot, length, minus, plus, scaled
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._jams import (
    DESPERATE,
    GIVE_UP,
    JAMMED,
    WEDGED,
    is_filing_past,
    sidestep_share,
)
from lurker.navigation.crowd._snapshot import (
    find_neighbours,
    is_hidden,
    is_walking,
    level_with,
)
from lurker.navigation.crowd._state import (
    TRAVELLING,
    UNYIELDING,
    Bodies,
    Limit,
    Neighbour,
    Scratch,
    Snapshot,
    Walker,
    heading_of,
    place_of,
)
from lurker.navigation.crowd._throng import shares_goal

LIMITS = 12
"""How many neighbours can cut a step short: twice the equal discs that fit round one."""

# How far a body presses into another, in sums of their radii.
_LEAN = 0.02  # with right of way: too little to see, and enough to push the other out
_ELBOWS = 0.3  # past one who goes the same way
_SHOULDERS = 0.4  # past one who faces it
_WEDGING = 0.45  # past anyone, when wedged, and the most that shoves can press two together
_THROUGH = 1.2  # as a last resort: more than 1, so that no passage is too narrow
_SQUEEZING, _RELAXING = 1.0, 0.3  # how fast that grows and shrinks, each second
_PILED = 0.25  # two whose centres are nearer than this were put there, and must be free to part

_SENIORITY = 0.8  # the pinch that a second of being wedged is worth, as a claim to go first
_CLEAR_CLAIM = 0.15  # by which two claims must differ, so that right of way does not flicker
_CREEP = 0.3  # metres a second at which it need squeeze no further
_SAME_WAY = 0.1  # the cosine between two headings above which they go the same way
_NO_LINE = 0.5  # headings that differ by less than the root of this give no line to pass along
_KEEP_RIGHT = 0.25  # how far to the wrong side two may be and still pass on the usual one
_EASING = 25.0  # metres a second at which those who squeeze press aside, for a metre of overlap
_SIDESTEP = 5.0  # and the most
_RECOIL = 6.0  # metres a second: the fastest that overlap is undone
_OUTRUN = 1.5  # or this many times the speed of a higher rank that pushes, so as to get clear
_GOLDEN_ANGLE = 2.399963229728653


class Contact(NamedTuple):
    """What neighbours leave of a body's step, and how they displace it."""

    step: Vec2
    shove: Vec2
    limits: int  # how many rows of the scratch table bind their sum


@inline
def _towards(offset: Vec2, between: float, slot: int, other: int) -> Vec2:
    """The unit vector to a neighbour. Two at one point get opposite ones, by their slots."""
    if between > 1e-9:
        return scaled(offset, 1.0 / between)
    angle, sign = _GOLDEN_ANGLE * (slot + other), 1.0 if slot < other else -1.0
    return Vec2(sign * math.cos(angle), sign * math.sin(angle))


@inline
def _is_passable(agent: Agent, walker: Walker, other: Neighbour, theirs: Agent) -> bool:
    """Whether one of two may press past the other. Those who share a goal wait their turn."""
    if other.target or other.rank == UNYIELDING:
        return False
    ordered = (walker.phase != TRAVELLING or walker.routed) and (other.settled or is_walking(other))
    return not (ordered and shares_goal(agent, walker, theirs))


@inline
def _is_in_front(walker: Walker, other: Neighbour, normal: Vec2) -> bool:
    """Whether the other is heading into a body more squarely than it is into the other."""
    return dot(heading_of(walker), normal) < -dot(Vec2(other.head_x, other.head_y), normal)


@inline
def _squeeze_between(walker: Walker, other: Neighbour, normal: Vec2) -> tuple[bool, float]:
    """Whether two are jammed badly enough to squeeze past each other, and by how much."""
    squeeze = max(walker.squeeze, other.squeeze)
    jammed = walker.stall > JAMMED or squeeze > 0.0
    if jammed and dot(heading_of(walker), Vec2(other.head_x, other.head_y)) > _SAME_WAY:
        # The one in front presses harder, which breaks up an arch across a doorway.
        leads = _is_in_front(walker, other, normal) or walker.stall >= GIVE_UP
        # Between walls, the one in front may be held there by the other stream.
        leads |= walker.pinch > 0.0 and walker.squeeze > max(walker.pinch, _WEDGING)
        return squeeze > _SHOULDERS or walker.stall > WEDGED, squeeze if leads else min(
            squeeze, _ELBOWS
        )
    return jammed, squeeze


@inline
def _gives_way(walker: Walker, other: Neighbour) -> bool:
    """Whether a body lets itself be pushed back by one who faces it in a jam.

    Whoever is in the narrower place comes out first, or neither could move. A long wait counts
    too, so that a stream does not starve those who want to go against it.
    """
    head = heading_of(walker)
    if dot(head, head) == 0.0 or walker.pinch > _WEDGING + _CLEAR_CLAIM:
        return False  # It would only be driven along the passage.
    facing = dot(head, Vec2(other.head_x, other.head_y)) <= _SAME_WAY
    waited = max(other.stall, WEDGED) - max(walker.stall, WEDGED)
    claim = other.pinch - walker.pinch + _SENIORITY * waited
    desperate = max(walker.squeeze, other.squeeze) > max(other.pinch, _WEDGING)
    return facing and claim > _CLEAR_CLAIM and not desperate


@inline
def _press_aside(
    walker: Walker, other: Neighbour, normal: Vec2, gap: float, seconds: float
) -> Vec2:
    """The shove out of the line along which two overlap as they squeeze past. Never backwards."""
    head, aside = heading_of(walker), scaled(normal, -1.0)
    line = minus(head, Vec2(other.head_x, other.head_y))
    if dot(line, line) >= _NO_LINE:
        side = 1.0 if cross(line, normal) > -_KEEP_RIGHT * length(line) else -1.0
        aside = scaled(Vec2(line.y, -line.x), side / max(length(line), 1e-9))
    aside = minus(aside, scaled(head, min(dot(aside, head), 0.0)))
    return scaled(aside, min(-_EASING * gap, _SIDESTEP) * seconds * sidestep_share(walker))


@inline
def _right_of_way(
    walker: Walker, other: Neighbour, normal: Vec2, squeezing: bool
) -> tuple[float, float]:
    """A body's share in undoing an overlap, and how far it may lean into the other."""
    if other.target:  # It stops a body that walks into it, but cannot shove one about.
        return 0.0, 0.0
    if other.rank > walker.rank:
        return 1.0, 0.0
    if other.rank < walker.rank:
        return 0.5, _LEAN
    # Of two wedged in a doorway, the one in front goes first.
    in_front = _is_in_front(walker, other, normal)
    return 0.5, _LEAN if walker.stall > JAMMED and not squeezing and in_front else 0.0


@inline
def _room_towards(other: Neighbour, normal: Vec2, gap: float, seconds: float) -> float:
    """Half of the gap, and half of what the other opens. A target may stop dead."""
    receding = 0.0 if other.target else max(dot(Vec2(other.vx, other.vy), normal), 0.0)
    return 0.5 * max(gap, 0.0) + 0.5 * receding * seconds


@inline
def _room_when_shoved(between: float, radii: float, squeeze: float) -> float:
    """Half of the way to the deepest overlap that is allowed."""
    if between <= _PILED * radii:
        return math.inf
    return 0.5 * max(between - (1.0 - max(squeeze, _WEDGING)) * radii, 0.0)


@inline
def _recoil_from(walker: Walker, other: Neighbour) -> float:
    """The top speed at which a neighbour may shove a body."""
    if other.rank > walker.rank and not other.target:
        return _OUTRUN * length(Vec2(other.vx, other.vy))
    return _RECOIL


@inline
def _update_squeeze(agent: Agent, walker: Walker, obstructed: bool, seconds: float) -> None:
    """Press harder while someone passable is in the way, and ease off once through."""
    # Where shoulders alone cannot get two past, waiting to be wedged would only build a queue.
    too_tight = obstructed and walker.pinch > max(walker.squeeze, _WEDGING)
    if walker.squeeze > _SHOULDERS and walker.stall <= WEDGED and not too_tight:
        # It keeps what the walls call for, or each one in a stream would stop it afresh.
        least = max(min(walker.squeeze, walker.pinch), _SHOULDERS) if obstructed else _SHOULDERS
        walker.squeeze = max(walker.squeeze - _SQUEEZING * seconds, least)
    elif not obstructed:
        walker.squeeze = max(walker.squeeze - _RELAXING * seconds, 0.0)
    elif walker.stall > JAMMED or is_filing_past(walker):
        most = max(walker.squeeze, _SHOULDERS, walker.pinch)
        if walker.stall > WEDGED and dot(Vec2(agent.vx, agent.vy), heading_of(walker)) < _CREEP:
            desperate = walker.stall > DESPERATE
            most = _THROUGH if desperate else max(most, _WEDGING)
        walker.squeeze = min(walker.squeeze + _SQUEEZING * seconds, most)


@inline
def _within_limits(step: Vec2, limits: Table[Limit], shoved: bool) -> Vec2:
    """Slide along each neighbour, then shorten whatever the sliding turned into another."""
    for sweep in range(2):
        for index in range(len(limits)):
            limit = limits[index]
            normal, room = Vec2(limit.x, limit.y), limit.core if shoved else limit.room
            closing = dot(step, normal)
            if closing > room + 1e-9:
                slid = minus(step, scaled(normal, closing - room))
                step = slid if sweep == 0 else scaled(step, room / closing)
    return step


@inline
def share_allowed(move: Vec2, limits: Table[Limit]) -> float:
    """How much of a move can be made without being pressed too deep into a neighbour."""
    share = 1.0
    for index in range(len(limits)):
        closing = dot(move, Vec2(limits[index].x, limits[index].y))
        if closing > limits[index].core + 1e-9:
            share = min(share, limits[index].core / closing)
    return share


@inline
def _is_in_range(
    agent: Agent, walker: Walker, other: Neighbour, between: float, reach: float
) -> bool:
    """Whether two may touch in this tick. A hidden target counts only once it does."""
    ahead = 0.0 if is_hidden(agent, walker, other) else reach
    return between < agent.radius + other.radius + ahead and level_with(agent, other)


@inline
def resolve_contacts(
    bodies: Bodies, snapshot: Snapshot, slot: int, step: Vec2, seconds: float, scratch: Scratch
) -> Contact:
    """Cut a step short of the neighbours, and work out the push from any that overlap."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    here, reach = place_of(agent), 2.0 * length(step)  # its step is half of the gap
    shove, fastest, count = Vec2(0.0, 0.0), _RECOIL, 0
    obstructed = outranked = False

    for index in range(find_neighbours(snapshot, here, agent.radius + reach, scratch.found)):
        other = snapshot.neighbours[scratch.found[index]]
        offset, radii = Vec2(other.x - here.x, other.y - here.y), agent.radius + other.radius
        between = length(offset)
        if other.slot == slot or not _is_in_range(agent, walker, other, between, reach):
            continue
        normal, gap = _towards(offset, between, slot, other.slot), between - radii

        jammed, squeeze = _squeeze_between(walker, other, normal)
        squeezing = jammed and _is_passable(agent, walker, other, bodies.agents[other.slot])
        if squeezing:
            obstructed |= dot(heading_of(walker), normal) > 0.0
            if squeeze > 0.0 and gap < 0.0:
                shove = plus(shove, _press_aside(walker, other, normal, gap, seconds))
            gap += squeeze * radii * (not _gives_way(walker, other))

        share, lean = _right_of_way(walker, other, normal, squeezing)
        gap += lean * radii
        if gap < 0.0:
            shove = plus(shove, scaled(normal, share * gap))
            outranked |= share == 1.0
        fastest = max(fastest, _recoil_from(walker, other))
        if count < len(scratch.limits):
            limit = scratch.limits[count]
            limit.x, limit.y = normal
            limit.room = _room_towards(other, normal, gap, seconds)
            limit.core = _room_when_shoved(between, radii, squeeze * squeezing)
            count += 1

    _update_squeeze(agent, walker, obstructed, seconds)
    shove = scaled(shove, min(1.0, fastest * seconds / max(length(shove), 1e-12)))
    step = _within_limits(step, scratch.limits[:count], False)
    if outranked:  # Getting clear of it comes before all else.
        return Contact(step, shove, 0)
    total = _within_limits(plus(step, shove), scratch.limits[:count], True)
    return Contact(step, minus(total, step), count)

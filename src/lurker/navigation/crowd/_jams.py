"""Stall detection: how long a body has made no headway, and what it may do as that time grows.

``Walker.stall`` counts the seconds. The thresholds below are the stages of getting out of a jam.
"""

from __future__ import annotations

from lurker._jit import inline
from lurker.geometry._vectors import Vec2, dot, length, minus
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._route import rest
from lurker.navigation.crowd._state import (
    BLOCKED,
    FOLLOW,
    MOVING,
    QUEUING,
    TRAVELLING,
    Walker,
    heading_of,
    is_detouring,
    place_of,
)

JAMMED = 0.2
"""It claims right of way, and starts to squeeze past those who face it."""
PATIENCE = 0.45
"""Behind those who stand at its goal, it stays where it is."""
INSIST = 0.6
"""It stops steering round others, and makes straight for its corner."""
WEDGED = 1.0
"""It squeezes past anyone, by as much as the walls call for."""
ROVING = 3.0
"""It stops looking for a nearer place in the throng at its goal."""
DESPERATE = 2.2
"""It squeezes by as much as it takes, which may be right through."""
GIVE_UP = 6.0
"""It reports that it is blocked."""

# Headway is this share of the preferred speed, or this many metres a second if that is less.
_HEADWAY_SHARE, _HEADWAY = 0.3, 0.6
# How many times faster than the clock the count may change: this, and this more for each second
# already counted. So one shove does not make a jam, and a long jam is soon forgotten once clear.
_STALL_RATE, _STALL_RATE_GROWTH = 3.0, 2.0


@inline
def measure_stall(agent: Agent, walker: Walker, speed: float, seconds: float) -> None:
    """Update the stall from the ground gained in the ``seconds`` since the last call."""
    moved = minus(place_of(agent), Vec2(walker.mark_x, walker.mark_y))
    gained = dot(moved, heading_of(walker))
    walker.mark_x, walker.mark_y = agent.x, agent.y
    walker.span = max(walker.span - max(gained, 0.0), 0.0)
    if is_detouring(walker):
        gained = length(moved)
        walker.detoured += gained
    if speed > 0.0:
        lack = 1.0 - gained / (min(_HEADWAY_SHARE * speed, _HEADWAY) * seconds)
        most = _STALL_RATE + _STALL_RATE_GROWTH * walker.stall
        if not walker.crowded:  # going the wrong way is then only a matter of braking
            lack = 0.0 if gained < -_HEADWAY * seconds else min(lack, 1.0)
        if walker.stall > WEDGED:  # giving way must not make it desperate before its time
            lack = min(lack, 1.0)
        stall = walker.stall + seconds * min(max(lack, -most), most)
        walker.stall = min(max(stall, 0.0), GIVE_UP)
    elif walker.phase != QUEUING:
        walker.stall = 0.0


@inline
def release_place(walker: Walker, seconds: float) -> None:
    """Count down the time for which a follower that has stopped is still part of its throng."""
    if walker.keeps_place > 0.0:
        walker.keeps_place = max(walker.keeps_place - seconds, 0.0)
        if walker.keeps_place == 0.0:
            walker.phase = TRAVELLING


@inline
def judge_jam(agent: Agent, walker: Walker, goal_taken: bool) -> None:
    """Settle for a place in the throng at the goal, or report a jam that will not clear."""
    if goal_taken and (walker.stall >= PATIENCE or walker.phase == QUEUING):
        if walker.order == FOLLOW:
            walker.phase, agent.status = QUEUING, BLOCKED
        else:
            rest(agent, walker)
        return
    if walker.phase == QUEUING:
        walker.phase, walker.stall = TRAVELLING, min(walker.stall, 0.5 * PATIENCE)
    if walker.stall >= GIVE_UP:
        agent.status = BLOCKED
    elif walker.stall == 0.0:
        agent.status = MOVING


@inline
def is_filing_past(walker: Walker) -> bool:
    """Whether a body is squeezing past a stream in a passage with no room to steer round it."""
    return walker.pinch > 0.0 and walker.squeeze > 0.0


@inline
def sidestep_share(walker: Walker) -> float:
    """From 1 down to 0 as a jam between walls lasts, since aside may be back if they slant."""
    if walker.pinch == 0.0:
        return 1.0
    return min(max(2.0 * WEDGED - walker.stall, 0.0) / (0.5 * WEDGED), 1.0)

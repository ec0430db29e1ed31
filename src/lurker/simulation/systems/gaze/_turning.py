"""Turning bodies and heads towards what they look at."""

from __future__ import annotations

import math

from lurker._jit import I32, Record, Table, inline, kernel
from lurker.senses._tables import CHEST, NOBODY, Scene, Source

_UNDERFOOT = 1e-6  # metres; a point this near gives no direction
AT_EASE, AT_POINT, AT_FRIEND, AT_MEMORY = range(4)


class Looker(Record):
    """One enemy that looks at something, or whose head is turning back. Angles are radians."""

    x: float  # the point, or the last place known of the body
    y: float
    z: float
    facing: float  # of its body, before this tick's movement
    head: float  # from its body's facing
    pitch: float
    neck: float  # the most that ``head`` may be
    step: float  # the most that either turns in a tick
    slot: I32
    who: I32
    mode: I32
    aimed: bool  # it has a place to look at
    held: bool  # stunned, so that nothing turns


@inline
def _wrapped(angle: float) -> float:
    return angle - math.tau * math.floor(angle / math.tau + 0.5)


@inline
def _within(angle: float, most: float) -> float:
    return min(max(angle, -most), most)


@inline
def _follow_body(scene: Scene, looker: Looker) -> None:
    """It knows where a friend is. Anybody that it hunts is where it remembers."""
    if looker.mode == AT_FRIEND:
        other = scene.agents[looker.who]
        looker.x, looker.y, looker.z = other.x, other.y, other.z + CHEST * other.height
        looker.aimed = True
        return
    for row in range(scene.watchers[looker.slot].count):
        record = scene.records[looker.slot, row]
        if record.source != Source.NONE and record.who == looker.who:
            # How tall a hidden body now stands is not known, so its own height stands in.
            chest = CHEST * scene.agents[looker.who if record.seen else looker.slot].height
            looker.x, looker.y, looker.z, looker.aimed = record.x, record.y, record.z + chest, True


@kernel
def turn_to_look(scene: Scene, lookers: Table[Looker], pitches: bool) -> None:
    """Overrule the facing that movement gave, by as little as keeps the point in view."""
    for index in range(len(lookers)):
        looker = lookers[index]
        agent, senses = scene.agents[looker.slot], scene.parameters[looker.slot]
        if looker.who != NOBODY:
            _follow_body(scene, looker)
        facing, head, pitch = math.atan2(agent.face_y, agent.face_x), 0.0, 0.0
        east, north = looker.x - agent.x, looker.y - agent.y
        away, step = math.hypot(east, north), 0.0 if looker.held else looker.step
        if looker.aimed:
            bearing = math.atan2(north, east) if away > _UNDERFOOT else looker.facing + looker.head
            wanted = bearing + _within(_wrapped(facing - bearing), looker.neck)
            facing = looker.facing + _within(_wrapped(wanted - looker.facing), step)
            agent.face_x, agent.face_y = math.cos(facing), math.sin(facing)
            head = _within(_wrapped(bearing - facing), looker.neck)
            if pitches:
                pitch = math.atan2(looker.z - agent.z - senses.eye_height, away)
        looker.head += _within(head - looker.head, step)
        looker.pitch += _within(pitch - looker.pitch, step)
        senses.head_cos, senses.head_sin = math.cos(looker.head), math.sin(looker.head)
        senses.pitch = looker.pitch


@kernel
def note_facings(scene: Scene, lookers: Table[Looker]) -> None:
    """Before movement turns them."""
    for index in range(len(lookers)):
        agent = scene.agents[lookers[index].slot]
        lookers[index].facing = math.atan2(agent.face_y, agent.face_x)

"""The first half of sensing: finding what each enemy might see or hear, and the rays to check."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Ints, Table, helper, inline, kernel, prefetch
from lurker.geometry._layers import SOLID
from lurker.geometry._vectors import Vec2, Vec3, distance
from lurker.navigation.crowd import Agent
from lurker.senses._bins import Bins, Spread, fill, in_row, line_of
from lurker.senses._reach import compiled_gap
from lurker.senses._sight import chest_of, eye_of, glimpse, part_of, passes
from lurker.senses._tables import Noise, Probes, Question, Scene, Turn

GLANCE_TICKS = 3
"""How often an enemy checks on a target that is close, so that it strikes without delay."""
_CLOSE = 3.0  # metres beyond its reach
_OFF_THE_FLOOR = 0.3  # A noise on the floor must not be stopped by that floor.
_TOUCHING = 0.1  # metres between bodies, which come to rest just short of contact
_AHEAD = 8  # rows that are prefetched
_WHOLE_ROW, _POSE = 1 << 16, 80  # bytes of each
EVERYONE = -1
"""In place of a tick: every watcher scans and listens, whether it is due or not."""


class Sources(NamedTuple):
    """What there is to sense in this tick."""

    quarry: Bins
    noises: Table[Noise]


class Turns(NamedTuple):
    """Room for a turn of each enemy, and for their slots again as a plain list."""

    rows: Table[Turn]
    slots: Ints


class _Ask(NamedTuple):
    question: int
    slot: int
    who: int
    feet: Vec3
    aim: Vec3
    way: float
    radius: float


@helper
def _put(scene: Scene, probes: Probes, count: int, ask: _Ask) -> int:
    """Add a probe if there is room. The count goes up in any case, to tell how much is needed."""
    if count < len(probes.rows):
        agent, params, probe = (
            scene.agents[ask.slot],
            scene.parameters[ask.slot],
            probes.rows[count],
        )
        probe.question, probe.slot, probe.who = ask.question, ask.slot, ask.who
        probe.x, probe.y, probe.z = ask.feet
        probe.way, probe.radius = ask.way, ask.radius
        starts, ends = probes.starts, probes.ends
        starts[count, 0], starts[count, 1], starts[count, 2] = eye_of(agent, params)
        ends[count, 0], ends[count, 1], ends[count, 2] = ask.aim
        if ask.question == Question.STRIKE:
            starts[count, 2] = chest_of(agent).z
            probes.masks[count] = params.strike_mask
        elif ask.question == Question.AIM:
            probes.masks[count] = params.strike_mask
        elif ask.question == Question.TOUCH:
            starts[count, 2] = chest_of(agent).z
            probes.masks[count] = SOLID
        else:
            probes.masks[count] = params.sight_mask if ask.question < Question.STRIKE else SOLID
    return count + 1


@inline
def _about(scene: Scene, question: int, slot: int, who: int) -> _Ask:
    other = scene.agents[who]
    return _Ask(question, slot, who, Vec3(other.x, other.y, other.z), chest_of(other), 0.0, 0.0)


@helper
def _listen(scene: Scene, probes: Probes, count: int, ask: _Ask) -> int:
    """A sound may be heard if its circle touches the listener."""
    agent = scene.agents[ask.slot]
    apart = distance(Vec2(agent.x, agent.y), Vec2(ask.feet.x, ask.feet.y))
    way = compiled_gap(apart, agent.radius, ask.feet.z - agent.z, agent.height, 0.0)
    radius = ask.radius * scene.parameters[ask.slot].sensitivity
    if way > radius or radius == 0.0:
        return count
    sound = _Ask(ask.question, ask.slot, ask.who, ask.feet, ask.aim, way, radius)
    return _put(scene, probes, count, sound)


@inline
def _overhear(scene: Scene, probes: Probes, count: int, slot: int, noise: Noise) -> int:
    if noise.who == slot:
        return count
    feet, aim = Vec3(noise.x, noise.y, noise.z), Vec3(noise.x, noise.y, noise.z + _OFF_THE_FLOOR)
    question = Question.REPEAT.value if noise.repeat else Question.NOISE.value
    ask = _Ask(question, slot, noise.who, feet, aim, 0.0, noise.radius)
    return _listen(scene, probes, count, ask)


@helper
def _put_parts(scene: Scene, probes: Probes, count: int, ask: _Ask) -> int:
    """Ask the same of the head and of each shoulder."""
    eye = eye_of(scene.agents[ask.slot], scene.parameters[ask.slot])
    for side in range(-1, 2):
        part = part_of(scene.agents[ask.who], eye, float(side))
        count = _put(
            scene, probes, count, _Ask(ask.question, ask.slot, ask.who, ask.feet, part, 0.0, 0.0)
        )
    return count


@helper
def _glance(scene: Scene, probes: Probes, count: int, slot: int) -> int:
    """Closeness goes by the known position, so that a target just hidden makes no difference."""
    agent, params = scene.agents[slot], scene.parameters[slot]
    record = scene.records[slot, scene.watchers[slot].focus]
    other, here = scene.agents[record.who], Vec2(agent.x, agent.y)
    radii = agent.radius + other.radius
    if distance(here, Vec2(record.x, record.y)) - radii > params.reach + _CLOSE:
        return count
    view = glimpse(agent, params, True, other)
    if not passes(view):
        return count
    glance = _about(scene, Question.GLANCE.value, slot, record.who)
    count = _put(scene, probes, count, glance)
    if params.sees_parts:
        count = _put_parts(scene, probes, count, glance)
    apart = abs(other.x - agent.x) if params.upright else view.distance
    gap = compiled_gap(apart, radii, other.z - agent.z, agent.height, other.height)
    if gap > params.reach:
        return count
    if params.aims_at_parts:
        aim = _about(scene, Question.AIM.value, slot, record.who)
        count = _put_parts(scene, probes, _put(scene, probes, count, aim), aim)
    return _put(scene, probes, count, _about(scene, Question.STRIKE.value, slot, record.who))


@inline
def _touches(agent: Agent, other: Agent) -> bool:
    radii, east, north = agent.radius + other.radius, other.x - agent.x, other.y - agent.y
    if east * east + north * north > (radii + _TOUCHING) ** 2:
        return False
    apart = math.hypot(east, north)
    return compiled_gap(apart, radii, other.z - agent.z, agent.height, other.height) <= _TOUCHING


class _Sweep(NamedTuple):
    spread: Spread
    scanning: bool
    listening: bool
    radius: float


@helper
def _sweep(scene: Scene, bins: Bins, probes: Probes, count: int, slot: int, sweep: _Sweep) -> int:
    """Look at, and listen to, each hunted body in the bins within the radius."""
    spread, radius = sweep.spread, sweep.radius
    agent, params, seeing = scene.agents[slot], scene.parameters[slot], scene.watchers[slot].seeing
    offset = agent.y - spread.y
    for row in range(line_of(spread, offset - radius), line_of(spread, offset + radius) + 1):
        first, end = in_row(bins, spread, row, agent.x - radius, agent.x + radius)
        for who in bins.binned[first:end]:
            east, north = scene.agents[who].x - agent.x, scene.agents[who].y - agent.y
            if east * east + north * north > radius * radius:
                continue
            presence = scene.presences[who]
            if who == slot or not (params.hunts >> presence.team) & 1:
                continue
            ask = _about(scene, Question.SIGHT.value, slot, who)
            if sweep.scanning and passes(glimpse(agent, params, seeing, scene.agents[who])):
                count = _put(scene, probes, count, ask)
            if sweep.scanning and _touches(agent, scene.agents[who]):
                count = _put(scene, probes, count, _about(scene, Question.TOUCH.value, slot, who))
            if sweep.listening and presence.noise > 0.0:
                steps = Question.FOOTSTEPS.value
                ask = _Ask(steps, slot, ask.who, ask.feet, ask.aim, 0.0, presence.noise)
                count = _listen(scene, probes, count, ask)
    return count


@inline
def _list_due(scene: Scene, slots: Ints, tick: int, noisy: bool, due: Ints) -> int:
    """List those that may have something to do in this tick, and count them."""
    count = 0
    for slot in slots:
        watcher = scene.watchers[slot]
        beat = tick + watcher.phase
        glancing = watcher.seeing & (beat % GLANCE_TICKS == 0)
        due[count] = slot
        count += watcher.active & (noisy | glancing | (beat % max(watcher.pace, 1) == 0))
    return count


@kernel
def gather(
    scene: Scene, slots: Ints, sources: Sources, tick: int, turns: Turns, probes: Probes
) -> tuple[int, int, int]:
    """Write the turns and probes of the enemies that are due. It changes nothing that lasts.

    Returns how many turns there are, how many probes, and how many of those are for sounds.
    """
    spread = fill(sources.quarry, scene.agents)
    loudest = widest = 0.0
    for who in sources.quarry.members:
        loudest = max(loudest, scene.presences[who].noise)
        widest = max(widest, scene.agents[who].radius)

    turn_count = count = 0
    due = _list_due(scene, slots, tick, tick == EVERYONE or len(sources.noises) > 0, turns.slots)
    for number in range(due):
        slot, soon = turns.slots[number], turns.slots[min(number + _AHEAD, due - 1)]
        prefetch(scene.parameters, soon, _WHOLE_ROW)
        prefetch(scene.agents, soon, _POSE)
        if scene.watchers[soon].seeing:
            prefetch(scene.records[soon], scene.watchers[soon].focus, _WHOLE_ROW)
        watcher, params = scene.watchers[slot], scene.parameters[slot]
        first, beat = count, tick + watcher.phase
        scanning = tick == EVERYONE or beat % params.scan_ticks == 0
        listening = loudest > 0.0 and (tick == EVERYONE or beat % params.listen_ticks == 0)
        glancing = watcher.seeing and beat % GLANCE_TICKS == 0
        if glancing:
            count = _glance(scene, probes, count, slot)
        if (scanning or listening) and math.isfinite(spread.x):
            beyond_its_body = max(loudest * params.sensitivity, widest + _TOUCHING)
            radius = max(params.range, beyond_its_body + scene.agents[slot].radius)
            sweep = _Sweep(spread, scanning, listening, radius + 1e-6)
            count = _sweep(scene, sources.quarry, probes, count, slot, sweep)
        for index in range(len(sources.noises)):
            count = _overhear(scene, probes, count, slot, sources.noises[index])
        if scanning or glancing or count > first:
            turn, turns.slots[turn_count] = turns.rows[turn_count], slot
            turn.slot, turn.first, turn.end = slot, first, count
            turn.scanning, turn.glancing = scanning, glancing
            turn_count += 1

    sounds = 0
    for index in range(min(count, len(probes.rows))):
        sounds += probes.rows[index].question >= Question.FOOTSTEPS
    return turn_count, count, sounds

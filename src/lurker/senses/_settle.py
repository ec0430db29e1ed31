"""The second half of sensing: turning the rays' answers into memory and news."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Bools, Ints, Table, helper, inline, kernel, prefetch
from lurker.geometry._vectors import Vec3
from lurker.senses._memory import (
    LOYALTY,
    Knowledge,
    distance_to,
    erase,
    learn,
    refocus,
    row_for,
    write,
)
from lurker.senses._tables import (
    MEMORY_RECORDS,
    NOBODY,
    WAKE_NOW,
    News,
    Notice,
    Presence,
    Probe,
    Question,
    Scene,
    Source,
    Turn,
)

_SPELL_TICKS = 60  # Footsteps after this much silence are news again.
_AHEAD, _WHOLE_ROW = 8, 1 << 16  # the turns, and the bytes of each, that are prefetched
_RUN_SLACK = 1e-6  # A target moved at exactly the running speed is still walking.


class Answers(NamedTuple):
    """This tick's probes, whether each ray was clear, and room for the news."""

    probes: Table[Probe]
    clear: Bools
    notices: Table[Notice]
    tick: int


@helper
def _announce(answers: Answers, count: int, slot: int, news: int, about: Knowledge) -> int:
    notice = answers.notices[count]
    notice.slot, notice.news, notice.who, notice.loudness = slot, news, about.who, about.strength
    notice.x, notice.y, notice.z = about.place
    return count + 1


@inline
def _found(probe: Probe, source: int, tick: int) -> Knowledge:
    return Knowledge(probe.who, Vec3(probe.x, probe.y, probe.z), source, 1.0, tick)


@helper
def _lose(scene: Scene, answers: Answers, count: int, slot: int, row: int) -> int:
    record = scene.records[slot, row]
    record.held = False
    last = Knowledge(record.who, Vec3(record.x, record.y, record.z), 0, 1.0, record.tick)
    return _announce(answers, count, slot, News.LOST.value, last)


@helper
def _review(scene: Scene, answers: Answers, count: int, turn: Turn) -> int:
    """Work out afresh which of the known are in sight, and drop what has grown too old."""
    slot, tick = turn.slot, answers.tick
    params = scene.parameters[slot]
    for row in range(scene.watchers[slot].count):
        record = scene.records[slot, row]
        record.seen = False
        if record.source == Source.NONE:
            continue
        for index in range(turn.first, turn.end):
            probe = answers.probes[index]
            if probe.who == record.who and probe.question == Question.SIGHT:
                record.seen = answers.clear[index]
        if record.seen:
            continue
        if record.source == Source.RELENTLESS and not params.relentless:  # It has a new profile.
            record.source = Source.REPORT.value
        sworn = record.source == Source.RELENTLESS or record.source == Source.REPORT
        fixed_on = sworn or (row == scene.watchers[slot].focus and record.source != Source.NOISE)
        if params.relentless and fixed_on and record.who != NOBODY:
            other = scene.agents[record.who]
            if record.source != Source.RELENTLESS:
                scene.wake_at[slot] = WAKE_NOW
            place, source = Vec3(other.x, other.y, other.z), Source.RELENTLESS.value
            write(scene, slot, row, Knowledge(record.who, place, source, 1.0, tick))
        elif record.held:
            count = _lose(scene, answers, count, slot, row)
        elif tick - record.tick > params.memory_ticks:
            erase(scene, slot, row)
    return count


@helper
def _displaced(scene: Scene, slot: int, probe: Probe) -> int:
    """With more in sight than it can keep in mind: the farthest record, if this one is nearer."""
    agent = scene.agents[slot]
    row, farthest = NOBODY, math.hypot(probe.x - agent.x, probe.y - agent.y) / LOYALTY
    for index in range(MEMORY_RECORDS):
        record = scene.records[slot, index]
        way = distance_to(scene, slot, record) if record.seen else math.inf
        if way > farthest:
            row, farthest = index, way
    return row


@helper
def _see(scene: Scene, answers: Answers, count: int, probe: Probe) -> int:
    slot = probe.slot
    row = row_for(scene, slot, probe.who)
    if row == NOBODY:
        row = _displaced(scene, slot, probe)
        if row == NOBODY:
            return count
        if scene.records[slot, row].held:
            count = _lose(scene, answers, count, slot, row)
    sighting = _found(probe, Source.SIGHT.value, answers.tick)
    write(scene, slot, row, sighting)
    record = scene.records[slot, row]
    if not record.held:
        count = _announce(answers, count, slot, News.SPOTTED.value, sighting)
    record.seen = record.held = True
    return count


@helper
def _hear(scene: Scene, answers: Answers, count: int, probe: Probe) -> int:
    slot, tick = probe.slot, answers.tick
    place, loudness = Vec3(probe.x, probe.y, probe.z), 1.0 - probe.way / probe.radius
    sound = Knowledge(probe.who, place, Source.NOISE.value, loudness, tick)
    who, is_lead = sound.who, probe.question != Question.REPEAT
    if who != NOBODY and not (scene.parameters[slot].hunts >> scene.presences[who].team) & 1:
        # A team-mate's noise is no lead. A stranger's is, but the stranger is not to be hunted.
        who, is_lead = NOBODY, scene.presences[who].team != scene.presences[slot].team
    if not is_lead:
        return _announce(answers, count, slot, News.HEARD.value, sound)
    learn(scene, slot, Knowledge(who, place, sound.source, loudness, tick))
    row = row_for(scene, slot, who)
    if row != NOBODY and scene.records[slot, row].who == who:
        scene.records[slot, row].heard_by = tick + 1
    if probe.question == Question.FOOTSTEPS:
        if row == NOBODY or scene.records[slot, row].held:
            return count
        record = scene.records[slot, row]
        same_spell = tick < record.heard_until
        record.heard_until = tick + scene.parameters[slot].listen_ticks + _SPELL_TICKS
        if same_spell:
            return count
    return _announce(answers, count, slot, News.HEARD.value, sound)


@inline
def _feel(scene: Scene, slot: int, tick: int) -> None:
    """What an enemy is touching is within its reach, though it cannot see it."""
    watcher, touching = scene.watchers[slot], False
    if watcher.focus != NOBODY:
        record = scene.records[slot, watcher.focus]
        touching = record.source == Source.TOUCH and record.tick == tick
    if watcher.in_reach != touching:
        watcher.in_reach = touching
        scene.wake_at[slot] = WAKE_NOW


@inline
def _tread(presence: Presence, tick: int, seconds: float) -> None:
    """A noise radius grows towards the cap for its speed, and falls when above it."""
    speed = presence.speed if tick < presence.moving_until else 0.0
    running = speed > presence.run_speed + _RUN_SLACK
    cap = presence.run_radius if running else presence.walk_radius if speed > 0.0 else 0.0
    if presence.noise > cap:
        presence.noise = max(presence.noise - presence.decay * seconds, cap)
    else:
        growth = presence.growth * speed * (presence.run_boost if running else 1.0)
        presence.noise = min(presence.noise + growth * seconds, cap)


@kernel
def settle(
    scene: Scene, turns: Table[Turn], answers: Answers, walkers: Ints, seconds: float
) -> int:
    """Finish a tick of the senses, and return how many notices it gave."""
    count, tick = 0, answers.tick
    for number in range(len(turns)):
        turn, soon = turns[number], turns[min(number + _AHEAD, len(turns) - 1)].slot
        if scene.watchers[soon].count > 0:
            for row in range(scene.watchers[soon].count):
                prefetch(scene.records[soon], row, _WHOLE_ROW)
            prefetch(scene.agents, soon, _WHOLE_ROW)
            prefetch(scene.parameters, soon, _WHOLE_ROW)
        slot = turn.slot
        watcher = scene.watchers[slot]
        if turn.first == turn.end and watcher.count == 0:
            continue
        if turn.scanning:
            count = _review(scene, answers, count, turn)
        in_view = can_strike = renewed = False
        for index in range(turn.first, turn.end):
            probe, clear = answers.probes[index], answers.clear[index]
            if probe.question >= Question.FOOTSTEPS:
                if probe.way <= probe.radius:
                    count, renewed = _hear(scene, answers, count, probe), True
            elif probe.question == Question.STRIKE or probe.question == Question.AIM:
                can_strike |= clear
            elif probe.question == Question.TOUCH:
                renewed |= clear and learn(scene, slot, _found(probe, Source.TOUCH.value, tick))
            elif clear and probe.question == Question.SIGHT:
                count = _see(scene, answers, count, probe)
            elif clear:
                in_view = True
                if watcher.pursuing:
                    write(scene, slot, watcher.focus, _found(probe, Source.SIGHT.value, tick))
        if turn.glancing and watcher.in_reach != (in_view and can_strike):
            watcher.in_reach = in_view and can_strike
            scene.wake_at[slot] = WAKE_NOW
        refocus(scene, slot, tick, renewed)
        if turn.scanning and not watcher.seeing:
            _feel(scene, slot, tick)

    for slot in walkers:
        _tread(scene.presences[slot], tick, seconds)
    return count

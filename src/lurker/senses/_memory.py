"""Memory: a few traces for each enemy, one of which is its focus."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Ints, helper, inline, kernel
from lurker.geometry._vectors import Vec2, Vec3, distance
from lurker.navigation.crowd import Status
from lurker.senses._tables import NOBODY, TRACES, WAKE_NOW, MemoryRecord, Scene, Source

LOYALTY = 0.8
"""Another target takes an enemy's attention only when nearer than this share of the first's way."""


class Knowledge(NamedTuple):
    """That somebody, or something, is at a place."""

    who: int
    place: Vec3
    source: int
    strength: float
    tick: int


@inline
def distance_to(scene: Scene, slot: int, trace: MemoryRecord) -> float:
    agent = scene.agents[slot]
    rise = trace.z - agent.z
    return math.hypot(distance(Vec2(agent.x, agent.y), Vec2(trace.x, trace.y)), rise)


@inline
def _tracked(trace: MemoryRecord) -> bool:
    """Whether it is kept up to date at every scan, so that no news can better it."""
    return trace.held or trace.source == Source.RELENTLESS


@inline
def _outranks(news: Knowledge, trace: MemoryRecord, scan: int) -> bool:
    """The newer wins, but within one scan a noise loses to a report, and at once to a louder."""
    age = news.tick - trace.tick
    if news.source == Source.NOISE:
        if trace.source == Source.NOISE:
            return age > 0 or (age == 0 and news.strength * LOYALTY > trace.strength)
        if trace.source != Source.SIGHT:
            return age >= scan
    elif trace.source == Source.NOISE and news.source != Source.SIGHT:
        return age > -scan
    return age > 0 or (age == 0 and news.source != Source.SIGHT)


@helper
def row_for(scene: Scene, slot: int, who: int) -> int:
    """The trace of ``who``; failing that an empty one, or the stalest. NOBODY if all are held."""
    watcher = scene.watchers[slot]
    row, oldest = NOBODY, math.inf
    for index in range(min(watcher.count + 1, TRACES)):
        trace = scene.traces[slot, index]
        if trace.source != Source.NONE and trace.who == who:
            return index
        made = -math.inf if trace.source == Source.NONE else float(trace.tick)
        if not trace.held and made < oldest and index != watcher.focus:
            row, oldest = index, made
    return row


@helper
def erase(scene: Scene, slot: int, row: int) -> None:
    trace, watcher = scene.traces[slot, row], scene.watchers[slot]
    trace.x = trace.y = trace.z = trace.vx = trace.vy = trace.strength = 0.0
    trace.tick = trace.heard_until = trace.who = trace.source = 0
    trace.heard_by = trace.lair = 0
    trace.seen = trace.held = False
    if watcher.focus == row:
        watcher.focus = NOBODY
        scene.wake_at[slot] = WAKE_NOW
    while watcher.count > 0 and scene.traces[slot, watcher.count - 1].source == Source.NONE:
        watcher.count -= 1


@helper
def write(scene: Scene, slot: int, row: int, news: Knowledge) -> None:
    trace, watcher = scene.traces[slot, row], scene.watchers[slot]
    if trace.source != Source.NONE and trace.who != news.who:
        erase(scene, slot, row)
    trace.x, trace.y, trace.z = news.place
    trace.who, trace.source, trace.tick = news.who, news.source, news.tick
    trace.strength = news.strength
    trace.vx = trace.vy = 0.0
    watcher.count = max(watcher.count, row + 1)
    if news.who != NOBODY:
        scene.presences[news.who].known = True
        if news.source == Source.SIGHT:
            trace.vx, trace.vy = scene.agents[news.who].vx, scene.agents[news.who].vy


@helper
def learn(scene: Scene, slot: int, news: Knowledge) -> bool:
    """Take in something heard or told, unless the enemy knows better. True if it did."""
    row = row_for(scene, slot, news.who)
    if row == NOBODY:
        return False
    trace = scene.traces[slot, row]
    of_the_same = trace.source != Source.NONE and trace.who == news.who
    if of_the_same and (
        _tracked(trace) or not _outranks(news, trace, scene.acuities[slot].listen_ticks)
    ):
        return False
    write(scene, slot, row, news)
    return True


@inline
def _beats(scene: Scene, slot: int, trace: MemoryRecord, best: MemoryRecord, share: float) -> bool:
    if trace.seen != best.seen:
        return trace.seen
    if _tracked(trace) != _tracked(best):
        return _tracked(trace)
    if _tracked(trace):
        return distance_to(scene, slot, trace) < share * distance_to(scene, slot, best)
    news = Knowledge(trace.who, Vec3(0.0, 0.0, 0.0), trace.source, trace.strength, trace.tick)
    if trace.tick == best.tick and trace.source == best.source != Source.NOISE:
        return False
    return _outranks(news, best, scene.acuities[slot].listen_ticks)


@helper
def refocus(scene: Scene, slot: int, tick: int, renewed: bool) -> None:
    """Choose the record to act on, and wake the brain if much has changed."""
    watcher, agent = scene.watchers[slot], scene.agents[slot]
    best = former = watcher.focus
    for row in range(watcher.count):
        trace = scene.traces[slot, row]
        if trace.source == Source.NONE or row == best:
            continue
        share = LOYALTY if best == former else 1.0
        if best == NOBODY or _beats(scene, slot, trace, scene.traces[slot, best], share):
            best = row

    seeing = best != NOBODY and scene.traces[slot, best].seen
    if best != former or seeing != watcher.seeing:
        watcher.in_reach = False
        scene.wake_at[slot] = WAKE_NOW
    watcher.focus, watcher.seeing = best, seeing
    agent.minds = scene.acuities[slot].friend - 1
    if best == NOBODY:
        return
    trace = scene.traces[slot, best]
    if seeing and not watcher.pursuing:
        agent.minds = trace.who
    # A pursuit under way turns to the new position by itself, so its brain can sleep on.
    on_its_way = watcher.pursuing and agent.status == Status.MOVING
    if renewed and trace.tick == tick and not (trace.held or on_its_way):
        scene.wake_at[slot] = WAKE_NOW


@kernel
def revise(scene: Scene, slots: Ints, news: Knowledge, lost: Ints) -> int:
    """Tell some enemies something. News with no source has them forget ``who`` instead.

    Those that had it in sight until then are put in ``lost``, and their number is returned.
    """
    count = 0
    for slot in slots:
        watcher = scene.watchers[slot]
        if not watcher.active or slot == news.who:
            continue
        if news.source != Source.NONE:
            if learn(scene, slot, news):
                refocus(scene, slot, news.tick, True)
            continue
        for row in range(watcher.count):
            trace = scene.traces[slot, row]
            if trace.source != Source.NONE and trace.who == news.who:
                if trace.held:
                    lost[count] = slot
                    count += 1
                erase(scene, slot, row)
                refocus(scene, slot, news.tick, False)
    return count

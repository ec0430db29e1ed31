"""Memory: a few records for each enemy, one of which is its focus."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Ints, helper, inline, kernel
from lurker.geometry._vectors import Vec2, Vec3, distance
from lurker.navigation.crowd import Status
from lurker.senses._tables import MEMORY_RECORDS, NOBODY, WAKE_NOW, MemoryRecord, Scene, Source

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
def distance_to(scene: Scene, slot: int, record: MemoryRecord) -> float:
    agent = scene.agents[slot]
    rise = record.z - agent.z
    return math.hypot(distance(Vec2(agent.x, agent.y), Vec2(record.x, record.y)), rise)


@inline
def _tracked(record: MemoryRecord) -> bool:
    """Whether it is kept up to date at every scan, so that no news can better it."""
    return record.held or record.source == Source.RELENTLESS


@inline
def _outranks(news: Knowledge, record: MemoryRecord, scan: int) -> bool:
    """The newer wins, but within one scan a noise loses to a report, and at once to a louder."""
    age = news.tick - record.tick
    if news.source == Source.NOISE:
        if record.source == Source.NOISE:
            return age > 0 or (age == 0 and news.strength * LOYALTY > record.strength)
        if record.source != Source.SIGHT:
            return age >= scan
    elif record.source == Source.NOISE and news.source != Source.SIGHT:
        return age > -scan
    return age > 0 or (age == 0 and news.source != Source.SIGHT)


@helper
def row_for(scene: Scene, slot: int, who: int) -> int:
    """The record of ``who``; failing that an empty one, or the stalest. NOBODY if all are held."""
    watcher = scene.watchers[slot]
    row, oldest = NOBODY, math.inf
    for index in range(min(watcher.count + 1, MEMORY_RECORDS)):
        record = scene.records[slot, index]
        if record.source != Source.NONE and record.who == who:
            return index
        made = -math.inf if record.source == Source.NONE else float(record.tick)
        if not record.held and made < oldest and index != watcher.focus:
            row, oldest = index, made
    return row


@helper
def erase(scene: Scene, slot: int, row: int) -> None:
    record, watcher = scene.records[slot, row], scene.watchers[slot]
    record.x = record.y = record.z = record.vx = record.vy = record.strength = 0.0
    record.tick = record.heard_until = record.who = record.source = 0
    record.heard_by = record.lair = 0
    record.seen = record.held = False
    if watcher.focus == row:
        watcher.focus = NOBODY
        scene.wake_at[slot] = WAKE_NOW
    while watcher.count > 0 and scene.records[slot, watcher.count - 1].source == Source.NONE:
        watcher.count -= 1


@helper
def write(scene: Scene, slot: int, row: int, news: Knowledge) -> None:
    record, watcher = scene.records[slot, row], scene.watchers[slot]
    if record.source != Source.NONE and record.who != news.who:
        erase(scene, slot, row)
    record.x, record.y, record.z = news.place
    record.who, record.source, record.tick = news.who, news.source, news.tick
    record.strength = news.strength
    record.vx = record.vy = 0.0
    watcher.count = max(watcher.count, row + 1)
    if news.who != NOBODY:
        scene.presences[news.who].known = True
        if news.source == Source.SIGHT:
            record.vx, record.vy = scene.agents[news.who].vx, scene.agents[news.who].vy


@helper
def learn(scene: Scene, slot: int, news: Knowledge) -> bool:
    """Take in something heard or told, unless the enemy knows better. True if it did."""
    row = row_for(scene, slot, news.who)
    if row == NOBODY:
        return False
    record = scene.records[slot, row]
    of_the_same = record.source != Source.NONE and record.who == news.who
    if of_the_same and (
        _tracked(record) or not _outranks(news, record, scene.parameters[slot].listen_ticks)
    ):
        return False
    write(scene, slot, row, news)
    return True


@inline
def _beats(scene: Scene, slot: int, record: MemoryRecord, best: MemoryRecord, share: float) -> bool:
    if record.seen != best.seen:
        return record.seen
    if _tracked(record) != _tracked(best):
        return _tracked(record)
    if _tracked(record):
        return distance_to(scene, slot, record) < share * distance_to(scene, slot, best)
    news = Knowledge(record.who, Vec3(0.0, 0.0, 0.0), record.source, record.strength, record.tick)
    if record.tick == best.tick and record.source == best.source != Source.NOISE:
        return False
    return _outranks(news, best, scene.parameters[slot].listen_ticks)


@helper
def refocus(scene: Scene, slot: int, tick: int, renewed: bool) -> None:
    """Choose the record to act on, and wake the brain if much has changed."""
    watcher, agent = scene.watchers[slot], scene.agents[slot]
    best = former = watcher.focus
    for row in range(watcher.count):
        record = scene.records[slot, row]
        if record.source == Source.NONE or row == best:
            continue
        share = LOYALTY if best == former else 1.0
        if best == NOBODY or _beats(scene, slot, record, scene.records[slot, best], share):
            best = row

    seeing = best != NOBODY and scene.records[slot, best].seen
    if best != former or seeing != watcher.seeing:
        watcher.in_reach = False
        scene.wake_at[slot] = WAKE_NOW
    watcher.focus, watcher.seeing = best, seeing
    agent.minds = scene.parameters[slot].friend - 1
    if best == NOBODY:
        return
    record = scene.records[slot, best]
    if seeing and not watcher.pursuing:
        agent.minds = record.who
    # A pursuit under way turns to the new position by itself, so its brain can sleep on.
    on_its_way = watcher.pursuing and agent.status == Status.MOVING
    if renewed and record.tick == tick and not (record.held or on_its_way):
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
            record = scene.records[slot, row]
            if record.source != Source.NONE and record.who == news.who:
                if record.held:
                    lost[count] = slot
                    count += 1
                erase(scene, slot, row)
                refocus(scene, slot, news.tick, False)
    return count

"""Awareness, which fills while a body shows and drains when it does not."""

from __future__ import annotations

import enum
from typing import NamedTuple

from lurker._jit import I8, Bools, Record, Table, helper, inline, kernel
from lurker.senses._exposure import Look, Wits, inkling_of
from lurker.senses._tables import NOBODY, WAKE_NOW, Probe, Question, Scene, Source, Turn

_LEAST = 1e-9  # marks a row as taken


class AwarenessStage(enum.IntEnum):
    """How far awareness has come."""

    UNAWARE = 0
    SUSPICIOUS = 1
    ALERT = 2


class Stir(Record):
    """A change of stage, or a glimpse by an enemy that is suspicious, or both."""

    slot: int
    who: int
    old: I8
    new: I8
    glimpsed: bool


class Verdicts(NamedTuple):
    """This tick's looks, the answers that plain sight gave, and room for what comes of them."""

    looks: Table[Look]
    beams_clear: Bools
    clear: Bools
    stirs: Table[Stir]
    tick: int


@kernel
def pick(wits: Wits, probes: Table[Probe], looks: Table[Look]) -> int:
    """Start a look for each question of sight that plain sight cannot settle."""
    count = 0
    for index in range(len(probes)):
        probe = probes[index]
        keen = wits.keenness[probe.slot]
        subtle = keen.sees_parts or keen.minds_light or len(wits.hideouts.rows) > 0
        if subtle and probe.question == Question.SIGHT:
            look = looks[count]
            look.slot, look.who, look.probe = probe.slot, probe.who, index
            count += 1
    return count


@helper
def _row_for(wits: Wits, slot: int, who: int) -> int:
    """The inkling of ``who``; failing that the faintest that has come to nothing, or NOBODY."""
    row = inkling_of(wits, slot, who)
    if row != NOBODY:
        return row
    faintest = 1.0
    for index in range(wits.inklings.shape[1]):
        inkling = wits.inklings[slot, index]
        if (
            inkling.stage == AwarenessStage.UNAWARE
            and inkling.level < faintest
            and not inkling.watching
        ):
            row, faintest = index, inkling.level
    if row != NOBODY:
        wits.inklings[slot, row].who, wits.inklings[slot, row].level = who, _LEAST
    return row


@helper
def _fill(scene: Scene, wits: Wits, look: Look, seconds: float, tick: int) -> bool:
    """Add a scan's worth of awareness, and say whether the body is now seen for what it is."""
    row = _row_for(wits, look.slot, look.who)
    if row == NOBODY:  # With its mind full of others, it is already on edge.
        return scene.watchers[look.slot].seeing
    inkling = wits.inklings[look.slot, row]
    sure = look.at_hand or inkling.stage == AwarenessStage.ALERT
    inkling.level = 1.0 if sure else min(inkling.level + look.rate * seconds, 1.0)
    inkling.tick, inkling.watching = tick, True
    return inkling.level == 1.0


@helper
def _take_in(scene: Scene, wits: Wits, slot: int, tick: int) -> None:
    """What was heard since the last scan raises suspicion. What was felt or told alarms."""
    keen = wits.keenness[slot]
    for index in range(scene.watchers[slot].count):
        record = scene.records[slot, index]
        by_eye = record.source == Source.SIGHT or record.source == Source.GLIMPSE
        if record.source == Source.NONE or tick - record.tick > scene.parameters[slot].scan_ticks:
            continue
        if not by_eye and record.source != Source.NOISE:
            scene.watchers[slot].jumpy_until = tick + keen.jumpy_ticks
        row = NOBODY if by_eye or record.who == NOBODY else _row_for(wits, slot, record.who)
        if row != NOBODY:
            inkling = wits.inklings[slot, row]
            least = keen.suspicious if record.source == Source.NOISE else 1.0
            inkling.level, inkling.tick = max(inkling.level, least), tick


@inline
def _stage_of(level: float, stage: int, suspicious: float) -> int:
    """A stage is left only halfway down to the one below, so that it does not flicker."""
    if level >= (1.0 if stage < AwarenessStage.ALERT else (1.0 + suspicious) / 2):
        return AwarenessStage.ALERT.value
    wary = level >= (suspicious if stage == AwarenessStage.UNAWARE else suspicious / 2)
    return AwarenessStage.SUSPICIOUS.value if wary else AwarenessStage.UNAWARE.value


@helper
def _take_stock(scene: Scene, wits: Wits, verdicts: Verdicts, count: int, slot: int) -> int:
    """Drain what nothing has kept up, and note each change."""
    keen, tick = wits.keenness[slot], verdicts.tick
    for row in range(wits.inklings.shape[1]):
        inkling = wits.inklings[slot, row]
        if inkling.level == 0.0:
            continue
        draining = min(tick - inkling.tick - keen.hold_ticks, scene.parameters[slot].scan_ticks)
        inkling.level = max(inkling.level - keen.drain * max(draining, 0), 0.0)
        stage = _stage_of(inkling.level, inkling.stage, keen.suspicious)
        if stage == AwarenessStage.ALERT:
            scene.watchers[slot].jumpy_until = tick + keen.jumpy_ticks
        glimpsed = inkling.watching and stage == AwarenessStage.SUSPICIOUS
        if glimpsed or stage != inkling.stage:
            stir = verdicts.stirs[count]
            stir.slot, stir.who, stir.glimpsed = slot, inkling.who, glimpsed
            stir.old, stir.new = inkling.stage, stage
            scene.wake_at[slot] = WAKE_NOW
            count += 1
        inkling.stage = stage
    return count


@inline
def _note_lair(scene: Scene, look: Look) -> None:
    for row in range(scene.watchers[look.slot].count):
        record = scene.records[look.slot, row]
        if record.source != Source.NONE and record.who == look.who:
            record.lair = look.hideout


@kernel
def notice(scene: Scene, wits: Wits, turns: Table[Turn], verdicts: Verdicts, seconds: float) -> int:
    """Overrule plain sight by the looks, and move awareness on. Returns the number of stirs."""
    count = index = 0
    for number in range(len(turns)):
        slot = turns[number].slot
        if not turns[number].scanning:
            continue
        gradual, interval = wits.keenness[slot].gradual, scene.parameters[slot].scan_ticks * seconds
        for row in range(wits.inklings.shape[1] if gradual else 0):
            wits.inklings[slot, row].watching = False
        while index < len(verdicts.looks) and verdicts.looks[index].slot == slot:
            look = verdicts.looks[index]
            behind_a_body = verdicts.beams_clear[look.beam] and not verdicts.clear[look.probe]
            seen = look.visible and not behind_a_body
            if seen:
                _note_lair(scene, look)
                seen = not gradual or _fill(scene, wits, look, interval, verdicts.tick)
            verdicts.clear[look.probe] = seen
            index += 1
        if gradual:
            _take_in(scene, wits, slot, verdicts.tick)
            count = _take_stock(scene, wits, verdicts, count, slot)
    return count

"""How plain a body is to an enemy that has it in its cone: light, cover and what draws the eye."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import (
    I8,
    I32,
    Bools,
    Floats,
    Floats2,
    Record,
    Table,
    Table2,
    helper,
    inline,
    kernel,
)
from lurker.geometry._vectors import Vec3
from lurker.navigation.crowd import Agent
from lurker.senses._beams import Beams, put_beam, put_point
from lurker.senses._hideouts import Hideouts, hideout_at
from lurker.senses._light import Lamp
from lurker.senses._sight import chest_of, eye_of, glimpse, part_of
from lurker.senses._tables import NOBODY, Scene, SenseParameters, Source

PARTS = 5
"""The points of a body that are looked at: chest, two shoulders, and in 3D head and knees."""
BEAMS_A_LOOK = 2 * PARTS - 1
_FLAT_PARTS = 3
_KNEES = 0.3  # of the height
_CROUCH = 0.5  # the share of its height that a body loses in a full crouch
_WALK, _RUN = 1.5, 5.0  # metres a second


class AwarenessParameters(Record):
    """What a profile sets beyond plain sight. All zero for one that sets nothing."""

    dark_range: float
    near_time: float
    far_time: float
    edge: float
    dark: float
    crouched: float
    still: float
    running: float
    jumpiness: float
    instant_within: float
    suspicious: float
    drain: float  # for each tick
    hold_ticks: int
    jumpy_ticks: int
    minds_light: bool
    gradual: bool
    sees_parts: bool


class AwarenessEntry(Record):
    """How aware an enemy is of one body. A row whose level is 0 is empty."""

    level: float
    tick: int  # when it last rose, or was kept up
    who: I32
    stage: I8
    watching: bool  # the body showed at the last scan


class Wits(NamedTuple):
    """The tables of the finer senses. The first two have a row for every slot."""

    keenness: Table[AwarenessParameters]
    inklings: Table2[AwarenessEntry]
    hideouts: Hideouts
    lamps: Table[Lamp]
    flat: bool


class Look(Record):
    """One enemy's look at one body. ``rate`` is the product of the factors before it."""

    slot: int
    who: int
    probe: int
    beam: int  # its first ray
    hideout: int  # the key of the place that the body is in, or 0
    light: float
    range: float  # in this light
    by_distance: float  # for each second
    by_angle: float
    by_light: float
    by_stance: float
    by_speed: float
    shown: float
    by_nerves: float
    rate: float
    at_hand: bool
    concealed: bool
    visible: bool


class Looks(NamedTuple):
    """This tick's looks, with their rays and the points at which light matters."""

    rows: Table[Look]
    rays: Beams
    chests: Floats2


@inline
def _mix(low: float, high: float, share: float) -> float:
    return low + (high - low) * min(max(share, 0.0), 1.0)


@inline
def range_in(light: float, params: SenseParameters, keen: AwarenessParameters) -> float:
    """How far an enemy sees something that is lit this much."""
    if not keen.minds_light:
        return params.range
    return _mix(min(keen.dark_range, params.range), params.range, light)


@inline
def by_distance(distance: float, params: SenseParameters, keen: AwarenessParameters) -> float:
    return 1.0 / max(_mix(keen.near_time, keen.far_time, distance / max(params.range, 1e-9)), 1e-6)


@inline
def by_angle(cosine: float, params: SenseParameters, keen: AwarenessParameters) -> float:
    return _mix(1.0, keen.edge, (1.0 - cosine) / max(1.0 - params.cosine, 1e-9))


@inline
def by_light(light: float, keen: AwarenessParameters) -> float:
    return _mix(keen.dark, 1.0, light)


@helper
def inkling_of(wits: Wits, slot: int, who: int) -> int:
    """The row of an enemy's inkling of a body, or NOBODY."""
    for row in range(wits.inklings.shape[1]):
        if wits.inklings[slot, row].level > 0.0 and wits.inklings[slot, row].who == who:
            return row
    return NOBODY


@inline
def _parts(wits: Wits, slot: int) -> int:
    return 1 if not wits.keenness[slot].sees_parts else _FLAT_PARTS if wits.flat else PARTS


@inline
def _part_of(other: Agent, eye: Vec3, part: int) -> Vec3:
    if part > _FLAT_PARTS:
        return Vec3(other.x, other.y, other.z + _KNEES * other.height)
    return part_of(other, eye, 0.0 if part == _FLAT_PARTS else 1.0 if part == 1 else -1.0)


@kernel
def aim(scene: Scene, wits: Wits, looks: Looks, count: int) -> int:
    """Write the rays of the first ``count`` looks, and return how many there are."""
    beam = 0
    for index in range(count):
        look = looks.rows[index]
        params, other = scene.parameters[look.slot], scene.agents[look.who]
        eye, chest = eye_of(scene.agents[look.slot], params), chest_of(other)
        put_point(looks.chests, index, chest)
        put_beam(looks.rays, beam, eye, chest, params.sight_mask)
        look.beam = beam
        beam += 1
        for part in range(1, _parts(wits, look.slot)):
            point = _part_of(other, eye, part)
            put_beam(looks.rays, beam, eye, point, params.sight_mask)
            # A shoulder that pokes through a thin wall must not be seen from the far side.
            put_beam(looks.rays, beam + 1, chest, point, params.sight_mask)
            beam += 2
    return beam


@helper
def _knows_of(scene: Scene, wits: Wits, look: Look, hideout: int) -> bool:
    """Whether the enemy saw the body go in, or has been told that it is there."""
    row = inkling_of(wits, look.slot, look.who)
    if row != NOBODY:
        inkling = wits.inklings[look.slot, row]
        if inkling.watching and inkling.stage > 0:
            return True
    for row in range(scene.watchers[look.slot].count):
        record = scene.records[look.slot, row]
        if record.source != Source.NONE and record.who == look.who:
            if record.seen or record.lair == look.hideout:
                return True
            there = hideout_at(wits.hideouts, Vec3(record.x, record.y, record.z), 0.0) == hideout
            return there and record.source != Source.NOISE
    return False


@inline
def _torchlight(wits: Wits, who: int) -> float:
    most = 0.0
    for index in range(len(wits.lamps)):
        if wits.lamps[index].bearer == who:
            most = max(most, wits.lamps[index].intensity)
    return most


@helper
def _rate(scene: Scene, keen: AwarenessParameters, look: Look, tick: int) -> None:
    other, standing = scene.agents[look.who], scene.presences[look.who].standing
    stoop = 1.0 - other.height / standing if standing > 0.0 else 0.0
    speed = math.hypot(other.vx, other.vy)
    look.by_light = by_light(look.light, keen)
    look.by_stance = _mix(1.0, keen.crouched, stoop / _CROUCH)
    look.by_speed = _mix(keen.still, 1.0, speed / _WALK)
    if speed > _WALK:
        look.by_speed = _mix(1.0, keen.running, (speed - _WALK) / (_RUN - _WALK))
    look.by_nerves = keen.jumpiness if tick < scene.watchers[look.slot].jumpy_until else 1.0
    look.rate = look.by_distance * look.by_angle * look.by_light * look.by_stance
    look.rate *= look.by_speed * look.shown * look.by_nerves


@kernel
def judge(
    scene: Scene, wits: Wits, looks: Table[Look], clear: Bools, light: Floats, tick: int
) -> None:
    """Fill in looks from their rays and their light. It changes nothing that lasts."""
    for index in range(len(looks)):
        look = looks[index]
        agent, other = scene.agents[look.slot], scene.agents[look.who]
        params, keen = scene.parameters[look.slot], wits.keenness[look.slot]
        view = glimpse(agent, params, True, other)
        gap = view.distance - agent.radius - other.radius

        parts, shown = _parts(wits, look.slot), int(clear[look.beam])
        for part in range(1, parts):
            shown += clear[look.beam + 2 * part - 1] and clear[look.beam + 2 * part]
        look.shown = shown / parts

        torch = _torchlight(wits, look.who)
        look.light = min(max(light[index], torch), 1.0)
        look.range = range_in(look.light, params, keen)

        hideout = hideout_at(wits.hideouts, Vec3(other.x, other.y, other.z), other.height)
        look.hideout, look.concealed = 0, False
        if hideout != NOBODY:
            place = wits.hideouts.rows[hideout]
            look.hideout = place.key
            given_away = torch > 0.0 or max(gap, 0.0) <= place.found_within
            look.concealed = not (given_away or _knows_of(scene, wits, look, hideout))

        look.visible = shown > 0 and view.distance <= look.range + 1e-9 and not look.concealed
        look.at_hand = math.hypot(max(gap, 0.0), other.z - agent.z) < keen.instant_within
        if keen.gradual:
            look.by_distance = by_distance(view.distance, params, keen)
            look.by_angle = by_angle(view.cosine, params, keen)
            _rate(scene, keen, look, tick)

"""The records that the senses work on. Bodies are known by their slots, and times are ticks."""

from __future__ import annotations

import enum
from typing import NamedTuple

from lurker._jit import I8, I16, I32, U8, Bytes, Floats2, Longs, Record, Table, Table2
from lurker.navigation.crowd import Agent

NOBODY = -1
MEMORY_RECORDS = 8
"""How many targets and noises one enemy keeps in mind."""
WAKE_NOW = -1
CHEST = 0.7
"""The share of a body's height that others look and aim at."""
HEAD, SHOULDER = 0.95, 0.8
"""Where else a body is looked at: shares of its height, and of its radius to each side."""


class Source(enum.IntEnum):
    """How something came to be known."""

    NONE = 0
    SIGHT = 1
    NOISE = 2
    REPORT = 3
    HURT = 4
    RELENTLESS = 5
    GLIMPSE = 6  # by an enemy that is only suspicious
    BODY = 7  # a team-mate's corpse
    TOUCH = 8


class Question(enum.IntEnum):
    """What a probe asks."""

    SIGHT = 0
    GLANCE = 1  # between scans: is the near target still in view?
    STRIKE = 2
    AIM = 3  # as STRIKE, but from the eye
    TOUCH = 4
    FOOTSTEPS = 5
    NOISE = 6
    REPEAT = 7  # a noise that some have heard before, so not to be put in memory here


class News(enum.IntEnum):
    """What the senses have to tell."""

    SPOTTED = 0
    LOST = 1
    HEARD = 2


class SenseParameters(Record):
    """What a profile lets an enemy sense."""

    hunts: int  # a bit for each team
    range: float
    vertical_range: float
    cosine: float  # of half the view angle
    chase_cosine: float
    half_height: float  # of its view, in radians, or 0 for no limit
    head_cos: float  # of the angle from its facing to its gaze
    head_sin: float
    pitch: float  # of its gaze
    eye_height: float
    sensitivity: float
    muffled: float
    reach: float
    friend: I32  # one more than the slot of a target that it always steers round, or 0
    scan_ticks: I32
    listen_ticks: I32
    memory_ticks: I32
    air: I16  # which mesh carries sound to it
    sight_mask: U8
    strike_mask: U8
    blocked_by_bodies: bool
    through_walls: bool
    relentless: bool
    sees_parts: bool
    aims_at_parts: bool
    upright: bool  # its cone lies in the x-z plane, as in a side view


class Watcher(Record):
    """The state of an enemy's senses."""

    jumpy_until: int
    phase: I32  # staggers its scans
    pace: I32  # divides its scan_ticks and listen_ticks, so that most ticks need read no more
    count: I8  # its records lie before this index
    focus: I8  # the index of the record that it acts on
    active: bool
    seeing: bool  # its focus, at the last scan
    in_reach: bool
    pursuing: bool  # its goal follows its focus


class MemoryRecord(Record):
    """The last that an enemy knew of one target, or of something unknown."""

    x: float
    y: float
    z: float
    vx: float
    vy: float
    strength: float  # of a noise
    tick: int
    heard_until: int  # footsteps up to this tick belong to the same spell
    who: int
    source: int  # NONE for an empty row
    heard_by: int  # the tick after it was last heard, or 0
    lair: I32  # the key of the hiding place that it was last seen in, or 0
    seen: bool
    held: bool  # Spotted has been announced, and Lost has not


class Presence(Record):
    """What a body gives away."""

    noise: float
    speed: float
    moving_until: float
    standing: float  # a target's height when it does not crouch
    growth: float  # the rest are its footsteps' settings; no growth, no footsteps
    run_boost: float
    run_speed: float
    walk_radius: float
    run_radius: float
    decay: float
    team: I8
    known: bool  # someone may hold a record of it


class Noise(Record):
    """A sound made once."""

    x: float
    y: float
    z: float
    radius: float
    who: int
    repeat: bool


class Probe(Record):
    """A question about one body or noise, which a ray settles."""

    x: float
    y: float
    z: float
    way: float  # how far a sound has to go: straight at first, and infinite if it does not arrive
    radius: float  # how far it carries to this listener
    slot: int
    who: int
    question: I8


class Turn(Record):
    """One enemy's probes in this tick."""

    slot: int
    first: I32
    end: I32
    scanning: bool
    glancing: bool


class Notice(Record):
    """One piece of news."""

    slot: int
    news: I32
    who: int
    x: float
    y: float
    z: float
    loudness: float


class Scene(NamedTuple):
    """All the lasting tables, each with a row for every slot."""

    agents: Table[Agent]
    presences: Table[Presence]
    parameters: Table[SenseParameters]
    watchers: Table[Watcher]
    records: Table2[MemoryRecord]
    wake_at: Longs


class Probes(NamedTuple):
    """This tick's questions, each with its ray."""

    rows: Table[Probe]
    starts: Floats2
    ends: Floats2
    masks: Bytes

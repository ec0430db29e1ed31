"""The sections of a profile. All are in metres, seconds and degrees.

Each key carries its limits, a description, and its unit under ``extra``, from which checking,
conversion from a game's units and ``lurker profile`` all work.
"""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

_LARGE = 1e6  # Also what refuses NaN and infinity.


def _key(unit: str, about: str, least: float = 0.0, most: float = _LARGE) -> Meta:
    return Meta(ge=least, le=most, description=about, extra={"unit": unit})


def _about(about: str, unit: str = "") -> Meta:
    return Meta(description=about, extra={"unit": unit})


_Amount = Annotated[float, Meta(ge=0.0, le=_LARGE)]
_Angle = Annotated[float, Meta(ge=0.0, le=360.0)]
_Cost = Annotated[float, Meta(ge=1.0, le=_LARGE)]
Span = tuple[_Amount, _Amount]
"""The least and the most of something that is drawn at random."""


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One table of a profile."""


class Body(Section, frozen=True, kw_only=True):
    """Size and health."""

    radius: Annotated[float, _key("m", "how near its centre comes to a wall")] = 0.3
    height: Annotated[float, _key("m", "from feet to crown", 0.001)] = 1.8
    eye_height: Annotated[_Amount | None, _about("unset, 0.9 of the height", "m")] = None
    climb: Annotated[float, _key("m", "the highest step that it walks up")] = 0.4
    slope: Annotated[float, _key("degrees", "the steepest ground that it walks", most=89.0)] = 45.0
    max_health: Annotated[float, _key("", "its health on spawning", 1e-6, 1e18)] = 100.0
    corpse_time: Annotated[float, _key("s", "how long it lies dead before it is removed")] = 3.0


class Movement(Section, frozen=True, kw_only=True):
    """How it gets about."""

    walk_speed: Annotated[float, _key("m/s", "its speed at ease")] = 1.5
    run_speed: Annotated[float, _key("m/s", "its speed in a hurry")] = 4.0
    acceleration: Annotated[_Amount | None, _about("unset, top speed in 0.25 s", "m/s²")] = None
    turn_speed: Annotated[float, _key("degrees/s", "how fast its facing turns")] = 360.0
    priority: Annotated[int, Meta(ge=0, le=100, description="the higher gives way less")] = 50
    personal_space: Annotated[float, _key("m", "those nearer than this push apart")] = 0.0
    chase_gap: Annotated[
        _Amount | None, _about("the gap that it closes to; unset, well within its reach", "m")
    ] = None
    yields: Annotated[bool, _about("whether it gives way to others at all")] = True
    navmesh: Annotated[bool, _about("false: it goes straight to goals, through anything")] = True
    link_speed: Annotated[float, _key("m/s", "its speed on jumps and ladders", 0.001)] = 3.0
    area_costs: Annotated[
        dict[str, _Cost], _about("how many times longer each named area or link kind seems")
    ] = {}
    banned_areas: Annotated[tuple[str, ...], _about("areas and link kinds that it never uses")] = ()


class Sight(Section, frozen=True, kw_only=True):
    """What it can see."""

    range: Annotated[_Amount | None, _about("unset, 10 times its body's width", "m")] = None
    angle: Annotated[float, _key("degrees", "the full width of its view", most=360.0)] = 110.0
    chase_angle: Annotated[_Angle | None, _about("the width while it sees a target", "degrees")] = (
        None
    )
    vertical_range: Annotated[
        _Amount | None, _about("how far above or below its eye; unset, the range", "m")
    ] = None
    dark_range: Annotated[
        _Amount | None, _about("its range in the dark; unset, light makes no difference", "m")
    ] = None
    interval: Annotated[float, _key("s", "the time between scans", most=60.0)] = 0.2
    targets: Annotated[
        tuple[str, ...] | None, _about("the teams that it hunts; unset, all but its own")
    ] = None
    blocked_by: Annotated[
        tuple[Literal["walls", "cover", "barriers", "doors", "obstacles", "enemies"], ...],
        _about('what it cannot see through; it may also list "barriers" and "enemies"'),
    ] = ("walls", "cover", "doors", "obstacles")


class Awareness(Section, frozen=True, kw_only=True):
    """How it comes to notice what it could see. The factors multiply the rate."""

    gradual: Annotated[bool, _about("false: it notices at once, and the rest is unused")] = False
    time: Annotated[
        Span, _about("to notice a walker dead ahead in full light, near and at its range", "s")
    ] = (0.3, 2.0)
    edge: Annotated[float, _key("", "the factor at the edge of its view")] = 0.4
    dark: Annotated[float, _key("", "the factor with no light")] = 0.4
    crouched: Annotated[float, _key("", "the factor for a target at half its height")] = 0.5
    still: Annotated[float, _key("", "the factor for a target that keeps still")] = 0.6
    running: Annotated[float, _key("", "the factor for a target at 5 m/s or more")] = 2.0
    instant_within: Annotated[float, _key("m", "the gap across which it notices at once")] = 1.0
    suspicious: Annotated[float, _key("", "the awareness at which it suspects", 0.01, 0.99)] = 0.35
    hold: Annotated[float, _key("s", "how long awareness holds before it drains")] = 2.0
    drain: Annotated[float, _key("s", "how long full awareness takes to drain", 0.01)] = 20.0
    jumpiness: Annotated[float, _key("", "the factor while it is jumpy")] = 2.0
    jumpy_for: Annotated[float, _key("s", "how long it stays jumpy after a scare")] = 30.0


class Searchlight(Section, frozen=True, kw_only=True):
    """A light that it carries, and points where it looks."""

    range: Annotated[float, _key("m", "how far it reaches; 0 for no light")] = 0.0
    angle: Annotated[float, _key("degrees", "the full width of its beam", 0.1, 360.0)] = 50.0
    intensity: Annotated[float, _key("", "the light that it adds close by; 1 is full")] = 1.0


class Hearing(Section, frozen=True, kw_only=True):
    """What it can hear."""

    sensitivity: Annotated[float, _key("", "multiplies every noise's radius; 0 is deaf")] = 1.0
    interval: Annotated[float, _key("s", "the time between listens for footsteps", most=60.0)] = 0.2
    through_walls: Annotated[bool, _about("whether walls make no difference")] = False
    muffled: Annotated[
        float, _key("", "the share of a noise's radius that carries through walls", most=1.0)
    ] = 0.1
    reports: Annotated[bool, _about("whether its team's reports reach it outside a pool")] = False


class Recall(Section, frozen=True, kw_only=True):
    """What it remembers."""

    duration: Annotated[float, _key("s", "how long a last known position is kept")] = 30.0
    relentless: Annotated[bool, _about("whether it always knows where its target is")] = False


class Attack(Section, frozen=True, kw_only=True):
    """How it strikes."""

    reach: Annotated[float, _key("m", "the widest gap between bodies that it strikes across")] = 1.0
    damage: Annotated[Span, _about("the least and the most for a hit")] = (10.0, 10.0)
    wind_up: Annotated[float, _key("s", "the time from starting to striking")] = 0.3
    cooldown: Annotated[float, _key("s", "the time from one attack's start to the next")] = 1.0
    ranged: Annotated[bool, _about("whether it shoots, which also carries over pits")] = False
    accuracy: Annotated[float, _key("", "the chance that a shot hits", most=1.0)] = 1.0
    hits: Annotated[bool, _about("false: the game fires its own projectile on Attacked")] = True
    knockback: Annotated[float, _key("m/s", "the push that a hit gives an enemy")] = 0.0
    stun: Annotated[float, _key("s", "how long a hit stuns an enemy")] = 0.0


class Idle(Section, frozen=True, kw_only=True):
    """How it rests."""

    first: Annotated[float, _key("s", "how long its first rest lasts")] = 2.0
    duration: Annotated[Span, _about("how long each later rest lasts", "s")] = (1.0, 2.5)
    turn_speed: Annotated[float, _key("degrees/s", "how fast it turns meanwhile")] = 0.0


class Wander(Section, frozen=True, kw_only=True):
    """How it roams."""

    distance: Annotated[Span, _about("how far away it picks each goal", "m")] = (5.0, 25.0)
    from_home: Annotated[bool, _about("whether that is from its home, not from itself")] = False
    interval: Annotated[float, _key("s", "shambling: the time between goals", 0.01)] = 2.0
    duration: Annotated[float, _key("s", "shambling: how long until it is bored")] = 10.0
    rise: Annotated[float, _key("m", "shambling: how much higher a goal may be")] = 1.0


class Patrol(Section, frozen=True, kw_only=True):
    """How it walks a route."""

    mode: Annotated[
        Literal["loop", "back_and_forth"], _about('at the end: "loop" or "back_and_forth"')
    ] = "loop"
    pause: Annotated[float, _key("s", "how long it waits at each waypoint")] = 0.0


class Search(Section, frozen=True, kw_only=True):
    """How it looks for a target that it has lost."""

    duration: Annotated[float, _key("s", "how long it searches, if its memory lasts")] = 8.0
    radius: Annotated[float, _key("m", "how far from the last known position it looks")] = 6.0
    pause: Annotated[float, _key("s", "how long it looks around at each spot", 0.01)] = 1.5
    turn_speed: Annotated[float, _key("degrees/s", "how fast it turns as it looks")] = 120.0
    belief: Annotated[
        bool, _about("whether it goes by a map of where the target could be, not by radius")
    ] = False
    range: Annotated[float, _key("m", "belief: how far the target may have run", 1.0, 1e4)] = 35.0
    target_speed: Annotated[
        Annotated[float, Meta(ge=0.1, le=_LARGE)] | None,
        _about("belief: how fast the target is taken to go; unset, as last seen", "m/s"),
    ] = None
    doubt: Annotated[
        float, _key("", "the share of the duration for a mere suspicion, if it notices gradually")
    ] = 0.25


class Group(Section, frozen=True, kw_only=True):
    """How it works with its team."""

    shout: Annotated[float, _key("m", "how far it shouts of what it sees; 0 is silent")] = 0.0
    shout_interval: Annotated[float, _key("s", "the time between shouts", 0.01)] = 3.0
    finds_bodies: Annotated[bool, _about("whether a dead team-mate raises the alarm")] = False
    surround: Annotated[bool, _about("whether it takes a place in a ring round its target")] = False
    attackers: Annotated[
        int, Meta(ge=0, le=1000, description="the most that strike one victim at once; 0, any")
    ] = 0


SECTIONS: dict[str, type[Section]] = {
    "body": Body,
    "movement": Movement,
    "sight": Sight,
    "awareness": Awareness,
    "searchlight": Searchlight,
    "hearing": Hearing,
    "memory": Recall,
    "attack": Attack,
    "idle": Idle,
    "wander": Wander,
    "patrol": Patrol,
    "search": Search,
    "group": Group,
}

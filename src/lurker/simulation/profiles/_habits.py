"""The sections of a profile that only the ready leaves read."""

from __future__ import annotations

from typing import Annotated, Literal

from lurker.simulation.profiles._section import Section, Span, about, key


class Idle(Section, frozen=True, kw_only=True):
    """How it rests."""

    first: Annotated[float, key("s", "how long its first rest lasts")] = 2.0
    duration: Annotated[Span, about("how long each later rest lasts", "s")] = (1.0, 2.5)
    turn_speed: Annotated[float, key("degrees/s", "how fast it turns meanwhile")] = 0.0
    stagger: Annotated[
        float, key("s", "the most by which those spawned together cut a fixed rest short")
    ] = 0.0


class Wander(Section, frozen=True, kw_only=True):
    """How it roams."""

    distance: Annotated[Span, about("how far away it picks each goal", "m")] = (5.0, 25.0)
    from_home: Annotated[bool, about("whether that is from its home, not from itself")] = False
    interval: Annotated[float, key("s", "shambling: the time between goals", 0.01)] = 2.0
    duration: Annotated[float, key("s", "shambling: how long until it is bored")] = 10.0
    rise: Annotated[float, key("m", "shambling: how much higher a goal may be")] = 1.0


class Patrol(Section, frozen=True, kw_only=True):
    """How it walks a route."""

    mode: Annotated[
        Literal["loop", "back_and_forth"], about('at the end: "loop" or "back_and_forth"')
    ] = "loop"
    pause: Annotated[float, key("s", "how long it waits at each waypoint")] = 0.0


class Escort(Section, frozen=True, kw_only=True):
    """How it keeps company with a leader."""

    distance: Annotated[float, key("m", "the gap that it follows at")] = 1.5
    leash: Annotated[float, key("m", "how far from its leader it will go to fight", 0.1)] = 12.0

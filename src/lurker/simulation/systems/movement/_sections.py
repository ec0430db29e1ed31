"""The profile's keys for movement."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from lurker.simulation.profiles._section import LARGE, Amount, Section, about, key

_Cost = Annotated[float, Meta(ge=1.0, le=LARGE)]


class Movement(Section, frozen=True, kw_only=True):
    """How it gets about."""

    walk_speed: Annotated[float, key("m/s", "its speed at ease")] = 1.5
    run_speed: Annotated[float, key("m/s", "its speed in a hurry")] = 4.0
    acceleration: Annotated[Amount | None, about("unset, top speed in 0.25 s", "m/s²")] = None
    turn_speed: Annotated[float, key("degrees/s", "how fast its facing turns")] = 360.0
    head_turn: Annotated[
        float, key("degrees", "how far its gaze may be from its facing", most=180.0)
    ] = 0.0
    priority: Annotated[int, Meta(ge=0, le=100, description="the higher gives way less")] = 50
    personal_space: Annotated[float, key("m", "those nearer than this push apart")] = 0.0
    chase_gap: Annotated[
        Amount | None, about("the gap that it closes to; unset, well within its reach", "m")
    ] = None
    yields: Annotated[bool, about("whether it gives way to others at all")] = True
    navmesh: Annotated[bool, about("false: it goes straight to goals, through anything")] = True
    flies: Annotated[bool, about("whether it flies or swims; top-down, over barriers")] = False
    fly_height: Annotated[float, key("m", "how far above the ground it prefers to fly")] = 0.0
    keep_to: Annotated[str | None, about("an area that it never leaves, such as water")] = None
    gravity: Annotated[float, key("m/s²", "its acceleration as it falls", 0.1)] = 9.8
    jump_height: Annotated[float, key("m", "how high it can jump", most=1e3)] = 0.0
    jump_distance: Annotated[
        float, key("m", "the widest gap that it jumps, except in a side view", most=1e3)
    ] = 0.0
    drop_height: Annotated[
        float, key("m", "the longest drop that it takes; in a side view, 0 is no limit")
    ] = 0.0
    knock_off: Annotated[
        Amount | None, about("the push that sends it over a ledge; unset, 3 if it jumps", "m/s")
    ] = None
    air_control: Annotated[
        float, key("", "in a side view, the share of its acceleration in the air", most=1.0)
    ] = 1.0
    max_fall_speed: Annotated[Amount | None, about("unset, there is no limit", "m/s")] = None
    link_speed: Annotated[float, key("m/s", "its speed on jumps and ladders", 0.001)] = 3.0
    area_costs: Annotated[
        dict[str, _Cost], about("how many times longer each named area or link kind seems")
    ] = {}  # noqa: RUF012 (msgspec copies it)
    banned_areas: Annotated[tuple[str, ...], about("areas and link kinds that it never uses")] = ()

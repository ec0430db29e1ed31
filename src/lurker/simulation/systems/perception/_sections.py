"""The profile's keys for sight, hearing and memory."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta

from lurker.simulation.profiles._section import Amount, Angle, Section, about, key


class Sight(Section, frozen=True, kw_only=True):
    """What it can see."""

    range: Annotated[Amount | None, about("unset, 10 times its body's width", "m")] = None
    angle: Annotated[float, key("degrees", "the full width of its view", most=360.0)] = 110.0
    chase_angle: Annotated[Angle | None, about("the width while it sees a target", "degrees")] = (
        None
    )
    vertical_angle: Annotated[
        Annotated[float, Meta(ge=0.0, le=180.0)] | None,
        about("the full height of its view, in 3D; unset, no limit", "degrees"),
    ] = None
    whole_body: Annotated[bool, about("whether a head or a shoulder that shows is enough")] = False
    vertical_range: Annotated[
        Amount | None, about("how far above or below its eye; unset, the range", "m")
    ] = None
    dark_range: Annotated[
        Amount | None, about("its range in the dark; unset, light makes no difference", "m")
    ] = None
    interval: Annotated[float, key("s", "the time between scans", most=60.0)] = 0.2
    targets: Annotated[
        tuple[str, ...] | None, about("the teams that it hunts; unset, all but its own")
    ] = None
    blocked_by: Annotated[
        tuple[Literal["walls", "cover", "barriers", "doors", "obstacles", "enemies"], ...],
        about('what it cannot see through; it may also list "barriers" and "enemies"'),
    ] = ("walls", "cover", "doors", "obstacles")


class Hearing(Section, frozen=True, kw_only=True):
    """What it can hear."""

    sensitivity: Annotated[float, key("", "multiplies every noise's radius; 0 is deaf")] = 1.0
    interval: Annotated[float, key("s", "the time between listens for footsteps", most=60.0)] = 0.2
    through_walls: Annotated[bool, about("whether walls make no difference")] = False
    muffled: Annotated[
        float, key("", "the share of a noise's radius that carries through walls", most=1.0)
    ] = 0.1
    reports: Annotated[bool, about("whether its team's reports reach it outside a pool")] = False


class Recall(Section, frozen=True, kw_only=True):
    """What it remembers."""

    duration: Annotated[float, key("s", "how long a last known position is kept")] = 30.0
    relentless: Annotated[bool, about("whether it always knows where its target is")] = False

"""The section of a profile that every system reads."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from lurker.simulation.profiles._section import LARGE, Amount, Section, about, key


class Body(Section, frozen=True, kw_only=True):
    """Size and health."""

    radius: Annotated[float, key("m", "how near its centre comes to a wall")] = 0.3
    height: Annotated[float, key("m", "from feet to crown", 0.001)] = 1.8
    crouch_height: Annotated[
        Annotated[float, Meta(ge=0.001, le=LARGE)] | None, about("unset, 0.6 of the height", "m")
    ] = None
    eye_height: Annotated[Amount | None, about("unset, 0.9 of the height", "m")] = None
    climb: Annotated[float, key("m", "the highest step that it walks up")] = 0.4
    slope: Annotated[float, key("degrees", "the steepest ground that it walks", most=89.0)] = 45.0
    max_health: Annotated[float, key("", "its health on spawning", 1e-6, 1e18)] = 100.0
    corpse_time: Annotated[float, key("s", "how long it lies dead before it is removed")] = 3.0


STANDARD = Body()
"""The body of a profile or a target that says nothing else."""

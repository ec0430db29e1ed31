"""The profile's keys for teamwork."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from lurker.simulation.profiles._section import Section, about, key


class Group(Section, frozen=True, kw_only=True):
    """How it works with its team."""

    shout: Annotated[float, key("m", "how far it shouts of what it sees; 0 is silent")] = 0.0
    shout_interval: Annotated[float, key("s", "the time between shouts", 0.01)] = 3.0
    finds_bodies: Annotated[bool, about("whether a dead team-mate raises the alarm")] = False
    surround: Annotated[bool, about("whether it takes a place in a ring round its target")] = False
    attackers: Annotated[
        int, Meta(ge=0, le=1000, description="the most that strike one victim at once; 0, any")
    ] = 0
